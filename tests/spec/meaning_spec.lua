-- A puzzle has one meaning under every kind of rules. What compiled rules cannot reproduce is
-- refused, or left to Lua.
local support = require "support"

local WALK = [[
local field, read = require "puzzle.field", require "puzzle.read"
local step, config, steps = 1, { step = 1 }, { 1 }
$file
local function setup(last)
  $locals
  local rules = {
    state = { cell = field.range(0, 9999) },
    start = function(case) $start return { cell = case } end,
    goal = function(here) $goal return here.cell == 0 end,
    moves = function(here, move)
      local by = step + config.step + steps[#steps] - 2
      $moves
      if here.cell >= 1 then move("a").cell = here.cell - 1 end
      if by > 1 and here.cell >= by then move("b").cell = here.cell - by end
    end,
    $rules
  }
  $after
  return rules
end
return {
  name = "walk", setup = setup,
  case = read.case(function(input) local case = input:integer(1, 9999) $reader return case end),
  answer = function(result) local moves = result.moves $answer return result.cost or "none" end,
  $puzzle
}
]]
local INPUT = "301 402 503 304 605 306"
local SHARED = "shared = true"

local function walk(parts)
  return support.file(
    "walk.lua",
    (WALK:gsub("%$(%a+)", function(name) return parts[name] or "" end))
  )
end

local function answers(puzzle, rules, threads, input)
  local flags = { "--json", "--rules", rules, "--threads", threads, puzzle }
  local run = support.run(flags, input or INPUT)
  local results, texts = support.json(run.stdout), {}
  for place, result in ipairs(results) do
    texts[place] = result.answer
  end
  if run.code ~= 0 then return { run.code, run.stderr:match "[^\n]*\n$" } end
  return texts, results[#results].stats.rules
end

--- Requires the interpreter's answers, which must show the change.
local function assert_one_meaning(parts, is_refused, rules)
  local puzzle = walk(parts)
  local expected = answers(puzzle, "lua", 1, parts.input)
  assert.not_same((answers(walk {}, "lua", 1, parts.input)), expected)
  if is_refused or parts.is_refused then
    local run = support.run({ "--rules", rules, puzzle }, INPUT)
    assert.equal(1, run.code)
    assert.matches("walk.lua:%d+: `%a+` is not compiled: ", run.stderr)
  else
    assert.same({ expected, rules }, { answers(puzzle, rules, 1, parts.input) })
  end
  assert.same(expected, (answers(puzzle, "auto", 1, parts.input)))
  -- What one case leaves for the next depends on which thread takes them, in Lua too.
  if parts.in_order then return end
  assert.same(expected, (answers(puzzle, "auto", 2, parts.input)))
  if is_refused or parts.is_refused then return end
  assert.same(expected, (answers(puzzle, rules, 2, parts.input)))
end

--- All run on the virtual machine. C shares its analysis and its copy of the captured values, and is
--- dear to build, so only every sixth runs as C too.
local function each(cases, is_refused)
  local names = {}
  for name in pairs(cases) do
    names[#names + 1] = name
  end
  table.sort(names)
  for place, name in ipairs(names) do
    for _, rules in ipairs { "vm", place % 6 == 1 and "compiled" or nil } do
      it(name .. ", " .. rules, function() assert_one_meaning(cases[name], is_refused, rules) end)
    end
  end
end

--- A function `set(n)` that runs `code` where the compiler cannot follow.
local function hidden(code)
  local text =
    "local set = coroutine.wrap(function(n) while true do %s n = coroutine.yield() end end)"
  return text:format(code)
end

describe("a write between searches reaches compiled rules:", function()
  local SET = "set(case % 7 + 2)"
  local BIG = "for i = 1, 30000 do steps[i] = 1 end "
  each {
    ["an upvalue"] = { file = hidden "step = n", start = SET },
    ["a field, in shared rules"] = { file = hidden "config.step = n", start = SET, puzzle = SHARED },
    ["a longer list"] = {
      file = hidden "steps[n] = n steps[n + 1] = nil for i = 1, n do steps[i] = n end for i = n + 1, 9 do steps[i] = nil end",
      start = SET,
      puzzle = SHARED,
    },
    ["another table"] = { file = hidden "config = { step = n }", start = SET, puzzle = SHARED },
    ["another type"] = { file = hidden "step = n + 0.0", start = SET, puzzle = SHARED },
    ["a new metatable"] = {
      file = hidden "config.step = nil setmetatable(config, { __index = { step = n } })",
      start = SET,
      puzzle = SHARED,
    },
    ["a standard function"] = {
      file = hidden "math.abs = n % 2 == 0 and math.floor or function() return 5 end",
      moves = "by = math.abs(2)",
      start = SET,
      puzzle = SHARED,
    },
    ["from the reader"] = {
      reader = "step = 3 + case // 500 * 0",
      file = "",
      puzzle = SHARED,
      in_order = true,
    },
    ["from `shared`"] = { puzzle = "shared = function(case) steps[1] = case % 7 + 2 return 1 end" },
    ["from a later `setup`"] = {
      locals = "config.step = config.step + 1",
      puzzle = "shared = function(case) return case % 2 end",
      in_order = true,
    },
    ["from `answer`"] = {
      file = hidden "step = step + n",
      answer = "set(1)",
      puzzle = SHARED,
      in_order = true,
    },
    ["from `spell`"] = {
      file = hidden "step = n",
      rules = "spell = function() set(4) return 'a' end",
      puzzle = SHARED,
      in_order = true,
    },
    ["late, in a large table"] = {
      file = BIG,
      input = ("20 "):rep(9) .. "301 302",
      puzzle = "shared = function(case) steps[30000] = case > 300 and 5 or 1 return 1 end",
    },
    ["late, in a large table that a later `setup` alone can reach"] = {
      file = BIG,
      input = ("20 "):rep(9) .. "301 302",
      locals = "steps[30000] = last % 2 * 4 + 1",
      puzzle = "shared = function(case) return case % 2 end",
      in_order = true,
    },
    ["late, in a library"] = {
      file = BIG .. "local load = load",
      input = ("20 "):rep(9) .. "301 302",
      moves = "by = math.min(1, 5)",
      puzzle = "shared = function(case) if case > 300 then load 'math.min = math.max'() end return 1 end",
    },
    ["late, in a module"] = {
      file = BIG .. "local require, bits = require, require 'puzzle.bits'",
      input = ("20 "):rep(9) .. "301 302",
      moves = "by = bits.first(1)",
      puzzle = "shared = function(case) if case > 300 then require('puzzle.bits').first = function() return 5 end end return 1 end",
    },
    ["late, through a label"] = {
      file = BIG,
      input = ("20 "):rep(9) .. "301 302",
      puzzle = SHARED,
      in_order = true,
      moves = "if here.cell == 301 then move(steps).cell = 0 end",
      rules = "spell = function(label) if type(label) == 'table' then label[30000] = 7 end return 'a' end",
    },
  }

  it("late, in a large table that `read_answer` alone can reach", function()
    local puzzle = walk {
      file = BIG,
      puzzle = SHARED .. [[, read_answer = function(input, case)
        input:line()
        steps[30000] = case // 7
        return { "b", "b", "b", "b", "b", "b", "b" }
      end]],
    }
    local cases = support.file("cases.txt", ("1 "):rep(9) .. "14")
    local claims = support.file("claims.txt", ("a\n"):rep(9) .. "seven leaps\n")
    local run =
      support.run { "verify", "--shortest", "--rules", "vm", "--threads", 1, puzzle, cases, claims }
    assert.same({ 0, "" }, { run.code, run.stderr })
  end)

  it("but a change to the table of rules reaches neither kind", function()
    local puzzle = walk {
      after = "later = rules",
      file = "local later",
      start = "later.goal = function() return true end",
    }
    support.run({ "--rules", "compiled", puzzle }, INPUT)
    assert.same({ "3000", "3001" }, (answers(puzzle, "auto", 1, "3000 3001")))
  end)
end)

describe(
  "a write that the compiler can see is refused:",
  function()
    each({
      ["from `start`"] = { start = "step = case % 7 + 2" },
      ["by rawset"] = { start = "rawset(config, 'step', 3)" },
      ["by table.insert"] = { start = "table.insert(steps, 3)" },
      ["by table.sort"] = { file = "steps = { 3, 1 }", start = "table.sort(steps)" },
    }, true)
  end
)

describe("a hook that stays in Lua keeps there the hooks that it could affect:", function()
  local function prune(file, code)
    local rules = "prune = function(here) pcall(type, 1) local n = here.cell %% 5 + 1 %s end"
    return { file = file, rules = rules:format(code), input = "3001 3002 3003", in_order = true }
  end
  each({
    ["an alias"] = prune("local box = { config }", "box[1].step = n"),
    ["a coroutine"] = prune(hidden "step = n", "set(n)"),
    ["a new coroutine"] = prune("", "coroutine.wrap(function() step = n end)()"),
    ["rawset under pcall"] = prune("", "pcall(rawset, config, 'step', n)"),
    ["__newindex"] = prune(
      "local proxy = setmetatable({}, { __newindex = config })",
      "proxy.step = n"
    ),
    ["__index"] = prune(
      "local proxy = setmetatable({}, { __index = function(_, n) step = n end })",
      "local _ = proxy[n]"
    ),
    ["__call"] = prune(
      "local set = setmetatable({}, { __call = function(_, n) step = n end })",
      "set(n)"
    ),
    ["__add"] = prune(
      "local set = setmetatable({}, { __add = function(_, n) step = n end })",
      "local _ = set + n"
    ),
    ["a new metatable"] = prune("", "setmetatable({}, { __newindex = config }).step = n"),
    ["a string method"] = prune(
      "function string.set(_, n) step = n end",
      "local text = '' text:set(n)"
    ),
    ["a pattern"] = prune(
      "local set = require('lpeg').P(1) / function(n) step = tonumber(n) end",
      "set:match(tostring(n))"
    ),
  }, true)
end)

describe(
  "a hook that remembers is refused:",
  function()
    each({
      ["a table that another hook builds"] = {
        locals = "local far",
        rules = "derive = function() far = far or { 3 } end",
        moves = "by = far and far[1] or 1",
      },
      ["a variable that another hook sets"] = { goal = "step = 3" },
      ["a counter"] = { locals = "local calls = 0", moves = "calls = calls + 1 by = calls % 7" },
      ["a count for each position"] = {
        locals = "local calls = {}",
        moves = "local k = here.cell % 3 calls[k] = (calls[k] or 0) + 1 by = calls[k] % 5",
      },
      ["what it has seen"] = {
        locals = "local seen = {}",
        moves = "if not seen[here.cell % 9] then by = 20 end seen[here.cell % 9] = true",
      },
      ["a log"] = {
        locals = "local log = {}",
        moves = "table.insert(log, here.cell) by = #log % 4",
      },
      ["the last position"] = {
        locals = "local before = 0",
        moves = "by = before % 4 before = here.cell",
      },
    }, true)
  end
)

describe(
  "scratch space and memos compile:",
  function()
    each {
      ["a memo"] = {
        locals = "local memo = {}",
        moves = "local k = here.cell % 9 if not memo[k] then memo[k] = k * k end by = memo[k]",
      },
      ["a table built on first use"] = {
        locals = "local far local function get() if far then return far end far = { 3 } return far end",
        moves = "by = get()[1]",
        goal = "get()",
      },
      ["stamped marks"] = {
        locals = "local marks, stamp = {}, 0",
        moves = "stamp = stamp + 1 for i = 1, 5 do local k = here.cell * i % 4 "
          .. "if marks[k] ~= stamp then marks[k] = stamp by = by + 1 end end",
      },
      ["marks that a loop resets"] = {
        locals = "local marks = { 1, 1, 1 }",
        moves = "for i = 1, #marks do marks[i] = 1 end marks[2] = marks[2] + 2 by = marks[2]",
      },
      ["a stack"] = {
        locals = "local stack = {}",
        moves = "table.insert(stack, 2) table.insert(stack, 1) while #stack > 0 do by = by + table.remove(stack) end",
      },
      ["a sum"] = {
        locals = "local sum",
        moves = "sum = 0 for i = 1, 2 do sum = sum + i end by = sum",
      },
    }
  end
)

describe("a table that changes while it is walked:", function()
  local function loop(made, walker, change)
    local text = "local t = %s for k in %s(t) do by = by + 1 if by < 9 then %s end end"
    return { moves = text:format(made, walker, change) }
  end
  each {
    ["a list grows under pairs"] = loop("{ 1, 1 }", "pairs", "t[k + 1] = 1"),
    ["a list is cleared under pairs"] = loop("{ 1, 1, 1, 1 }", "pairs", "t[k + 1] = nil"),
    ["a list shifts under pairs"] = loop("{ 1, 1, 1, 1 }", "pairs", "table.remove(t, 1)"),
    ["a record grows under pairs"] = loop("{ a = 1, c = 1 }", "pairs", "t[k .. 'x'] = 1"),
    ["a key goes and comes back"] = loop("{ 1, 1, 1 }", "pairs", "t[3] = k == 2 or nil"),
    ["a list grows under ipairs"] = loop("{ 1, 1 }", "ipairs", "t[k + 1] = 1"),
    ["a list is cut under ipairs"] = loop("{ 1, 1, 1, 1 }", "ipairs", "t[3] = nil"),
  }
end)

describe(
  "a function of a standard library that the script changes:",
  function()
    each {
      ["an added method"] = {
        file = "function string.twice(s) return s .. s end",
        moves = "by = #('ab'):twice()",
      },
      ["a replaced method"] = {
        file = "function string.rep() return 'abc' end",
        moves = "by = #('a'):rep(9) + #string.rep('a', 9)",
        is_refused = true,
      },
      ["a replaced function"] = {
        file = "function string.rep() return 'abc' end",
        moves = "by = #string.rep('a', 9)",
      },
      ["one that others are made of"] = {
        file = "string.byte, string.sub, string.char = string.len, string.len, string.len",
        moves = "by = #string.reverse(string.upper 'abc') + tonumber('1' .. by)",
      },
      ["math.abs"] = {
        file = "math.abs = function(n) return n + 4 end",
        moves = "by = math.abs(-1)",
      },
      ["a global"] = {
        file = "ipairs = pairs",
        moves = "for _ in ipairs { 1, nil, 3 } do by = by + 1 end",
      },
      ["a module's function"] = {
        file = "local bits = require 'puzzle.bits' bits.count = function() return 4 end",
        moves = "by = bits.count(1) + bits.lowest(2)",
      },
    }
  end
)
