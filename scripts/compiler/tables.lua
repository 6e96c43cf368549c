-- Reading, writing and making tables. A field that the code names is a member of a struct; all
-- else is in the struct's `table`.
local Program, types = require "compiler.program", require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

local KEY_KINDS = "integer float string true false table"

---@param value compiler.Value A table, a captured closure or a cell.
---@return compiler.Shape
function Walk:shape(value)
  local shape = types.find(value.type[1]) --[[@as compiler.Shape]]
  shape.users[self.program.hook] = true
  return shape
end

---@param holder compiler.Value
---@param name string
---@return string
local function member(holder, name)
  local fixed = holder.code:match "^%(&([%w_.]+)%)$"
  return fixed and fixed .. "." .. name or holder.code .. "->" .. name
end

---@param shape compiler.Shape
---@return boolean
function Walk.changes(shape) return shape.made or shape.written or false end

---@param shape compiler.Shape
---@param event string
function Walk:forbid(shape, event)
  if self.program.shapes.forbid(shape, event) then return end
  self:refuse(
    ("`%s` has the metamethod %s"):format(shape.title, event == "items" and "__index" or event),
    "fill a plain table in `setup`, or call the function directly"
  )
end

---@param holder compiler.Value
---@param name "items"|"keys"|"keyed"
---@return compiler.Slot
---@return string table A C `table`.
function Walk:part(holder, name)
  return self.program.shapes:part(self:shape(holder), name), member(holder, "table")
end

---@param holder compiler.Value
---@param name string
---@param shared boolean?
---@return compiler.Slot
---@return string place In C.
function Walk:field(holder, name, shared)
  local shape = self:shape(holder)
  local slot = self.program.shapes:field(shape, name, shared)
  if slot.computed then
    self:refuse(("`%s` comes from an __index function"):format(name), "give it a value in `setup`")
  end
  slot.is_fixed = not (shape.plural or Walk.changes(shape))
  return slot, member(holder, Program.member(shape, name, name))
end

---Reads a variable or a field. Where all cases have the same rules, a captured integer is a
---constant to the quick hooks.
---@param slot compiler.Slot
---@param place string
---@return compiler.Value
function Walk:load(slot, place)
  local value = self:value(slot.type, "%s", place)
  local is_known = slot.is_fixed and types.is(slot.type, "integer") and math.type(slot.example)
  if not (is_known and self.reachable) then return value end
  if not self.program.exact then
    value.example = slot.example
    return value
  end
  local known = self:constant(slot.example).code
  self.program:presume("%s == %s", place, known)
  return self:value(slot.type, "KNOWN(c, %s, %s)", place, known)
end

---@param slot compiler.Slot
function Walk:expect_nil(slot)
  types.learn(slot, "tested")
  local is_captured = self.program.shapes.loose and (slot.seen or 0) > 0
  if is_captured and types.has(slot.type, "integer float string true") then
    self:flow(slot, Walk.NIL)
  end
end

