-- Shapes: the types of tables, captured closures and shared upvalues (cells). A shape has only the
-- parts that the code uses, and learns their types from the objects that the samples hold.
local objects, sources = require "compiler.types.objects", require "compiler.parse.sources"
local types = require "compiler.types.types"

---@class compiler.Shape: compiler.Atom
---@field title string
---@field objects compiler.Object[]
---@field fields table<string, compiler.Slot> For a closure, its upvalues.
---@field parts table<string, compiler.Slot> A table's `items`, other `keys` and `keyed` values.
---@field forbidden table<string, boolean> Events that no metatable may intercept.
---@field users table<string, boolean> The hooks that touch it.
---@field prototype compiler.Node?
---@field made boolean? Compiled code makes such objects.
---@field cells table<string, boolean>? For a closure that it makes: the upvalues that are cells.
---@field classed boolean? It gives them metatables.
---@field written boolean?
---@field changed table<string|true, boolean> The fields that are written; true for other keys.
---@field grows boolean? Integer keys are set, other than by a constructor's list.
---@field filled boolean? A loop sets them from 1 up.
---@field gaps boolean? Such a list may hold a nil.
---@field compared boolean?
---@field is_key boolean?
---@field sequenced boolean? Walked by `ipairs`.
---@field scanned boolean? Given to `next`.
---@field measured boolean? Its length is asked.
---@field walked boolean? By `pairs`.
---@field dynamic boolean? Indexed by strings that vary.
---@field members_of string? The set whose members its items are taken for.
---@field made_count (integer|false)? The items of each one that is made; false if that varies.
---@field written_out integer? How many items its constructor lists.
---@field is_of_file boolean? It is held by a variable outside any function, as constants are.
---@field several boolean? A setup may hold more than one. Otherwise the one may have a fixed place.

---@class compiler.Shapes
---@field pass integer
---@field loose boolean Whether to expect nil wherever the code tests for it, even if no sample has.
---@field all compiler.Shape[]
---@field of table<compiler.Object, compiler.Shape>
local Shapes = {}
Shapes.__index = Shapes

---@type table<string, compiler.Atom>
local builtins = {}

---@param name string
---@return compiler.Atom
function Shapes.builtin(name)
  if not builtins[name] then
    builtins[name] = types.atom "builtin"
    builtins[name].name = name
  end
  return builtins[name]
end

---@param loose boolean
---@return compiler.Shapes
function Shapes.new(loose)
  return setmetatable({ pass = 0, loose = loose, all = {}, of = {} }, Shapes)
end

---@param kind string
---@param family compiler.Family
---@param title string
---@return compiler.Shape
function Shapes:add(kind, family, title)
  local shape = { kind = kind, family = family, title = title }
  shape.objects, shape.fields, shape.parts, shape.forbidden, shape.users = {}, {}, {}, {}, {}
  shape.changed = {}
  table.insert(self.all, shape)
  return shape
end

local CELL_FAMILY = types.family()

---@param object compiler.Object
---@return compiler.Family?
---@return compiler.Node? prototype
local function family_of(object)
  if object.kind == "table" then return types.TABLE_FAMILY end
  if object.kind == "cell" then return CELL_FAMILY end
  local prototype = object.kind == "function" and sources.prototype(object)
  if not prototype then return nil end
  prototype.family = prototype.family or types.family()
  return prototype.family, prototype
end

---Lets a captured value flow into a slot.
---@param slot compiler.Slot
---@param value any
---@param title string
function Shapes:absorb(slot, value, title)
  if type(value) ~= "table" then
    return types.flow(slot, type(value) == "boolean" and types.BOOLEAN or types.of(value))
  end
  if value.kind == "builtin" then return types.flow(slot, { Shapes.builtin(value.name) }) end
  if value.kind == "set" then return types.flow(slot, types.SET) end
  if self.of[value] then return types.flow(slot, { self.of[value] }) end
  local family, prototype = family_of(value)
  if not family then return types.flow(slot, types.ALIEN) end
  local shape
  for _, atom in ipairs(slot.type) do
    if atom.family == family then
      shape = types.find(atom) --[[@as compiler.Shape]]
    end
  end
  shape = shape or self:add(prototype and "closure" or value.kind, family, title)
  shape.prototype, self.of[value] = prototype, shape
  table.insert(shape.objects, value)
  types.discoveries = types.discoveries + 1
  types.flow(slot, { shape })
end

---@param shape compiler.Shape
---@param object compiler.Object
---@param name string
---@return any value
---@return boolean? computed
function Shapes.value_in(shape, object, name)
  if shape.kind ~= "closure" then return objects.field(object, name) end
  local upvalue = object.upvalues[name]
  if not upvalue then return nil, true end
  if shape.fields[name].shared then return upvalue.cell end
  return upvalue.value
end

