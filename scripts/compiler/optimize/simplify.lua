-- The main optimisation. It copies a lowered function from start to end, keeping track of what is
-- known at each point. So it folds constants, shares repeated work, removes checks that ranges
-- decide, passes on what was stored, drops branches that cannot be taken, turns short ones into
-- selections, and unrolls short loops. This file does branches and blocks.
local Facts, operations = require "compiler.optimize.facts", require "compiler.ir.operations"

---@class compiler.Simplifier
local Simplifier = require "compiler.optimize.unroll"

local ARITHMETIC, PARTIAL = operations.ARITHMETIC, operations.PARTIAL
local MAX_NESTED_EXITS = 4

---What the variables that have changed hold as control arrives at a join.
---@alias compiler.Arrival table<table, { value: compiler.Operation?, low: integer, high: integer }>

---@param variable table
---@return { value: compiler.Operation?, low: integer, high: integer }
function Simplifier:holding(variable)
  local held = self.held[variable] or {}
  local low, high = self:range(held)
  return { value = held.op and held or nil, low = low, high = high }
end

---@param since integer A place in `changed`.
---@return compiler.Arrival
function Simplifier:arrival(since)
  local arrival, changed = {}, self.changed
  for place = since + 1, #changed do
    local subject = changed[place]
    if type(subject) == "table" and not arrival[subject] then
      arrival[subject] = self:holding(subject)
    end
  end
  return arrival
end

---Goes on where several ways meet, from what was known where they parted.
---@param since integer
---@param arrivals compiler.Arrival[]
function Simplifier:join(since, arrivals)
  local changed, done, kept = self.changed, {}, since
  for place = since + 1, #changed do
    local subject = changed[place]
    changed[place] = nil
    if not done[subject] then
      done[subject], kept = true, kept + 1
      changed[kept] = subject
      if type(subject) == "table" then
        local before, joined =
          self:holding(subject), { low = math.maxinteger, high = math.mininteger }
        for _, arrival in ipairs(arrivals) do
          local held = arrival[subject] or before
          joined.low, joined.high = math.min(joined.low, held.low), math.max(joined.high, held.high)
        end
        self:learn(
          self.held,
          subject,
          joined.low == joined.high and self:constant(joined.low) or joined
        )
      else
        self:write(subject)
      end
    end
  end
  self.reachable, self.jumped = #arrivals > 0, self:new_id()
end

---@param write fun()
---@return compiler.Operation[]
function Simplifier:nested(write)
  local outer, body, place = self.body, {}, self.place
  self.body, self.reachable, self.jumped = body, true, self:new_id()
  write()
  self.body, self.place, self.jumped = outer, place, self:new_id()
  return body
end

