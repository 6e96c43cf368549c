-- Reading, writing and making tables. A field that the code names has a place of its own. Integer
-- keys are `items`, and any others are `keys` with their `keyed` values.
local Shapes, types = require "compiler.types.shapes", require "compiler.types.types"

---@class compiler.Builder
local Builder = require "compiler.types.builder"

local KEY_KINDS = "integer float string true false table"

---@param value compiler.Value A table, a closure or a cell.
---@return compiler.Shape
function Builder:shape(value)
  local shape = types.find(value.type[1]) --[[@as compiler.Shape]]
  shape.users[self.program.hook] = true
  return shape
end

---@param shape compiler.Shape
---@param event string
function Builder:forbid(shape, event)
  if Shapes.forbid(shape, event) then return end
  self:refuse(
    ("`%s` has the metamethod %s"):format(shape.title, event == "items" and "__index" or event),
    "fill a plain table in `setup`, or call the function directly"
  )
end

---@param holder compiler.Value
---@param name "items"|"keys"|"keyed"
---@return compiler.Slot
function Builder:part(holder, name) return self.program.shapes:part(self:shape(holder), name) end

---@param shape compiler.Shape
---@param name string
---@param is_cell boolean?
---@return compiler.Slot
function Builder:field(shape, name, is_cell)
  local slot = self.program.shapes:field(shape, name, is_cell)
  if slot.computed then
    self:refuse(("`%s` comes from an __index function"):format(name), "give it a value in `setup`")
  end
  return slot
end

---@param slot compiler.Slot
function Builder:expect_nil(slot)
  types.learn(slot, "tested")
  local is_captured = self.program.shapes.loose and (slot.seen or 0) > 0
  if is_captured and types.has(slot.type, "integer float string true") then
    self:flow(slot, Builder.NIL)
  end
end

-- ---- Reading ----

---@param holder compiler.Value
---@param name string
---@param use compiler.Use
---@param is_cell boolean?
---@return compiler.Value
function Builder:read_field(holder, name, use, is_cell)
  if not self.reachable then return Builder.NEVER end
  local slot = self:field(self:shape(holder), name, is_cell)
  if use == "tested" or use == "label" then self:expect_nil(slot) end
  return self:value(slot.type, { op = "field", name = name, holder })
end

---@param op "item"|"keyed"
---@param slot compiler.Slot
---@param use compiler.Use
---@param ... compiler.Value
---@return compiler.Value
function Builder:read_part(op, slot, use, ...)
  return self:value(
    use == "strict" and slot.type or types.join(slot.type, types.NIL),
    { op = op, ... }
  )
end

---Prepares for keys that are no numbers.
---@param holder compiler.Value
---@param key { type: compiler.Type }
---@return compiler.Slot keys
function Builder:use_key(holder, key)
  local keys = self:part(holder, "keys")
  self:part(holder, "keyed")
  self:forbid(self:shape(holder), "__index")
  local text, object = types.has(key.type, "string"), types.has(key.type, "table")
  self.program.interns = true
  if text then types.learn(self:shape(holder), "dynamic") end
  if text and text.built then types.learn(text, "is_key") end
  if object then self:flow(keys, key) end
  for _, shape in ipairs(types.only(keys.type, "table")) do
    types.learn(shape, "compared")
    types.learn(shape, "is_key")
  end
  return keys
end

---@param key compiler.Value Of one atom.
---@return compiler.Value # The same, and if it is a string, interned.
function Builder:interned(key)
  if not types.find(key.type[1]).built then return key end
  return self:value(types.STRING, { op = "intern", key })
end

---A table that changes and has keys that vary must keep its named fields among those.
---@param shape compiler.Shape
---@param key compiler.Value
---@return boolean
local function is_field(shape, key)
  return type(key.constant) == "string" and not (shape.dynamic and Shapes.changes(shape))
end

---@param key compiler.Value
function Builder:check_key(key)
  if types.has(key.type, "label") then self:refuse_opaque(key) end
  if #types.without(key.type, KEY_KINDS .. " nil") > 0 then
    self:refuse("it uses a function or a position as a key", "use a number or a string")
  end
end

---`rawget`, but for what `setup` made, which is copied with all that it inherits.
---@param holder compiler.Value
---@param key compiler.Value
---@param use compiler.Use
---@return compiler.Value
function Builder:read_table(holder, key, use)
  if not self.reachable then return Builder.NEVER end
  if is_field(self:shape(holder), key) then
    return self:read_field(holder, key.constant, use == "tested" and use or nil)
  end
  self:check_key(key)
  return self:dispatch(key, KEY_KINDS .. (use == "strict" and "" or " nil"), function(known, atom)
    if atom.kind == "nil" or atom.kind == "integer" or atom.kind == "float" then
      self:forbid(self:shape(holder), "items")
      if atom.kind == "nil" then return { Builder.NIL } end
      local items = self:part(holder, "items")
      return { self:read_part("item", items, use, holder, self:integer(known)) }
    end
    self:use_key(holder, known)
    local keyed = self:part(holder, "keyed")
    return { self:read_part("keyed", keyed, use, holder, self:interned(known)) }
  end)[1] or Builder.NEVER
end

---@param holder compiler.Value
---@return compiler.Value
function Builder:table_length(holder)
  local shape = self:shape(holder)
  self:part(holder, "items")
  types.learn(shape, "measured")
  self:forbid(shape, "__len")
  return self:compute("length", holder)
end

-- ---- Writing ----

---A table or a captured variable may outlast the state, and a position does not.
---@param value compiler.Value
function Builder:check_lifetime(value)
  if types.has(value.type, "position list move") and self.program.shapes:stateful() then
    self:refuse("it stores a position or `move`", "pass it as an argument")
  end
end

