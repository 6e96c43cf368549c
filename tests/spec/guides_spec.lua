-- The guides of the shipped puzzles.
local replay, support = require "support.replay", require "support"

--- Runs Lua with `grid`, `list` and the guides' modules at hand, and gives what it prints.
local function with_guides(source)
  local folder = support.folder()
  assert.equal(0, support.shell("cp -R puzzles/guides " .. support.quote(folder)).code)
  local opening = [[
    local grid, list = require "puzzle.grid", require "puzzle.list"
    local set = require "puzzle.set"
    local guide, packing = require "guides.sokoban", require "guides.packing"
  ]]
  local ending = '\nreturn { name = "probe", case = require "lpeg".P "x", setup = error }'
  local run = support.run({ support.write(folder .. "/probe.lua", opening .. source .. ending) })
  return run.stderr
end

describe("sokoban's guide", function()
  --- The cells of each stage, from the first, as "row,column".
  local function plan_of(rows)
    local printed = with_guides(([[
      local level, words = grid.new { "%s" }, {}
      local floor = level:enclosure(level:find "@", "#")
      for _, stage in ipairs(packing.plan(level, floor, level:find_all "$", level:find_all ".")) do
        local cells = list.map(stage.cells, function(cell) return table.concat({ level:place(cell) }, ",") end)
        table.insert(words, 1, table.concat(cells, "+"))
      end
      print("plan " .. table.concat(words, " ") .. ";")]]):format(table.concat(rows, '", "')))
    return (assert(printed:match "plan (.-);", printed))
  end

  it(
    "fills a passage from its far end",
    function()
      assert.equal(
        "2,2 2,3 2,4",
        plan_of { "#########", "#...    #", "### $$$ #", "###@    #", "#########" }
      )
    end
  )

  it("has a box wait while its target is in the way", function()
    local plan = plan_of {
      "############",
      "#..##      #",
      "#.     $$$ #",
      "#  .  #  $@#",
      "#######    #",
      "############",
    }
    assert.equal("4,5 2,3 4,4 2,2 3,2", plan) -- It waits beside its target, at 4,4.
  end)

  it("ends its plan on the targets, whatever the level", function()
    local printed = with_guides [[
      for _ = 1, 100 do
        local count, walls = math.random(0, 7), ("#"):rep(math.random(0, 14))
        local rows = grid.scatter(math.random, 6, 7, " ", "@" .. ("$."):rep(count) .. walls)
        local level = grid.new(rows, "#")
        local reach = level:distances(level:find "@", level:where "@ $.")
        local floor = list.of(level.size, function(cell) return reach[cell] ~= nil end)
        local targets = level:find_all "."
        local last = packing.plan(level, floor, level:find_all "$", targets)[1]
        local filled = last and last.kept | last.cells or set.of {}
        assert(filled == set.of(floor) & targets, table.concat(rows, "|"))
      end
      print "planned"]]
    assert.matches("planned", printed)
  end)

  it("counts the areas and the buried boxes that a flood fill finds", function()
    local printed = with_guides [[
      local compared = 0
      for _ = 1, 150 do
        local rows = grid.scatter(math.random, 6, 7, " ", "@" .. ("#"):rep(math.random(0, 12)))
        local level = grid.new(rows, "#")
        local player = level:find "@"
        local floor, cells = list.of(level.size, false), {}
        local open = level:where "@ "
        for cell in pairs(level:distances(player, open)) do
          floor[cell], cells[#cells + 1] = true, cell
        end
        local boxes, seen, areas = {}, {}, 0
        for _ = 1, math.random(0, #cells) do
          boxes[cells[math.random(#cells)] ] = true
        end
        boxes[player] = nil
        for _, cell in ipairs(cells) do
          if not boxes[cell] and not seen[cell] then
            areas = areas + 1
            for other in pairs(level:distances(cell, floor, boxes)) do seen[other] = true end
          end
        end
        local rate = guide(level, floor, { player }, { player }, function() end)
        boxes[level:find "#" or player] = level:find "#" and true or nil -- An ornament.
        local walk, buried = level:distances(player, floor, boxes), -8
        for box in pairs(boxes) do
          local is_beside = walk[box - 1] or walk[box + 1] or walk[box - level.width] or walk[box + level.width]
          buried = buried + (is_beside and 0 or 1)
        end
        buried = math.max(buried, 0)
        for _ = 1, 2 do
          local _, counted = rate { boxes = set.of(boxes), player = player }
          assert(counted == areas + buried, table.concat(rows, "|"))
        end
        compared = compared + 1
      end
      print("compared " .. compared)]]
    assert.matches("compared 150", printed)
  end)

  it("solves goal rooms in few nodes, alike in every form of the rules", function()
    local text, first = support.read "tests/puzzles/goal-rooms.xsb", nil
    for _, rules in ipairs { "vm", "compiled" } do
      local flags = { "--any", "--node-limit", 20000, "--rules", rules, "puzzles/sokoban.lua" }
      local results, work = support.solve(flags, text), {}
      for level in text:gmatch "; %d\n([^;]+)" do
        local result = results[#work + 1]
        assert.equal(result.cost, replay.sokoban(level, result.moves))
        work[#work + 1] = { result.answer, result.stats.expanded }
      end
      assert.equal(3, #work)
      first = first or work
      assert.same(first, work)
    end
  end)

  it("leaves an unsolvable level proven so", function()
    local results = support.solve("--any puzzles/sokoban.lua", "8#|#@-$$..#|8#\n5#|#$@.#|5#")
    assert.same({ "unsolvable", "unsolvable" }, { results[1].status, results[2].status })
  end)
end)

describe("freecell", function()
  it("solves whole deals by default, and proves one unsolvable", function()
    local deals = {}
    math.randomseed(3)
    for index = 1, 3 do
      local columns = { ":", ":", ":", ":", ":", ":", ":", ":" }
      local cards = support.lines((("A23456789TJQK"):gsub(".", "%0C\n%0D\n%0H\n%0S\n")))
      for dealt = 0, 51 do
        local card = table.remove(cards, math.random(#cards))
        columns[dealt % 8 + 1] = columns[dealt % 8 + 1] .. " " .. card
      end
      deals[index] = "Foundations: C-0 D-0 H-0 S-0\n" .. table.concat(columns, "\n")
    end
    local flags = "--rules vm --node-limit 100000 puzzles/freecell.lua"
    local results = support.solve(flags, table.concat(deals, "\n\n"))
    for index, deal in ipairs(deals) do
      assert.is_false(results[index].optimal)
      assert.equal(results[index].cost, replay.freecell(deal, results[index].moves))
    end
    assert.equal("unsolvable", support.solve(flags .. " --set cells=0", "1")[1].status)
  end)
end)
