-- Lowers the keys of tables that vary: those in lists, windows and maps. See runtime/values.h.
local Memory = require "compiler.lower.memory"
local Shapes, structs = require "compiler.types.shapes", require "compiler.ir.structs"
local types = require "compiler.types.types"

---@class compiler.Lowering
local Lowering = require "compiler.lower.lowering"
local METHODS = Lowering.METHODS

local WORDS, PAIRS, NIL_BITS = structs.WORDS, structs.PAIRS, structs.NIL_BITS
local MAX_COUNT = (1 << 31) - 1

-- ---- Items, as their encoding has them ----

---@param access table
---@param record compiler.Record
---@param word integer Of the item: 0, or for a pair's bits 1.
---@return compiler.Access
local function item_access(access, record, word)
  local each = structs.ITEM_SIZES[record.encoding]
  return {
    access[1],
    access[2],
    offset = (access.offset or 0) + 8 * word,
    scale = each,
    size = math.min(each, 8),
    region = record.name .. " items",
    safe_indexes = access.safe_indexes,
    initial = access.initial,
  }
end

---@param access table
---@param record compiler.Record
---@return compiler.Word
---@return compiler.Word?
function Lowering:load_item(access, record)
  local first = self:access(item_access(access, record, 0))
  if record.encoding == structs.BYTES then Lowering.within(first, 0, types.TAG.TRUE) end
  return first, record.encoding == PAIRS and self:access(item_access(access, record, 1)) or nil
end

---Fails for the one number that a window of words would take for nil.
---@param value compiler.Value
function Lowering:check_storable(value)
  if not types.has(value.type, "integer float") then return end
  local tag, bits = self:pair(value)
  self:check(self:op("ne", self:op("select", tag, bits, 0), NIL_BITS))
end

---@param access table
---@param record compiler.Record
---@param value compiler.Value
function Lowering:store_item(access, record, value)
  local tag, bits = self:pair(value)
  if record.encoding == WORDS and record.window then
    self:check_storable(value)
    bits = self:op("select", tag, bits, NIL_BITS)
  end
  self:access(item_access(access, record, 0), record.encoding == WORDS and bits or tag)
  if record.encoding == PAIRS then self:access(item_access(access, record, 1), bits) end
end

-- ---- Lists ----

---@param object compiler.Word
---@param record compiler.Record
---@return compiler.Word
function Lowering:list_count(object, record)
  return record.count
    or Lowering.within(
      self:load(object, record.list --[[@as integer]], record.name .. " count"),
      0,
      MAX_COUNT
    )
end

---@param operation compiler.Operation
---@param holder compiler.Value
---@param key compiler.Word
---@return any ...
function Lowering:list_item(operation, holder, key)
  local record, shape = self:record(holder)
  local object, at = self:bits(holder), self:op("sub", key, record.first)
  local function read(place)
    local access = { object, place, offset = record.size }
    access.safe_indexes = record.count and { 0, record.count - 1 }
    local first, second = self:load_item(access, record)
    if record.encoding ~= WORDS then return first, second or 0 end
    return self.memory:tag(shape.parts.items.type[1]), first
  end
  local is_within = operation.is_within and 1 or self:op("ult", at, self:list_count(object, record))
  if not types.has(operation.type, "nil") then
    self:check(is_within)
    return self:from_pair(operation.type, read(at))
  end
  if #operation.type == 1 then return end
  -- There is always room for one item, so this needs no branch.
  local tag, bits = read(self:op("select", is_within, at, 0))
  return self:op("select", is_within, tag, types.TAG.NIL),
    bits,
    function() return (select(2, read(at))) end
end

---Fails unless the table stays a list with no gaps, and within its room.
---@param holder compiler.Value
---@param key compiler.Word
---@param value compiler.Value
function Lowering:set_list_item(holder, key, value)
  local record, object = self:record(holder), self:bits(holder)
  local at, count = self:op("sub", key, 1), self:list_count(object, record)
  local function store() self:store_item({ object, at, offset = record.size }, record, value) end
  local function resize(length)
    self:access({ object, offset = record.list, region = record.name .. " count" }, length)
  end
  local function append()
    self:check(self:op("eq", at, count))
    self:check(self:op("lt", count, Memory.ASSUMED_ROOM))
    store()
    resize(key)
  end
  local function remove()
    self:check(self:op("eq", key, count))
    resize(at)
  end
  local is_there = self:op("ult", at, count)
  self:branch(
    self:op("ne", self:tag(value), types.TAG.NIL),
    function() self:branch(is_there, store, append) end,
    function() self:branch(is_there, remove) end
  )
