-- Splits a variable that holds small tables which never change, such as points, into a variable for
-- each field that is read. The tables then often serve no purpose, and are never made.
local operations = require "compiler.ir.operations"

local constant = operations.constant

---One field of whatever a variable holds.
---@class compiler.Shadow
---@field title string
---@field of table The variable.
---@field load compiler.Operation One that reads the field.
---@field is_possible boolean
---@field gains boolean? Whether a table that is made here can reach it.

---@class compiler.Splitter
---@field sets table<table, compiler.Operation[]> By variable.
---@field stored table<compiler.Operation, table<string, compiler.Operation>> By object and field.
---@field changed table<any, boolean> Regions; under true, whether there is a call.
---@field shadows table<table, table<string, compiler.Shadow>> By variable and field.
---@field listed compiler.Shadow[]
local Splitter = {}
Splitter.__index = Splitter

---@param word compiler.Operation
---@return compiler.Operation
local function unpinned(word) return word.op == "pin" and unpinned(word[1]) or word end

---@param access compiler.Operation
---@return string
local function field_of(access) return access.region .. "@" .. access.offset end

---@param operation compiler.Operation
function Splitter:note(operation)
  local op, object = operation.op, operation[1]
  if op == "set" then
    self.sets[operation.variable] = self.sets[operation.variable] or {}
    table.insert(self.sets[operation.variable], operation)
  elseif op == "allocate" then
    self.stored[operation] = {}
  elseif op == "store" and operation.initial and self.stored[object] then
    self.stored[object][field_of(operation)] = operation[3]
  elseif op == "store" or op == "call" then
    self.changed[operation.region or true] = true
  end
  for _, region in ipairs(operation.writes or {}) do
    self.changed[region] = true
  end
end

---Makes the shadows for the variables that the field can come from, too.
---@param variable table
---@param load compiler.Operation
---@return compiler.Shadow
function Splitter:shadow(variable, load)
  local own = self.shadows[variable] or {}
  if own[field_of(load)] then return own[field_of(load)] end
  local title = variable.title .. " " .. load.region:match "[%w_]*$"
  local shadow = { title = title, of = variable, load = load, is_possible = true }
  self.shadows[variable], own[field_of(load)], self.listed[#self.listed + 1] = own, shadow, shadow
  for _, set in ipairs(self.sets[variable] or {}) do
    self:is_at_hand(set[1], load)
  end
  return shadow
end

---@param word compiler.Operation
---@param load compiler.Operation
---@return boolean # Whether its field is known without a load.
---@return boolean? # Whether it can be a table that is made here.
function Splitter:is_at_hand(word, load)
  word = unpinned(word)
  if word.op == "get" then
    local shadow = self:shadow(word.variable, load)
    return shadow.is_possible, shadow.is_possible and shadow.gains
  elseif word.op == "select" then
    local has_one, one_gains = self:is_at_hand(word[2], load)
    local has_other, other_gains = self:is_at_hand(word[3], load)
    return has_one and has_other, one_gains or other_gains
  end
  return word.value ~= nil or word.op == "allocate", word.op == "allocate"
end

---Any other table is read as it is assigned, if the variable can hold nothing but such tables.
---@param property "is_possible"|"gains"
function Splitter:settle(property)
  repeat
    local is_settled = true
    for _, shadow in ipairs(self.listed) do
      local is_possible, gains = true, false
      for _, set in ipairs(self.sets[shadow.of] or {}) do
        local is_at_hand, is_made = self:is_at_hand(set[1], shadow.load)
        is_possible = is_possible and (is_at_hand or shadow.of.is_table and shadow.load.safe)
        gains = gains or is_at_hand and is_made == true
      end
      local found = property == "gains" and gains
        or property == "is_possible" and is_possible
        or false
      is_settled, shadow[property] = is_settled and found == (shadow[property] or false), found
    end
  until is_settled
end

---@param word compiler.Operation
---@param load compiler.Operation
---@param gets table<compiler.Operation, table<compiler.Shadow, compiler.Operation>>
---@param into compiler.Operation[]
---@return compiler.Operation # Its field; anything, if it has no such field.
function Splitter:field(word, load, gets, into)
  local object = unpinned(word)
  local made = { op = "load", place = word.place, word, constant(0) }
  if not self:is_at_hand(word, load) then
    made.region, made.offset, made.size, made.scale =
      load.region, load.offset, load.size, load.scale
    made.safe, made.bounds = true, load.bounds
  elseif object.op == "get" then
    return gets[object][self:shadow(object.variable, load)]
  elseif object.op == "select" then
    made.op, made[1] = "select", object[1]
    made[2], made[3] =
      self:field(object[2], load, gets, into), self:field(object[3], load, gets, into)
  else
    return object.op == "allocate" and self.stored[object][field_of(load)] or constant(0)
  end
  into[#into + 1] = made
  return made
end

---@param operation compiler.Operation
---@return compiler.Shadow? # If it reads a field that never changes, through a variable.
function Splitter:shadow_read_by(operation)
  local get = operation.op == "load" and operation[2].value == 0 and unpinned(operation[1])
  if not get or get.op ~= "get" or self.changed[operation.region] or self.changed[true] then
    return nil
  end
  return self:shadow(get.variable, operation)
end

---Every shadow that is possible is kept up. Those that nothing reads are dead code.
---@param subject compiler.Function
function Splitter:rewrite(subject)
  local by_variable, gets, replaced = {}, {}, {}
  for _, shadow in ipairs(self.listed) do
    by_variable[shadow.of] = by_variable[shadow.of] or {}
    if shadow.is_possible then table.insert(by_variable[shadow.of], shadow) end
  end
  operations.walk(subject.body, function(get)
    gets[get] = get.op == "get" and {} or nil
    for _, shadow in ipairs(gets[get] and by_variable[get.variable] or {}) do
      gets[get][shadow] = { op = "get", variable = shadow, place = get.place }
    end
  end)
  subject.body = operations.map(subject.body, function(operation, into)
    local read = self:shadow_read_by(operation)
    if read and read.is_possible and read.gains then replaced[operation] = read end
    into[#into + 1] = operation
    for _, shadow in ipairs(by_variable[operation.variable] or {}) do
      local value = operation.op == "set" and self:field(operation[1], shadow.load, gets, into)
      into[#into + 1] = value and { op = "set", variable = shadow, place = operation.place, value }
        or gets[operation][shadow]
    end
  end)
  for load, shadow in pairs(replaced) do -- Its index is 0, so the sum is the shadow.
    load.op, load.region, load[1] = "add", nil, gets[unpinned(load[1])][shadow]
  end
end

---@param subject compiler.Function
---@return boolean # Whether it split any.
return function(subject)
  local self =
    setmetatable({ sets = {}, stored = {}, changed = {}, shadows = {}, listed = {} }, Splitter)
  operations.walk(subject.body, function(operation) self:note(operation) end)
  if not next(self.stored) then return false end
  local reads = {}
  operations.walk(
    subject.body,
    function(operation) reads[#reads + 1] = self:shadow_read_by(operation) end
  )
  self:settle "is_possible"
  self:settle "gains"
  for _, shadow in ipairs(reads) do
    if shadow.is_possible and shadow.gains then
      self:rewrite(subject)
      return true
    end
  end
  return false
end
