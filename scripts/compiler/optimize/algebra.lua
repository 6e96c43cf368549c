-- Cheaper ways to the same word. Constants move right and outwards, where they meet and fold.
local Facts = require "compiler.optimize.facts"

---@alias compiler.Arg compiler.Operation An operand, already simplified.

---A rule gives nothing if it has no better way.
---@alias compiler.Rule
---|fun(s: compiler.Simplifier, a: compiler.Arg, b: compiler.Arg, c: compiler.Arg): compiler.Arg?

---@type table<string, compiler.Rule>
local rules = {}

-- Sums of words within SMALL cannot wrap, nor products of those within HALF.
local SMALL, HALF = 1 << 60, 1 << 31

---@param word compiler.Operation
---@param op string
---@return integer? # The constant, if it is that operation with one.
local function with_constant(word, op) return word.op == op and word[2].value or nil end

---@param value integer?
---@return integer? # Its logarithm, if it is a power of two.
local function exponent(value)
  if not value or value <= 0 or value & value - 1 ~= 0 then return nil end
  return math.floor(math.log(value, 2) + 0.5)
end

---@param s compiler.Simplifier
---@param word compiler.Operation
---@param low integer
---@param high integer
---@return boolean
local function is_within(s, word, low, high)
  local least, most = s:range(word)
  return least >= low and most <= high
end

---@param word compiler.Operation
---@return integer # The bits that it may have set.
local function possible_bits(word)
  local shift = with_constant(word, "shl")
  if word.value then return word.value end
  if shift then return possible_bits(word[1]) << shift end
  if word.op == "and" and word[2].value then return word[2].value end
  local bits = (word.low or -1) >= 0 and word.high or -1
  for power = 0, 5 do
    bits = bits | bits >> (1 << power)
  end
  return bits
end

---@param word compiler.Operation
---@return boolean # Whether it chooses between two constants.
local function is_switch(word)
  return word.op == "select" and word[2].value ~= nil and word[3].value ~= nil
end

function rules.add(s, a, b)
  local left, right = with_constant(a, "add"), with_constant(b, "add")
  if b.value == 0 then return a end
  if left and b.value then return s:plus(a[1], left + b.value) end
  if left or right then
    return s:plus(s:op("add", left and a[1] or a, right and b[1] or b), (left or 0) + (right or 0))
  end
  if a.op == "sub" and a[2] == b then return a[1] end
  if a.op == "sub" and a[1].value and b.value then
    return s:op("sub", s:constant(a[1].value + b.value), a[2])
  end
end

function rules.sub(s, a, b)
  local left, right = with_constant(a, "add"), with_constant(b, "add")
  if a == b then return s:constant(0) end
  if b.value then return s:plus(a, -b.value) end
  if left or right then
    return s:plus(s:op("sub", left and a[1] or a, right and b[1] or b), (left or 0) - (right or 0))
  end
  if a.op == "add" and a[2] == b then return a[1] end
end

function rules.mul(s, a, b)
  if not b.value then return nil end
  if b.value == 1 then return a end
  if with_constant(a, "add") then return s:plus(s:op("mul", a[1], b), a[2].value * b.value) end
  if with_constant(a, "mul") then return s:op("mul", a[1], s:constant(a[2].value * b.value)) end
end

---@param s compiler.Simplifier
---@param a compiler.Operation
---@param b compiler.Operation
---@return boolean
local function are_small(s, a, b)
  return is_within(s, a, 0, 0xFFFFFFFF) and is_within(s, b, 0, 0xFFFFFFFF)
end

function rules.divide(s, a, b)
  local shift = s:range(a) >= 0 and exponent(b.value)
  if shift then return s:op("shr", a, s:constant(shift)) end
  if are_small(s, a, b) then return s:op("divide32", a, b) end
end

