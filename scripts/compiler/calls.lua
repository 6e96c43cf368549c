-- Calls. Each place that calls a Lua function has an instance of it, with types of its own.
-- Instances that come out as the same C are written once.
local Program, sources = require "compiler.program", require "compiler.sources"
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---@class compiler.Instance
---@field prototype compiler.Node
---@field closure compiler.Atom
---@field caller compiler.Instance?
---@field site compiler.Node?
---@field callees table<compiler.Node, table<compiler.Family, compiler.Instance>>
---@field slots table<any, compiler.Slot> By variable, and by the number of an argument.
---@field made table<compiler.Node, compiler.Atom> Its tables and closures.
---@field arity integer Its parameters, with those that `...` stands for.
---@field results compiler.Slot[]
---@field returns boolean? Whether it ever does.
---@field varies boolean? Whether the number of results does.
---@field recursive boolean?
---@field use compiler.Use That of its results.
---@field body string? For the way into a hook: its C.
---@field loops boolean? Likewise: whether it has a loop.
---@field active boolean? Whether it is being translated.

---A function in the C file.
---@class compiler.Function
---@field name string
---@field parameters string[]
---@field body string
---@field place string
---@field uses integer
---@field recursive boolean?

local MAX_INSTANCES = 1500
local CALLABLE = "closure local builtin move"

---@param closure compiler.Atom
---@param caller compiler.Instance?
---@param site compiler.Node?
---@return compiler.Instance
function Walk.new_instance(closure, caller, site)
  local instance =
    { prototype = closure.prototype, closure = closure, caller = caller, site = site }
  instance.callees, instance.slots, instance.made, instance.results = {}, {}, {}, {}
  return instance
end

---A function that returns closures has its frame from its caller, so that they stay valid.
---@param instance compiler.Instance
---@return boolean
local function borrows_frame(instance)
  for _, slot in ipairs(instance.results) do
    if types.has(slot.type, "local") then return true end
  end
  return false
end

---The instance that a call re-enters. One that is given another function, as in nested uses of an
---`each`, is not taken to recur at once.
---@param atom compiler.Atom
---@param arguments compiler.Values
---@return compiler.Instance?
function Walk:ancestor(atom, arguments)
  local instance, nearest, count = self.instance, nil, 0
  while instance do
    if instance.closure.family == atom.family then
      nearest, count = nearest or instance, count + 1
    end
    instance = instance.caller
  end
  for place, argument in ipairs(nearest and count < 3 and arguments or {}) do
    local known = Walk.slot(nearest --[[@as compiler.Instance]], place).type
    if #types.join(known, types.only(argument.type, CALLABLE)) > #known then return nil end
  end
  return nearest
end

---@param atom compiler.Atom
---@param node compiler.Node
---@param arguments compiler.Values
---@return compiler.Instance
function Walk:callee(atom, node, arguments)
  local callees = self.instance.callees[node] or {}
  self.instance.callees[node] = callees
  local callee = callees[atom.family] or self:ancestor(atom, arguments)
  if not callee then
    callee, self.program.instances =
      Walk.new_instance(atom, self.instance, node), self.program.instances + 1
  end
  callees[atom.family] = callee
  if atom.kind == "closure" then callee.closure = types.unify(callee.closure, atom) end
  return callee
end

