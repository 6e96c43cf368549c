-- Compiled hooks work on a copy of what they captured. This looks through the code that stays in
-- Lua, and may run during a search, for anything that would make the copy differ from the original.
--
-- It follows which of the sample's objects each expression may be, in any order of events.
local objects, sources = require "compiler.objects", require "compiler.sources"
local types = require "compiler.types"

local effects = {}

---@alias compiler.Objects table<table, boolean> Captured ones, and the code's tables and functions.

---Where an object is touched.
---@class compiler.Touch
---@field object compiler.Object
---@field key string? A field's name; nil for any key.
---@field prototype compiler.Node
---@field node compiler.Node

---@class compiler.Survey
---@field sets table<any, compiler.Objects> By variable, by function for its results, and by table.
---@field closures table<table, boolean>
---@field queue table[] The functions that may run.
---@field homes table<table, table> For a function in the code, the captured closure around it.
---@field reads compiler.Touch[]
---@field writes compiler.Touch[]
---@field grown boolean
---@field closure table The captured one that is being read.
---@field prototype compiler.Node
local Survey = {}
Survey.__index = Survey

-- Which argument each changes.
local WRITERS =
  { rawset = 1, setmetatable = 1, ["table.insert"] = 1, ["table.remove"] = 1, ["table.sort"] = 1 }

---@param set compiler.Objects
---@param more compiler.Objects
---@return compiler.Objects
local function add(set, more)
  for object in pairs(more) do
    set[object] = true
  end
  return set
end

---@param value any
---@return compiler.Objects
local function single(value) return type(value) == "table" and { [value] = true } or {} end

---@param key any
---@param more compiler.Objects?
---@return compiler.Objects
function Survey:set(key, more)
  self.sets[key] = self.sets[key] or {}
  local set = self.sets[key]
  for object in pairs(more or {}) do
    self.grown, set[object] = self.grown or not set[object], true
  end
  return set
end

