-- The parts of the built-in library that need no engine.
package.path = "scripts/?.lua;" .. package.path
local bits, grid = require "puzzle.bits", require "puzzle.grid"
local graph, list, matching =
  require "puzzle.graph", require "puzzle.list", require "puzzle.matching"

local function collect(...)
  local values = {}
  for value in ... do
    values[#values + 1] = value
  end
  return values
end

describe("puzzle.bits", function()
  it("agrees with looking at each bit", function()
    math.randomseed(1)
    local masks = { 0, 1, -1, math.mininteger, math.maxinteger }
    for _ = 1, 200 do
      masks[#masks + 1] = (math.random(0) & math.random(0))
        >> math.random(0, 63)
        << math.random(0, 63)
    end
    for _, mask in ipairs(masks) do
      local members = {}
      for bit = 0, 63 do
        if mask >> bit & 1 == 1 then members[#members + 1] = bit end
      end
      assert.same(members, collect(bits.each(mask)))
      assert.equal(#members, bits.count(mask))
      assert.equal(members[1] or 64, bits.lowest(mask))
      assert.equal(members[#members] or -1, bits.highest(mask))
    end
  end)

  it("makes masks", function()
    assert.same({ 0, 7, -1 }, { bits.first(0), bits.first(3), bits.first(64) })
    assert.equal(9, bits.where("BWWB", "B"))
    assert.equal(0x30, bits.map(3, { [0] = 4, 5 }))
  end)

  it("floods up to walls", function()
    local board = grid.new({ "a.#.", "..#." }, "#")
    local room = bits.flood(board:mask "a", board:mask ".", board.width)
    assert.same({ 8, 9, 14, 15 }, collect(bits.each(room)))
  end)

  it("finds sides without wrapping round an edge", function()
    local sides = bits.sides(2, 3)
    assert.same({ 0, 1 << 1, 1 << 5, 0 }, { sides(1 << 2) })
    assert.same({ 1 << 4, 0, 0, 1 << 0 }, { sides(1 << 3) })
  end)
end)

describe("puzzle.list", function()
  it("builds, maps and searches", function()
    assert.same({ false, false }, list.of(2, false))
    assert.same({ 1, 4, 9 }, list.of(3, function(i) return i * i end))
    assert.same({ 10, 30 }, list.map({ 1, 2, 3 }, function(n) return n ~= 2 and n * 10 or nil end))
    assert.same({ 2, 0 }, { list.find({ 5, 6, 6 }, 6), list.find({ 5 }, 6) })
    assert.same({ 5, 3 }, { list.inversions { 3, 2, 0, 1 }, list.inversions({ 3, 2, 0, 1 }, 0) })
  end)

  it("lists each permutation once, but not the identity", function()
    local seen = { ["2345"] = true }
    for _, map in ipairs(list.permutations(2, 5)) do
      local text = table.concat(map, "", 2, 5)
      assert.is_nil(seen[text])
      assert.truthy(text:find "2" and text:find "3" and text:find "4" and text:find "5")
      seen[text] = true
    end
    assert.equal(23, #list.permutations(2, 5))
    assert.same({}, list.permutations(2, 1))
  end)

  it("shuffles without losing an item", function()
    local items = list.shuffle({ 1, 2, 3, 4 }, function() return 1 end)
    assert.same({ 2, 3, 4, 1 }, items)
  end)
end)

describe("puzzle.grid", function()
  local maze = grid.new({ "@.#", "..#", "^" }, "#")
  local start, exit = maze:find "@", maze:find "^"
  local function open(cell, step) return maze:at(cell + step) ~= "#" end

  it("borders and pads its rows", function()
    assert.equal("#####" .. "#@.##" .. "#..##" .. "#^###" .. "#####", maze.cells)
    assert.same({ 3, 1 }, { maze:place(exit) })
    assert.equal(exit, maze:cell(3, 1))
    assert.same({ true, false }, { maze:inside(start), maze:inside(start - 1) })
    assert.equal("@.#\nx.#\n^##", maze:draw { [maze:cell(2, 1)] = "x" })
  end)

  it("takes symbols literally, and ranges as ranges", function()
    local board = grid.new { "%]^-ac" }
    assert.same({ 10, 11, 12 }, board:find_all "^]%")
    assert.same({ 13, 14 }, board:find_all "a-b-")
  end)

  it("names neighbours", function()
    assert.same({ "u", "d", "l", "r" }, collect(maze:neighbours(start)))
    assert.same(grid.WAYS, collect(maze:neighbours(start, 8)))
    assert.equal(3, maze:manhattan(start + 1, exit))
  end)

  it("measures walks", function()
    local distances = maze:distances(exit, maze:where "@.^", { [start] = true })
    assert.same({ 3, nil }, { distances[start + 1], distances[start] })
    assert.equal(2, maze:spread(start, open)[exit])
    assert.equal("dd", maze:route(start, exit, open))
    assert.is_nil(maze:route(start, start + 2, open))
  end)

  it("finds the first cell in reach, round islands and through gaps", function()
    math.randomseed(3)
    for _ = 1, 200 do
      local marks = ("#"):rep(math.random(0, 20)) .. "$$$$"
      local board = grid.new(grid.scatter(math.random, 7, 8, ".", marks), "#")
      local floor, boxes = board:where ".$", board:where "$"
      for _, from in ipairs(board:find_all ".") do
        local first = from
        for cell in pairs(board:distances(from, floor, boxes)) do
          first = math.min(first, cell)
        end
        assert(board:first_in_reach(from, floor, boxes) == first, board:draw())
        assert(board:first_in_reach(from, floor, boxes, board:find ".$") == first, board:draw())
      end
    end
  end)

  it("finds the symmetries that keep a marked cell", function()
    local function count(rows)
      local board = grid.new(rows)
      return #board:symmetries(board:find_all ".x", function(cell) return board:at(cell) end)
    end
    assert.equal(7, count { "...", ".x.", "..." })
    assert.equal(1, count { "x..", "...", "..." })
    assert.equal(3, count { "", "  ...", "  ..." })
    assert.equal(0, count { "x..", "..." })
  end)

  it(
    "draws values in columns",
    function() assert.equal(" x 10\n 2  3", grid.tabulate(2, 2, { 0, 10, 2, 3 }, { [0] = "x" })) end
  )

  it("scatters each mark once", function()
    local symbols = { table.concat(grid.scatter(math.random, 2, 3, ".", "ab")):byte(1, -1) }
    table.sort(symbols)
    assert.equal("....ab", string.char(table.unpack(symbols)))
  end)
end)

describe("puzzle.graph", function()
  it("measures from the nearest start", function()
    local distances = graph.distances({ 1, 5 }, function(number, reach)
      if number < 8 then reach(2 * number) end
    end)
    assert.same({ [1] = 0, [2] = 1, [4] = 2, [8] = 3, [5] = 0, [10] = 1 }, distances)
  end)

  it("gives two nodes one part just if a way avoids the node taken", function()
    math.randomseed(4)
    for _ = 1, 100 do
      local marks = "@" .. ("#"):rep(math.random(0, 10))
      local board = grid.new(grid.scatter(math.random, 5, 5, ".", marks), "#")
      local root, floor = board:find "@", board:where ".@"
      local part, room = graph.parts(root, board:links(floor)), board:distances(root, floor)
      for taken in pairs(room) do
        for _, from in board:neighbours(taken) do
          local reach = floor[from] and board:distances(from, floor, { [taken] = true })
          for cell in pairs(reach and room or {}) do
            local joined = part(taken, cell) == part(taken, from)
            assert(cell == taken or joined == (reach[cell] ~= nil), board:draw())
            assert(part(taken, cell) < 4)
          end
        end
      end
    end
  end)
end)

describe("puzzle.pushing", function()
  it("counts the pushes that it takes to get behind a block", function()
    local board = grid.new { "#######", "###   #", "#.a$b #", "###   #", "#######" }
    local floor, block = board:enclosure(board:find "a", "#"), board:find "$"
    local least, live = require("puzzle.pushing").bounds(board, floor, board:find_all ".")
    assert.equal(2, least({ [block] = true }, board:find "b"))
    assert.equal(4, least({ [block] = true }, board:find "a"))
    assert.equal(math.huge, least({ [block + 2] = true }, block))
    assert.same({ true, nil }, { live[block], live[block + 2] })
  end)

  ---The level with an `!` on each block that is worth pushing, or nil if there is no corral.
  local function urgent(rows)
    local board, pushing = grid.new(rows), require "puzzle.pushing"
    local walker, blocks, targets = board:find "@", board:where "$*", board:find_all ".*"
    local floor = board:enclosure(walker, "#")
    local _, live = pushing.bounds(board, floor, targets)
    local members = {}
    for _, block in ipairs(board:find_all "$*") do
      members[block] = true
    end
    local reach = board:distances(walker, floor, blocks)
    local corral = pushing.corrals(board, floor, targets, live)(members, reach)
    return corral and board:draw(function(cell) return blocks[cell] and corral[cell] and "!" end)
  end

  it("picks the blocks of a corral that has to be opened", function()
    local rows = { "#########", "#    ####", "#.$@ $ .#", "#    ####", "#########" }
    assert.matches("#.$@ ! .#", urgent(rows), 1, true)
  end)

  it("leaves a corral that is finished, or whose block can be pushed along it", function()
    assert.is_nil(urgent { "#########", "#    ####", "#.$@ *  #", "#    ####", "#########" })
    assert.is_nil(urgent { "########", "#   .###", "# @ $ .#", "# $  ###", "#    ###", "########" })
  end)
end)

describe("puzzle.matching", function()
  local function by_trial(distances, places, piece, taken)
    if not places[piece] then return 0 end
    local best = math.huge
    for target, distance in ipairs(distances) do
      if taken >> target & 1 == 0 and distance[places[piece]] then
        local rest = by_trial(distances, places, piece + 1, taken | 1 << target)
        best = math.min(best, distance[places[piece]] + rest)
      end
    end
    return best
  end

  it("finds the least cost, or that there is no matching", function()
    math.randomseed(2)
    for _ = 1, 2000 do
      local targets = math.random(6)
      local places = list.of(math.random(0, targets), function() return math.random(6) end)
      local distances = list.of(targets, function()
        return list.of(6, function() return math.random(3) > 1 and math.random(0, 9) or nil end)
      end)
      local costs = matching.costs(distances)
      assert.equal(by_trial(distances, places, 1, 0), matching.cheapest(places, costs, targets))
    end
  end)
end)
