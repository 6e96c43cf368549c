-- Writes a puzzle of random functions in the subset that compiles. Each state is a probe: one
-- function and its arguments. Its moves carry the values that the function saw, for compare_rules.c.
-- The case is the length of a field that nothing reads, and so changes the layout.
local expressions = require "support.random_expressions"

-- `@sort` is a new variable, and `$sort` one to assign. BLOCK and LOOP are
-- statements; LOOP's may leave or continue it.
-- stylua: ignore
local SIMPLE = {
  "local @integer = <integer>", "local @integer = <integer>", "local @number = <number>",
  "local @float = <float>", "local @any = <any>", "local @string = <string>", "local @list = <list>",
  "local @boolean = <boolean>", "local @integer, @integer, @any = pair(<integer>, <integer>)",
  "local @any, @any = maybe(<integer>)", "local @any, @any = table.unpack(<list>)",
  "local @any, @any = <string>:byte({1 2}, 3)", "$integer = <integer>", "$number = <number>",
  "$any = <any>", "$integer, $integer = <integer>, <integer>", "$any, $any = maybe(<integer>)",
  "see(move, <any>)", "see(move, <number>)", "move().seen = <integer>", "move().seen = <integer>",
  "if <boolean> then move().seen = <integer> end", "if <any> then move().seen = LIST[<index>] or 0 end",
  "if b % 4 == 1 then move().seen = <integer> // (b % 4) + LIST[b % 4] end",
  "do local there = move() there.row[<integer> % 3 + 1] = <integer> % 7 - 3 "
    .. "there.members[<integer> % 6] = <boolean> there.seen = there.row[2] + #there.members end",
  "own[#own + 1] = <integer>", "table.insert(own, <integer>)", "$any = table.remove(own)",
  "table.insert(own, <integer> % (#own + 1) + 1, <integer>)", "$any = table.remove(own, 1)",
  "table.sort(own)", "table.sort(own, function(p, q) return p % 5 > q % 5 end)", "$any = own[<index>]",
  "table.move(<list>, 1, 2, 1, own)", "map[<index>] = <any>", "map[<string>] = <any>",
  "$any = map[<index>]", "$any = map[<string>]", "map.key = <any>", "$any = map.key",
  "SCRATCH[<integer> % 4 + 1] = <integer>", "$integer = SCRATCH[<integer> % 4 + 1]",
  "local @any, @any = <string>:match(PATTERNS[<integer> % #PATTERNS + 1], <index>)",
  "local @any, @any, @any = <string>:find({'(%a)(.-)b' '(%d+)$' '^(.?)'})",
  "local @string, @integer = <string>:gsub(PATTERNS[<integer> % #PATTERNS + 1], {'' '%0%%' '%1-' BY_NAME})",
  "local @string = <string>:gsub('(.)(%l)', function(p, q) return p ~= 'e' and q .. p end, <index>)",
  "do local counter = Counter.new(<integer>) counter.step = <boolean> and 5 or nil "
    .. "see(move, counter:bumped():bumped().n) see(move, counter[<index>]) end",
  "do local point = { x = <integer>, y = <any> } local same = point "
    .. "same.x = point.x + 1 see(move, point.x) see(move, same.y) see(move, point.z) end",
  "do local text = <string> local before = text text = text .. <string> local other = before .. <integer> "
    .. "text = text .. 'z' see(move, text) see(move, before) see(move, other) see(move, text == other) end",
  "do local text = '' for at = 1, <integer> % 5 do text = text .. <string> map[text] = at end see(move, text) end",
  "map[<string> .. <string>] = <any>", "$any = map[<string> .. <integer> % 3]", "map[<integer> % 3 .. ',' .. b % 2] = a",
  "do local names = { ab = <integer>, a = <any> } names[<string>] = <integer> see(move, names.ab) see(move, names[<string>]) end",
  "do local rows = { own, <list>, own } rows[<integer> % 2 * 2 + 1][1] = <integer> see(move, own[1]) see(move, #rows[2]) end",
  "do local chain for at = 1, <integer> % 4 do chain = { rest = chain, item = <any> } end "
    .. "while chain do see(move, chain.item) chain = chain.rest end end",
}
-- These use only integers and booleans, and so come out as code that the optimiser can see through.
-- stylua: ignore
local PLAIN = {
  "local @narrow = <narrow>", "local @narrow = <narrow>", "local @test = <test>", "$narrow = <narrow>",
  "$narrow, $narrow = <narrow>, <narrow>", "n = n + {1 2 <narrow>}", "m = n + 1", "move().seen = <narrow>",
  "if <test> then $narrow = <narrow> end", "if <test> then $narrow = {0 1 5} else $narrow = <narrow> end",
  "if <test> then move().seen = <narrow> end", "if <test> and <test> then move('go').small = <narrow> % 13 - 3 end",
  "if n >= 0 and n <= 9 then move().small = n end", "if m > 0 and m <= 20 then move().cells[m] = here.cells[21 - m] end",
  "do local there = move() if <test> then there.small = <narrow> % 9 move().lit = <test> end end",
  "do local there = move() if <test> then there = move() end there.small = <narrow> % 9 there.seen = there.small end",
  "do local there, i, j = move(), <narrow> % 20 + 1, <narrow> % 20 + 1 there.cells[i], there.cells[j] = "
    .. "there.cells[j], <narrow> % 12 there.seen = there.cells[i] * 16 + there.cells[{1 7}] end",
  "do local there = move() there.wide[<narrow> % 94 - 3] = <test> there.lit = there.wide[<narrow>] "
    .. "there.row[{1 2 3}] = <narrow> % 7 - 3 there.members[{0 5}] = <test> there.seen = #there.wide + there.row[2] end",
  "slots[<narrow> % 3 + 1] = <narrow>", "slots[{1 2 3}] = <narrow>", "$narrow = slots[{1 2 3}]",
  "$narrow = slots[<narrow>] or 4", "spot.{x y} = <narrow>", "$narrow = spot.{x y}", "alias.{x y} = <narrow>",
  "alias = <test> and spot or { x = <narrow>, y = alias.x }", "$narrow = alias.{x y}",
  "do local p = { <narrow>, <narrow> } local q = <test> and p or { 1, 2 } q[{1 2}] = <narrow> $narrow = p[1] - q[2] end",
  "do local sum = <narrow> local function add(more) sum = sum + more return sum end $narrow = add(<narrow>) * add(1) + sum end",
  "do local p = { x = <narrow>, y = m } for _ = 1, <narrow> % 4 do p = <test> and { x = p.y, y = <narrow> } or p end "
    .. "$narrow = p.x - p.y end",
  "do local cells if <test> then cells = { { n, 1 }, { <narrow>, m } } else cells = { { 2, <narrow> } } end "
    .. "for _, cell in ipairs(cells) do $narrow = cell[1] * 3 + cell[2] end end",
  "do local t = {} for i = 1, <narrow> % 5 do t[i] = <narrow> end t[<narrow> % 6] = <test> and m or nil $narrow = t[<narrow>] or n end",
  "do local at = <narrow> % 9 while at {< <=} {here.small 4} and here.cells[at + 1] ~= m do at = at + 1 end $narrow = at end",
  "stack[#stack + 1] = <narrow>", "$narrow = table.remove(stack) or #stack", "$narrow = stack[<narrow>] or #stack",
  "marks[<narrow>] = <test> or nil", "if marks[<narrow>] then n = n + 1 end",
  "do local there = move() for _, cell in ipairs(GROUPS[<narrow> % 5 + 1]) do there.{wide members}[cell] = {true false} end end",
  "for _, cell in ipairs(GROUPS[<narrow> % 5 + 1]) do if here.{wide members}[cell] then n = {0 1} break end end",
  "for _, cell in ipairs(GROUPS[<narrow> % 5 + 1]) do if not here.wide[cell] then m = 2 break end end",
  "do local cell = <narrow> while here.{wide members}[cell] do cell = cell + 1 end $narrow = cell end",
  "do local there, last = move(), <narrow> % 22 for i = {1 2}, last do there.bytes[i] = here.bytes[{i i+1 last+1-i 25-i}] end end",
  "for i = 1, {20 here.small} do n = n + {here.bytes[i] here.cells[i] 1} {* - & ~} {here.bytes[21-i] 3 (-200) m} end",
  "for i = 1, 20 do if i {== > <} {1 20} then m = m + i elseif here.cells[i] > here.bytes[i] % 12 then n = n + 1 end end",
  "do local old = n n = <narrow> for _ = 1, b % 3 do move().seen = n < 3 and 1 or 0 n = old + 1 end end",
}
-- stylua: ignore
local PLAIN_COMPOUND = {
  "if <test> then BLOCK end", "if <test> then BLOCK else BLOCK end", "if <test> then BLOCK return end",
  "for @narrow = {0 1}, {1 3 4} do LOOP end", "for @narrow = <narrow> % 5, <narrow> % 7 do LOOP end",
  "for @narrow = <narrow> % 6, {0 1 (-1)}, -{1 2} do LOOP end", "for @narrow = here.small, 4, {1 3} do LOOP end",
  "for @narrow, @narrow in ipairs({here.row here.cells slots STEPS[2] LIST}) do LOOP end",
  "for _, step in ipairs { { 0, 1 }, { -1, 2 } } do local @narrow = step[1] * <narrow> + step[2] LOOP end",
  "for at = {0 1 2}, {11 here.small} do if {here.members[at] here.wide[at+60] here.cells[at+1]>5 at~=m} then "
    .. "local @narrow = at BLOCK end end",
  "for @narrow in pairs(here.members) do LOOP end", "for @narrow in bits.each(<narrow> & 0x8000000100000013) do LOOP end",
  "do local left = 0 while left < 3 and <test> do left = left + 1 LOOP end end",
  "do local left = 2 repeat left = left - 1 BLOCK until <test> or left < 0 end",
  "for i = 1, 3 do for j = i, 3 do if <test> then goto LABEL end $narrow = here.cells[i * j] + tally(here, j) "
    .. "if <test> then break end BLOCK end end ::LABEL::",
  "do local function inner(@narrow) if <test> then return <narrow> end BLOCK return 1 end $narrow = inner(<narrow>) or 0 end",
}
-- stylua: ignore
local COMPOUND = {
  "if <boolean> then BLOCK end", "if <any> then BLOCK else BLOCK end",
  "if <boolean> then BLOCK elseif <any> then BLOCK else BLOCK end",
  "for @integer = {0 1 2}, {0 3 4} do LOOP end", "for @integer = <integer> % 5, 0, -{1 2} do LOOP end",
  -- A loop that is found to start so far out is handed back, so few probes have one.
  "if a == 1 then for @integer = math.maxinteger - <integer> % 4, {math.maxinteger math.huge 1e100}, {1 2 3} do LOOP end end",
  "for @integer = 0x8000000000000002, 0x8000000000000000, -{1 2} do LOOP end",
  "for @integer = <integer>, <number>, {0x4000000000000000 math.mininteger math.maxinteger} do LOOP end",
  "for @integer = <integer> % 4, <integer> % 9 / 2, <integer> % 5 - 2 | 1 do LOOP end",
  "for @float = {0.5 1.0}, <integer> % 4, {0.75 1} do LOOP end",
  "for @number = <boolean> and 1 or 1.5, 3 do LOOP end",
  "for @integer, @integer in ipairs({LIST here.row GRID[2]}) do LOOP end",
  "for @any, @any in pairs({BY_NAME SPARSE MIXED here.members}) do LOOP end",
  "for @string in <string>:sub(1, 5):gmatch({'.' '%a*' '[^l]+' '(%d)%d?'}) do LOOP end",
  "for @integer in bits.each(<integer> & 0x8000000100000013) do LOOP end",
  "for @integer, @integer in squares(<integer> % 4) do LOOP end",
  "do local left = <integer> % 4 while left > 0 and <any> do left = left - 1 LOOP end end",
  "do local left = 3 repeat left = left - 1 local done = <boolean> BLOCK until done or left < 0 end",
  "do local left = 2 ::LABEL:: left = left - 1 do BLOCK end if left > 0 then goto LABEL end end",
  "do local function inner(@integer) BLOCK return <any> end see(move, inner(a)) see(move, inner(b)) end",
  "do local function down(depth, @number) if depth > 0 then BLOCK "
    .. "return down(depth - 1, <number>) end return <any>, 1 end see(move, (down(2, a))) end",
}
local EXITS = { "if <test> then break end", "if <test> then goto NEXT end", "", "" }
local VARIABLE_SORTS =
  { narrow = 1, test = 1, integer = 1, number = 1, float = 1, any = 1, string = 1, boolean = 1 }