---@param list compiler.Touch[]
---@param holders compiler.Objects
---@param key string?
---@param node compiler.Node
function Survey:touch(list, holders, key, node)
  for object in pairs(holders) do
    if object.id then
      list[#list + 1] = { object = object, key = key, prototype = self.prototype, node = node }
    end
  end
end

---@param holders compiler.Objects
---@param key string?
---@param node compiler.Node
---@return compiler.Objects
function Survey:read(holders, key, node)
  local found = {}
  self:touch(self.reads, holders, key, node)
  for object in pairs(holders) do
    if object.kind == "table" or object.kind == "cell" then add(found, self:set(object)) end
    if object.id and key and (object.kind == "table" or object.kind == "cell") then
      add(found, single((objects.field(object, key))))
    elseif object.id and object.kind == "table" then
      for _, part in ipairs { object.items, object.keys, object.keyed } do
        for _, value in ipairs(part) do
          add(found, single(value))
        end
      end
    end
  end
  return found
end

---@param holders compiler.Objects
---@param key string?
---@param values compiler.Objects
---@param node compiler.Node
function Survey:write(holders, key, values, node)
  self:touch(self.writes, holders, key, node)
  for object in pairs(holders) do
    if object.kind == "table" or object.kind == "cell" then self:set(object, values) end
  end
end

---@param callee table
---@return compiler.Node?
local function prototype_of(callee)
  if callee.kind ~= "function" then return nil end
  return callee.id and sources.prototype(callee) or not callee.id and callee or nil
end

---@param callees compiler.Objects
---@param arguments { [integer]: compiler.Objects, open: boolean? } If open, the last repeats.
---@param node compiler.Node?
---@return compiler.Objects
function Survey:call(callees, arguments, node)
  local results = {}
  for callee in pairs(callees) do
    local prototype = prototype_of(callee)
    if prototype then
      if not self.closures[callee] then table.insert(self.queue, callee) end
      self.closures[callee] = true
      for place, parameter in ipairs(prototype.parameters) do
        self:set(parameter, arguments[place] or arguments.open and arguments[#arguments])
      end
      local first_extra = math.min(#prototype.parameters + 1, #arguments)
      for place = first_extra, prototype.variadic and #arguments or -1 do
        self:set(prototype.parameters, arguments[place])
      end
      add(results, self:set(prototype.body))
    elseif node and callee.kind ~= "table" then
      add(
        results,
        self:call_library(callee.kind == "builtin" and callee.name or "", arguments, node)
      )
    end
  end
  return results
end

---A function without source may return or call whatever it is given.
---@param name string
---@param arguments compiler.Objects[]
---@param node compiler.Node
---@return compiler.Objects
function Survey:call_library(name, arguments, node)
  local given = {}
  for _, argument in ipairs(arguments) do
    add(given, argument)
  end
  local held = add(self:read(given, nil, node), given)
  local written = name == "table.move" and (arguments[5] or arguments[1])
    or arguments[WRITERS[name]]
  self:write(written or {}, nil, name == "table.insert" and arguments[#arguments] or held, node)
  if name:find "^math%." or name == "table.concat" or name == "tostring" then return {} end
  local calls_back = name == "" or name:find "call$" or name:find "sort$" or name:find "gsub$"
  return add(held, self:call(calls_back and given or {}, { held, open = true }))
end

---@param nodes compiler.Node[]
---@return compiler.Objects[]
function Survey:list(nodes)
  local sets =
    { open = nodes[1] and (nodes[#nodes].kind == "call" or nodes[#nodes].kind == "varargs") }
  for place, node in ipairs(nodes) do
    sets[place] = self:visit(node)
  end
  return sets
end

---@param variable compiler.Variable
---@return { value: any, cell: compiler.Object }?
function Survey:upvalue(variable)
  local home, owner = prototype_of(self.closure), variable.owner
  local is_inside = owner
    and home
    and owner.at >= home.at
    and owner.last <= home.last
    and owner.chunk
  return not is_inside and self.closure.upvalues[variable.name] or nil
end

---@param node compiler.Node
---@return string?
local function key_of(node) return type(node.key.value) == "string" and node.key.value or nil end

---@param target compiler.Node
---@param values compiler.Objects
function Survey:assign(target, values)
  if target.kind == "index" then
    self:visit(target.key)
    return self:write(self:visit(target.subject), key_of(target), values, target)
  end
  local variable = target.variable or target
  local upvalue = self:upvalue(variable)
  if upvalue then return self:write({ [upvalue.cell] = true }, "value", values, target) end
  self:set(variable, values)
end

---@param node compiler.Node
---@return compiler.Objects
function Survey:visit_expression(node)
  if node.kind == "name" then
    local upvalue = self:upvalue(node.variable)
    return upvalue and self:read({ [upvalue.cell] = true }, "value", node)
      or self:set(node.variable)
  elseif node.kind == "index" then
    self:visit(node.key)
    return self:read(self:visit(node.subject), key_of(node), node)
  elseif node.kind == "call" then
    local callees, arguments = self:visit(node.subject), self:list(node.arguments)
    if node.method then
      table.insert(arguments, 1, callees)
      callees = self:read(callees, node.method, node)
      if node.method == "gsub" then self:call(arguments[3] or {}, {}) end
    end
    return self:call(callees, arguments, node)
  elseif node.kind == "table" then
    for _, field in ipairs(node) do
      self:set(
        node,
        add(add({}, self:visit(field.value)), field.key and self:visit(field.key) or {})
      )
    end
  elseif node.kind == "function" then
    self.homes[node] = self.closure
  end
  return { [node] = true }
end

local EXPRESSIONS = { name = true, index = true, call = true, table = true, ["function"] = true }
local CHILDREN =
  { "inner", "operand", "left", "right", "call", "condition", "first", "last", "step" }

---@param node compiler.Node
---@return compiler.Objects
function Survey:visit(node)
  if EXPRESSIONS[node.kind] then return self:visit_expression(node) end
  if node.kind == "varargs" then return self:set(self.prototype.parameters) end
  if node.kind == "declare" then self:assign(node.variable, self:visit(node.value)) end
  local found, values = {}, self:list(node.values or {})
  for _, name in ipairs(CHILDREN) do
    if node[name] then add(found, self:visit(node[name])) end
  end
  if node.kind == "iterate" then
    -- What `pairs` gives is among its results already.
    local given = add({}, values[2] or values[1])
    values = { add(self:call(values[1], { given, open = true }, node), given), open = true }
  end
  for place, target in ipairs(node.targets or node.variables or {}) do
    self:assign(target, values[place] or values.open and values[#values] or {})
  end
  for _, value in ipairs(node.kind == "return" and values or {}) do
    self:set(self.prototype.body, value)
  end
  for _, children in ipairs { node, node.body or {}, node.otherwise or {} } do
    self:list(children)
  end
  return (node.kind == "group" or node.operator == "and" or node.operator == "or") and found or {}
end

---@param root compiler.Object
---@return compiler.Survey
local function survey(root)
  local self = setmetatable({ sets = {}, closures = {}, queue = {}, homes = {} }, Survey)
  self:call({ [root] = true }, {})
  repeat
    self.grown, self.reads, self.writes = false, {}, {}
    for _, callee in ipairs(self.queue) do
      self.closure, self.prototype = self.homes[callee] or callee, assert(prototype_of(callee))
      self:list(self.prototype.body)
    end
  until not self.grown
  return self
end

---What compiled code has copied: each object with the shape that reads it, which for a class is
---that of its instances. A variable counts as its cell.
---@param program compiler.Program
---@return table<compiler.Object, compiler.Shape[]>
local function copies(program)
  local copied = {}
  local function note(object, shape)
    copied[object] = copied[object] or {}
    if copied[object][#copied[object]] ~= shape then table.insert(copied[object], shape) end
  end
  for object, first in pairs(program.shapes.of) do
    local shape = types.find(first) --[[@as compiler.Shape]]
    if shape.kind ~= "closure" then note(object, shape) end
    for _, ancestor in ipairs(shape.kind == "table" and objects.ancestors(object) or {}) do
      note(ancestor, shape)
    end
  end
  return copied
end

---@param program compiler.Program
---@param shape compiler.Shape
---@param key string?
---@return boolean
local function uses(program, shape, key)
  if #program.shapes:used(shape.parts) > 0 and (not key or shape.parts.keyed) then return true end
  if not key then return #program.shapes:used(shape.fields) > 0 end
  return shape.fields[key] ~= nil
end

---@param program compiler.Program
---@param shape compiler.Shape
---@param touch compiler.Touch?
---@param text string
---@return compiler.Refusal?
local function blame(program, shape, touch, text)
  local chunk = touch and touch.prototype.chunk
  for _, hook in ipairs(program.hooks) do
    if shape.users[hook] then
      return {
        hook = hook,
        place = touch and chunk.hash .. ":" .. sources.line(chunk, touch.node.at),
        text = text,
      }
    end
  end
end

---@param program compiler.Program
---@param name string
---@param root compiler.Object
---@param copied table<compiler.Object, compiler.Shape[]>
---@return compiler.Refusal?
local function check_root(program, name, root, copied)
  local found, scratch = survey(root), {}
  for _, touch in ipairs(found.writes) do
    scratch[touch.object] = true
    for _, shape in ipairs(copied[touch.object] or {}) do
      -- What both sides write is scratch space, of which each may have its own.
      if not shape.written and uses(program, shape, touch.key) then
        local text =
          "it reads `%s`, which `%s` changes here; keep what changes in the state, or in a local"
        local refusal = blame(program, shape, touch, text:format(shape.title, name))
        if refusal then return refusal end
      end
    end
  end
  for _, touch in ipairs(found.reads) do
    for _, shape in ipairs(not scratch[touch.object] and copied[touch.object] or {}) do
      if shape.written and (shape.changed[touch.key] or shape.changed[true] or not touch.key) then
        local text =
          "it changes `%s`, which `%s` reads here; a hook must depend on its position alone"
        return blame(program, shape, touch, text:format(shape.title, name))
      end
    end
  end
end

---@param program compiler.Program
---@param others string[] The keys of the rules whose functions stay in Lua.
---@return compiler.Refusal?
function effects.check(program, others)
  local copied = copies(program)
  for object, shapes in pairs(copied) do
    local first = program.shapes.of[object]
    local own = first and types.find(first) --[[@as compiler.Shape?]]
    if own and own.written and #shapes > 1 then
      return blame(
        program,
        own,
        nil,
        ("it changes the class `%s`; keep what changes in a local"):format(own.title)
      )
    end
  end
  for _, sample in ipairs(program.samples) do
    for place = 0, #others do
      local name = others[place] or "answer"
      local root = (place == 0 and sample.puzzle or sample.rules).fields[name]
      local refusal = type(root) == "table"
        and root.kind == "function"
        and check_root(program, name, root, copied)
      if refusal then return refusal end
    end
  end
end

return effects
