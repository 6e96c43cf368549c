local support, workbench = require "support", require "support.workbench"

local RANGES = { rush = { 8, 10 }, sokoban = { 5, 7 }, escape = { 20, 25 }, eight = { 14, 15 } }

describe("engine generate", function()
  for name, range in pairs(RANGES) do
    local puzzle = "puzzles/" .. name .. ".lua"
    local arguments =
      { "generate", puzzle, "--count=4", "--min-cost", range[1], "--max-cost", range[2] }

    it("makes distinct " .. name .. " levels of the costs that it states", function()
      local levels, seen = support.solve(arguments), {}
      local solved = support.solve({ puzzle, "--rules=lua" }, support.run(arguments).stdout)
      assert.same({ 4, 4 }, { #levels, #solved })
      for index, level in ipairs(levels) do
        assert.same({ index, true }, { level.case, solved[index].optimal })
        assert.equal(solved[index].cost, level.cost)
        assert.is_true(level.cost >= range[1] and level.cost <= range[2])
        assert.is_nil(seen[level.text])
        seen[level.text] = true
      end
    end)

    it("makes " .. name .. " levels with one shortest solution", function()
      local levels = support.run({ arguments, "--unique" }).stdout
      local counts = {}
      for index, result in ipairs(support.solve({ "analyze", puzzle }, levels)) do
        counts[index] = result.shortest_solutions
      end
      assert.same({ "1", "1", "1", "1" }, counts)
    end)

    it("makes " .. name .. " levels that depend on the seed alone #threads", function()
      local alone = support.run { arguments, "--seed=5", "--threads=1" }
      assert.equal(0, alone.code, alone.stderr)
      assert.same(alone, support.run { arguments, "--seed=5", "--threads=3" })
      assert.not_equal(alone.stdout, support.run({ arguments, "--seed=6" }).stdout)
    end)
  end

  it("makes five Rush Hour levels of twenty moves or more #plain", function()
    local levels = support.run("generate puzzles/rush.lua --count 5 --min-cost 20").stdout
    local results = support.solve("puzzles/rush.lua", levels)
    assert.equal(5, #results)
    for _, result in ipairs(results) do
      assert.is_true(result.cost >= 20)
    end
  end)

  it("goes past the hardest position where every proposal leads to the same one", function()
    local path =
      workbench.edited("escape", "propose = function%(random%)", "%0 do return '1 6 9 @....^' end")
    local levels, costs = support.solve { "generate", path, "--count=4", "--min-cost=2" }, {}
    for index, level in ipairs(levels) do
      costs[index] = level.cost
    end
    assert.equal(5, costs[1])
    table.sort(costs)
    assert.same({ 2, 3, 4, 5 }, costs)
  end)

  it("gives up when the range has no more levels, and keeps those it found", function()
    local run =
      support.run "generate puzzles/eight.lua --count 3 --min-cost 31 --attempts 1 --threads 1"
    table.sort(run.lines)
    assert.same({ 3, { "6 4 7 8 5 x 3 2 1", "8 6 7 2 5 4 3 x 1" } }, { run.code, run.lines })
    assert.matches("level 3 .*repeats", run.stderr)
  end)

  it("says how near it came to a cost that is out of reach", function()
    local run = support.run "generate puzzles/escape.lua --min-cost 999 --attempts 1"
    assert.same({ 3, "" }, { run.code, run.stdout })
    assert.matches("hardest that was found costs %d+, not 999", run.stderr)
  end)

  it("prints no level that a faulty `write` has made easier", function()
    local path =
      workbench.edited("eight", "write = function%(here%)", "%0 do return '1 2 3 4 5 6 7 x 8' end")
    local run = support.run { "generate", path, "--min-cost=5", "--time-limit=0.5" }
    assert.same({ 3, "" }, { run.code, run.stdout })
  end)

  it("refuses an empty range, and a puzzle that proposes nothing", function()
    local refusals =
      { ["eight.lua --min-cost 5 --max-cost 4"] = "no cost", ["queens.lua"] = "`propose`" }
    for arguments, reason in pairs(refusals) do
      local run = support.run("generate puzzles/" .. arguments)
      assert.equal(2, run.code)
      assert.matches(reason, run.stderr)
    end
  end)
end)
