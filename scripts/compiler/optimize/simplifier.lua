-- Simplifies operations that have no bodies, for compiler.optimize.simplify. Each is looked for
-- among what is known, and only emitted if it is new.
local Facts, algebra = require "compiler.optimize.facts", require "compiler.optimize.algebra"
local operations, ranges = require "compiler.ir.operations", require "compiler.optimize.ranges"
local runtime, structs = require "compiler.ir.runtime", require "compiler.ir.structs"

---@class compiler.Simplifier: compiler.Facts
---@field body compiler.Operation[] Where operations go.
---@field place compiler.Place?
---@field reachable boolean
---@field copies table<compiler.Operation, compiler.Operation> What stands for each old operation.
---@field changed any[] Each variable that has been set and each region written, in order.
---@field seen table<any, integer> For a variable or a region, the id at which it was last read.
---@field latest table<table, compiler.Operation> The latest `set` of each variable.
---@field jumped integer The id at which control last branched.
---@field options compiler.Options
local Simplifier = setmetatable({}, Facts)
Simplifier.__index = Simplifier

local ARITHMETIC = operations.ARITHMETIC
local COMMUTES = {
  add = true,
  mul = true,
  ["and"] = true,
  ["or"] = true,
  xor = true,
  min = true,
  max = true,
  eq = true,
  ne = true,
}

