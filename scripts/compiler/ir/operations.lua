-- The intermediate form. It is plain data: a function has a body, which is a list of operations,
-- and an operation lists its operands, which are earlier operations. It stands for its own result,
-- which nothing changes. Only variables and memory change.
--
-- It comes at two levels, which share their control flow:
--
--   if {condition}        Runs `yes` or `no`.
--   block, loop           Run `body`; a loop again and again. `trips`, if known, is the most times.
--   count {first, last}   A loop that is also its own counter. `step` is a constant, and the
--                         counter cannot overflow. It runs no times if `first` is beyond `last`.
--   exit                  Goes on after `target`, a block or a loop around it.
--   call {...}, return    `callee` is a function. `results` are values, with the op "result".
--   get, set {value}      Read and write `variable`.
--   check {condition}     Unless it holds, the state is left to Lua. `fail` always leaves it.
--
-- Constants and parameters are in no body. An operand comes earlier in the same body as its user,
-- or in one around that.
--
-- In the TYPED form a value is one of Lua's, with a `type`, and an `if` or a block may have
-- `results` too. Its operations on tables, strings and positions are those that compiler.lower has
-- a method for.
--
-- In the LOWERED form every value is a 64-bit word: an integer, an address, the bits of a float, or
-- 0 or 1 for a condition. A constant's is its `value`. Besides the arithmetic below, there are:
--
--   load {base, index}, store {base, index, value}
--                         The `size` bytes, unsigned, at `base + index * scale + offset`. Accesses
--                         with different `region`s never overlap.
--   runtime {...}         Calls rt_`name`; see compiler.ir.runtime.
--   allocate, pin         Gone after compiler.optimize.expand, which describes them.

---@class compiler.Operation
---@field op string
---@field [integer] compiler.Operation
---@field place compiler.Place? The puzzle's line that it comes from.
---@field [string] any

---When lowered, its first parameter is the address of the rt_context, and every way through it ends
---with `return` or `fail`. A hook has no other parameter and no result, and works through a batch.
---@class compiler.Function
---@field title string
---@field parameters compiler.Operation[]
---@field body compiler.Operation[]
---@field is_recursive boolean?
---@field hook string? Its name, if it is a lowered hook.
---@field [string] any

---A program, lowered.
---@class compiler.Unit
---@field hooks table<string, compiler.Function>
---@field quick_hooks table<string, compiler.Function> Tried first; see compiler.lower.lower.
---@field functions compiler.Function[] Those, and all that they call.
---@field plan table The members of a `plan` in plan.h; see compiler.lower.plan.
---@field quick_heuristic boolean?
---@field interns boolean? Whether it interns strings of its own, and so needs a pool.

local operations = {}

---@param word integer
---@return number
local function float(word) return (string.unpack("d", string.pack("j", word))) end

---@param number number
---@return integer
function operations.bits(number) return (string.unpack("j", string.pack("d", number))) end

---@param condition boolean
---@return integer
local function truth(condition) return condition and 1 or 0 end

---@param word integer
---@return integer
local function count_bits(word) return word == 0 and 0 or 1 + count_bits(word & word - 1) end

---@param word integer
---@return integer
local function highest_bit(word) return word == 0 and -1 or 1 + highest_bit(word >> 1) end

