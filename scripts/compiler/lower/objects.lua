-- Lowers what is done to tables, closures and cells as wholes, and to their named fields.
local Memory, structs = require "compiler.lower.memory", require "compiler.ir.structs"
local types = require "compiler.types.types"

---@class compiler.Lowering
local Lowering = require "compiler.lower.lowering"
local METHODS = Lowering.METHODS

local NIL = { op = "constant", type = types.NIL }
-- The keys that a table which grows has room for at first. One that is made in a loop gets fewer.
local FIRST_ROOM, FIRST_ROOM_IN_LOOP = 25, 9

---@param holder compiler.Value
---@return compiler.Record
---@return compiler.Shape
function Lowering:record(holder)
  local shape = types.find(holder.type[1]) --[[@as compiler.Shape]]
  return self.memory:record(shape), shape
end

---@param type compiler.Type
---@param base compiler.Word
---@param offset integer
---@param region string
---@return compiler.Word ...
function Lowering:load_value(type, base, offset, region)
  local form = self.memory:form(type)
  if form == "none" then return end
  local word =
    self:access { base, offset = offset, region = region, size = form == "boolean" and 1 or 8 }
  if form == "pair" then return word, self:load(base, offset + structs.value.bits, region) end
  return form == "boolean" and Lowering.within(word, 0, 1) or word
end

---@param object compiler.Word
---@param holder compiler.Value
---@param name string
---@param value compiler.Value
---@param initial boolean?
function Lowering:store_field(object, holder, name, value, initial)
  local record, shape = self:record(holder)
  local type, region = shape.fields[name].type, record.name .. "." .. name
  local size = self.memory:form(type) == "boolean" and 1 or 8
  for place, word in ipairs { self:convert(value, type) } do
    self:access({
      object,
      offset = record.fields[name] + 8 * (place - 1),
      size = size,
      region = region,
      initial = initial,
    }, word)
  end
end

---Memory that an object from an earlier state points to must not be taken back.
---@param object compiler.Word
---@param value compiler.Value What has been stored in it.
function Lowering:note_address(object, value)
  if self.hook.stateful and types.has(value.type, "string set table closure cell") then
    local is_old = self:op("ult", object, self:in_context "kept")
    self:in_context("keep", self:op("or", self:in_context "keep", is_old))
  end
end

---@param self compiler.Lowering
function METHODS.root(self, operation)
  return self:load_value(operation.type, self.data, self.memory:root(operation.name), "fixed")
end

---@param self compiler.Lowering
function METHODS.field(self, operation, holder)
  local record, shape = self:record(holder)
  local name, slot = operation.name, shape.fields[operation.name]
  local offset = record.fields[name]
  local words =
    { self:load_value(slot.type, self:bits(holder), offset, record.name .. "." .. name) }
  if record.home and not shape.written and types.is(slot.type, "integer") then
    words[1].sample = {
      name = shape.kind == "cell" and shape.title or name,
      offset = record.home + offset,
      value = slot.example,
    }
  end
  return table.unpack(words)
end

---@param self compiler.Lowering
function METHODS.set_field(self, operation, holder, value)
  local object = self:bits(holder)
  self:store_field(object, holder, operation.name, value)
  self:note_address(object, value)
end

---@param self compiler.Lowering
function METHODS.is_new(self, _, holder)
  local start = self:global "start"
  return self:op(
    "ult",
    self:op("sub", self:bits(holder), start),
    self:op("sub", self:in_context "next", start)
  )
end

-- ---- Making ----