end

-- ---- Windows ----

---@param _ compiler.Lowering
---@param object compiler.Word
---@param record compiler.Record
---@param member string
---@return compiler.Access
function Lowering.in_window(_, object, record, member)
  local region = record.name .. (member == "count" and " count" or " window")
  return { object, offset = record.window + structs.window[member], region = region }
end

---@param object compiler.Word
---@param record compiler.Record
---@param member string
---@return compiler.Word
function Lowering:window(object, record, member)
  local word = self:access(self:in_window(object, record, member))
  return (member == "size" or member == "count") and Lowering.within(word, 0, MAX_COUNT) or word
end

---@param type compiler.Type
---@param tag compiler.Word
---@param bits compiler.Word
---@return compiler.Word ... What was found under a key. Nil fails unless the type has it.
function Lowering:found(type, tag, bits)
  if types.has(type, "nil") then return self:from_pair(type, tag, bits) end
  self:check(self:op("ne", tag, types.TAG.NIL))
  return self:from_pair(
    type,
    tag,
    #type == 1 and types.has(type, "table string set closure") and self:emit { op = "pin", bits }
      or bits
  )
end

---@param operation compiler.Operation
---@param holder compiler.Value
---@param key compiler.Word
---@return compiler.Word ...
function Lowering:window_item(operation, holder, key)
  local record, shape = self:record(holder)
  local object, region = self:bits(holder), record.name .. " items"
  local at = record.has_first and self:op("sub", key, self:window(object, record, "first")) or key
  local function near()
    local items = self:window(object, record, "items")
    return self:load_item({ items, at }, record)
  end
  local function far()
    local window = self:op("add", object, record.window)
    local entry = self:call { name = "far_item", region = record.name .. " window", window, key }
    local tag, bits =
      self:load(entry, structs.entry.tag, region), self:load(entry, structs.entry.bits, region)
    if record.encoding == WORDS then return self:op("select", tag, bits, NIL_BITS) end
    if record.encoding == PAIRS then return tag, bits end
    return Lowering.within(tag, 0, types.TAG.TRUE)
  end
  local function anywhere()
    return self:choose(self:op("ult", at, self:window(object, record, "size")), near, far)
  end
  if record.encoding ~= WORDS then
    local first, second = (operation.is_within and near or anywhere)()
    return self:found(operation.type, first, second or 0)
  end
  -- In `for i = 1, #list` the optimiser decides this test, and so knows that the item is there.
  local is_counted = operation.is_within and 1 or 0 ---@type compiler.Word
  if is_counted == 0 and shape.measured and operation[2].op == "count" then
    local count = self:window(object, record, "count")
    is_counted = self:op("and", self:op("lt", 0, key), self:op("le", key, count))
  end
  local first, is_there = self:choose(is_counted, function() return near(), 1 end, function()
    local word = anywhere()
    return word, self:op("ne", word, NIL_BITS)
  end)
  local tag =
    self:op("select", assert(is_there), self.memory:tag(shape.parts.items.type[1]), types.TAG.NIL)
  return self:found(operation.type, tag, first)
end

---@param self compiler.Lowering
function METHODS.item(self, operation, holder, key)
  local read = self:record(holder).list and self.list_item or self.window_item
  return read(self, operation, holder, self:bits(key))
end

---@param object compiler.Word
---@param holder compiler.Value
---@param key compiler.Word
---@param value compiler.Value
function Lowering:put_item(object, holder, key, value)
  local record, shape = self:record(holder)
  local is_measured, name = shape.measured or shape.sequenced, record.name
  local traits = record.encoding
    + (is_measured and structs.MEASURED or 0)
    + record.number * structs.SITE
  local tag, bits = self:pair(value)
  if record.encoding == WORDS then self:check_storable(value) end
  local writes = { name .. " window", name .. " count", name .. " items" }
  self:call {
    name = "put_item",
    writes = writes,
    self:op("add", object, record.window),
    key,
    tag,
    bits,
    traits,
  }
end