---@param values compiler.Values
function Walk:give_back(values)
  if not self.reachable then return end
  local instance = self.instance
  if values.varies or instance.returns and #values ~= #instance.results then
    types.learn(instance, "varies")
  end
  for place = 1, math.max(#values, #instance.results) do
    instance.results[place] = instance.results[place] or types.slot()
    local slot, value = instance.results[place], values[place] or Walk.NIL
    self:flow(slot, value)
    if self.program:form(slot.type).c then
      self:line("*result%d = %s;", place, self:convert(value, slot.type))
    end
  end
  types.learn(instance, "returns")
  self:leave "return true;"
end

---Writes the statements that take over the arguments.
---@return string[] parameters
function Walk:receive()
  local instance, program, parameters = self.instance, self.program, {}
  local up = program:form({ instance.closure }).c
  if up then
    parameters[1] = up .. "up"
    if instance.prototype.has_closures then
      self:add_to_frame(up .. "up")
      self:line "frame->up = up;"
    end
  end
  self.varargs = {}
  for place = 1, instance.arity do
    local variable, type = instance.prototype.parameters[place], Walk.slot(instance, place).type
    local c_type, name = program:form(type).c, self:fresh(variable and variable.name or "argument")
    if c_type then table.insert(parameters, c_type .. name) end
    local value = self:value(type, name)
    value.stable = true
    if not variable then
      table.insert(self.varargs, value)
    elseif variable.captured or variable.assigned then
      self:declare(variable, value)
    else
      instance.slots[variable], self.names[variable] = instance.slots[place], name
    end
  end
  return parameters
end

---@param program compiler.Program
---@param instance compiler.Instance
---@return string name Of the C function.
local function translate(program, instance)
  local walk, prototype = Walk.new(program, instance), instance.prototype
  local frame_line, parameters = walk:line(), walk:receive()
  instance.active, program.prototypes[prototype] = true, true
  walk:statements(prototype.body)
  walk:give_back {}
  instance.active = false
  if prototype.has_closures or #walk.frame > 0 or borrows_frame(instance) then
    local struct = "struct " .. program:frame_name(instance)
    table.insert(program.frames, { name = struct, table.unpack(walk.frame) })
    if borrows_frame(instance) then
      table.insert(parameters, struct .. " *frame")
    else
      frame_line.text = struct .. " frame[1];"
    end
  end
  for place, slot in ipairs(instance.results) do
    local c_type = program:form(slot.type).c
    if c_type then table.insert(parameters, c_type .. "*result" .. place) end
  end
  local body = walk:text()
  -- A recursive function names itself. It comes twice if a loop is written for floats as well.
  local text = instance.recursive and instance or table.concat(parameters, ",") .. body
  local written = program.by_text[text]
  if not written then
    written = {
      name = program:name(instance.recursive and instance or {}, prototype.title or "", "f"),
      place = prototype.chunk.name:match "[^/]*$"
        .. ":"
        .. sources.line(prototype.chunk, prototype.at),
      parameters = parameters,
      body = body,
      uses = 0,
      recursive = instance.recursive,
    }
    program.by_text[text] = written
    table.insert(program.functions, written)
  end
  written.uses = written.uses + 1
  return written.name
end

---@param callee compiler.Instance
---@return string # The address of room for its frame, which lasts as long as this function's own.
function Walk:lend_frame(callee)
  if callee.recursive then
    self:refuse("a recursive function returns a function that it has made", "return values instead")
  end
  local name = Program.member(self.instance, callee, callee.prototype.title or "")
  self:add_to_frame("struct " .. self.program:frame_name(callee) .. " " .. name)
  return "&frame->" .. name
end

---@param callee_value compiler.Value
---@param node compiler.Node
---@param arguments compiler.Values
---@param use compiler.Use
---@return compiler.Values
function Walk:call_function(callee_value, node, arguments, use)
  if not self.reachable then return {} end
  local program = self.program
  if program.instances > MAX_INSTANCES then
    return {
      self:refuse(
        "it makes too many nested calls",
        "repeat calls in a loop, rather than one by one"
      ),
    }
  end
  local callee = self:callee(types.find(callee_value.type[1]), node, arguments)
  local prototype, codes = callee.prototype, { "c" }
  local arity = math.max(#prototype.parameters, prototype.variadic and #arguments or 0)
  if prototype.variadic and (arguments.varies or callee.active and arity ~= callee.arity) then
    return { self:refuse("it gives `...` a number of values that varies", "pass a table") }
  end
  callee.arity = arity
  if program:form({ callee.closure }).c then codes[2] = callee_value.code end
  for place = 1, arity do
    local slot, argument = Walk.slot(callee, place), arguments[place] or Walk.NIL
    self:flow(slot, argument)
    if program:form(slot.type).c then table.insert(codes, self:convert(argument, slot.type)) end
  end
  local recurs = callee.active
  if recurs then
    types.learn(callee, "recursive")
    self:note "loop"
  else
    callee.use = (use == "tested" or use == "label") and "tested" or nil
  end
  local name = recurs and program:name(callee, prototype.title or "", "f") .. "_body"
    or translate(program, callee)
  if borrows_frame(callee) then table.insert(codes, self:lend_frame(callee)) end
  local results = { varies = callee.varies }
  for place, slot in ipairs(callee.results) do
    results[place] = self:temporary(slot.type, "result")
    if program:form(slot.type).c then table.insert(codes, "&" .. results[place].code) end
  end
  if recurs then self:check "descend(c)" end
  self:check("%s(%s)", name, table.concat(codes, ", "))
  if recurs then self:line "c->depth--;" end
  if not callee.returns then self:fail() end
  return results
end

---@type table<string, compiler.Atom>
local prelude = {}

---@param name string A function of compiler.prelude.
---@param node compiler.Node
---@param arguments compiler.Values
---@return compiler.Values
function Walk:call_prelude(name, node, arguments)
  for _, prototype in
    ipairs(next(prelude) and {} or assert(sources.chunk "=compiler.prelude").functions)
  do
    prelude[prototype.title] = types.atom "prelude"
    prelude[prototype.title].prototype = prototype
  end
  return self:call_function(self:value({ prelude[name] }, ""), node, arguments, "tested")
end

---@class compiler.Call
---@field node compiler.Node
---@field wanted integer? How many results matter; all, if nil.
---@field use compiler.Use
---@field direct boolean? Only one function can be meant, so its C is in no block of its own.

---@param callee compiler.Value
---@param arguments compiler.Values
---@param call compiler.Call
---@return compiler.Values
function Walk:apply(callee, arguments, call)
  if types.has(callee.type, "alien") then return { self:refuse_opaque(callee) } end
  if types.has(callee.type, "table") and not types.has(callee.type, CALLABLE) then
    return { self:refuse("it calls a table", "call its __call function directly") }
  end
  return self:dispatch(callee, CALLABLE, function(known, atom)
    if atom.kind == "move" then return self:move(arguments) end
    local builtin = self:library_name(atom)
    if builtin and builtin ~= "bits.next_bit" then
      return self:call_builtin(builtin, arguments, call)
    end
    return self:call_function(known, call.node, arguments, call.use)
  end)
end

---@param callee compiler.Value
---@return integer? # How many arguments matter.
local function arity_of(callee)
  local most = 0
  for _, atom in ipairs(types.only(callee.type, CALLABLE)) do
    if atom.kind == "builtin" or atom.prototype and atom.prototype.variadic then return nil end
    most = math.max(most, atom.prototype and #atom.prototype.parameters or 2)
  end
  return most
end

---@param node compiler.Node
---@return compiler.Value callee
---@return compiler.Value? receiver
function Walk:callee_of(node)
  local calls_follow = false
  for _, argument in ipairs(node.arguments) do
    calls_follow = calls_follow or argument.calls
  end
  local callee, receiver = self:expression(node.subject, "strict"), nil
  if node.method then
    receiver = self:hold(callee)
    callee = self:index(receiver, self:constant(node.method), "strict")
  end
  return calls_follow and self:hold(callee) or callee, receiver
end

---What earlier passes found that the functions called here do with an argument.
---@param node compiler.Node
---@param place integer
---@return compiler.Use
function Walk:parameter_use(node, place)
  for _, callee in pairs(self.instance.callees[node] or {}) do
    local parameter = callee.prototype.parameters[place]
    if not parameter or Walk.slot(callee, parameter).tested then return "tested" end
  end
end

---@param node compiler.Node
---@param wanted integer?
---@param use compiler.Use
---@return compiler.Values
function Walk:call(node, wanted, use)
  local callee, receiver = self:callee_of(node)
  if not self.reachable then return {} end
  local builtin = #callee.type == 1 and callee.type[1].kind == "builtin" and callee.type[1].name
  local special = builtin and not receiver and self:call_by_form(builtin, node)
  if special then return special end
  local arity, is_move = arity_of(callee), types.is(callee.type, "move")
  if builtin == "string.format" then arity = Walk.format_arity(receiver, node) end
  local arguments = self:list(
    node.arguments,
    arity and arity - (receiver and 1 or 0),
    function(place)
      if is_move and place == 1 or builtin == "assert" and place > 1 then return "label" end
      if builtin then return Walk.argument_use(builtin, use) end
      return self:parameter_use(node, place + (receiver and 1 or 0))
    end
  )
  if receiver then table.insert(arguments, 1, receiver) end
  self.node = node
  return self:apply(
    callee,
    arguments,
    { node = node, wanted = wanted, use = use, direct = #callee.type == 1 }
  )
end
