-- Decides how each type is held, and where everything lies: the parts of each shape, and the fixed
-- part of the data that a setup's values are copied into.
local Shapes, structs = require "compiler.types.shapes", require "compiler.ir.structs"
local types = require "compiler.types.types"

---How a type is held: in no word, since it has one value; as 0 or 1; as one word; or as a tag and a
---word.
---@alias compiler.Form "none"|"boolean"|"word"|"pair"

---The offsets of a shape's parts. plan_table, in plan.h, describes those of a table.
---@class compiler.Record
---@field number integer
---@field name string Begins the names of its regions.
---@field size integer
---@field fields table<string, integer>
---@field id integer?
---@field list integer?
---@field window integer?
---@field map integer?
---@field order integer?
---@field masks integer?
---@field mask_field string? The set whose members they stand for.
---@field mask_first integer? That set's first member.
---@field mask_count integer? How many members it can have.
---@field mask_words integer? The words in a mask.
---@field encoding integer
---@field first integer
---@field has_first boolean?
---@field count integer?
---@field home integer?
---@field is_assumed boolean? It is a list only for as long as its keys are set in order.

---@class compiler.Memory
---@field program compiler.Program
---@field fit compiler.Fit
---@field size integer Of the data's fixed part.
---@field records table<compiler.Shape, compiler.Record>
---@field assumed_records table<compiler.Shape, compiler.Record>
---@field assumes_lists boolean? While the quick version of a hook is lowered.
---@field own_regions table<string, boolean> Those of the fields and lists that only hooks make.
---@field record_count integer
---@field tags table<compiler.Family, integer>
---@field last_tag integer
---@field fields table<string, integer> The place of each rt_field.
---@field roots table<string, integer>
---@field literals { [integer]: string, [string]: integer }
---@field guards { name: string, offset: integer, value: integer }[]
---@field guarded table<integer, boolean>
local Memory = {}
Memory.__index = Memory

Memory.WORD_COUNTS = { none = 0, boolean = 1, word = 1, pair = 2 }
-- The items that a likely list has room for. Room that is not used costs next to nothing.
Memory.ASSUMED_ROOM = 256
local WITH_BITS = {
  integer = true,
  float = true,
  string = true,
  set = true,
  table = true,
  closure = true,
  cell = true,
}
-- The longest lists whose length is a constant: where there are several, one that is worth
-- unrolling a loop for; and where there is one, which then has a fixed place.
local MAX_FIXED_COUNT, MAX_LONE_COUNT = 16, 4096
local MAX_MASK_WORDS = 4

---@param program compiler.Program
---@param fit compiler.Fit
---@return compiler.Memory
function Memory.new(program, fit)
  local self =
    { program = program, fit = fit, size = structs.header.bytes_in_all, record_count = 0 }
  self.records, self.tags, self.last_tag, self.fields, self.roots = {}, {}, types.TAG.SET, {}, {}
  self.literals, self.guards, self.guarded, self.assumed_records = {}, {}, {}, {}
  self.own_regions = {}
  return setmetatable(self, Memory)
end

---@param size integer
---@return integer # The offset of that much of the data.
function Memory:reserve(size)
  local offset = self.size
  self.size = offset + (size + 7 & ~7)
  return offset
end

---@param name string
---@return integer
function Memory:field(name)
  self.fields[name] = self.fields[name] or self:reserve(structs.field.bytes_in_all)
  return self.fields[name]
end

---@param name "rules"|"strings"
---@return integer
function Memory:root(name)
  self.roots[name] = self.roots[name] or self:reserve(structs.value.bytes_in_all)
  return self.roots[name]
end