---Finds or adds a slot, and shows it the objects that it has not yet seen.
---@param shape compiler.Shape
---@param slots table<string, compiler.Slot>
---@param name string
---@param sample fun(slot: compiler.Slot, object: compiler.Object)
---@return compiler.Slot
function Shapes:use(shape, slots, name, sample)
  if not slots[name] then types.discoveries = types.discoveries + 1 end
  local slot = slots[name] or types.slot()
  slots[name], slot.pass, slot.seen = slot, self.pass, slot.seen or 0
  while slot.seen < #shape.objects do
    slot.seen = slot.seen + 1
    sample(slot, shape.objects[slot.seen])
  end
  return slot
end

---@param shape compiler.Shape
---@param name string
---@param shared boolean? For an upvalue: whether closures assign to it, which makes it a cell.
---@return compiler.Slot
function Shapes:field(shape, name, shared)
  local title = shape.kind == "cell" and shape.title or name
  return self:use(shape, shape.fields, name, function(slot, object)
    slot.shared = shared
    local value, computed = Shapes.value_in(shape, object, name)
    slot.computed, slot.example = slot.computed or computed, value
    self:absorb(slot, value, title)
  end)
end

---A key of the rules, where anything but a function is no concern of the compiler's.
---@param shape compiler.Shape
---@param name string
---@return compiler.Slot
function Shapes:function_field(shape, name)
  local slot = self:use(shape, shape.fields, name, function(slot, object)
    local value = object.fields[name]
    if type(value) == "table" and value.kind ~= "table" then self:absorb(slot, value, name) end
  end)
  slot.functions_only = true
  return slot
end

---@param shape compiler.Shape
---@param name "items"|"keys"|"keyed"
---@return compiler.Slot
function Shapes:part(shape, name)
  return self:use(shape, shape.parts, name, function(slot, object)
    for _, value in ipairs(object[name]) do
      self:absorb(slot, value, shape.title .. "_item")
    end
  end)
end

---@param shape compiler.Shape
---@return boolean # Whether compiled code makes or writes such objects.
function Shapes.changes(shape) return shape.made or shape.written or false end

---@param shape compiler.Shape
---@param event string
---@return boolean # Whether the samples are free of it.
function Shapes.forbid(shape, event)
  types.learn(shape.forbidden, event)
  for _, object in ipairs(shape.objects) do
    if objects.intercepts(object, event) then return false end
  end
  return true
end

---The slots that the latest pass used, in order.
---@param slots table<string, compiler.Slot>
---@return string[] names
function Shapes:used(slots)
  local names = {}
  for name, slot in pairs(slots) do
    if slot.pass == self.pass then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---A table that is empty in the samples may not be so in the next case. The likeliest contents cost
---little, and save another build.
function Shapes:guess_contents()
  for _, shape in ipairs(self.all) do
    local is_captured = #shape.objects > 0 and not shape.merged
    for _, name in ipairs(is_captured and self:used(shape.parts) or {}) do
      local guess = name == "keys" and types.STRING or types.join(types.BOOLEAN, types.INTEGER)
      if #shape.parts[name].type == 0 then types.flow(shape.parts[name], guess) end
    end
  end
end

---@param type compiler.Type
function Shapes:mark_several(type)
  for _, shape in ipairs(types.only(type, "table closure cell")) do
    if shape.visited ~= self.pass then
      shape.visited = self.pass
      shape.several = true
      for _, name in ipairs(#shape.objects > 0 and self:used(shape.fields) or {}) do
        self:mark_several(shape.fields[name].type)
      end
    end
  end
end

---@param object any
---@param residents table<compiler.Shape, compiler.Object>
function Shapes:note_resident(object, residents)
  local shape = self.of[object] and types.find(self.of[object]) --[[@as compiler.Shape?]]
  if not shape or shape.visited == self.pass or residents[shape] == object then return end
  if residents[shape] then return self:mark_several { shape } end
  residents[shape] = object
  for _, name in ipairs(self:used(shape.fields)) do
    self:note_resident(Shapes.value_in(shape, object, name), residents)
  end
end

---Marks each shape of which one setup may hold more than one object.
---@param roots compiler.Object[][] For each sample.
function Shapes:find_singletons(roots)
  for _, shape in ipairs(self.all) do
    if shape.made or shape.several then self:mark_several { shape } end
    for _, name in ipairs(#shape.objects > 0 and self:used(shape.parts) or {}) do
      self:mark_several(shape.parts[name].type)
    end
  end
  for _, sample in ipairs(roots) do
    local residents = {}
    for _, object in ipairs(sample) do
      self:note_resident(object, residents)
    end
  end
end

---@return boolean # Whether compiled code changes anything that it captured.
function Shapes:stateful()
  for _, shape in ipairs(self.all) do
    if shape.written and #shape.objects > 0 and not shape.merged then return true end
  end
  return false
end

return Shapes