---What each operation without effects computes; nil where it must not be run.
---@type table<string, fun(a: integer, b: integer, c: integer): integer?>
operations.ARITHMETIC = {
  add = function(a, b) return a + b end,
  sub = function(a, b) return a - b end,
  mul = function(a, b) return a * b end,
  divide = function(a, b) return b ~= 0 and a // b or nil end,
  modulo = function(a, b) return b ~= 0 and a % b or nil end,
  -- For operands that are known to be below 2^32, and not negative.
  divide32 = function(a, b) return b ~= 0 and a // b or nil end,
  modulo32 = function(a, b) return b ~= 0 and a % b or nil end,
  ["and"] = function(a, b) return a & b end,
  ["or"] = function(a, b) return a | b end,
  xor = function(a, b) return a ~ b end,
  shift_left = function(a, b) return a << b end,
  shift_right = function(a, b) return a >> b end,
  -- These take the count modulo 64, as processors do.
  shl = function(a, b) return a << (b & 63) end,
  shr = function(a, b) return a >> (b & 63) end,
  min = function(a, b) return math.min(a, b) end,
  max = function(a, b) return math.max(a, b) end,
  abs = math.abs,
  -- For C: a copy that the C compiler cannot reason about, and so cannot turn into a branch.
  opaque = function(a) return a end,
  -- For C: a copy of a condition that seldom holds, so that a branch on it stays one.
  rarely = function(a) return a end,
  count_bits = count_bits,
  lowest_bit = function(a) return count_bits(~a & a - 1) end,
  highest_bit = highest_bit,
  eq = function(a, b) return truth(a == b) end,
  ne = function(a, b) return truth(a ~= b) end,
  lt = function(a, b) return truth(a < b) end,
  le = function(a, b) return truth(a <= b) end,
  ult = function(a, b) return truth(math.ult(a, b)) end,
  ule = function(a, b) return truth(not math.ult(b, a)) end,
  select = function(a, b, c) return a ~= 0 and b or c end,
  fadd = function(a, b) return operations.bits(float(a) + float(b)) end,
  fsub = function(a, b) return operations.bits(float(a) - float(b)) end,
  fmul = function(a, b) return operations.bits(float(a) * float(b)) end,
  fdiv = function(a, b) return operations.bits(float(a) / float(b)) end,
  fneg = function(a) return operations.bits(-float(a)) end,
  feq = function(a, b) return truth(float(a) == float(b)) end,
  flt = function(a, b) return truth(float(a) < float(b)) end,
  fle = function(a, b) return truth(float(a) <= float(b)) end,
  to_float = function(a) return operations.bits(a + 0.0) end,
  truncate = function(a) return math.tointeger((math.modf(float(a)))) end,
}

---These are safe only after the checks that come before them.
operations.PARTIAL =
  { divide = true, modulo = true, divide32 = true, modulo32 = true, truncate = true }

---Control never goes on to the next operation after these.
operations.JUMPS = { exit = true, fail = true, ["return"] = true }

---@param value integer
---@return compiler.Operation
function operations.constant(value) return { op = "constant", value = value } end

---Visits each operation, and then those within it.
---@param body compiler.Operation[]
---@param visit fun(operation: compiler.Operation)
function operations.walk(body, visit)
  for place = 1, #body do
    local operation = body[place]
    visit(operation)
    if operation.body or operation.yes then
      operations.walk(operation.body or operation.yes, visit)
    end
    if operation.no then operations.walk(operation.no, visit) end
  end
end

---Replaces each operation, after those within it, by what `rewrite` appends to `into`.
---@param body compiler.Operation[]
---@param rewrite fun(operation: compiler.Operation, into: compiler.Operation[])
---@return compiler.Operation[]
function operations.map(body, rewrite)
  local into = {}
  for _, operation in ipairs(body) do
    if operation.body then operation.body = operations.map(operation.body, rewrite) end
    if operation.yes then
      operation.yes, operation.no =
        operations.map(operation.yes, rewrite), operations.map(operation.no, rewrite)
    end
    rewrite(operation, into)
  end
  return into
end

---@param body compiler.Operation[]
---@return integer # How many operations it has, at any depth.
function operations.size(body)
  local size = 0
  operations.walk(body, function() size = size + 1 end)
  return size
end

---@param first compiler.Function
---@return compiler.Function[] # It, and all that it calls.
function operations.reached(first)
  local functions, seen = { first }, { [first] = true }
  for _, caller in ipairs(functions) do
    operations.walk(caller.body, function(operation)
      if operation.callee and not seen[operation.callee] then
        functions[#functions + 1], seen[operation.callee] = operation.callee, true
      end
    end)
  end
  return functions
end

return operations
