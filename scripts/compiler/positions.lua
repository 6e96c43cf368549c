-- Positions, their arrays and sets (lists), and `move`.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---"current" is the one that a hook is asked about, "draft" one that it edits, and "successor" one
---that `move` returned.
---@alias compiler.Role "current"|"draft"|"successor"

---@param role compiler.Role
---@param field string? For a list within the position.
---@param class string?
---@return compiler.Type
function Walk:position_type(role, field, class)
  local positions, key = self.program.positions, role .. (field and "." .. field or "")
  if not positions[key] then
    local atom = types.atom(field and "list" or "position")
    positions[key], atom.role, atom.field, atom.class = atom, role, field, class
  end
  return { positions[key] }
end

---@param holder compiler.Value A position or a list.
---@param writing boolean?
---@return string # Its words, in C.
function Walk:words(holder, writing)
  local role = holder.type[1].role
  if role == "successor" then self:check("%s == c->there", holder.code) end
  if role == "current" and writing then self:fail() end
  return role == "current" and "c->here" or "c->there"
end

---@param name string
---@return string # A C `field`.
function Walk:layout(name)
  local program = self.program
  program.fields[name] = true
  return program:name("field " .. name, name, "field") .. "(c)"
end

---Fails if the state has no such field.
---@param name string
---@return string? class
function Walk:find_field(name)
  local class, absent = nil, false
  for _, sample in ipairs(self.program.samples) do
    local field = sample.fields[name]
    if field and class and field.class ~= class then
      self:refuse(
        ("the field `%s` is not of one kind in all cases"):format(name),
        "give each kind a name of its own"
      )
    end
    class, absent = field and field.class or class, absent or not field
  end
  local field = self:layout(name)
  if not class then self:fail() end
  if absent then self:check("%s.present", field) end
  return self.reachable and class or nil
end

---The compiled hooks then serve only states that have no other field.
---@return string[] # The names of the fields, in order.
function Walk:all_fields()
  local names, seen = {}, {}
  for _, sample in ipairs(self.program.samples) do
    for name in pairs(sample.fields) do
      if not seen[name] then table.insert(names, name) end
      seen[name] = true
    end
  end
  table.sort(names)
  self.program.all_fields = true
  return names
end

---@param key compiler.Value
---@param treat fun(name: string, class: string): compiler.Value?
---@return compiler.Value
function Walk:with_field(key, treat)
  local function attempt(name)
    local class = self:find_field(name)
    return class and treat(name, class) or Walk.NIL
  end
  if type(key.constant) == "string" then return attempt(key.constant) end
  key = self:hold(self:narrow(key, "string"))
  local names = self:all_fields()
  local function from(place)
    if not names[place] then return self:fail() end
    return self:choose(
      self:equal(key, self:constant(names[place])),
      function() return attempt(names[place]) end,
      function() return from(place + 1) end
    )
  end
  return from(1)
end

---@param holder compiler.Value
---@param name string
---@param class string
---@param index string
---@return compiler.Value
function Walk:element(holder, name, class, index)
  local code = ("read_field(%s, %s, %s)"):format(self:words(holder), self:layout(name), index)
  return class:find "INTEGER" and self:value(types.INTEGER, "%s", code)
    or self:value(types.BOOLEAN, "(%s != 0)", code)
end

---@param holder compiler.Value
---@param name string
---@param class string
---@param index string
---@param value compiler.Value
function Walk:put_element(holder, name, class, index, value)
  if class:find "INTEGER" then
    value = self:integer(self:narrow(value, "integer float"))
  else
    value = self:truth(self:narrow(value, class == "SET" and "true false nil" or "true false"))
  end
  self:note "write"
  self:check(
    "write_field(%s, %s, %s, %s)",
    self:words(holder, true),
    self:layout(name),
    index,
    value.code
  )
end

---@param holder compiler.Value
---@param name string
---@param class string
---@return compiler.Value
function Walk:list_in(holder, name, class)
  self:words(holder)
  local list = self:value(self:position_type(holder.type[1].role, name, class), "%s", holder.code)
  list.stable = list.stable or holder.stable
  return list