---@param self compiler.Lowering
function METHODS.set_item(self, _, holder, key_value, value)
  local record, shape = self:record(holder)
  local object, key = self:bits(holder), self:bits(key_value)
  if record.list then return self:set_list_item(holder, key, value) end
  local function slowly() self:put_item(object, holder, key, value) end
  local function store()
    self:store_item({ self:window(object, record, "items"), key }, record, value)
    self:note_address(object, value)
  end
  local has_room = self:op("ult", key, self:window(object, record, "size"))
  if not (shape.measured or shape.sequenced) then return self:branch(has_room, store, slowly) end
  local count, is_given =
    self:window(object, record, "count"), self:op("ne", self:tag(value), types.TAG.NIL)
  local before = self:op("sub", key, 1)
  self:branch(self:op("and", is_given, self:op("ult", before, count)), store, function()
    local is_next = self:op(
      "eq",
      self:op("or", self:op("xor", before, count), self:window(object, record, "extra")),
      0
    )
    self:branch(self:op("and", self:op("and", is_given, has_room), is_next), function()
      store()
      self:access(self:in_window(object, record, "count"), key)
    end, slowly)
  end)
end

---@param self compiler.Lowering
function METHODS.extent(self, _, holder)
  local record, object = self:record(holder), self:bits(holder)
  if record.window then return self:window(object, record, "count") end
  return self:op("max", self:op("add", self:list_count(object, record), record.first - 1), 0)
end

---@param self compiler.Lowering
function METHODS.length(self, operation, holder)
  local record, shape = self:record(holder)
  if record.window then
    local extra = self:window(self:bits(holder), record, "extra")
    if not Shapes.changes(shape) then return extra end
    self:check(self:op("eq", extra, 0)) -- With gaps, which border `#` finds is up to Lua.
  end
  return METHODS.extent(self, operation, holder)
end

-- ---- Maps ----

---@param key compiler.Value
---@return compiler.Word # The address that stands for it.
function Lowering:key(key)
  local kind = key.type[1].kind
  if kind ~= "true" and kind ~= "false" then return self:bits(key) end
  return self:op("add", self.data, structs.header[kind .. "_key"])
end

---@param self compiler.Lowering
function METHODS.keyed(self, operation, holder, key_value)
  local record, object, key = self:record(holder), self:bits(holder), self:key(key_value)
  local region = record.name .. " map"
  local function member(name) return self:load(object, record.map + structs.map[name], region) end
  local function search()
    return self:call { name = "find_key", region = region, self:op("add", object, record.map), key }
  end
  local function first()
    local place = self:op("and", self:load(key, structs.string.id), member "mask")
    return self:op("add", member "entries", self:op("mul", place, structs.entry.bytes_in_all))
  end
  local changes = Shapes.changes(select(2, self:record(holder)))
  local entry = changes and search() or self:choose(member "collides", search, first)
  local tag = self:load(entry, structs.entry.tag, region) ---@type compiler.Word
  if not changes then
    tag = self:op(
      "select",
      self:op("eq", self:load(entry, structs.entry.key, region), key),
      tag,
      types.TAG.NIL
    )
  end
  return self:found(operation.type, tag, self:load(entry, structs.entry.bits, region))
end

---@param self compiler.Lowering
function METHODS.set_keyed(self, _, holder, key, value)
  local record = self:record(holder)
  local map = self:op("add", self:bits(holder), record.map)
  self:call {
    name = "put_key",
    writes = { record.name .. " map" },
    map,
    self:key(key),
    self:pair(value),
  }
end

-- ---- All the keys ----

---@param name string
---@param holder compiler.Value
---@return compiler.Operation
function Lowering:over_all_keys(name, holder)
  local record, object = self:record(holder), self:bits(holder)
  local window = record.window and self:op("add", object, record.window) or 0
  local map = record.map and self:op("add", object, record.map) or 0
  return self:call { name = name, is_unique = true, window, record.encoding, map }
end

---@param self compiler.Lowering
function METHODS.is_empty(self, _, holder)
  return Lowering.within(self:over_all_keys("is_empty", holder), 0, 1)
end

---@param self compiler.Lowering
function METHODS.keys(self, _, holder)
  local order = self:record(holder).order
  return order and self:load(self:bits(holder), order)
    or self:emit { op = "pin", self:over_all_keys("list_keys", holder) }
end

---@param self compiler.Lowering
function METHODS.key_count(self, _, order)
  return Lowering.within(self:load(self:bits(order), 0), 0, MAX_COUNT)
end

---@param self compiler.Lowering
function METHODS.key(self, operation, order, at)
  local function member(offset)
    local each = structs.value.bytes_in_all
    return self:access {
      self:bits(order),
      self:bits(at),
      scale = each,
      offset = 8 - each + offset,
      region = "fixed",
    }
  end
  return self:from_pair(operation.type, member(structs.value.tag), member(structs.value.bits))
end
