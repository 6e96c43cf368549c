-- Statements, but for the `for` loops.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---@type table<string, fun(self: compiler.Walk, node: compiler.Node)>
local translators = {}

---@param body compiler.Node[]
function Walk:statements(body)
  for _, node in ipairs(body) do
    if node.kind == "label" then
      self.names[node], self.arrived[node] = self:fresh(node.name), false
    end
  end
  local entered = self.reachable
  for _, node in ipairs(body) do
    self.node = node
    if self.reachable or node.kind == "label" and entered then
      translators[node.kind](self, node)
    end
  end
end

translators["local"] = function(self, node)
  local values = self:list(
    node.values,
    #node.variables,
    function(place) return self:use_of(node.variables[place]) end
  )
  for place, variable in ipairs(node.variables) do
    self:declare(variable, values[place] or Walk.NIL)
  end
end

function translators.declare(self, node) self:declare(node.variable, self:closure(node.value)) end

function translators.assign(self, node)
  local several, calls, operands = #node.targets > 1, false, {}
  for _, nodes in ipairs { node.targets, node.values } do
    for _, part in ipairs(nodes) do
      calls = calls or part.calls
    end
  end
  for place, target in ipairs(node.targets) do
    if target.kind == "index" then
      local by_name = target.subject.kind == "name" and type(target.key.value) == "string"
      local subject = self:operand(target.subject, "strict", calls and not by_name)
      operands[place] = { subject, self:operand(target.key, "strict", calls) }
    end
  end
  local values = self:list(node.values, #node.targets, function(place)
    local target = node.targets[place]
    local holder = operands[place] and operands[place][1].type
    if holder and types.is(holder, "position list") then return nil end
    return self:use_of(target and target.variable)
  end)
  for place = 1, several and #node.targets or 0 do
    values[place] = self:hold(values[place] or Walk.NIL)
    operands[place] = operands[place]
      and { self:hold(operands[place][1]), self:hold(operands[place][2]) }
  end
  self.node = node
  for place = #node.targets, 1, -1 do
    local value = values[place] or Walk.NIL
    if operands[place] then
      self:store(operands[place][1], operands[place][2], value)
    else
      self:assign(node.targets[place].variable, value, node.loop)
    end
  end
end

function translators.perform(self, node) self:call(node.call, 0) end

translators["return"] = function(self, node)
  local instance = self.instance
  local wanted = not instance.caller.caller and 1 or nil
  self:give_back(self:list(node.values, wanted, function() return instance.use end))
end

translators["do"] = function(self, node)
  self.reachable = self:block("", function() self:statements(node.body) end)
end

translators["if"] = function(self, node)
  self:note "other"
  if #node == 1 and not node.otherwise then
    return self:guarded(self:condition(node[1].condition), node[1].body)
  end
  local function from(place)
    local branch = node[place]
    if not branch then return self:statements(node.otherwise) end
    self.node = branch.condition
    self:branch(
      self:condition(branch.condition),
      function() self:statements(branch.body) end,
      (node[place + 1] or node.otherwise) and function() from(place + 1) end
    )
  end
  from(1)
end

---Writes a loop. `step` may call `Walk:exit`.
---@param node table What stands for it.
---@param header string
---@param ends boolean Whether the header can end it.
---@param step fun()
function Walk:loop(node, header, ends, step)
  if not self.reachable then return end
  self.arrived[node] = ends
  self:note "loop"
  self:block(header, step)
  self.reachable = self.arrived[node]
end

---@param loop compiler.Node
---@param condition compiler.Value? Without one, the loop is always left.
function Walk:exit(loop, condition)
  if not self.reachable or condition and types.is(condition.type, "false") then return end
  self.arrived[loop] = true
  if condition and #condition.type == 2 then
    self:line(
      "if (%s) break;",
      condition.code:match "^%b()$" and condition.code:sub(2, -2) or condition.code
    )
  else
    self:leave "break;"
  end
end

---@param steps string?
function Walk:spend(steps) self:check("spend(c, %s)", steps or "1") end

translators["while"] = function(self, node)
  self:loop(node, "for (;;)", false, function()
    self:exit(node, self:negate(self:condition(node.condition)))
    self:spend()
    self:statements(node.body)
  end)
end

translators["repeat"] = function(self, node)
  self:loop(node, "for (;;)", false, function()
    self:spend()
    self:statements(node.body)
    self:exit(node, self:condition(node.condition))
  end)
end

translators["break"] = function(self, node) self:exit(node.loop) end

translators["goto"] = function(self, node)
  self.arrived[node.label] = true
  self:note(node.label.at < node.at and "loop" or "other")
  if node.label.at < node.at then self:spend() end
  self:leave("goto %s;", self.names[node.label])
end

function translators.label(self, node)
  -- A jump back may come from code that only a later label leads to.
  self.reachable = self.reachable or self.arrived[node] or node.backward or false
  if self.arrived[node] or node.backward then self:line("%s:;", self.names[node]) end
end

function translators.count(self, node) self:numeric_for(node) end
function translators.iterate(self, node) self:generic_for(node) end