function rules.modulo(s, a, b)
  if exponent(b.value) then return s:op("and", a, s:constant(b.value - 1)) end
  if s:range(b) > 0 and is_within(s, a, 0, s:range(b) - 1) then return a end
  if are_small(s, a, b) then return s:op("modulo32", a, b) end
end

---`low <= x and x <= high` is one unsigned comparison, if `high` cannot be below `low`.
---@param s compiler.Simplifier
---@param above compiler.Operation
---@param below compiler.Operation
---@return compiler.Operation?
local function between(s, above, below)
  if above.op ~= "le" or below.op ~= "le" or above[2] ~= below[1] then return nil end
  local low, high = above[1], below[2]
  if not (is_within(s, low, -SMALL, SMALL) and is_within(s, high, -SMALL, SMALL)) then
    return nil
  end
  local width = s:op("sub", high, low)
  return s:range(width) >= 0 and s:op("ule", s:op("sub", above[2], low), width) or nil
end

rules["and"] = function(s, a, b)
  local mask = b.value
  if a == b then return a end
  if not mask then return between(s, a, b) or between(s, b, a) end
  if possible_bits(a) & ~mask == 0 or mask & mask + 1 == 0 and is_within(s, a, 0, mask) then
    return a
  end
  if possible_bits(a) & mask == 0 then return s:constant(0) end
  if with_constant(a, "and") then return s:op("and", a[1], s:constant(a[2].value & mask)) end
  -- Fields that are put into a word one after another are then cleared at once.
  for side = 1, a.op == "or" and 2 or 0 do
    local bits, other = possible_bits(a[side]), a[3 - side]
    if bits & mask == 0 then return s:op("and", other, b) end
    if bits & ~mask == 0 and (other.op == "and" or other.op == "or") then
      return s:op("or", s:op("and", other, b), a[side])
    end
  end
end

rules["or"] = function(s, a, b)
  if a == b or b.value == 0 then return a end
  if b.value and with_constant(a, "or") then
    return s:op("or", a[1], s:constant(a[2].value | b.value))
  end
end

function rules.xor(s, a, b)
  if a == b then return s:constant(0) end
  if b.value == 0 then return a end
end

function rules.shl(s, a, b)
  if b.value and b.value & 63 ~= b.value then return s:op("shl", a, s:constant(b.value & 63)) end
  if b.value == 0 or a.value == 0 then return a end
  if (with_constant(b, "add") or 1) & 63 == 0 then return s:op("shl", a, b[1]) end
end

function rules.shr(s, a, b)
  if b.value and b.value & 63 ~= b.value then return s:op("shr", a, s:constant(b.value & 63)) end
  if b.value == 0 or a.value == 0 then return a end
  if (with_constant(b, "add") or 1) & 63 == 0 then return s:op("shr", a, b[1]) end
  if not b.value then return nil end
  -- A value that was packed into a word comes out again as it was.
  for side = 1, a.op == "or" and 2 or 0 do
    if possible_bits(a[side]) >> b.value == 0 then return s:op("shr", a[3 - side], b) end
  end
  local left = with_constant(a, "shl")
  if left and left >= b.value and left > 0 and is_within(s, a[1], 0, -1 >> left) then
    return s:op("shl", a[1], s:constant(left - b.value))
  end
end

function rules.shift_left(s, a, b) return is_within(s, b, 0, 63) and s:op("shl", a, b) or nil end
function rules.shift_right(s, a, b) return is_within(s, b, 0, 63) and s:op("shr", a, b) or nil end
function rules.abs(s, a) return s:range(a) >= 0 and a or nil end

function rules.min(s, a, b)
  return s:range(b) >= select(2, s:range(a)) and a
    or s:range(a) >= select(2, s:range(b)) and b
    or nil
end

function rules.max(s, a, b)
  return s:range(b) >= select(2, s:range(a)) and b
    or s:range(a) >= select(2, s:range(b)) and a
    or nil
end

