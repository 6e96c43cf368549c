-- `backward` rules: a search for any solution that works from both ends.
local replay, support = require "support.replay", require "support"

-- From 1, each number has two successors, and most have one predecessor.
local PUZZLE = [[
local field, read = require "puzzle.field", require "puzzle.read"
local function setup(target)
  local function undo(here, move)
    if here.number % 2 == 0 then move().number = here.number // 2 end
    if here.number > 1 and here.number % 3 == 1 then move().number = here.number // 3 end
  end
  return {
    state = { number = field.range(1, target) },
    start = { number = 1 },
    goal = $goal,
    moves = function(here, move)
      if 2 * here.number <= target then move("d").number = 2 * here.number end
      if 3 * here.number < target then move("t").number = 3 * here.number + 1 end
    end,
    backward = function(start) $backward end,
    $rules
  }
end
return { name = "grow", case = read.integer(1), setup = setup, examples = { { input = "40" } } }
]]
local DEFAULTS = { goal = "{ number = target }", backward = "return { moves = undo }", rules = "" }

local function grow(parts)
  local source = PUZZLE:gsub("%$(%l+)", function(name) return parts[name] or DEFAULTS[name] end)
  return support.file("grow.lua", source)
end

local function play(moves)
  local number = 1
  for _, move in ipairs(moves) do
    number = move == "d" and 2 * number or 3 * number + 1
  end
  return number
end

local FAR = 1
for move in ("ddtdtddtdddtdtddtdtdddtddtdtdddtdtddtdddd"):gmatch "." do
  FAR = move == "d" and 2 * FAR or 3 * FAR + 1
end

local function run(parts, target, flags)
  return support.run(
    { "--any", "--node-limit", 100000, flags or {}, grow(parts) },
    tostring(target)
  )
end

local function solve(parts, target, flags)
  return support.json(run(parts, target, { "--json", flags or {} }).stdout)[1]
end

describe("backward rules", function()
  it("solve a case that is hard from its start, alike in every form of the rules", function()
    local first
    for _, rules in ipairs { "lua", "vm", "compiled", "auto" } do
      local result = solve({}, FAR, { "--rules", rules })
      assert.same(
        { "solved", FAR, #result.moves },
        { result.status, play(result.moves), result.cost }
      )
      first = first or result
      assert.same({ first.moves, first.stats.expanded }, { result.moves, result.stats.expanded })
    end
    assert.equal("limit", solve({ backward = "return { moves = function() end }" }, FAR).status)
  end)

  it("begin from their own goals, and may be guided to the start", function()
    local result = solve({
      goal = "function(here) return here.number == target end",
      backward = [[local first = start.number
        return { goals = { { number = target } }, moves = undo,
          prune = function(here) return here.number % 3 == 0 end,
          guide = function(here) return here.number - first end }]],
    }, FAR)
    assert.equal(FAR, play(result.moves))
  end)

  it("serve --anytime", function()
    local flags = { "--json", "--anytime", "--node-limit", 400000, grow {} }
    assert.equal(FAR, play(support.json(support.run(flags, tostring(FAR)).stdout)[1].moves))
  end)

  it("are not served by the forward rules that a host brings", function()
    local puzzle = grow {}
    local built = require("support.execution").build(puzzle)
    local flags = { "--any", "--node-limit", 100000, "--native", built, puzzle }
    assert.equal(FAR, play(support.solve(flags, tostring(FAR))[1].moves))
  end)

  it("are not made for an easy case, or where they could not keep a limit on the cost", function()
    local broken = "error 'called'"
    assert.equal("solved", solve({ backward = broken }, 40).status)
    assert.equal("limit", solve({ backward = broken, rules = "max_cost = 99" }, FAR).status)
  end)

  it("prove nothing by running out", function()
    local target = 3 << 22 -- No move leads to a multiple of three.
    local result = solve({}, target, { "--node-limit", 10000000 })
    assert.equal("unsolvable", result.status)
    assert.is_true(result.stats.generated > 1 << 16)
  end)

  for backward, message in pairs {
    ["error 'called'"] = "grow.lua:%d+: called",
    ["return 5"] = "`backward` must return a table of rules, not 5",
    ["return {}"] = "the rules that `backward` returns need `moves`",
    ["return { moves = undo, gide = undo }"] = "gide.*guide",
    ["return { moves = undo, goals = { { number = 4 } } }"] = "`goals` that `backward` gives is no goal",
    ["return { moves = function(_, move) move().number = 1 end }"] = "undo a move that does not exist",
    ["return { moves = function() return start.number end }"] = "grow.lua:%d+: this position is no longer valid",
  } do
    it("give an error for `" .. backward .. "`", function()
      local failed = run({ backward = backward }, FAR)
      assert.same({ 1, "" }, { failed.code, failed.stdout })
      assert.matches(message, failed.stderr)
    end)
  end

  it("need goals where the rules have no whole ones", function()
    local failed = run({ goal = "function(here) return here.number == target end" }, FAR)
    assert.matches("`backward` must give `goals`", failed.stderr)
  end)

  it("are tested by check", function()
    assert.equal(0, support.run({ "check", grow {} }).code)
    local wrong =
      "return { moves = function(here, move) move().number = (here.number + 1) // 2 end }"
    local checked = support.run { "check", grow { backward = wrong } }
    assert.equal(1, checked.code)
    assert.matches("Mistake (backward)", checked.stdout, 1, true)
  end)
end)

describe("sokoban's backward rules", function()
  it("empty a room that is hard to fill", function()
    local level = support.read("tests/puzzles/goal-rooms.xsb"):match "; 2\n([^;]+)"
    local result = support.solve("--any --node-limit 20000 puzzles/sokoban.lua", level)[1]
    assert.equal(result.cost, replay.sokoban(level, result.moves))
    assert.is_true(result.stats.generated > 1 << 16)
  end)
end)