---@param operation compiler.Operation
---@return compiler.Operation
function Simplifier:emit(operation)
  self.ids = self.ids + 1
  self.body[#self.body + 1], operation.id, operation.place = operation, self.ids, self.place
  return operation
end

---@param word compiler.Operation
---@return compiler.Operation # A constant, if it can have only one value here.
function Simplifier:settled(word)
  local low = self.lows[word]
  return low and low == self.highs[word] and self:constant(low) or word
end

-- ---- Arithmetic ----

---@param op string
---@param a compiler.Operation
---@param b compiler.Operation?
---@param c compiler.Operation?
---@return compiler.Operation
function Simplifier:op(op, a, b, c)
  if a.value and (not b or b.value) and (not c or c.value) and op ~= "pin" then
    local folded = ARITHMETIC[op](a.value, b and b.value, c and c.value)
    if folded then return self:constant(folded) end
  end
  if b and COMMUTES[op] and (a.value or not b.value and a.id > b.id) then
    a, b = b, a
  end
  local key = Facts.key(op, a, b, c)
  local made = self.done[key]
    or algebra[op] and algebra[op](self, a, b --[[@as any]], c --[[@as any]])
  if made then return self:settled(made) end
  made = { op = op, a, b, c }
  if ranges[op] then
    local low, high = self:range(a)
    local least, most = self:range(b or a)
    made.low, made.high = ranges[op](low, high, least, most, self:range(c or a))
    local is_nonzero = op == "lowest_bit"
      and (self.done[Facts.key("ne", a, self:constant(0))] or {}).value == 1
    if is_nonzero then made.high = math.min(made.high, 63) end
    if made.low and made.low == made.high and op ~= "pin" then return self:constant(made.low) end
  end
  self:learn(self.done, key, made)
  return self:emit(made)
end

---@param word compiler.Operation
---@param added integer
---@return compiler.Operation
function Simplifier:plus(word, added)
  return added == 0 and word or self:op("add", word, self:constant(added))
end

---@param word compiler.Operation
---@return compiler.Operation
function Simplifier:truth(word) return self:op("ne", word, self:constant(0)) end

---@param word compiler.Operation
---@return compiler.Operation
function Simplifier:negate(word) return self:op("eq", word, self:constant(0)) end

---@param word compiler.Operation
---@param bounds integer[]? What lowering knew of it.
---@return compiler.Operation
function Simplifier:bound(word, bounds)
  if not bounds or word.value then return word end
  if bounds[1] == bounds[2] then return self:constant(bounds[1]) end
  -- Only a word that has just been made is sure to be used nowhere else.
  if word == self.body[#self.body] and word.id == self.ids then
    local low, high = self:range(word)
    word.bounds, word.low, word.high = bounds, math.max(low, bounds[1]), math.min(high, bounds[2])
  else
    self:narrow(word, bounds[1], bounds[2])
  end
  return word
end

---@param old compiler.Operation
---@return compiler.Operation # A copy, with what stands for its operands.
function Simplifier:copy(old)
  local made = {}
  for key, value in pairs(old) do
    made[key] = value
  end
  for place = 1, #old do
    made[place] = self:operand(old[place])
  end
  made.low, made.high = nil, nil
  return made
end

---@param old compiler.Operation
---@return compiler.Operation
function Simplifier:operand(old)
  return old.value and self:constant(old.value) or self:settled(self.copies[old])
end

-- ---- Variables ----

---@param variable table
---@return compiler.Operation
function Simplifier:get(variable)
  local held = self.held[variable]
  if held and held.op then return held end
  local made = self:emit {
    op = "get",
    variable = variable,
    low = held and held.low,
    high = held and held.high,
  }
  self:learn(self.held, variable, made)
  self.seen[variable] = self.ids
  return made
end

---Drops an earlier write that nothing can have seen, now that it is overwritten.
---@param earlier compiler.Operation?
---@param subject any Its variable or region.
function Simplifier:overwrite(earlier, subject)
  if earlier and earlier.id > self.jumped and earlier.id > (self.seen[subject] or 0) then
    earlier.is_dead = true
  end
end

---@param variable table
---@param value compiler.Operation
function Simplifier:set(variable, value)
  self:overwrite(self.latest[variable], variable)
  self.latest[variable], self.changed[#self.changed + 1] =
    self:emit { op = "set", variable = variable, value }, variable
  self:learn(self.held, variable, value)
end

-- ---- Memory ----

---The range that a word has wherever it is computed, whatever has been tested.
---@param word compiler.Operation
---@return integer? low
---@return integer? high
local function fixed_range(word)
  if word.value then return word.value, word.value end
  if word.op == "load" and word.size == 1 then return 0, 255 end
  if word.op == "count" then return word.low, word.high end
  local low, high
  if (word.op == "add" or word.op == "mul") and word[2].value then
    low, high = fixed_range(word[1])
  end
  if low and high then return ranges[word.op](low, high, word[2].value, word[2].value) end
  local mask = word.op == "and" and word[2].value or -1
  return mask >= 0 and 0 or nil, mask
end

---@param old compiler.Operation A load or a store.
---@return compiler.Operation # Its copy, with the constants of its address in its offset.
function Simplifier:access(old)
  local made = self:copy(old)
  local base, index = made[1], made[2]
  local safe = made.safe_indexes
  local low, high = fixed_range(index)
  if safe and low and low >= safe[1] and high <= safe[2] then made.safe = true end
  if index.op == "add" and index[2].value and math.ult(index[2].value + (1 << 20), 1 << 21) then
    safe = safe and { safe[1] - index[2].value, safe[2] - index[2].value }
    index, made.offset = index[1], made.offset + index[2].value * made.scale
  elseif index.value and math.ult(index.value, 1 << 20) then
    index, made.offset = self:constant(0), made.offset + index.value * made.scale
  end
  if base.op == "add" and base[2].value and math.ult(base[2].value + (1 << 24), 1 << 25) then
    base, made.offset = base[1], made.offset + base[2].value
  end
  made[1], made[2], made.safe_indexes = base, index, not index.value and safe or nil
  return made
end

---@param old compiler.Operation
---@return compiler.Operation
function Simplifier:load(old)
  local made = self:access(old)
  local version, store = self:version(made)
  if store then return store[3] end
  local key = Facts.key(
    made.region .. version .. "@" .. made.offset .. "*" .. made.scale .. ":",
    made[1],
    made[2]
  )
  if self.done[key] then return self.done[key] end
  if made.size < 8 then
    made.low, made.high = 0, (1 << 8 * made.size) - 1
  end
  self:learn(self.done, key, self:emit(made))
  local is_joined = made[1].op == "pin" and made[1][1].name == "join"
  -- A joined string is interned, so it has an id.
  if is_joined and made.offset == structs.string.id then self:assume(made, true) end
  self.seen[made.region] = self.ids
  return made
end

---@param old compiler.Operation
function Simplifier:store(old)
  local made = self:access(old)
  local _, earlier = self:version {
    op = "load",
    region = made.region,
    offset = made.offset,
    size = made.size,
    scale = made.scale,
    made[1],
    made[2],
  }
  if not made.lasts then self:overwrite(earlier, made.region) end
  self:write(made.region, self:emit(made))
  if not made.initial then self.changed[#self.changed + 1] = made.region end
end

---@param region string|true
function Simplifier:spoil(region)
  self:write(region)
  self.changed[#self.changed + 1] = region
end

---@param old compiler.Operation
---@return compiler.Operation
function Simplifier:runtime(old)
  local made = self:copy(old)
  if runtime[made.name].pure and not made.is_unique or made.repeats then
    local key = made.name .. (made.region and self:version(made) or "")
    for _, operand in ipairs(made) do
      key = key .. "," .. operand.id
    end
    if self.done[key] then return self.done[key] end
    self:learn(self.done, key, made)
  end
  self:emit(made)
  if made.name ~= "set_label" then self.jumped = self.ids end
  for _, region in ipairs(made.writes or {}) do
    self:spoil(region)
  end
  return made
end

---@param old compiler.Operation
---@return compiler.Operation
function Simplifier:allocate(old)
  self:spoil "arena"
  local made = self:emit(self:copy(old))
  made.low, made.high = 1, 1 << 60
  return made
end

---@param old compiler.Operation
function Simplifier:call(old)
  local made = self:emit(self:copy(old))
  made.results, self.jumped = {}, self.ids
  for place, result in ipairs(old.results) do
    made.results[place] = { op = "result", id = self:new_id() }
    self.copies[result] = made.results[place]
  end
  self:spoil(true)
end

return Simplifier