---@param s compiler.Simplifier
---@param op string
---@param a compiler.Operation
---@param b compiler.Operation
---@return compiler.Operation?
local function compare_switch(s, op, a, b)
  if is_switch(a) and b.value then
    return s:op("select", a[1], s:op(op, a[2], b), s:op(op, a[3], b))
  end
end

for op, opposite in pairs { eq = "ne", ne = "eq" } do
  rules[op] = function(s, a, b)
    local left, right = with_constant(a, "add"), with_constant(b, "add")
    local is_same = a == b or a.op == "pin" and a[1] == b or b.op == "pin" and b[1] == a
    if is_same then return s:constant(op == "eq" and 1 or 0) end
    if left and (b.value or right) then return s:op(op, a[1], s:plus(b, -left)) end
    local distance = a.op == "add"
      and not left
      and (b == a[1] and 0 or right and b[1] == a[1] and right)
    if distance then return s:op(op, a[2], s:constant(distance)) end
    if b.op == "add" and not right and (a == b[1] or left and a[1] == b[1]) then
      return rules[op](s, b, a, a)
    end
    local factor = b.value and with_constant(a, "mul")
    if factor and factor > 0 and factor < HALF and is_within(s, a[1], -HALF, HALF) then
      local is_multiple = b.value % factor == 0
      return is_multiple and s:op(op, a[1], s:constant(b.value // factor))
        or s:constant(op == "eq" and 0 or 1)
    end
    if b.value == 1 and is_within(s, a, 0, 1) then return s:op(opposite, a, s:constant(0)) end
    if b.value ~= 0 then return compare_switch(s, op, a, b) end
    if op == "ne" and is_within(s, a, 0, 1) then return a end
    if a.op == "eq" or a.op == "ne" then return s:op(Facts.OPPOSITE[a.op], a[1], a[2]) end
    if Facts.OPPOSITE[a.op] then return s:op(Facts.OPPOSITE[a.op], a[2], a[1]) end
    if a.op == "xor" or a.op == "sub" then return s:op(op, a[1], a[2]) end
    if a.op == "allocate" then return s:constant(op == "eq" and 0 or 1) end
    return compare_switch(s, op, a, b)
  end
end

for op, of_equals in pairs { lt = 0, le = 1, ult = 0, ule = 1 } do
  rules[op] = function(s, a, b)
    if a == b then return s:constant(of_equals) end
    if op == "ule" and b.value == 0 then return s:op("eq", a, b) end
    local is_signed = op == "lt" or op == "le" or s:range(a) >= 0 and s:range(b) >= 0
    local left, right = with_constant(a, "add"), with_constant(b, "add")
    local moved = left and (b.value or right) and left or a.value and right
    if
      moved
      and is_signed
      and is_within(s, a, -SMALL, SMALL)
      and is_within(s, b, -SMALL, SMALL)
      and math.ult(moved + SMALL, 2 * SMALL)
    then
      return s:op(op:sub(-2), s:plus(a, -moved), s:plus(b, -moved))
    end
    return compare_switch(s, op, a, b)
  end
end

function rules.select(s, condition, a, b)
  local low, high = s:range(condition)
  if a == b or low > 0 or high < 0 then return a end
  if low == 0 and high == 0 then return b end
  if is_switch(condition) then return s:op("select", s:truth(condition), a, b) end
  if a.value == 1 and b.value == 0 then return s:truth(condition) end
  if a.value == 0 and b.value == 1 then return s:negate(condition) end
  if low ~= 0 or high ~= 1 then return nil end
  if b.value == 0 and is_within(s, a, 0, 1) then return s:op("and", condition, a) end
  if a.value == 1 and is_within(s, b, 0, 1) then return s:op("or", condition, b) end
  if with_constant(a, "add") == 1 and a[1] == b then return s:op("add", b, condition) end
end

-- An address that is good everywhere needs no pin.
function rules.pin(_, a)
  if a.op == "allocate" or a.op == "pin" then return a end
end

return rules
