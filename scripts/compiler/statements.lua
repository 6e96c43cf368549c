-- Statements, but for the `for` loops.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---@type table<string, fun(walk: compiler.Walk, node: compiler.Node)>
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

translators["local"] = function(walk, node)
  local values = walk:list(
    node.values,
    #node.variables,
    function(place) return walk:use_of(node.variables[place]) end
  )
  for place, variable in ipairs(node.variables) do
    walk:declare(variable, values[place] or Walk.NIL)
  end
end

function translators.declare(walk, node) walk:declare(node.variable, walk:closure(node.value)) end

function translators.assign(walk, node)
  local several, calls, operands = #node.targets > 1, false, {}
  for _, nodes in ipairs { node.targets, node.values } do
    for _, part in ipairs(nodes) do
      calls = calls or part.calls
    end
  end
  for place, target in ipairs(node.targets) do
    if target.kind == "index" then
      local by_name = target.subject.kind == "name" and type(target.key.value) == "string"
      local subject = walk:operand(target.subject, "strict", calls and not by_name)
      operands[place] = { subject, walk:operand(target.key, "strict", calls) }
    end
  end
  local values = walk:list(node.values, #node.targets, function(place)
    local target = node.targets[place]
    local holder = operands[place] and operands[place][1].type
    if holder and types.is(holder, "position list") then return nil end
    return walk:use_of(target and target.variable)
  end)
  for place = 1, several and #node.targets or 0 do
    values[place] = walk:hold(values[place] or Walk.NIL)
    operands[place] = operands[place]
      and { walk:hold(operands[place][1]), walk:hold(operands[place][2]) }
  end
  walk.node = node
  for place = #node.targets, 1, -1 do
    local value = values[place] or Walk.NIL
    local target = node.targets[place]
    if target.global and not target.subject.variable.owner then
      walk:fail() -- Globals are frozen, and Lua words the error.
    elseif operands[place] then
      walk:store(operands[place][1], operands[place][2], value)
    else
      walk:assign(target.variable, value, node.loop)
    end
  end
end

function translators.perform(walk, node) walk:call(node.call, 0) end

translators["return"] = function(walk, node)
  local instance = walk.instance
  local wanted = not instance.caller.caller and 1 or nil
  walk:give_back(walk:list(node.values, wanted, function() return instance.use end))
end

translators["do"] = function(walk, node)
  walk.reachable = walk:block("", function() walk:statements(node.body) end)
end

translators["if"] = function(walk, node)
  walk:note "other"
  if #node == 1 and not node.otherwise then
    return walk:guarded(walk:condition(node[1].condition), node[1].body)
  end
  local function from(place)
    local branch = node[place]
    if not branch then return walk:statements(node.otherwise) end
    walk.node = branch.condition
    walk:branch(
      walk:condition(branch.condition),
      function() walk:statements(branch.body) end,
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

translators["while"] = function(walk, node)
  walk:loop(node, "for (;;)", false, function()
    walk:exit(node, walk:negate(walk:condition(node.condition)))
    walk:spend()
    walk:statements(node.body)
  end)
end

translators["repeat"] = function(walk, node)
  walk:loop(node, "for (;;)", false, function()
    walk:spend()
    walk:statements(node.body)
    walk:exit(node, walk:condition(node.condition))
  end)
end

translators["break"] = function(walk, node) walk:exit(node.loop) end

translators["goto"] = function(walk, node)
  walk.arrived[node.label] = true
  walk:note(node.label.at < node.at and "loop" or "other")
  if node.label.at < node.at then walk:spend() end
  walk:leave("goto %s;", walk.names[node.label])
end

function translators.label(walk, node)
  -- A jump back may come from code that only a later label leads to.
  walk.reachable = walk.reachable or walk.arrived[node] or node.backward or false
  if walk.arrived[node] or node.backward then walk:line("%s:;", walk.names[node]) end
end

function translators.count(walk, node) walk:numeric_for(node) end
function translators.iterate(walk, node) walk:generic_for(node) end