end

---@param holder compiler.Value
---@param key compiler.Value
---@return compiler.Value
function Walk:read_position(holder, key)
  return self:with_field(key, function(name, class)
    if class == "INTEGER" or class == "BOOLEAN" then
      return self:element(holder, name, class, "1")
    end
    return self:list_in(holder, name, class)
  end)
end

---@param holder compiler.Value
---@param key compiler.Value
---@param value compiler.Value
function Walk:write_position(holder, key, value)
  self:with_field(key, function(name, class)
    if class == "INTEGER" or class == "BOOLEAN" then
      return self:put_element(holder, name, class, "1", value)
    end
    local list, source = self:list_in(holder, name, class), self:narrow(value, "table list")
    self:words(holder, true)
    for _, atom in ipairs(class == "SET" and source.type or {}) do
      if atom.class and atom.class ~= "SET" then self:fail() end
    end
    self:call_prelude(
      class == "SET" and "assign_set" or "assign_array",
      self.node,
      { list, source }
    )
  end)
end

---@param list compiler.Value
---@param key compiler.Value
---@param use compiler.Use
---@return compiler.Value
function Walk:read_list(list, key, use)
  local atom = list.type[1]
  local function outside()
    self:words(list)
    if atom.class == "SET" then return self:constant(false) end
    return use == "strict" and self:fail() or Walk.NIL
  end
  local function at(index)
    index = self:hold(self:integer(index))
    local within =
      self:value(types.BOOLEAN, "LIKELY(WITHIN(%s, %s))", self:layout(atom.field), index.code)
    if atom.class ~= "SET" and use == "strict" then
      self:check("WITHIN(%s, %s)", self:layout(atom.field), index.code)
      return self:element(list, atom.field, atom.class, index.code)
    end
    if atom.class ~= "SET" and not use then self:check("!HASTY(c) || %s", within.code) end
    return self:choose(
      within,
      function() return self:element(list, atom.field, atom.class, index.code) end,
      outside
    )
  end
  local numbers = types.only(key.type, "integer float")
  if #numbers == #key.type then return at(key) end
  if #numbers == 0 then return outside() end
  key = self:hold(key)
  local is_number = self:value(types.BOOLEAN, "%s", self:is_among(key, numbers))
  return self:choose(is_number, function() return at(self:assume(key, numbers)) end, outside)
end

---@param list compiler.Value
---@param key compiler.Value
---@param value compiler.Value
function Walk:write_list(list, key, value)
  local atom, index = list.type[1], self:hold(self:integer(self:narrow(key, "integer float")))
  self:check("WITHIN(%s, %s)", self:layout(atom.field), index.code)
  self:put_element(list, atom.field, atom.class, index.code, value)
end

---@param list compiler.Value
---@return compiler.Value
function Walk:list_length(list)
  local words, field = self:words(list), self:layout(list.type[1].field)
  if list.type[1].class == "SET" then
    return self:value(types.INTEGER, "count_members(%s, %s)", words, field)
  end
  return self:value(types.INTEGER, "(integer)%s.count", field)
end

---@param arguments compiler.Values
---@return compiler.Values
function Walk:move(arguments)
  local label, cost = arguments[1] or Walk.NIL, self:hold(arguments[2] or Walk.NIL)
  cost = self:choose(
    self:equal(cost, Walk.NIL),
    function() return self:constant(1) end,
    function() return self:integer(self:narrow(cost, "integer float")) end
  )
  local label_code = types.has(label.type, "string") and self:box(label) or "BOX(TAG_LABEL, 0)"
  if type(label.constant) == "string" and not label.constant:find "\0" then
    label_code = ("BOX(TAG_LABEL, ADDRESS(%s->bytes))"):format(label.code)
  end
  self:check("make_move(c, %s, %s)", label_code, cost.code)
  self:note "move"
  return { self:temporary(self:position_type "successor", "there", "c->there") }
end
