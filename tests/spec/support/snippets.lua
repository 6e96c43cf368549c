-- Short pieces of rules. compiler_execution_spec.lua compares them all with the interpreter, and
-- compiler_passes_spec.lua looks at what a pass makes of them.
local support = require "support"

local snippets = {}

local PUZZLE = [[
local bits, field, read = require "puzzle.bits", require "puzzle.field", require "puzzle.read"
local LIST, GROUPS = { 3, -1, 4, 1, 5 }, { { 1, 70 }, { 2, 3, 90 }, {}, { -3 } }
local EDGES = { 0, 1, -1, 2, 63, 64, math.maxinteger, math.mininteger, math.mininteger + 1, 1 << 32, 5 }
local FAR = { [math.mininteger] = 1, [math.maxinteger] = 2, 3 }
local function tally(holder, wanted)
  local count = 0
  for _, cell in ipairs(holder.cells) do count = count + (cell == wanted and 1 or 0) end
  return count
end
local function gcd(p, q) if q == 0 then return p end return gcd(q, p %% q) end
local function setup(case)
  local size, amount = #LIST + 2, #LIST * 1000
  local function moves(here, move)
    local a = EDGES[here.probe %% #EDGES + 1] + 0
    %s
  end
  local state = {
    probe = field.range(0, 255), seen = field.bits(64), small = field.range(0, 9), members = field.set(0, 11),
    cells = field.array(20, field.range(0, 11)), wide = field.set(-3, 90), bytes = field.array(24, field.bits(8)),
    extra = field.array(case, field.bits(30)),
  }
  local function zeros(count) return { ("\0"):rep(count):byte(1, count) } end
  local function start()
    return { probe = 0, seen = 0, small = 0, members = {}, cells = zeros(20), wide = {}, bytes = zeros(24), extra = zeros(case) }
  end
  return { state = state, start = start, goal = { probe = 0 }, moves = moves }
end
return { name = "snippet", shared = %s, case = read.integer(), examples = { { input = "1" } }, setup = setup }
]]

--- The path of a puzzle whose `moves` is this code. A shared one is compiled for its exact sizes.
--- The case is the length of a field that nothing reads, and so changes the layout.
function snippets.puzzle(code, is_shared)
  return support.file("snippet.lua", PUZZLE:format(code, is_shared))
end

--- For each pass: a `pattern` that it `adds` to its dump or else removes, code where it `does` so,
--- and code where it `must_not`.
-- stylua: ignore
snippets.BY_PASS = {
  share = {
    pattern = "is_known", adds = true,
    does = "move().seen = tally(here, a) * 32 + tally(here, here.small)",
    must_not = "local there = move() local before = tally(there, 1) there.cells[2] = 1 there.seen = before * 32 + tally(there, 1)",
  },
  inline = {
    pattern = "call tally",
    does = "move().seen = tally(here, 1)",
    must_not = "local function tally(n) return n > 0 and 2 * tally(n - 1) or 1 end move().seen = tally(here.small)",
  },
  constructors = {
    pattern = "\n  once\n", adds = true,
    does = "move().seen = ({ 5, 6, 7 })[a % 3 + 1]",
    must_not = "local t = { 5, 6, 7 } t[a % 3 + 1] = t[1] + 1 move().seen = t[1] + t[2]",
  },
  sets = {
    pattern = "put_members", adds = true,
    does = "local there = move() for _, cell in ipairs(GROUPS[a % 4 + 1]) do there.wide[cell] = true end",
    must_not = "local there = move() for _, cell in ipairs(GROUPS[a % 4 + 1]) do there.wide[cell] = not there.wide[2] end",
  },
  unpack = {
    pattern = "unpack_array", adds = true, dump = "lower",
    does = "local n = 0 for i = 1, 20 do for j = i, 20 do n = n + here.cells[i] * here.cells[j] end end move().seen = n",
    must_not = "local there = move() for i = 1, 20 do for j = i, 20 do there.cells[i] = there.cells[j] end end",
  },
  lists = {
    pattern = "_moves_1, for_sizes_moves_2, true", adds = true, dump = false,
    does = "local t = {} for i = 1, here.small do t[#t + 1] = i * a end move().seen = t[here.probe % 4] or #t",
    must_not = "local t = {} t[here.small] = a move().seen = t[here.probe % 4] or 0",
  },
  counters = {
    pattern = ": loop",
    does = "local n = here.small while n < 20 and here.cells[n + 1] ~= 3 do n = n + 1 end move().seen = n",
    must_not = "local n = here.small while n < 20 do n = n + 1 + here.cells[n + 1] end move().seen = n",
  },
  simplify = {
    pattern = "modulo",
    does = "move().seen = here.small % 10",
    must_not = "move().seen = here.small % 9",
  },
  specialize = {
    pattern = '%.size"',
    does = "move().seen = a // size",
    must_not = "move().seen = a + size",
  },
  thread = {
    pattern = "get result",
    does = "local function has(n) for i = 1, 20 do if here.cells[i] == n then return true end end return false end "
      .. "if has(a) then move() end",
    must_not = "local function has(n) for i = 1, 20 do if here.cells[i] == n then return i > 4 end end return false end "
      .. "if has(a) then move() end",
  },
  filter = {
    pattern = "lowest_bit", adds = true,
    does = "for n = 0, 11 do if here.members[n] then move().cells[n + 1] = n end end",
    must_not = "local last = 0 for n = 0, 11 do if n > last then last = n + here.small move().cells[n + 1] = n end end",
  },
  unroll = {
    pattern = "count 1, ",
    does = "local n = a for i = 1, 3 do n = n * n + i end move().seen = n",
    must_not = "local n = a for i = 1, 300 do n = n * n + i end move().seen = n",
  },
  split = {
    pattern = "allocate", dump = "scalars",
    does = "local p = { x = a, y = 1 } for _ = 1, here.probe do p = { x = p.y, y = p.x * 3 } end move().seen = p.x",
    must_not = "local p = { x = a } local q = p for _ = 1, here.probe do q, p = p, { x = q.x * 3 } q.x = q.x + 1 end move().seen = p.x",
  },
  contents = {
    pattern = "modulo",
    does = "local t = { here.small, 3, here.probe & 7 } move().seen = t[here.probe & 1 == 0 and 1 or 3] % 13",
    must_not = "local t = { here.small, 13, here.probe & 7 } move().seen = t[here.probe & 1 == 0 and 1 or 3] % 13",
  },
  scalars = {
    pattern = "allocate",
    does = "local p = { x = a } for _ = 1, here.small do p.x = p.x * 3 end move().seen = p.x",
    must_not = "local p, q = { x = a }, { x = 1 } for _ = 1, here.small do p, q = q, p p.x = p.x * 3 end move().seen = p.x",
  },
  reserve = {
    pattern = '\n        +store "full"',
    does = "for n = 1, here.small do move().seen = n end",
    must_not = "local n = a while n ~= 0 do n = n >> 8 move().seen = n end",
  },
  hoist = {
    pattern = "\n      +v%d+ = mul v%d+, 77",
    does = "local n = 0 for _ = 1, here.small do n = n * n ~ a * 77 end move().seen = n",
    must_not = "local n = a for _ = 1, here.small do n = n * 77 end move().seen = n",
  },
  copies = {
    pattern = "reverse_bytes", adds = true,
    does = "local there, n = move(), here.small + 12 for i = 1, n do there.bytes[i] = here.bytes[n + 1 - i] end",
    must_not = "local there, n = move(), here.small + 12 for i = 1, n do there.bytes[i] = there.bytes[n + 1 - i] end",
  },
  merge = {
    pattern = "\n      if v%d+[^\n]*\n        v%d+ = get used",
    does = "if here.small > 2 then if here.probe & 1 == 0 then move().seen = 1 end end",
    must_not = "if here.small > 2 then if 100 // here.small > 20 then move().seen = 1 end end",
  },
  speculate = {
    pattern = '\n      store "sources"',
    does = "if here.small > 2 then move().small = here.small - 3 end",
    must_not = "local there = move() if here.small > 2 then there.small = 0 move().small = 1 end",
  },
  dead = {
    pattern = "mul v%d+, 77",
    does = "local unused = a * 77 move().seen = a",
    must_not = "local used = a * 77 if here.small > 2 then move().seen = used end",
  },
  sink = {
    pattern = "\n      +v%d+ = mul v%d+, 77", adds = true,
    does = "local n = a * 77 if here.small > 2 then move().seen = n move() end",
    must_not = "local n = a * 77 for _ = 1, here.small do move().seen = n end",
  },
  vectorize = {
    pattern = "int16_t l_", adds = true, dump = false,
    does = "local n = 0 for i = 1, 24 do n = n + here.bytes[i] end move().seen = n",
    must_not = "local n = 0 for i = 1, 24 do n = n + (here.bytes[i] << 40) end move().seen = n",
  },
}

--- Code that an optimiser can easily get wrong.
-- stylua: ignore
snippets.TRAPS = {
  ["magnitudes compared with constants"] = [[
    for n = -3, 3 do
      local size = math.abs(here.small - 4 + n * here.cells[2])
      move().seen = (size > 1 and 1 or 0) + (size >= 3 and 2 or 0) + (size < 2 and 4 or 0) + (size <= 0 and 8 or 0)
        + (size >= 0 and 16 or 0) + (math.abs(a) > 1 and 32 or 0)
    end]],
  ["a second test of what a branch has decided"] = [[
    local n = here.small
    local is_low, there = n < 5, nil
    if is_low then n = n + 7 else there = move() end
    if there then there.seen = n n = n * 3 end
    if is_low then move().seen = n end
    move().seen = n]],
  ["a step from a value that the variable no longer has"] = [[
    local n = 0 for _ = 1, here.small do n = n * 2 - 1 end
    local old = n n = 10
    for _ = 1, here.probe % 4 do move().seen = n < 3 and 1 or 0 n = old + 1 end]],
  ["keys of a memo that agree in their low bits"] =
    "move().seen = tally(here, here.small) * 32 + tally(here, math.mininteger + here.small) + tally(here, here.small + 64)",
  ["a copying loop whose limit is far below its start"] =
    "local there = move() for i = 2, math.min(a, 20) do there.bytes[i] = here.bytes[i] end",
  ["a filtered loop whose limit is far below its start"] =
    "for n = 2, math.min(a, 11) do if here.members[n] then move().cells[n + 1] = n end end",
  ["counters that step down, start past their limit, or are used afterwards"] = [[
    for limit = -1, 3 do
      local up, down, turns = here.small - 4, here.small, 0
      while up <= limit do turns, up = turns * 3 + up, up + 1 end
      while down > limit and here.cells[down + 1] ~= 2 do down = down - 1 turns = turns * 5 + down end
      move().seen = turns * 4096 + up * 64 + down
    end]],
  ["a counter with a fault before its test"] =
    "local n = here.small while 12 // (11 - n) > 0 and n < here.cells[1] do n = n + 1 end move().seen = n",
  ["lists of one or two points, or none"] = [[
    local function covered(n)
      if n % 4 == 0 then return { { n, 1 }, { a, 2 } } elseif n % 4 == 1 then return { { 3, n } } end
      return n % 4 == 2 and {} or nil
    end
    local cells, sum = covered(here.probe), 0
    for _, cell in ipairs(cells or { { 7, 7 } }) do sum = sum * 31 + cell[1] * 5 + cell[2] end
    move().seen = sum + (cells and cells[2] and cells[2][2] or 9)]],
  ["points that come from a list, and from a chain"] = [[
    local points, chain = { { x = 1 }, { x = a }, { x = here.small } }, nil
    local p = points[here.probe % 3 + 1]
    for i = 1, here.small do
      p = i % 3 == 0 and points[i % 2 + 1] or { x = p.x * 2 + i }
      chain = { x = p.x, rest = chain }
    end
    local sum = p.x
    while chain do sum, chain = sum * 7 + chain.x, chain.rest end
    move().seen = sum]],
  ["lists that cease to be lists after some moves"] = [[
    move().seen = 1
    local t, long = {}, {}
    for i = 1, 3 do t[i] = i * a end
    t[here.small - 2] = here.probe % 2 == 0 and 5 or nil
    for i = 1, here.small * 40 do long[#long + 1] = i end
    for i = -2, 7 do move().seen = (t[i] or -1) + #long + (long[#long] or 0) end]],
  ["characters from either end of a string, and beyond it"] = [[
    for at = -5, 5 do
      local char = ("a#\0"):sub(at + here.small - 4, at + here.small - 4)
      move().seen = #char + (char == "#" and 2 or 0) + (char == "" and 4 or 0) + (char ~= "\0" and 8 or 0)
        + (char == "long" and 16 or 0) + (("xyz"):byte(a) or 0) * 32
    end]],
  ["tests for lying between two limits"] = [[
    for n = -2, 12 do
      local low, high = here.small - 1, here.small + 1
      move().seen = (low <= n and n <= high and 1 or 0) + (n >= 3 and n <= here.small and 2 or 0)
        + (a >= 0 and a <= here.small and 4 or 0) + (n <= a + 1 and a - 1 <= n and 8 or 0)
    end]],
  ["a table with the least and the greatest key"] = "move().seen = FAR[a] or 0",
  ["products that wrap"] = "move().seen = here.small * 0x4000000000000000 < 0 and 1 or 0",
  ["a list with gaps, of functions that hold different things"] = [[
    local function adder(n) return function(m) return m + n end end
    local all = { [0] = math.abs, adder(here.small), function(m) return -m end }
    move().seen = all[here.probe % 3](a)]],
  ["a search that begins far beyond the text"] = 'move().seen = ("abc"):find("c", a, true) or 0',
  ["sums that wrap"] = "move().seen = (a + 1 > a and 1 or 0) + (here.small + math.maxinteger < 0 and 2 or 0) + (-a < 0 and 4 or 0)",
  ["division of negative numbers"] = "local n = here.small - 5 move().seen = n // 4 * 100 + n % 4 + n // -3 * 10000 + a // -1",
  ["shifts by any amount"] = "move().seen = 1 << a ~ -1 >> a ~ a << here.small + 60 ~ a >> here.small - 5",
  ["a write through another name"] =
    "local p = { 1, 2 } local q = a > 0 and p or { 3, 4 } local before = p[1] q[1] = 9 move().seen = before * 10 + p[1]",
  ["elements of a successor that may be the same"] =
    "local there = move() there.cells[here.small + 1] = 3 there.cells[a % 9 + 1] = 4 there.seen = there.cells[here.small + 1]",
  ["a check that only some turns make"] =
    "local n = 0 for i = 1, 30 do if i > here.small + 5 then break end n = n + here.cells[i] end move().seen = n",
  ["a run of members across words"] = [[
    local there, cell = move(), 50 + here.small
    for n = 55, 80 do there.wide[n] = true end
    while there.wide[cell] do cell = cell + 1 end
    there.seen = cell]],
  ["a search of a set for any of a list"] = [[
    for _, group in ipairs(GROUPS) do
      local is_free = true
      for _, cell in ipairs(group) do if here.wide[cell] then is_free = false break end end
      if is_free then move().seen = #group end
    end]],
  ["a recursion between two moves"] = "local there = move() there.seen = gcd(a, here.small) there.small = 1 move().seen = gcd(12, 18)",
  ["two strings that grow from one"] = [[
    local stem = "s" .. here.small
    local one, other = stem .. "a", stem .. "b"
    move(one).seen = one:byte(-1) * 1000 + other:byte(-1) + #stem + (one == "s3a" and 1 << 20 or 0)]],
}

return snippets