---@param text string
---@return integer # Its place among the data's strings.
function Memory:literal(text)
  local literals, interns = self.literals, self.program.interns
  if interns and #text < 2 then return text:byte() or structs.EMPTY_STRING end
  if not literals[text] then
    literals[text], literals[#literals + 1] = #literals, text
  end
  return literals[text] + (interns and structs.SHORT_STRINGS or 0)
end

---Lets the code take a word of the data as a constant.
---@param name string
---@param offset integer
---@param value integer
function Memory:guard(name, offset, value)
  if self.guarded[offset] then return end
  self.guarded[offset] = true
  table.insert(self.guards, { name = name, offset = offset, value = value })
end

-- ---- Types ----

---@param atom compiler.Atom
---@return integer
function Memory:tag(atom)
  local family = atom.family
  if not (family.tag or self.tags[family]) then
    self.tags[family], self.last_tag = self.last_tag + 1, self.last_tag + 1
  end
  return family.tag or self.tags[family]
end

---@param atom compiler.Atom
---@return boolean # Whether its values are addresses.
function Memory.is_address(atom)
  return atom.role == "successor" and not atom.is_part
    or WITH_BITS[atom.kind] and atom.kind ~= "integer" and atom.kind ~= "float"
    or false
end

---@param type compiler.Type
---@return compiler.Form
function Memory:form(type)
  if #type > 1 then return #type == 2 and types.is(type, "true false") and "boolean" or "pair" end
  local atom = type[1] and types.find(type[1])
  if atom and atom.is_part and (atom.is_indexed or atom.role ~= "current") then return "word" end
  if not (atom and (WITH_BITS[atom.kind] or atom.role == "successor")) then return "none" end
  return atom.fields and self:has_home(atom --[[@as compiler.Shape]]) and "none" or "word"
end

-- ---- Shapes ----

---@param shape compiler.Shape
---@param part string
---@return compiler.Slot?
function Memory:part(shape, part)
  local slot = shape.parts[part]
  return slot and slot.pass == self.program.shapes.pass and slot or nil
end

---@param shape compiler.Shape
---@return integer? first If its integer keys can be a list.
---@return integer? count If that is to be the same in all.
function Memory:as_list(shape)
  local items = self:part(shape, "items")
  local is_fixed = not (
    shape.grows
    or shape.gaps
    or shape.scanned
    or shape.walked and Shapes.changes(shape)
  )
  if not (items and is_fixed) or #shape.objects > 0 and self.fit == "any" then return nil end
  -- Flags that happen to have no gap in the samples are likely to have some in other cases.
  if #shape.objects > 0 and types.is(items.type, "true false") and not shape.sequenced then
    return nil
  end
  if #shape.objects == 0 then return 1, shape.made_count ~= 0 and shape.made_count or nil end
  local first, count, is_uniform = shape.made and 1 or nil, nil, not shape.made
  for _, object in ipairs(shape.objects) do
    local length = object.items[1] ~= nil and object.high - object.low + 1 or 0
    if object.items[1] ~= nil then
      if object.holes or object.low ~= (first or object.low) or object.low >> 1 ~= 0 then
        return nil
      end
      first = object.low
    end
    is_uniform, count = is_uniform and length == (count or length), length
  end
  -- A loose build follows one that a case did not fit.
  local is_constant = shape.is_of_file and not self.program.shapes.loose
  local is_settled = count and (self.fit == "sizes" or shape.written_out == count or is_constant)
  local most = shape.several and MAX_FIXED_COUNT or MAX_LONE_COUNT
  return first or 1, is_uniform and is_settled and count > 0 and count <= most and count or nil
end

---@param shape compiler.Shape
---@return boolean # Whether hooks make such tables, and use them as lists that may not stay lists.
function Memory:is_likely_list(shape)
  local is_own = #shape.objects == 0 and not self.program.shapes:stateful()
  local is_in_order = shape.measured or shape.sequenced or shape.filled or not shape.grows
  return is_own
    and is_in_order
    and not (shape.scanned or shape.walked or self:as_list(shape))
    and self:part(shape, "items") ~= nil
end

---@param shape compiler.Shape
---@return boolean # Whether a setup's one object of this shape has a fixed place in the data.
function Memory:has_home(shape)
  if shape.several or shape.made then return false end
  local first, count = self:as_list(shape)
  return not first or count ~= nil
end

---@param shape compiler.Shape
---@return boolean # Whether a window from 0 would serve it badly.
local function needs_first(shape)
  if Shapes.changes(shape) then return false end
  for _, object in ipairs(shape.objects) do
    if object.items[1] ~= nil and (object.low < 0 or object.low > 1024) then return true end
  end
  return false
end

---@param shape compiler.Shape
---@param record compiler.Record
---@param take fun(size: integer): integer
function Memory:lay_out_table(shape, record, take)
  local items = self:part(shape, "items")
  if self:part(shape, "keyed") then record.map = take(structs.map.bytes_in_all) end
  if shape.walked and not Shapes.changes(shape) then record.order = take(8) end
  if not items then return end
  local is_uniform = #items.type == 1 and WITH_BITS[items.type[1].kind]
  record.encoding = #types.without(items.type, "true false") == 0 and structs.BYTES
    or is_uniform and structs.WORDS
    or structs.PAIRS
  local first, count = self:as_list(shape)
  if record.is_assumed then
    record.list, record.first = take(8), 1
  elseif first then
    record.list, record.first, record.count = take(8), first, count
    local set = self.fit == "sizes"
      and not shape.made
      and self.program.samples[#self.program.samples].fields[shape.members_of]
    if set and set.count <= 64 * MAX_MASK_WORDS then
      record.mask_field, record.mask_first, record.mask_count, record.mask_words =
        shape.members_of, set.first, set.count, (set.count + 63) // 64
      record.masks = take(8 * record.mask_words)
    end
  else
    record.window, record.has_first = take(structs.window.bytes_in_all), needs_first(shape)
  end
end

---@param shape compiler.Shape
---@return compiler.Record
function Memory:record(shape)
  local is_assumed = self.assumes_lists and self:is_likely_list(shape)
  local records = is_assumed and self.assumed_records or self.records
  if records[shape] then return records[shape] end
  self.record_count = self.record_count + 1
  local record =
    { number = self.record_count, size = 0, fields = {}, encoding = structs.BYTES, first = 0 }
  record.name, record.is_assumed = shape.title .. "#" .. record.number, is_assumed
  records[shape] = record
  local function take(size)
    record.size = record.size + size
    return record.size - size
  end
  if shape.is_key then record.id = take(8) end
  for _, name in ipairs(self.program.shapes:used(shape.fields)) do
    record.fields[name] = take(8 * Memory.WORD_COUNTS[self:form(shape.fields[name].type)])
  end
  if shape.kind == "table" then self:lay_out_table(shape, record, take) end
  for name in pairs(#shape.objects == 0 and record.fields or {}) do
    self.own_regions[record.name .. "." .. name] = true
  end
  for _, part in ipairs(#shape.objects == 0 and record.list and { " count", " items" } or {}) do
    self.own_regions[record.name .. part] = true
  end
  if record.size == 0 then take(8) end -- So that each has an address of its own.
  if self:has_home(shape) then
    record.home =
      self:reserve(record.size + (record.count or 0) * structs.ITEM_SIZES[record.encoding])
  end
  return record
end

return Memory
