-- The last pass. It charges fuel, and writes out what the others took as single operations:
--
--   allocate   Gives the address of `size` new bytes, or fails.
--   pin {word} Gives its operand. It marks where an address is known to be good, and never moves.
--
-- Fuel counts turns of loops, and calls. When it runs out the hook asks whether it must stop. A
-- loop is charged once, for all its turns, if it has a bound; and not at all if that is small.
local operations, structs = require "compiler.ir.operations", require "compiler.ir.structs"

local loops = require "compiler.optimize.loops"

local constant = operations.constant
local MAX_UNCHARGED, MAX_CHARGED_AT_ONCE = 1 << 12, 1 << 24
local FUEL_OFFSET = structs.context.globals + 8 * 5

---@class compiler.Expander
---@field context compiler.Operation
---@field fuel table? Its variable, unless that is in the context.
---@field into compiler.Operation[]
---@field place compiler.Place?
---@field row compiler.Operation? The end of the latest allocation, if the next can share it.
---@field needless table<string, boolean> Regions that nothing would read.
---@field copies table<string, boolean> The operations that are replaced by their operand.
---@field is_charged boolean?
local Expander = {}
Expander.__index = Expander

---@param operation compiler.Operation
---@return compiler.Operation
function Expander:emit(operation)
  self.into[#self.into + 1], operation.place = operation, self.place
  return operation
end

---@param offset integer
---@param value compiler.Operation?
---@return compiler.Operation # A load or a store, to emit.
function Expander:in_context(offset, value)
  return {
    op = value and "store" or "load",
    offset = offset,
    size = 8,
    scale = 8,
    region = "context",
    self.context,
    constant(0),
    value,
  }
end

---@param value compiler.Operation?
---@return compiler.Operation # What gets or sets the fuel, to emit.
function Expander:tank(value)
  return self.fuel and { op = value and "set" or "get", variable = self.fuel, value }
    or self:in_context(FUEL_OFFSET, value)
end

---@param amount compiler.Operation
function Expander:charge(amount)
  local left = self:emit { op = "sub", self:emit(self:tank()), amount }
  self:emit(self:tank(left))
  local poll = { op = "runtime", name = "poll", self.context }
  local refill = { poll, { op = "check", poll }, self:tank(constant(structs.FUEL)) }
  self:emit { op = "if", self:emit { op = "lt", left, constant(0) }, yes = refill, no = {} }
  self.is_charged = true
end

---@param loop compiler.Operation
---@param cost integer Of a turn.
---@return integer # What is left for the loop around it to pay.
function Expander:charge_loop(loop, cost)
  local trips = loop.trips or math.maxinteger
  if loop.is_batch then return 0 end
  if trips <= MAX_UNCHARGED // cost then return trips * cost end
  local is_bounded = loop.is_over_list and trips <= 1 << 31 or trips <= MAX_CHARGED_AT_ONCE // cost
  -- A loop that can end early may have a limit that is never meant to be reached.
  if loop.op == "count" and (is_bounded or not (loop[2].value or loops.can_end_early(loop))) then
    local rises = loop.step > 0
    local turns = self:emit {
      op = "max",
      self:emit { op = "sub", loop[rises and 2 or 1], loop[rises and 1 or 2] },
      constant(0),
    }
    if not is_bounded then
      self:emit { op = "check", self:emit { op = "le", turns, constant(MAX_CHARGED_AT_ONCE) } }
    end
    self:charge(cost == 1 and turns or self:emit { op = "mul", turns, constant(cost) })
    return cost
  end
  local outer = self.into
  self.into = {}
  self:charge(constant(cost))
  loop.body, self.into = table.move(loop.body, 1, #loop.body, #self.into + 1, self.into), outer
  return 0
end

---@param operation compiler.Operation Becomes what gives its address.
function Expander:allocate(operation)
  local row = self.row
  if row then
    operation.op, operation[1], operation[2], row[2] =
      "add", row[1], row[2], constant(row[2].value + operation.size)
    operation.size = nil
    self:emit(operation)
    return
  end
  local after = { op = "add", operation, constant(operation.size) }
  self.row = after
  for key, value in pairs(self:in_context(structs.context.next)) do
    operation[key] = value
  end
  operation.allocates = true
  self:emit(operation)
  self:emit(self:in_context(structs.context.next, self:emit(after)))
  self:emit {
    op = "check",
    self:emit { op = "ule", after, self:emit(self:in_context(structs.context["end"])) },
  }
end

---@param body compiler.Operation[]
---@return compiler.Operation[]
---@return integer # The most turns in it that are not charged for.
function Expander:expand(body)
  local into, unpaid = {}, 0
  for _, operation in ipairs(body) do
    local op, cost, other = operation.op, 0, 0
    for place, operand in ipairs(operation) do
      while self.copies[operand.op] do
        operand = operand[1]
      end
      operation[place] = operand
    end
    self.row = not (
          operation.body
          or operation.yes
          or operation.writes
          or op == "call"
          or operation.region == "arena"
        )
        and self.row
      or nil
    if operation.body then
      operation.body, cost = self:expand(operation.body)
    elseif operation.yes then
      operation.yes, cost = self:expand(operation.yes)
      operation.no, other = self:expand(operation.no)
    end
    self.into, self.place = into, operation.place
    if op == "loop" or op == "count" then cost = self:charge_loop(operation, cost + 1) end
    if op == "call" then self:charge(constant(16)) end
    unpaid = unpaid + math.max(cost, other)
    if op == "allocate" then
      self:allocate(operation)
    elseif not self.copies[op] and not (op == "store" and self.needless[operation.region]) then
      into[#into + 1] = operation
    end
  end
  self.row = nil
  return into, unpaid
end

---Makes just once each object that is only loaded from and stored into. No turn of a loop can then
---hold the one from the turn before, so all can use the same memory.
---@param subject compiler.Function
local function allocate_first(subject)
  local escapes, first = {}, {}
  operations.walk(subject.body, function(operation)
    local is_access = operation.op == "load" or operation.op == "store"
    for place = is_access and 2 or 1, #operation do
      escapes[operation[place]] = true
    end
  end)
  local rest = operations.map(
    subject.body,
    function(operation, into)
      table.insert(
        operation.op == "allocate" and not escapes[operation] and first or into,
        operation
      )
    end
  )
  subject.body = table.move(rest, 1, #rest, #first + 1, first)
end

---@param subject compiler.Function
---@param is_hook boolean
---@param is_for_c boolean
return function(subject, is_hook, is_for_c)
  local calls, allocates, can_fail = not is_hook, subject.is_stateful, false
  operations.walk(subject.body, function(operation)
    local op = operation.op
    calls = calls or op == "call"
    allocates = allocates or op == "allocate" or operation.writes and operation.writes[1] == "arena"
    can_fail = can_fail
      or op == "check"
      or op == "fail"
      or operation.body and op ~= "block" and not operation.is_batch
  end)
  local self = setmetatable(
    { context = subject.parameters[1], fuel = not calls and { title = "fuel" } or nil },
    Expander
  )
  self.copies = { pin = true, rarely = not is_for_c }
  local is_sure = not (calls or allocates or can_fail)
  self.needless = { arena = not (calls or allocates), done = is_sure, backup = is_sure }
  if is_hook and not subject.is_stateful then allocate_first(subject) end
  subject.body = self:expand(subject.body)
  if is_hook and (self.is_charged or calls) then
    table.insert(subject.body, 1, self:tank(constant(structs.FUEL)))
  end
end