---@param holder compiler.Value
---@param name string
---@param value compiler.Value
function Builder:write_field(holder, name, value)
  self:flow(self:field(self:shape(holder), name), value)
  self:emit { op = "set_field", name = name, holder, value }
end

---Sets a key of a table that is still being made, or that is known to be written.
---@param holder compiler.Value
---@param key compiler.Value
---@param value compiler.Value
function Builder:initialise(holder, key, value)
  if not self.reachable then return end
  self:check_lifetime(value)
  if is_field(self:shape(holder), key) then return self:write_field(holder, key.constant, value) end
  self:check_key(key)
  local present = { type = types.without(value.type, "nil") }
  self:dispatch(key, KEY_KINDS, function(known)
    if types.is(known.type, "integer float") then
      types.learn(self:shape(holder), "grows")
      local counts_from_one = known.op == "count" and known.step == 1 and known[1].constant == 1
      if counts_from_one then types.learn(self:shape(holder), "filled") end
      self:flow(self:part(holder, "items"), present)
      self:emit { op = "set_item", holder, self:integer(known), value }
    else
      local keys, interned = self:use_key(holder, known), self:interned(known)
      self:flow(keys, interned)
      self:flow(self:part(holder, "keyed"), present)
      self:emit { op = "set_keyed", holder, interned, value }
    end
  end)
end

---@param holder compiler.Value
---@param key compiler.Value
---@param value compiler.Value
function Builder:put(holder, key, value)
  local shape = self:shape(holder)
  types.learn(shape, "written")
  shape.changed[type(key.constant) ~= "string" or key.constant] = true
  self:forbid(shape, "__newindex")
  if types.has(value.type, "nil") and is_field(shape, key) then self:forbid(shape, "__index") end
  self:initialise(holder, key, value)
end

-- ---- Making ----

---The shape of what one place in the code makes.
---@param site table
---@param kind "table"|"closure"|"cell"
---@param title string?
---@return compiler.Shape
function Builder:made_shape(site, kind, title)
  local made, family = self.instance.made, kind == "table" and types.TABLE_FAMILY
  made[site] =
    types.find(made[site] or self.program.shapes:add(kind, family or types.family(), title or kind))
  local shape = made[site] --[[@as compiler.Shape]]
  types.learn(shape, "made")
  shape.users[self.program.hook] = true
  return shape
end

---@param shape compiler.Shape
---@param fields { name: string, value: compiler.Value }[] Its other fields are nil.
---@param items compiler.Value[]
---@return compiler.Value
function Builder:new_object(shape, fields, items)
  local operation, named = { op = "new", names = {} }, {}
  for place, field in ipairs(fields) do
    self:flow(self:field(shape, field.name), field.value)
    operation[place], operation.names[place], named[field.name] = field.value, field.name, true
  end
  for name, slot in pairs(shape.kind == "table" and shape.fields or {}) do
    if not named[name] then self:flow(slot, Builder.NIL) end
  end
  if self.reachable and shape.made_count ~= #items then
    shape.made_count = shape.made_count == nil and #items
  end
  for _, item in ipairs(items) do
    self:check_lifetime(item)
    self:flow(self.program.shapes:part(shape, "items"), { type = types.without(item.type, "nil") })
    if types.has(item.type, "nil") and self.reachable then types.learn(shape, "gaps") end
    operation[#operation + 1] = item
  end
  return self:value({ types.find(shape) }, operation)
end

---A constructor that ends with a call whose results cannot be counted. They go straight into it.
---@class compiler.Sink
---@field open fun(): compiler.Value Makes the table, with all that comes before them.
---@field first integer The place of the first.

---Stores the values at places `first` to `last`, however many they are.
---@param sink compiler.Sink
---@param first compiler.Value
---@param last compiler.Value
---@param read fun(place: compiler.Value): compiler.Value
---@return compiler.Values # None are left.
function Builder:pour(sink, first, last, read)
  local holder = sink.open()
  self:count(nil, first, last, function(at)
    local place = self:compute("add", self:compute("sub", at, first), self:constant(sink.first))
    self:initialise(holder, place, read(at))
  end)
  return {}
end

---@param node compiler.Node
---@return compiler.Value
function Builder:construct(node)
  local last = node[#node] and not node[#node].key and node[#node].value or nil
  local copy = #node == 1 and last and self:unpacked(last)
  if copy then return self:call_prelude("copy", node, copy)[1] or Builder.NEVER end
  local shape, pairs, items, holder = self:made_shape(node, "table", node.title), {}, {}, nil
  local function open()
    local fields, others = {}, {}
    for _, pair in ipairs(pairs) do
      self:check_lifetime(pair.value)
      pair.name = is_field(types.find(shape) --[[@as compiler.Shape]], pair.key)
        and pair.key.constant
      table.insert(pair.name and fields or others, pair)
    end
    -- Lua stores the list last, over any key that is set for the same place.
    local is_mixed = #others > 0 and types.find(shape).grows
    holder =
      self:new_object(types.find(shape) --[[@as compiler.Shape]], fields, is_mixed and {} or items)
    for _, pair in ipairs(others) do
      self:initialise(holder, pair.key, pair.value)
    end
    for place, item in ipairs(is_mixed and items or {}) do
      self:initialise(holder, self:constant(place), item)
    end
    return holder
  end
  for _, field in ipairs(node) do
    if field.key then
      local key = self:operand(field.key, "strict")
      local value = self:expression(field.value, "tested")
      pairs[#pairs + 1] = { key = key(), value = value }
    elseif last and field.value == last then
      self.sinks[last] = { open = open, first = #items + 1 }
      local values = self:list({ last }, nil, function() end)
      table.move(values, 1, #values, #items + 1, items)
    else
      items[#items + 1] = self:expression(field.value)
    end
  end
  return holder or open()
end