local block

local function statement(scope, form, depth)
  local added, label = {}, "label" .. scope.fresh()
  form = form:gsub("LABEL", label):gsub("@(%l+)", function(sort)
    added[#added + 1] = { name = "v" .. scope.fresh(), sort = sort, fixed = form:find "^for" }
    return added[#added].name
  end)
  form = form:gsub("%$(%l+)", function(sort) return expressions.variable(scope, sort, true) end)
  form = expressions.fill(scope, form, 2)
  local outside = #scope.variables
  table.move(added, 1, #added, outside + 1, scope.variables)
  form = form:gsub("%u%u%u%u+", function(word)
    if word == "BLOCK" then return "\n" .. block(scope, 2, depth - 1) end
    if word ~= "LOOP" then return nil end
    local exit = expressions.fill(scope, expressions.pick(scope, EXITS), 1):gsub("NEXT", label)
    local loop = "\nsee(move, %s) %s do\n%s end ::%s::"
    return loop:format(
      added[#added] and added[#added].name or 0,
      exit,
      block(scope, 2, depth - 1),
      label
    )
  end)
  for place = form:find "^local" and 0 or #scope.variables, outside + 1, -1 do
    scope.variables[place] = nil
  end
  return (form:find "::$" and "do " .. form .. " end" or form) .. ";\n"
end

function block(scope, length, depth)
  local lines, outside = {}, #scope.variables
  for place = 1, length do
    local is_compound = depth > 0 and scope.random(1, 3) == 1
    local forms = is_compound and COMPOUND or SIMPLE
    if scope.is_plain or scope.random(1, 5) == 1 then
      forms = is_compound and PLAIN_COMPOUND or PLAIN
    end
    lines[place] = statement(scope, expressions.pick(scope, forms), depth)
  end
  while #scope.variables > outside do
    local variable = table.remove(scope.variables)
    if VARIABLE_SORTS[variable.sort] then
      lines[#lines + 1] = ("see(move, %s)\n"):format(variable.name)
    end
  end
  return table.concat(lines)
end

local FUNCTION = [[
function(here, move, a, b, x)
local n, m, slots, spot, stack, marks = here.small, b & 7, { 1, a, 3 }, { x = 1, y = b }, {}, {}
local alias = spot
%s
move().seen = n ~ m * 3 ~ slots[1] * 5 ~ slots[3] * 7 ~ spot.x * 11 ~ alias.y * 13 ~ #stack
end,
]]

local MIXED_BODY = [[
local own, map, held, SCRATCH = { a, b }, {}, nil, %s
for at = 1, 4 do SCRATCH[at] = at end
local function bump() a = a + 1 return a end
%s
see_all(move, own, map, a, b, x, held)]]

local PUZZLE = [[
local bits, field, read = require "puzzle.bits", require "puzzle.field", require "puzzle.read"
local LIMIT, WORD, LIST, SET = 40, "Puzzle", { 3, -1, 4, 1 << 62, 5 }, { [0] = true, [3] = true }
local GRID, MIXED = { { 1, 2 }, { 3, 4, 5 }, { -6, 7 } }, { 1, 2.5, false, "x", [6] = 0 }
local SPARSE = { [-1] = 1, [64] = 2, [math.maxinteger] = 3, [math.mininteger] = 4, 5 }
local BY_NAME, SCRATCH = { a = 1, ab = 2, [""] = 3, ["a\0b"] = 4 }, {}
local INTEGERS, NUMBERS = { %s }, { 0, -1, 3, math.maxinteger, math.mininteger, %s }
local PATTERNS = { "", "a", "^a?b", "%%d+", "[a-f%%-]+", "%%u%%l-l", "[^%%d]*$", ".-", "%%W", "[]z]", "%%p?%%x" }
local Record = {}
function Record:sum(more) return self.x + more end
local RECORD = setmetatable({ x = -9, bits = 40, scale = 1.5, on = true }, { __index = Record })
local Counter = { step = 3, 11 }
Counter.__index = Counter
function Counter.new(n) return setmetatable({ n = n }, Counter) end
function Counter:bumped() self.n = self.n + self.step return self end
local function adder(amount) return function(n) return n + amount end end
local add_five = adder(5)
local OPERATIONS = { math.max, adder(1), function(p, q) return p - q end }
local function pair(p, q) return q, p ~ q end
local function maybe(n) if n %% 3 == 0 then return n, "three" elseif n %% 3 == 1 then return false end end
local function gcd(p, q) if q == 0 then return p end return gcd(q, p %% q) end
local is_even
local function is_odd(n) return n ~= 0 and is_even(n - 1) end
function is_even(n) return n == 0 or is_odd(n - 1) end
local function total(...)
  local sum = select("#", ...)
  for _, n in ipairs { ... } do sum = sum * 3 + n end
  return sum
end
local function squares(count)
  local n = 0
  return function() n = n + 1 if n <= count then return n, n * n end end
end

local GROUPS = { { 1, 4 }, { 0 }, {}, { 2, 5, 3 }, { 5, 2 } }
local STEPS = { { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }
local function tally(here, wanted)
  local count = 0
  for _, cell in ipairs(here.cells) do count = count + (cell == wanted and 1 or 0) end
  return count
end
local function weight(here)
  local sums = { 0, 0 }
  for at = 1, 20 do sums[at %% 2 + 1] = sums[at %% 2 + 1] + here.cells[at] end
  return sums[1] - sums[2]
end

local function float_digest(x)
  if x ~= x then return 1 elseif x == 0 then return 1 / x > 0 and 2 or 3 end
  if math.abs(x) == math.huge then return x > 0 and 4 or 5 end
  local exponent = 0
  while math.abs(x) >= 2 ^ 53 do x, exponent = x / 2, exponent + 1 end
  while math.abs(x) < 2 ^ 52 do x, exponent = x * 2, exponent - 1 end
  return math.floor(x) * 4099 + exponent
end

local function digest(value)
  if math.type(value) == "integer" then return value end
  if math.type(value) == "float" then return float_digest(value * 1.0) end
  if type(value) ~= "string" then return value == nil and 1001 or value and 1002 or 1003 end
  local sum = 1004
  for at = 1, #value do sum = sum * 257 + value:byte(at) end
  return sum
end
local function see(move, value) move().seen = digest(value) end
local function see_all(move, own, map, a, b, x, held)
  for _, item in ipairs(own) do move().seen = item end
  for key, item in pairs(map) do see(move, key) see(move, item) end
  move().seen = a ~ b * 3
  see(move, x) see(move, held)
end

local FUNCTIONS = {
%s}
local PROBES = #FUNCTIONS * %d

local function run(here, move)
  local turn = here.probe // #FUNCTIONS
  FUNCTIONS[here.probe %% #FUNCTIONS + 1](here, move, INTEGERS[turn %% #INTEGERS + 1] + 0,
    INTEGERS[turn * turn // 3 %% #INTEGERS + 1] + 0, NUMBERS[turn * 7 %% #NUMBERS + 1])
end

local function settle(there)
  local function fold()
    there.sum = (there.sum * 31 + there.seen) %% 1048573
    return there
  end
  run(there, fold)
end

return {
  name = "random", shared = %s, case = read.integer(), examples = { { input = "1" } },
  setup = function(case)
    local state = {
      probe = field.range(0, PROBES - 1), seen = field.bits(64), sum = field.bits(20), lit = field.boolean(),
      row = field.array(3, field.range(-3, 3)), members = field.set(0, 5), small = field.range(-2, 9),
      cells = field.array(20, field.range(0, 11)), wide = field.set(-3, 90), extra = field.array(case, field.bits(30)),
      bytes = field.array(24, field.bits(8)),
    }
    local function start()
      local made = { probe = 0, seen = 0, sum = 0, lit = false, row = { 0, 0, 0 }, members = {}, small = 0,
        cells = {}, bytes = {}, wide = {}, extra = {} }
      for at = 1, 20 do made.cells[at] = 0 end
      for at = 1, 24 do made.bytes[at] = 0 end
      for at = 1, case do made.extra[at] = 0 end
      return made
    end
    return { state = state, start = start, goal = { probe = 0 }, %s }
  end,
}
]]
local HOOKS = { "moves = run", "moves = run", "moves = function() end, settle = settle" }

--- The text of a puzzle with this many functions, each with this many sets of arguments. A
--- plain one keeps to integers and booleans.
return function(seed, function_count, turns, is_plain)
  local state, names, functions = seed, 0, {}
  local function random(low, high)
    state = state * 6364136223846793005 + 1442695040888963407
    return low + (state >> 33) % (high - low + 1)
  end
  local function fresh()
    names = names + 1
    return names
  end
  for place = 1, function_count do
    local variables = {
      { name = "a", sort = "integer" },
      { name = "b", sort = "integer" },
      { name = "x", sort = "number" },
      { name = "held", sort = "any" },
      { name = "n", sort = "narrow" },
      { name = "m", sort = "narrow" },
    }
    local scope = { random = random, fresh = fresh, variables = variables, is_plain = is_plain }
    local body = block(scope, 6, 2)
    -- Hooks that change what they captured are built otherwise, so only even seeds do.
    functions[place] = FUNCTION:format(
      is_plain and body or MIXED_BODY:format(seed % 2 == 0 and "SCRATCH" or "{}", body)
    )
  end
  return PUZZLE:format(
    table.concat(expressions.INTEGERS, ", "),
    table.concat(expressions.FLOATS, ", "),
    table.concat(functions),
    turns,
    seed % 4 < 2,
    HOOKS[seed % #HOOKS + 1]
  )
end
