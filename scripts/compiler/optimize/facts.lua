-- What is known at one point of a function, as compiler.optimize.simplify goes through it: the
-- range of each word, the operations that have been done, and what variables and memory hold. All
-- that is learnt in a branch or a loop can be taken back.
local operations, ranges = require "compiler.ir.operations", require "compiler.optimize.ranges"

---The latest write to a region. One with no `store` may have changed all of it.
---@class compiler.Write
---@field id integer
---@field store compiler.Operation?
---@field before compiler.Write?

---@class compiler.Facts
---@field log any[] A table, a key and what it held, for each thing learnt.
---@field logged integer
---@field ids integer
---@field constants table<integer, compiler.Operation>
---@field lows table<compiler.Operation, integer> Where a test has narrowed an operation's range.
---@field highs table<compiler.Operation, integer>
---@field done table<string, compiler.Operation>
---@field held table<table, compiler.Operation|{ low: integer, high: integer }> By variable.
---@field writes table<string|true, compiler.Write> By region; under true, the latest call.
local Facts = {}
Facts.__index = Facts

local MIN, MAX = math.mininteger, math.maxinteger
local MAX_SEARCHED_WRITES = 48

---For each comparison, the one that holds of its swapped operands where it does not.
Facts.OPPOSITE = { eq = "ne", ne = "eq", lt = "le", le = "lt", ult = "ule", ule = "ult" }

---@return compiler.Facts
function Facts.new()
  local self = {
    log = {},
    logged = 0,
    ids = 0,
    constants = {},
    lows = {},
    highs = {},
    done = {},
    held = {},
    writes = {},
  }
  return setmetatable(self, Facts)
end

---@param facts table
---@param key any
---@param value any
function Facts:learn(facts, key, value)
  local log, at = self.log, self.logged
  log[at + 1], log[at + 2], log[at + 3], self.logged = facts, key, facts[key] or false, at + 3
  facts[key] = value
end

---@param mark integer What `logged` was.
function Facts:take_back(mark)
  local log = self.log
  for at = self.logged - 3, mark, -3 do
    log[at + 1][log[at + 2]] = log[at + 3] or nil
  end
  self.logged = mark
end

---@return integer
function Facts:new_id()
  self.ids = self.ids + 1
  return self.ids
end

---@param value integer
---@return compiler.Operation
function Facts:constant(value)
  local constant = self.constants[value]
  if not constant then
    constant = operations.constant(value)
    self.constants[value], constant.id, constant.low, constant.high =
      constant, self:new_id(), value, value
  end
  return constant
end

-- ---- Ranges ----

---@param word compiler.Operation
---@return integer low
---@return integer high
function Facts:range(word)
  local low, high = self.lows[word] or word.low or MIN, self.highs[word] or word.high or MAX
  local inner, added = word[1], word.op == "add" and word[2].value
  if added and self.lows[inner] then
    local least, most = ranges.add(self.lows[inner], self.highs[inner], added, added, 0, 0)
    if least and most and least <= high and most >= low then
      return math.max(low, least), math.min(high, most)
    end
  end
  return low, high
end

---@param word compiler.Operation
---@param low integer
---@param high integer
function Facts:narrow(word, low, high)
  local least, most = self:range(word)
  low, high = math.max(low, least), math.min(high, most)
  if low > high or low == least and high == most then return end
  self:learn(self.lows, word, low)
  self:learn(self.highs, word, high)
  local added = word.op == "add" and word[2].value
  if added then
    local from, to = ranges.sub(low, high, added, added, 0, 0)
    if from and to then self:narrow(word[1], from, to) end
  end
end

---@param op string
---@param a compiler.Operation
---@param b compiler.Operation?
---@param c compiler.Operation?
---@return string # What stands for this operation in `done`.
function Facts.key(op, a, b, c)
  if c then return op .. a.id .. "," .. assert(b).id .. "," .. c.id end
  return b and op .. a.id .. "," .. b.id or op .. a.id
end

---@param op string A comparison that holds.
---@param a compiler.Operation
---@param b compiler.Operation
function Facts:order(op, a, b)
  local low, high = self:range(a)
  local least, most = self:range(b)
  local gap = (op == "lt" or op == "ult") and 1 or 0
  self:learn(self.done, Facts.key(op, a, b), self:constant(1))
  if op == "eq" or op == "ne" then
    self:learn(self.done, Facts.key(Facts.OPPOSITE[op], a, b), self:constant(0))
  else
    self:learn(self.done, Facts.key(Facts.OPPOSITE[op], b, a), self:constant(0))
  end
  if op == "eq" then
    self:narrow(a, least, most)
    self:narrow(b, low, high)
  elseif op == "ne" then
    if least == most and low < high then
      self:narrow(a, low + (low == least and 1 or 0), high - (high == least and 1 or 0))
    end
  elseif op == "lt" or op == "le" then
    self:narrow(a, MIN, most - gap)
    self:narrow(b, low + gap, MAX)
  elseif least >= 0 then
    self:narrow(a, 0, most - gap)
    self:narrow(b, math.max(low, 0) + gap, MAX)
  end
end

---@param condition compiler.Operation
---@param holds boolean Whether it is other than 0.
function Facts:assume(condition, holds)
  local op, a, b = condition.op, condition[1], condition[2]
  self:order(holds and "ne" or "eq", condition, self:constant(0))
  if op == "rarely" then
    self:assume(a, holds)
  elseif op == "eq" or op == "ne" then
    if b.value == 0 and not a.value then return self:assume(a, holds == (op == "ne")) end
    self:order(holds and op or Facts.OPPOSITE[op], a, b)
  elseif Facts.OPPOSITE[op] then
    self:order(holds and op or Facts.OPPOSITE[op], holds and a or b, holds and b or a)
  elseif op == "and" and holds or op == "or" and not holds then
    self:assume(a, holds)
    self:assume(b, holds)
  end
end

-- ---- Memory ----

---@param region string|true
---@param store compiler.Operation?
function Facts:write(region, store)
  self:learn(
    self.writes,
    region,
    { id = self:new_id(), store = store, before = store and self.writes[region] }
  )
end

---@param store compiler.Operation
---@param load compiler.Operation
---@return boolean # Whether they cannot overlap.
local function are_apart(store, load)
  if store[1] ~= load[1] then
    return store.initial or store[1].op == "allocate" and load[1].op == "allocate"
  end
  local is_aligned = store[2] == load[2] and (store.scale == load.scale or store[2].value == 0)
  return is_aligned
    and (store.offset + store.size <= load.offset or load.offset + load.size <= store.offset)
end

---@param store compiler.Operation
---@param access compiler.Operation
---@return boolean
function Facts.are_same(store, access)
  local is_aligned = store[2] == access[2] and (store.scale == access.scale or store[2].value == 0)
  return is_aligned
    and store[1] == access[1]
    and store.offset == access.offset
    and store.size == access.size
end

---@param load compiler.Operation Or a call of the runtime that reads a region.
---@return integer version The same for as long as what it reads is.
---@return compiler.Operation? store The one that it is sure to read.
function Facts:version(load)
  local write, call = self.writes[load.region], self.writes[true]
  local floor = call and load.region ~= "fixed" and load.region ~= "current" and call.id or 0
  for _ = 1, load.op == "load" and MAX_SEARCHED_WRITES or 0 do
    local store = write and write.id > floor and write.store
    if store and Facts.are_same(store, load) then return write.id, store end
    if not (store and are_apart(store, load)) then break end
    write = write.before
  end
  return math.max(write and write.id or 0, floor)
end

return Facts
