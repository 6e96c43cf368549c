-- The passes after inference, in order.
local lower, operations = require "compiler.lower.lower", require "compiler.ir.operations"
local plan = require "compiler.lower.plan"

---@class compiler.Options
---@field unrolls boolean
---@field finds_counters boolean
---@field is_for_c boolean
---@field speculated integer The most operations that are done needlessly to spare a branch.

local PASSES = "parse resolve infer share inline constructors sets unpack lower lists simplify "
  .. "specialize thread counters filter unroll split scalars contents reserve hoist copies merge "
  .. "speculate dead sink vectorize expand vm"
-- A heuristic of this many operations, with no loop, takes about as long as comparing two states.
local MAX_QUICK_SIZE = 60
-- A list of points takes three rounds: for its length, its items, and their fields.
local MAX_SPLIT_DEPTH = 4

---@param name string
---@return function
local function pass(name) return (require("compiler.optimize." .. name)) end

---@class compiler.Pipeline
---@field request compiler.Request
---@field without table<string, boolean>
---@field dump string?
local Pipeline = {}
Pipeline.__index = Pipeline

---Keeps the text of the functions, if that is wanted after this pass.
---@param name string
---@param functions fun(): compiler.Function[]
function Pipeline:show(name, functions)
  if self.request.dump == name then
    self.dump = self.dump or require "compiler.ir.listing"(functions())
  end
end

---@param program compiler.Program
function Pipeline:optimize_typed(program)
  local function functions()
    local all = {}
    for _, hook in ipairs(program.hooks) do
      local reached = operations.reached(program.functions[hook])
      table.move(reached, 1, #reached, #all + 1, all)
    end
    return all
  end
  self:show("infer", functions)
  for name in ("share inline constructors sets unpack"):gmatch "%S+" do
    for _, hook in ipairs(self.without[name] and {} or program.hooks) do
      pass(name)(program.functions[hook], program, hook)
    end
    self:show(name, functions)
  end
end

---@param unit compiler.Unit
---@param name string
---@param run fun(subject: compiler.Function)
function Pipeline:each_function(unit, name, run)
  for _, subject in ipairs(self.without[name] and {} or unit.functions) do
    run(subject)
  end
  self:show(name, function() return unit.functions end)
end

---@param unit compiler.Unit
---@param memory compiler.Memory
function Pipeline:optimize_lowered(unit, memory)
  local is_for_c = self.request.target == "c"
  local function simplify(subject, unrolls)
    if self.without.simplify then return end
    pass "simplify"(subject, {
      unrolls = unrolls and not self.without.unroll,
      finds_counters = not self.without.counters,
      speculated = is_for_c and 6 or 1,
      is_for_c = is_for_c,
    })
    if not self.without.dead then pass "dead"(subject) end
  end
  self:each_function(unit, "simplify", simplify)
  if memory.fit == "sizes" and not self.without.specialize then pass "specialize"(unit, memory) end
  self:show("specialize", function() return unit.functions end)
  self:each_function(unit, "thread", function(subject)
    pass "thread"(subject)
    simplify(subject)
  end)
  self:show("counters", function() return unit.functions end)
  self:each_function(unit, "filter", function(subject) pass "filter"(subject, is_for_c) end)
  self:each_function(unit, "unroll", function(subject) simplify(subject, true) end)
  self:each_function(unit, "split", function(subject)
    for _ = 1, MAX_SPLIT_DEPTH do
      if not pass "split"(subject) then return end
      simplify(subject, true)
    end
  end)
  self:each_function(unit, "scalars", function(subject)
    -- Each round frees what the objects of the round before pointed to.
    while pass "scalars"(subject) do
      simplify(subject, true)
    end
  end)
  self:each_function(unit, "contents", function(subject)
    if pass "contents"(subject) then simplify(subject, true) end
  end)
  self:each_function(unit, "thread", pass "thread")
  self:each_function(unit, "reserve", pass "reserve")
  self:each_function(unit, "hoist", pass "hoist")
  self:each_function(unit, "copies", pass "copies")
  -- The machine pays for each operation, and little more for a branch that is hard to predict.
  if is_for_c then
    self:each_function(unit, "merge", function(subject)
      -- Nearly every state fails a goal's first test.
      for _ = 1, subject.hook == "goal" and 0 or 2 do
        if not pass "merge"(subject) then return end
        simplify(subject, true) -- A loop may now be small enough to unroll.
      end
    end)
    self:each_function(unit, "speculate", pass "speculate")
  end
  self:each_function(unit, "dead", simplify)
  self:each_function(unit, "sink", pass "sink")
  if is_for_c then self:each_function(unit, "vectorize", pass "vectorize") end
end

---@param hook compiler.Function?
---@return boolean
local function is_quick(hook)
  local loops = 0
  operations.walk(
    hook and hook.body or {},
    function(operation)
      loops = loops
        + ((operation.op == "loop" or operation.op == "count" or operation.op == "call") and 1 or 0)
    end
  )
  return hook ~= nil and loops == 1 and operations.size(hook.body) <= MAX_QUICK_SIZE
end

---@param program compiler.Program
---@param fit compiler.Fit
---@return compiler.Unit
function Pipeline:unit(program, fit)
  local unit, memory = lower(program, fit, self.request.target == "c" and not self.without.lists)
  self:show("lower", function() return unit.functions end)
  self:show("lists", function() return unit.functions end)
  self:optimize_lowered(unit, memory)
  self:each_function(
    unit,
    "expand",
    function(subject) pass "expand"(subject, subject.hook ~= nil, self.request.target == "c") end
  )
  unit.interns = false
  for _, subject in ipairs(unit.functions) do
    operations.walk(
      subject.body,
      function(operation)
        unit.interns = unit.interns or operation.name == "intern" or operation.name == "join"
      end
    )
  end
  unit.plan, unit.quick_heuristic = plan(memory), is_quick(unit.hooks.heuristic)
  return unit
end

---@param program compiler.Program
---@param request compiler.Request
---@return compiler.Unit[] # One for each fit.
---@return string? dump
return function(program, request)
  local self, units, dump =
    setmetatable({ request = request, without = {} }, Pipeline), {}, request.dump
  if dump and not (" " .. PASSES .. " "):find(" " .. dump .. " ", 1, true) then
    error(("there is no pass `%s`; the passes are: %s"):format(dump, PASSES), 0)
  end
  if dump == "parse" or dump == "resolve" then
    return {}, require "compiler.parse.listing"(program, dump == "resolve")
  end
  for name in (request.without or ""):gmatch "[^,]+" do
    self.without[name] = true
  end
  self.without.share, self.without.expand = self.without.share or self.without.inline, nil
  if dump == "vm" then request.target = "vm" end
  self:optimize_typed(program)
  for place, fit in ipairs(request.fits) do
    units[place] = self:unit(program, fit)
  end
  if dump == "vm" then
    return {}, require "compiler.emit.vm_listing"(require "compiler.emit.vm"(units[1]))
  end
  return units, self.dump
end
