-- Variables and closures. A variable that an inner function mentions lives in its function's frame,
-- a struct on the C stack, and a closure that compiled code makes is a pointer to that frame. So a
-- closure may be passed, returned and kept in a local, but never stored where it could outlast it.
local Program, types = require "compiler.program", require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---@param instance compiler.Instance
---@param key any
---@return compiler.Slot
function Walk.slot(instance, key)
  instance.slots[key] = instance.slots[key] or types.slot()
  return instance.slots[key]
end

---@param variable compiler.Variable
---@return compiler.Slot slot
---@return string place In C.
---@return compiler.Value? cell If the variable was captured from `setup`, and is assigned.
function Walk:locate(variable)
  local instance = self.instance
  if variable.owner == instance.prototype and not variable.captured then
    return Walk.slot(instance, variable), self.names[variable]
  end
  local frame, up = "frame->", "up"
  while variable.owner ~= instance.prototype and instance.closure.kind == "local" do
    instance, frame, up = instance.closure.creator, up .. "->", up .. "->up"
  end
  if variable.owner == instance.prototype then
    return Walk.slot(instance, variable), frame .. Program.member(instance, variable, variable.name)
  end
  local slot, place =
    self:field(self:value({ instance.closure }, up), variable.name, variable.shared)
  if not (variable.shared and self.reachable) then return slot, place end
  local cell = self:value(slot.type, place)
  slot, place = self:field(cell, "value")
  return slot, place, cell
end

---@param variable compiler.Variable?
---@return compiler.Use # That of what is put in it.
function Walk:use_of(variable)
  if not (variable and variable.owner == self.instance.prototype) then return "tested" end
  return Walk.slot(self.instance, variable).tested and "tested" or nil
end

---@param variable compiler.Variable
---@param use compiler.Use
---@return compiler.Value
function Walk:read_variable(variable, use)
  local slot, place = self:locate(variable)
  if use == "tested" or use == "label" then self:expect_nil(slot) end
  local value = self:load(slot, place)
  value.stable, value.range = value.stable or not variable.assigned, self.ranges[variable]
  return value
end

---@param variable compiler.Variable
---@param value compiler.Value
function Walk:declare(variable, value)
  if not self.reachable then return end
  if variable.attribute == "close" then
    self:refuse("it has a <close> variable", "use a plain local")
  end
  local slot = Walk.slot(self.instance, variable)
  self:flow(slot, value)
  self.ranges[variable] = not variable.assigned and value.range or nil
  local c_type = self.program:form(slot.type).c
  if not c_type then return end
  local code = self:convert(value, slot.type)
  if variable.captured then
    local name = Program.member(self.instance, variable, variable.name)
    self:add_to_frame(c_type .. name)
    self:line("frame->%s = %s;", name, code)
  else
    self.names[variable] = self:fresh(variable.name)
    self:line("%s%s = %s;", c_type, self.names[variable], code)
  end
end

---@param declaration string
function Walk:add_to_frame(declaration)
  if not self.frame[declaration] then table.insert(self.frame, declaration) end
  self.frame[declaration] = true
end

---@param variable compiler.Variable
---@param value compiler.Value
---@param loop compiler.Node? The innermost one around the assignment.
function Walk:assign(variable, value, loop)
  if not self.reachable then return end
  local prototype = self.instance.prototype
  if
    types.has(value.type, "local")
    and (variable.owner ~= prototype or variable.loop ~= loop or prototype.jumps_back)
  then
    self:refuse(
      "it keeps a function that it has just made beyond its scope",
      "declare it with `local` where it is made"
    )
  end
  self:note "other"
  local slot, place, cell = self:locate(variable)
  if cell and self.reachable then return self:put(cell, self:constant "value", value) end
  self:flow(slot, value)
  if self.program:form(slot.type).c then
    self:line("%s = %s;", place, self:convert(value, slot.type))
  end
end

---@param node compiler.Node
---@return compiler.Value
function Walk:closure(node)
  local made = self.instance.made
  if not made[node] then
    made[node] = types.atom "local"
    made[node].prototype, made[node].creator = node, self.instance
  end
  return { type = { made[node] }, code = "frame", stable = true }
end
