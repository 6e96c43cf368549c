-- Loops, for compiler.optimize.simplify. It finds their counters, and unrolls the short ones.
local loops, operations = require "compiler.optimize.loops", require "compiler.ir.operations"
local ranges = require "compiler.optimize.ranges"

---@class compiler.Simplifier
local Simplifier = require "compiler.optimize.simplifier"

local MAX_FUNCTION_SIZE, SMALL = 4000, 1 << 60
-- The most turns of a loop that is unrolled though its limit varies, and of a `while` loop that is
-- counted. A longer one would need fuel anyway.
local MAX_UNSURE_TURNS, MAX_INDUCED_TURNS = 4, 1 << 12

---@param old compiler.Operation
---@param made compiler.Operation
function Simplifier:repeat_body(old, made)
  local subjects, jumps = loops.changes(old)
  for _, subject in ipairs(subjects) do
    if type(subject) == "table" then
      local held = self:holding(subject)
      -- Small steps would need centuries to wrap.
      local rises = not jumps[subject] and held.high <= SMALL
      self:learn(self.held, subject, rises and { low = held.low, high = 1 << 62 } or {})
      table.insert(self.changed, subject)
    else
      self:spoil(subject)
    end
  end
  local target, mark = { made = made, arrivals = {}, since = #self.changed }, self.logged
  if made.op == "count" then target.arrivals[1] = {} end
  self.copies[old], self.copies[old.body] = made, target
  made.id = self:new_id()
  made.body = self:nested(function()
    if made.op == "count" then
      self:order("le", made.step > 0 and made or made[2], made.step > 0 and made[2] or made)
    end
    self:operations(old.body)
  end)
  self:take_back(mark)
  self:emit(made)
  self:join(target.since, target.arrivals)
end

---@param growth integer
---@return boolean
function Simplifier:can_afford(growth)
  if growth > 0 and self.size + growth > MAX_FUNCTION_SIZE then return false end
  self.size = self.size + growth
  return true
end

---@param old compiler.Operation
---@param first compiler.Operation
---@param last compiler.Operation
---@return compiler.Operation # A loop like it, with no body yet.
function Simplifier:counter(old, first, last)
  local step = old.step
  local made = {
    op = "count",
    step = step,
    is_over_list = old.is_over_list,
    is_batch = old.is_batch,
    first,
    last,
  }
  made.low = self:range(step > 0 and first or last)
  made.high = select(2, self:range(step > 0 and last or first))
  local span = ranges.sub(made.high, made.high, made.low, made.low, 0, 0)
  made.trips = span and span < math.maxinteger and span // math.abs(step) + 1 or nil
  return made
end

---@param old compiler.Operation
---@param turn integer
function Simplifier:single_turn(old, turn)
  self.copies[old] = self:constant(turn)
  self:operations(old.body)
end

---@param old compiler.Operation
---@param first integer
---@param turns integer The most. Each is made only if the loop's own limit reaches it.
function Simplifier:unroll(old, first, turns)
  self:block(old, turns, function(number)
    local turn = first + (number - 1) * old.step
    local counter = operations.constant(turn)
    local is_past = old.step > 0 and { op = "lt", old[2], counter }
      or { op = "lt", counter, old[2] }
    local leave = { op = "if", is_past, yes = { { op = "exit", target = old } }, no = {} }
    is_past.place, leave.place = old.place, old.place
    self:operations { is_past, leave }
    self:single_turn(old, turn)
  end)
end

---@param old compiler.Operation
function Simplifier:count(old)
  local made = self:counter(old, self:operand(old[1]), self:operand(old[2]))
  if made.low > made.high then return end
  local first, last = made[1].value, made[2].value
  if not (first and made.trips and (last or made.trips <= MAX_UNSURE_TURNS)) then
    return self:repeat_body(old, made)
  end
  local kind = self.options.unrolls and loops.treatment(old, made.trips, self.options)
    or made.trips == 1 and "unroll"
  local copies = kind == "unroll" and made.trips - 1 or 2
  if kind == "peel" and not last then kind = false end
  if not kind or not self:can_afford(copies > 0 and copies * operations.size(old.body) or 0) then
    return self:repeat_body(old, made)
  elseif kind == "unroll" then
    return self:unroll(old, first, made.trips)
  end
  local at_first, at_last = loops.odd_ends(old, first, last)
  if at_first then self:single_turn(old, first) end
  if self.reachable then
    self:repeat_body(
      old,
      self:counter(
        old,
        self:constant(at_first and first + 1 or first),
        self:constant(at_last and last - 1 or last)
      )
    )
  end
  if at_last then self:single_turn(old, last) end
end

---@param word compiler.Operation A new one.
---@return compiler.Operation # An old one for which it stands.
function Simplifier:stand_in(word)
  local old = { op = "parameter" }
  self.copies[old] = word
  return old
end

---Makes a counted loop of one such as `while at < 8 and ... do at = at + 1 end`, if it is short.
---@param old compiler.Operation
---@param found compiler.Induction
---@return boolean
function Simplifier:count_by(old, found)
  local variable, step = found.variable, found.step
  local first, limit = self:get(variable), self:operand(found.limit)
  local low, high = self:range(first)
  local least, most = self:range(limit)
  if math.min(low, least) < -SMALL or math.max(high, most) > SMALL then return false end
  if (step > 0 and most - low or high - least) > MAX_INDUCED_TURNS then return false end
  local last = self:plus(limit, found.is_reached and 0 or -step)
  local after = self:op(step > 0 and "max" or "min", first, self:plus(last, step))
  local counted = { op = "count", step = step, place = old.place }
  counted[1], counted[2] = self:stand_in(first), self:stand_in(last)
  counted.body =
    table.move(old.body, 1, #old.body, 2, { { op = "set", variable = variable, counted } })
  local test = table.remove(counted.body, found.test + 1)
  self:block(old, 2, function(part)
    if part == 1 then return self:operation(counted) end
    self:set(variable, after)
    self:operations(table.move(old.body, 1, found.test - 1, 1, {}))
    self:operations(test.yes)
  end)
  return true
end

---@param old compiler.Operation
function Simplifier:loop(old)
  local found = self.options.finds_counters and loops.induction(old)
  if found and self:count_by(old, found) then return end
  self:repeat_body(old, { op = "loop", trips = old.trips })
end

return Simplifier
