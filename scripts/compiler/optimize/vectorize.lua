-- Prepares loops over bytes for the C compiler's vectoriser, which fits as many turns into a
-- register as the widest type in the loop allows. So each value gets the fewest `bits` that its
-- range needs, and a sum is kept in a narrow variable of its own until the loop ends.
--
-- A question with no loop or check is vectorised over the states of a batch. It is narrowed only to
-- 32 bits, since many batches would not fill a register of bytes.
local operations = require "compiler.ir.operations"

local NARROWED = {}
for op in ("load add sub mul and or xor min max abs eq ne lt le select"):gmatch "%S+" do
  NARROWED[op] = true
end

local PASSIVE = { load = true, get = true, set = true, ["if"] = true }
-- Where nothing can fail, compiler.optimize.expand drops the stores to all but the answers.
local PER_STATE = { answers = true, done = true, arena = true }

---@param low integer?
---@param high integer?
---@return integer?
local function bits_for(low, high)
  for _, bits in ipairs(low and high and { 8, 16, 32 } or {}) do
    if low > -(1 << bits - 1) and high < 1 << bits - 1 then return bits end
  end
end

---How often each value is used, if the loop is straight and reads bytes.
---@param loop compiler.Operation
---@return table<compiler.Operation, integer>?
local function uses_in(loop)
  local uses, reads_bytes = {}, false
  for _, operation in ipairs(loop.body) do
    local op = operation.op
    if
      not (operations.ARITHMETIC[op] or op == "load" or op == "store" or op == "get" or op == "set")
    then
      return nil
    end
    reads_bytes = reads_bytes or op == "load" and operation.size == 1
    for _, operand in ipairs(operation) do
      uses[operand] = (uses[operand] or 0) + 1
    end
    if operation.variable then uses[operation.variable] = (uses[operation.variable] or 0) + 1 end
  end
  return reads_bytes and uses or nil
end

---@param set compiler.Operation
---@param trips integer
---@param uses table<table, integer>
---@param before compiler.Operation[]
---@param after compiler.Operation[]
local function narrow_sum(set, trips, uses, before, after)
  local sum, whole = set[1], set.variable
  local side = sum.op == "add"
    and (sum[1].variable == whole and 1 or sum[2].variable == whole and 2)
  if not side then return end
  local get, term = sum[side], sum[3 - side]
  local is_only_summed = uses[whole] == 2 and uses[sum] == 1 and uses[get] == 1
  if not (is_only_summed and bits_for(term.low, term.high)) then return end
  local bits = bits_for(math.min(term.low, 0) * trips, math.max(term.high, 0) * trips)
  if not bits then return end
  local part = { title = whole.title, bits = bits }
  get.variable, set.variable, get.bits, sum.bits = part, part, bits, bits
  before[#before + 1] = { op = "set", variable = part, operations.constant(0) }
  local old, added = { op = "get", variable = whole }, { op = "get", variable = part }
  local total = { op = "add", old, added }
  table.move(
    { old, added, total, { op = "set", variable = whole, total } },
    1,
    4,
    #after + 1,
    after
  )
end

---@param batch compiler.Operation
---@return boolean
local function is_plain_question(batch)
  local is_plain = true
  operations.walk(batch.body, function(operation)
    local op = operation.op
    local is_own_store = op == "store" and PER_STATE[operation.region] or nil
    is_plain = is_plain and (operations.ARITHMETIC[op] or PASSIVE[op] or is_own_store) ~= nil
  end)
  return is_plain
end

---@param batch compiler.Operation
local function narrow_question(batch)
  local needed = {} -- The bits of each value that anything looks at.
  operations.walk(batch.body, function(user)
    for _, operand in ipairs(user) do
      needed[operand] = (needed[operand] or 0) | (user.op == "and" and user[2].value or -1)
    end
  end)
  for _, operation in ipairs(batch.body) do
    local op, shift = operation.op, operation.op == "shr" and operation[2].value
    local is_low = shift
      and shift > 0
      and shift < 32
      and (needed[operation] or 0) >> 32 - shift == 0
    local is_small = NARROWED[op] and op ~= "load" and bits_for(operation.low, operation.high)
    if is_low or is_small and operation[1] ~= batch then operation.bits = 32 end
  end
end

---@param subject compiler.Function
return function(subject)
  subject.body = operations.map(subject.body, function(loop, into)
    if loop.is_batch and is_plain_question(loop) then narrow_question(loop) end
    local uses, after =
      loop.op == "count" and loop.trips and loop.trips <= 1 << 24 and uses_in(loop), { loop }
    local varies = { [loop] = true } -- Addresses stay wide.
    for _, operation in ipairs(uses and loop.body or {}) do
      varies[operation] = operation.op ~= "load"
        and (varies[operation[1] or false] or varies[operation[2] or false])
      if NARROWED[operation.op] and not varies[operation] then
        operation.bits = bits_for(operation.low, operation.high)
      elseif operation.op == "set" then
        narrow_sum(operation, loop.trips, uses --[[@as table]], into, after)
      end
    end
    table.move(after, 1, #after, #into + 1, into)
  end)
end
