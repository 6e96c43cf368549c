-- Cases on several threads: the output must not show how many there were.
local support = require "support"

local WALK = "tests/puzzles/walk.lua"

local function sizes(count, size_of)
  local lines = {}
  for index = 1, count do
    lines[index] = size_of(index)
  end
  return table.concat(lines, "\n")
end

--- Runs on one thread and on several, and returns the run once they agree.
local function on_any_threads(arguments, input)
  local alone = support.run({ "--threads", "1", arguments }, input)
  for _, threads in ipairs { "2", "5" } do
    local run = support.run({ "--threads", threads, arguments }, input)
    assert.same({ alone.code, alone.stderr }, { run.code, run.stderr })
    assert.is_true(alone.stdout == run.stdout, "the output differs on " .. threads .. " threads")
  end
  return alone
end

describe("a batch #threads", function()
  local mixed = sizes(120, function(index) return index % 9 == 1 and 150 or index % 40 + 1 end)

  for _, rules in ipairs { "lua", "compiled", "auto" } do
    it("answers in order with --rules " .. rules, function()
      local run = on_any_threads({ "--rules", rules, WALK }, mixed)
      assert.equal(120, #run.lines)
      for index, size in ipairs(support.lines(mixed)) do
        assert.equal(2 * (size - 1), #run.lines[index])
      end
    end)
  end

  it("lets thousands of quick cases wait behind a slow one", function()
    local input = sizes(3000, function(index) return index == 1 and 400 or 6 end)
    assert.equal(3000, #on_any_threads({ "--rules", "lua", WALK }, input).lines)
  end)

  it("takes its shard of the cases", function()
    local run = on_any_threads({ "--rules", "lua", "--shard", "2/3", WALK }, mixed)
    assert.equal(40, #run.lines)
    assert.same({ 4, 10 }, { #run.lines[1], #run.lines[2] })
  end)

  it("answers every case before bad input, and none after", function()
    local run = on_any_threads({ "--rules", "lua", WALK }, mixed .. "\nx\n" .. mixed)
    assert.same({ 2, 120 }, { run.code, #run.lines })
    assert.matches(":121:1: expected", run.stderr)
  end)

  it("reports the first case whose rules fail, and prints while loading only once", function()
    local faulty = support.read(WALK):gsub("if here.x < size", "assert(size %% 50 ~= 7, size) %0")
    local path = support.file("walk.lua", "print 'loading'\n" .. faulty)
    local run = on_any_threads({ "--rules", "lua", path }, "150 140 130 120 110 57 107 100")
    assert.same({ 1, 5 }, { run.code, #run.lines })
    assert.matches("^[^\n]*loading\n[^\n]*: 57\n$", run.stderr)
  end)

  it("tries a case again alone if it lacked memory beside others", function()
    local ballast = "%0 local ballast = {} for i = 1, size * 8000 do ballast[i] = i end"
    local heavy = support.read(WALK):gsub("local function setup%b()", ballast)
    local path = support.file("walk.lua", (heavy:gsub("if here.x < size", "local _ = ballast %0")))
    local run =
      on_any_threads({ "--rules", "lua", "--memory-limit", "12M", path }, "60 60 61 200 62 63 60")
    assert.equal(3, run.code)
    for index, line in ipairs(run.lines) do
      assert.equal(index == 4, line == "memory limit")
    end
  end)
end)