---@param holder compiler.Value
---@return string # What the runtime must keep up for it.
function Walk:keeps(holder)
  local shape, flags = self:shape(holder), {}
  if #types.without(self:part(holder, "items").type, "true false") > 0 then
    flags[1] = "WITH_ITEMS"
  end
  if shape.measured and Walk.changes(shape) then flags[#flags + 1] = "WITH_LENGTH" end
  if shape.made then
    flags[#flags + 1] = self.program:name(shape.parts, "site"):gsub("site_(%d+)", "%1 * TABLE_SITE")
  end
  return #flags > 0 and table.concat(flags, " | ") or "0"
end

---@param slot compiler.Slot
---@param code string A C `value`, stable.
---@param use compiler.Use
---@return compiler.Value
function Walk:found(slot, code, use)
  local value = self:value(types.join(slot.type, types.NIL), "%s", code)
  value.stable = true
  if use ~= "strict" then return value end
  if #slot.type == 0 then return self:fail() end
  self:check("%s.tag != TAG_NIL", code)
  return self:assume(value, slot.type)
end

---Writes the check that reads an item of a table that has had no gaps and never changes.
---@param holder compiler.Value
---@param key compiler.Value
---@param name string The C `value` that gets it.
function Walk:get_dense(holder, key, name)
  local shape, slot, items = self:shape(holder), self:part(holder, "items")
  local program, object, range = self.program, shape.objects[#shape.objects], key.range
  local rest = ("%s, %s, &%s"):format(key.code, program:tag(slot.type[1]), name)
  local is_fixed = not shape.plural and object.low > -(1 << 30) and object.high < 1 << 30
  is_fixed = is_fixed and object.low <= object.high
  local is_sure = is_fixed and range and range[1] >= object.low and range[2] <= object.high
  if not (is_sure or is_fixed and (program.exact or object.low == 1)) then
    return self:check("expect_dense(c, &%s, %s)", items, rest)
  end
  local count = items .. ".dense"
  if is_sure or program.exact then
    count = tostring((is_sure and range and range[2] or object.high) - object.low + 1)
    program:presume("%s.dense >= %s", items, count)
  end
  program:presume("(%s.first == %d || !%s.dense)", items, object.low, items)
  self:check(
    "expect_known(c, &%s, %d, %s, %s, %s)",
    items,
    object.low,
    count,
    is_sure or false,
    rest
  )
end

---@param holder compiler.Value
---@param key compiler.Value An integer.
---@param use compiler.Use
---@return compiler.Value
function Walk:get_item(holder, key, use)
  local shape, slot, items = self:shape(holder), self:part(holder, "items")
  local name = self:fresh "item"
  self:forbid(shape, "items")
  if use == "tested" or use == "label" then
    self:line("value %s = get_item(c, &%s, %s, %s);", name, items, key.code, self:keeps(holder))
    return self:found(slot, name, use)
  end
  self:line("value %s;", name)
  if #slot.type == 1 and not (Walk.changes(shape) or slot.holes) then
    self:get_dense(holder, key, name)
  else
    self:check("expect_item(c, &%s, %s, %s, &%s)", items, key.code, self:keeps(holder), name)
  end
  return self:found(slot, name, use)
end

---Prepares for a key that is no number.
---@param holder compiler.Value
---@param key compiler.Value
---@return compiler.Slot keys
function Walk:use_key(holder, key)
  local keys = self:part(holder, "keys")
  self:forbid(self:shape(holder), "__index")
  if types.has(key.type, "string") then types.learn(self:shape(holder), "dynamic") end
  if types.has(key.type, "table") then
    self:flow(keys, key)
    types.learn(self:shape(key), "compared")
  end
  return keys
end

---A table that changes and has keys that vary must keep its named fields among those.
---@param holder compiler.Value
---@param key compiler.Value
---@return boolean
function Walk:is_member(holder, key)
  local shape = self:shape(holder)
  return type(key.constant) == "string" and not (shape.dynamic and Walk.changes(shape))
end

---@param key compiler.Value
function Walk:check_key(key)
  if types.has(key.type, "label") then self:refuse_opaque(key) end
  if #types.without(key.type, KEY_KINDS .. " nil") > 0 then
    self:refuse("it uses a function or a position as a key", "use a number or a string")
  end
end

---@param holder compiler.Value
---@param key compiler.Value
---@param use compiler.Use
---@return compiler.Value
function Walk:get(holder, key, use)
  if self:is_member(holder, key) then
    local slot, place = self:field(holder, key.constant)
    if use == "tested" then self:expect_nil(slot) end
    return self:load(slot, place)
  end
  self:check_key(key)
  holder = self:hold(holder)
  return self:dispatch(key, KEY_KINDS .. (use == "strict" and "" or " nil"), function(known, atom)
    if atom.kind == "nil" then
      self:forbid(self:shape(holder), "items")
      return { Walk.NIL }
    end
    if types.is(known.type, "integer float") then
      return { self:get_item(holder, self:integer(known), use) }
    end
    self:use_key(holder, known)
    local name, slot, keyed = self:fresh "item", self:part(holder, "keyed")
    self:line("value %s = get_keyed(c, &%s, %s);", name, keyed, self:box(known))
    return { self:found(slot, name, use) }
  end)[1] or Walk.NEVER
end

---Refuses what would not last as long as a table or a captured variable.
---@param value compiler.Value
function Walk:check_lifetime(value)
  if types.has(value.type, "local") then
    self:refuse(
      "it stores a function that it has just made",
      "define the function in `setup`, or keep it in a local"
    )
  elseif types.has(value.type, "position list move") and self.program.shapes:stateful() then
    self:refuse("it stores a position or `move`", "pass it as an argument")
  end
end

---@param holder compiler.Value
---@param name string
---@param value compiler.Value
function Walk:put_field(holder, name, value)
  local slot, place = self:field(holder, name)
  self:flow(slot, value)
  local storage = self.program:form(slot.type).storage
  if storage ~= "AS_NOTHING" then self:line("%s = %s;", place, self:convert(value, slot.type)) end
  if #self:shape(holder).objects > 0 or self.program.shapes:stateful() then
    if types.has(value.type, "table string") then
      self:line("note_address(c->heap, %s);", holder.code)
    end
  end
end

---@param holder compiler.Value Stable.
---@param key compiler.Value
---@param value compiler.Value
function Walk:initialise(holder, key, value)
  self:check_lifetime(value)
  self:note "other"
  self.program.uses_heap = true
  if self:is_member(holder, key) then return self:put_field(holder, key.constant, value) end
  self:check_key(key)
  local present = { type = types.without(value.type, "nil") }
  self:dispatch(key, KEY_KINDS, function(known)
    if types.is(known.type, "integer float") then
      local index, slot, items = self:integer(known), self:part(holder, "items")
      self:flow(slot, present)
      self:check(
        "put_item(c, &%s, %s, %s, %s)",
        items,
        index.code,
        self:box(value),
        self:keeps(holder)
      )
    else
      self:flow(self:use_key(holder, known), known)
      local slot, keyed = self:part(holder, "keyed")
      self:flow(slot, present)
      self:check(
        "put_keyed(c->data, c->heap, &%s, %s, %s) >= 0",
        keyed,
        self:box(known),
        self:box(value)
      )
    end
  end)
end

---@param holder compiler.Value
---@param key compiler.Value
---@param value compiler.Value
function Walk:put(holder, key, value)
  local shape = self:shape(holder)
  types.learn(shape, "written")
  shape.changed[type(key.constant) ~= "string" or key.constant] = true
  self:forbid(shape, "__newindex")
  if types.has(value.type, "nil") and self:is_member(holder, key) then
    self:forbid(shape, "__index")
  end
  self:initialise(self:hold(holder), key, value)
end

---@param holder compiler.Value
---@return compiler.Value
function Walk:table_length(holder)
  holder = self:hold(holder)
  local shape, _, items = self:shape(holder), self:part(holder, "items")
  types.learn(shape, "measured")
  self:forbid(shape, "__len")
  if not Walk.changes(shape) then return self:value(types.INTEGER, "%s.top", items) end
  self:check("has_length(c, &%s)", items)
  return self:value(types.INTEGER, "%s.count", items)
end

---@param node compiler.Node
---@return compiler.Value
function Walk:new_table(node)
  local made = self.instance.made
  made[node] = types.find(
    made[node] or self.program.shapes:add("table", types.TABLE_FAMILY, node.title or "table")
  )
  types.learn(made[node], "made")
  types.learn(made[node], "plural")
  self.program.uses_heap = true
  local c_type = self.program:form({ made[node] }).c --[[@as string]]
  local allocation = ("allocate_zeros(c->heap, sizeof(%s))"):format(c_type:sub(1, -3))
  local holder = self:temporary({ made[node] }, node.title or "table", allocation)
  self:check("%s", holder.code)
  return holder
end

---@param holder compiler.Value A new table.
---@param count integer The items that it begins with.
function Walk:open_table(holder, count)
  if not self:shape(holder).parts.items then return end
  local _, table = self:part(holder, "items")
  self:check("open_table(c, &%s, %d, %s)", table, count, self:keeps(holder))
end

---@param holder compiler.Value A new table.
---@param named table<any, boolean> The fields that it begins with. The others are nil.
function Walk:clear_fields(holder, named)
  for name, slot in pairs(self:shape(holder).fields) do
    if not named[name] then self:flow(slot, Walk.NIL) end
  end
end

---A constructor that ends with a call. Its results go to the places from `first`.
---@class compiler.Sink
---@field holder compiler.Value
---@field first integer

---Stores the values at places `first` to `last`, however many they are.
---@param sink compiler.Sink
---@param first compiler.Value Stable.
---@param last compiler.Value Stable.
---@param read fun(place: compiler.Value): compiler.Value
---@return compiler.Values # None are left.
function Walk:pour(sink, first, last, read)
  local at = self:value(types.INTEGER, self:fresh "at")
  self:check("%s > -100000 && %s < 100000", first.code, last.code)
  local header = ("for (integer AT = %s; AT <= %s; AT++)"):gsub("AT", at.code)
  self:loop(sink, header:format(first.code, last.code), true, function()
    local place = self:value(types.INTEGER, "(%s - %s + %d)", at.code, first.code, sink.first)
    self:spend()
    self:initialise(sink.holder, place, read(at))
  end)
  return {}
end

---@param node compiler.Node
---@return compiler.Value
function Walk:construct(node)
  local last = node[#node] and not node[#node].key and node[#node].value or nil
  local copy = #node == 1 and last and self:unpacked(last)
  if copy then return self:call_prelude("copy", node, copy)[1] or Walk.NEVER end
  local holder, items, named, count = self:new_table(node), {}, {}, 0
  for _, field in ipairs(node) do
    if not field.key then count = count + 1 end
  end
  self:open_table(holder, count)
  for _, field in ipairs(node) do
    if field.key then
      local key = self:operand(field.key, "strict", field.value.calls)
      self:initialise(holder, key, self:expression(field.value, "tested"))
      named[key.constant or false] = true
    else
      self.sinks[field.value] = field.value == last and { holder = holder, first = count } or nil
      local values = field.value == last and self:list({ field.value }, nil, function() end)
      for _, value in ipairs(values or { self:expression(field.value) }) do
        items[#items + 1] = self:hold(value)
      end
    end
  end
  self:clear_fields(holder, named)
  for place, item in ipairs(items) do
    self:initialise(holder, self:constant(place), item)
  end
  return holder
end