---@param object compiler.Word
---@param record compiler.Record
---@param items compiler.Value[]
---@param room integer
function Lowering:open_window(object, record, items, room)
  local array, each = self:op("add", object, record.size), structs.ITEM_SIZES[record.encoding]
  local is_unbroken, count, total = 1, 0, 0 ---@type compiler.Word, compiler.Word, compiler.Word
  for _, item in ipairs(items) do
    local is_there = self:op("ne", self:tag(item), types.TAG.NIL)
    is_unbroken = self:op("and", is_unbroken, is_there)
    count, total = self:op("add", count, is_unbroken), self:op("add", total, is_there)
  end
  local members = { items = array, first = 0, size = room, count = count, far = 0 }
  members.extra = self:op("sub", total, count)
  for name in ("items first size count extra far"):gmatch "%S+" do
    local access = self:in_window(object, record, name)
    access.initial = true
    self:access(access, members[name])
  end
  for key = 0, #items do
    self:store_item(
      { object, offset = record.size + key * each, initial = true },
      record,
      items[key] or NIL
    )
  end
  if room > #items + 1 then
    local rest = self:op("add", array, (#items + 1) * each)
    self:call { name = "clear_items", rest, room - #items - 1, record.encoding }
  end
end

---@param object compiler.Word
---@param record compiler.Record
function Lowering:open_map(object, record)
  local members = { self:op("add", self.data, structs.header.nothing), 0, 0, 0 }
  for place, word in ipairs(members) do
    self:access({
      object,
      offset = record.map + 8 * (place - 1),
      region = record.name .. " map",
      initial = true,
    }, word)
  end
end

---@param self compiler.Lowering
function METHODS.new(self, operation)
  local holder = operation --[[@as compiler.Value]]
  local record, shape = self:record(holder)
  local items, given = table.move(operation, #operation.names + 1, #operation, 1, {}), {}
  local first_room = self.loop_depth > 0 and FIRST_ROOM_IN_LOOP or FIRST_ROOM
  local room = record.is_assumed and shape.grows and math.max(#items, Memory.ASSUMED_ROOM)
    or record.list and math.max(#items, 1)
    or record.window and math.max(#items + 1, shape.grows and #items == 0 and first_room or 0)
    or 0
  self.hook.makes_likely_lists = self.hook.makes_likely_lists or self.memory:is_likely_list(shape)
  local each = structs.ITEM_SIZES[record.encoding]
  local object = self:emit { op = "allocate", size = record.size + room * each + 7 & ~7 }
  for place, name in ipairs(operation.names) do
    given[name] = operation[place]
  end
  for _, name in ipairs(self.program.shapes:used(shape.fields)) do
    if given[name] or shape.kind == "table" then
      self:store_field(object, holder, name, given[name] or NIL, true)
    end
  end
  if record.id then
    self:access({ object, region = "fixed", initial = true }, self:op("shr", object, 3))
  end
  if record.map then self:open_map(object, record) end
  if record.list then
    self:access(
      { object, offset = record.list, region = record.name .. " count", initial = true },
      #items
    )
    for place, item in ipairs(items) do
      if record.is_assumed then self:check(self:op("ne", self:tag(item), types.TAG.NIL)) end
      self:store_item(
        { object, offset = record.size + (place - 1) * each, initial = true },
        record,
        item
      )
    end
  elseif record.window then
    self:open_window(object, record, items, room)
  end
  return object
end

-- ---- Strings ----

---@param self compiler.Lowering
function METHODS.runtime(self, operation)
  local call = { name = operation.name, repeats = operation.name == "join" or nil }
  for place, value in
    ipairs(operation --[[@as compiler.Values]])
  do
    call[place] = self:bits(value)
  end
  local result = self:call(call)
  if types.is(operation.type, "true false") then return Lowering.within(result, 0, 1) end
  return self:made_by(result, operation)
end

---@param call compiler.Operation
---@param operation compiler.Operation
---@return compiler.Word # Its result, which if an address is good only after the check on it.
function Lowering:made_by(call, operation)
  return Memory.is_address(operation.type[1]) and self:emit { op = "pin", call } or call
end

---@param self compiler.Lowering
function METHODS.intern(self, operation, text)
  local address = self:bits(text)
  return (
    self:choose(
      self:load(address, structs.string.id),
      function() return address end,
      function()
        return self:made_by(self:call { name = "intern", repeats = true, address }, operation)
      end
    )
  )
end

---@param self compiler.Lowering
function METHODS.character(self, operation, code)
  -- Any other code is good only after the check on it.
  local place = operation.may_be_empty and self:bits(code)
    or self:emit { op = "pin", self:bits(code) }
  local offset = self:op("mul", place, structs.string.bytes_in_all)
  return self:op("add", self:load(self.data, structs.header.strings), offset)
end

---@param self compiler.Lowering
function METHODS.string_length(self, _, text)
  if text.constant then return #text.constant end
  if text.op == "character" then
    local code = text[1] --[[@as compiler.Value]]
    return text.may_be_empty and self:op("ne", self:bits(code), structs.EMPTY_STRING) or 1
  end
  return Lowering.within(self:load(self:bits(text), structs.string.length), 0, 1 << 48)
end

---@param self compiler.Lowering
function METHODS.byte(self, _, text, offset)
  local bytes = self:load(self:bits(text), structs.string.bytes)
  return self:access { bytes, self:bits(offset), size = 1, region = "fixed" }
end