---@param body compiler.Operation[]
function Simplifier:append(body) table.move(body, 1, #body, #self.body + 1, self.body) end

---@param operation compiler.Operation
function Simplifier:jump(operation)
  self:emit(operation)
  self.reachable, self.jumped = false, self:new_id()
end

-- ---- Branches ----

---@param body compiler.Operation[]
---@return integer # What it would cost to run where it is not needed.
local function cost_of_speculating(body)
  local cost = 0
  for _, operation in ipairs(body) do
    local op = operation.op
    local is_harmless = ARITHMETIC[op] and not PARTIAL[op] or op == "load" and operation.safe
    cost = cost + ((op == "set" or op == "get") and 0 or is_harmless and 1 or 1000)
  end
  return cost
end

---Does the work of both arms, and selects what each variable is left with.
---@param condition compiler.Operation
---@param arms compiler.Operation[][]
---@param arrivals compiler.Arrival[]
function Simplifier:select(condition, arms, arrivals)
  local variables, listed = {}, {}
  for _, arm in ipairs(arms) do
    for _, operation in ipairs(arm) do
      if operation.op ~= "set" then
        -- Its range held only in that arm.
        if not Facts.OPPOSITE[operation.op] then
          operation.low, operation.high, operation.bounds = nil, nil, nil
        end
        self.body[#self.body + 1] = operation
      elseif not listed[operation.variable] then
        variables[#variables + 1], listed[operation.variable] = operation.variable, true
      end
    end
  end
  local chosen = {}
  for place, variable in ipairs(variables) do
    local yes, no =
      arrivals[1][variable] or self:holding(variable),
      arrivals[2][variable] or self:holding(variable)
    chosen[place] =
      self:op("select", condition, yes.value or self:get(variable), no.value or self:get(variable))
    self:narrow(chosen[place], math.min(yes.low, no.low), math.max(yes.high, no.high))
  end
  for place, variable in ipairs(variables) do
    self:set(variable, chosen[place])
  end
end

---@param condition compiler.Operation
---@return compiler.Operation # One that is 0 in the same cases.
---@return boolean? # Whether it holds, if that is known.
function Simplifier:condition(condition)
  if condition.op == "select" then condition = self:truth(condition) end
  local low, high = self:range(condition)
  if low > 0 or high < 0 or low == high then return condition, low ~= 0 end
  local known = self.done[Facts.key("ne", condition, self:constant(0))]
  if known and known.value then return condition, known.value ~= 0 end
  return condition
end

---@param condition compiler.Operation
function Simplifier:check(condition)
  local test, holds = self:condition(condition)
  if holds == false then return self:jump { op = "fail" } end
  if holds then return end
  self:emit { op = "check", test }
  self:assume(test, true)
end

---@param condition compiler.Operation
---@param holds boolean
---@param old compiler.Operation[]
---@param since integer
---@return compiler.Operation[] body
---@return compiler.Arrival? # If control reaches its end.
function Simplifier:arm(condition, holds, old, since)
  local mark = self.logged
  self:assume(condition, holds)
  local body = self:nested(function() self:operations(old) end)
  local arrival = self.reachable and self:arrival(since) or nil
  self:take_back(mark)
  self.reachable = true
  return body, arrival
end

---@param body compiler.Operation[]
---@return boolean
local function ends_in_jump(body) return body[1] and operations.JUMPS[body[#body].op] end

---@param old compiler.Operation
function Simplifier:branch(old)
  local condition, holds = self:condition(self:operand(old[1]))
  local first, second, since = old.yes, old.no, #self.changed
  if holds ~= nil then return self:operations(holds and first or second) end
  if not ends_in_jump(first) and (ends_in_jump(second) or not first[1]) then
    condition, first, second = self:negate(condition), second, first
  end
  local yes, yes_arrival = self:arm(condition, true, first, since)
  if not yes_arrival then -- Then the other arm needs no nesting.
    if yes[1].op == "fail" then
      self:check(self:negate(condition))
    else
      self:emit { op = "if", condition, yes = yes, no = {} }
      self:assume(condition, false)
    end
    return self:operations(second)
  end
  local no, no_arrival = self:arm(condition, false, second, since)
  local arrivals = { yes_arrival, no_arrival }
  local affordable = condition.op == "rarely" and 0 or self.options.speculated
  if no_arrival and cost_of_speculating(yes) + cost_of_speculating(no) <= affordable then
    return self:select(condition, { yes, no }, arrivals)
  end
  self:emit { op = "if", condition, yes = yes, no = no }
  self:join(since, arrivals)
  if not no_arrival then self:assume(condition, true) end
  for place = since + 1, no_arrival and #self.changed or 0 do
    ---@cast no_arrival -nil
    local variable = self.changed[place]
    local a, b = (yes_arrival[variable] or {}).value, (no_arrival[variable] or {}).value
    if a and b and a.value and b.value then
      self:learn(self.held, variable, self:op("select", condition, a, b))
    end
  end
end

-- ---- Blocks ----

---@param old compiler.Operation
function Simplifier:exit(old)
  local target = self.copies[old.target.body]
  table.insert(target.arrivals, self:arrival(target.since))
  self:jump { op = "exit", target = target.made }
end

---@param body compiler.Operation[]
---@param block compiler.Operation
---@return integer # How many exits were dropped from its end, which go where it does.
local function drop_last_exits(body, block)
  local last = body[#body]
  if last and last.target == block then
    body[#body] = nil
    return 1
  end
  return last and last.yes and drop_last_exits(last.yes, block) + drop_last_exits(last.no, block)
    or 0
end

---Turns `if a then ... exit end; ...` into `if a then ... else ... end`, where that leaves no exit.
---@param body compiler.Operation[]
---@param block compiler.Operation
---@param exits integer
---@return compiler.Operation[]?
local function without_exits(body, block, exits)
  local places = {}
  for place, operation in ipairs(body) do
    local yes = operation.yes
    if yes and not operation.no[1] and yes[1] and yes[#yes].target == block then
      places[#places + 1] = place
    end
  end
  if #places ~= exits or exits > MAX_NESTED_EXITS then return nil end
  for number = #places, 1, -1 do
    local branch = body[places[number]]
    branch.yes[#branch.yes] = nil
    for place = places[number] + 1, #body do
      branch.no[#branch.no + 1], body[place] = body[place], nil
    end
  end
  return body
end

---What comes before the first exit stays outside the block, and so stays known after it.
---@param old compiler.Operation A block, or a loop that is unrolled.
---@param parts integer
---@param write fun(part: integer)
function Simplifier:block(old, parts, write)
  local made, arrivals = { op = "block" }, {}
  local target = { made = made, arrivals = arrivals, since = #self.changed }
  local outer, split, mark = self.body, 0, 0
  for part = 1, parts do
    if not self.reachable then break end
    if not arrivals[1] then
      split, mark, target.since = #outer, self.logged, #self.changed
    end
    self.copies[old.body] = target
    write(part)
  end
  local has_fallen = self.reachable
  if not arrivals[1] then return end
  local is_straight = #arrivals == 1 and outer[#outer].target == made
  local exits = #arrivals - drop_last_exits(outer, made)
  if is_straight then
    self.reachable = true
    return
  end
  if has_fallen then table.insert(arrivals, self:arrival(target.since)) end
  made.body = table.move(outer, split + 1, #outer, 1, {})
  table.move({}, 1, #outer - split, split + 1, outer)
  self:take_back(mark)
  if without_exits(made.body, made, exits) then
    self:append(made.body)
  else
    self:emit(made)
  end
  self:join(target.since, arrivals)
end

-- ---- The whole ----

---@type table<string, fun(self: compiler.Simplifier, old: compiler.Operation): compiler.Operation?>
local BY_OP = {
  load = Simplifier.load,
  store = Simplifier.store,
  runtime = Simplifier.runtime,
  allocate = Simplifier.allocate,
  call = Simplifier.call,
  count = Simplifier.count,
  exit = Simplifier.exit,
  ["if"] = Simplifier.branch,
  get = function(self, old) return self:get(old.variable) end,
  set = function(self, old) self:set(old.variable, self:operand(old[1])) end,
  check = function(self, old) self:check(self:operand(old[1])) end,
  fail = function(self) self:jump { op = "fail" } end,
  ["return"] = function(self, old) self:jump(self:copy(old)) end,
  loop = Simplifier.loop,
  block = function(self, old)
    self:block(old, #old.body, function(place) self:operation(old.body[place]) end)
  end,
}

---@param old compiler.Operation
function Simplifier:operation(old)
  if old.is_dead then return end
  self.place = old.place
  local special = BY_OP[old.op]
  local made
  if special then
    made = special(self, old)
  else
    local b, c = old[2], old[3]
    made = self:op(old.op, self:operand(old[1]), b and self:operand(b), c and self:operand(c))
  end
  if made then self.copies[old] = self:bound(made, old.bounds) end
end

---@param body compiler.Operation[]
function Simplifier:operations(body)
  for place = 1, #body do
    if not self.reachable then return end
    self:operation(body[place])
  end
end

---@param subject compiler.Function
---@param options compiler.Options
return function(subject, options)
  local self = setmetatable(Facts.new(), Simplifier) --[[@as compiler.Simplifier]]
  self.copies, self.changed, self.seen, self.latest, self.options = {}, {}, {}, {}, options
  self.size = options.unrolls and operations.size(subject.body) or 0
  for _, parameter in ipairs(subject.parameters) do
    self.copies[parameter], parameter.id = parameter, self:new_id()
  end
  subject.body = self:nested(function() self:operations(subject.body) end)
end
