-- Gives the loads from memory that only this function writes the range of all that it stores there.
-- That serves the items, lengths and fields of the tables that a hook makes, and its memos.
local operations = require "compiler.ir.operations"

local ANY = { math.mininteger, math.maxinteger }

---@param subject compiler.Function
---@return table<string, integer[]>? # By region. None if a call may store too.
local function stored_ranges(subject)
  local found, calls = {}, false
  operations.walk(subject.body, function(operation)
    calls = calls or operation.op == "call"
    for _, region in ipairs(operation.writes or {}) do
      found[region] = ANY
    end
    local value, region = operation.op == "store" and operation[3], operation.region
    if not value or value.op == "load" and value.region == region then return end
    local low, high = value.value or value.low or ANY[1], value.value or value.high or ANY[2]
    local before = found[region] or { low, high }
    found[region] = { math.min(before[1], low), math.max(before[2], high) }
  end)
  return not calls and found or nil
end

---@param subject compiler.Function
---@return boolean # Whether it narrowed any.
return function(subject)
  local stored = subject.hook and not subject.is_stateful and stored_ranges(subject)
  local narrowed = false
  operations.walk(stored and subject.body or {}, function(load)
    local range = load.op == "load" and load.is_own and stored and stored[load.region]
    local low, high = load.low or ANY[1], load.high or ANY[2]
    if not range or range[1] <= low and range[2] >= high then return end
    low, high = math.max(low, range[1]), math.min(high, range[2])
    if low <= high then
      load.bounds, narrowed = { low, high }, true
    end
  end)
  return narrowed
end
