-- What several passes ask about a lowered loop.
local operations = require "compiler.ir.operations"

local loops = {}

-- The most turns, and operations in all, of a loop that is unrolled. One over a list gains more,
-- since the items become constants.
local UNROLLED = { turns = 16, size = 320, few_turns = 4, list_turns = 12, list_size = 1200 }
local MAX_PEELED_SIZE = 60
-- Fewer would not fill a vector register.
local MIN_VECTOR_TURNS = 9

---Only a `get` within the loop counts, as one from before it may be stale.
---@param set compiler.Operation
---@param gets table<compiler.Operation, table> The variable of each `get` in the loop.
---@return boolean # Whether it adds a little to its variable.
local function is_step_up(set, gets)
  local sum = set[1]
  for side = 1, sum.op == "add" and 2 or 0 do
    local step = sum[3 - side]
    local is_small = (step.low or step.value or -1) >= 0 and (step.high or step.value) <= 256
    if is_small and gets[sum[side]] == set.variable then return true end
  end
  return false
end

---@param loop compiler.Operation
---@return any[] subjects The variables and regions that it may change; true if it calls.
---@return table<table, boolean> jumps The variables that it changes other than by small steps up.
function loops.changes(loop)
  local subjects, listed, jumps, gets = {}, {}, {}, {}
  local function add(subject)
    if not listed[subject] then subjects[#subjects + 1] = subject end
    listed[subject] = true
  end
  operations.walk(loop.body, function(operation)
    local op = operation.op
    if op == "get" then
      gets[operation] = operation.variable
    elseif op == "set" then
      add(operation.variable)
      jumps[operation.variable] = jumps[operation.variable] or not is_step_up(operation, gets)
    elseif op == "store" and not operation.initial or op == "call" or op == "allocate" then
      add(operation.region or op == "call" or "arena")
    elseif operation.writes then
      for _, region in ipairs(operation.writes) do
        add(region)
      end
    end
  end)
  return subjects, jumps
end

---@param loop compiler.Operation
---@return boolean # Other than by failing.
function loops.can_end_early(loop)
  local inner, can = {}, false
  operations.walk(loop.body, function(operation)
    inner[operation] = operation.body
    can = can or operation.op == "return" or operation.op == "exit" and not inner[operation.target]
  end)
  return can
end

---A variable that each turn of a loop tests against a steady limit, and then steps towards it.
---@class compiler.Induction
---@field variable table
---@field step 1|-1
---@field limit compiler.Operation
---@field is_reached boolean Whether the loop goes on at the limit itself.
---@field test integer The place in the body of the `if` that then leaves.

---@param loop compiler.Operation
---@param get compiler.Operation
---@param step integer
---@param test integer
---@return boolean # Whether its variable is set once: in every turn, after the test, by that step.
local function steps_once(loop, get, step, test)
  local sets, steps = 0, false
  operations.walk(
    loop.body,
    function(operation)
      sets = sets + (operation.op == "set" and operation.variable == get.variable and 1 or 0)
    end
  )
  for place = test + 1, #loop.body do
    local operation = loop.body[place]
    local sum = operation.op == "set" and operation.variable == get.variable and operation[1]
    steps = steps or sum and sum.op == "add" and sum[1] == get and sum[2].value == step
  end
  return sets == 1 and steps
end

---@param loop compiler.Operation One with no counter.
---@return compiler.Induction?
function loops.induction(loop)
  local inside, place = {}, 1
  while loop.body[place] and not (loop.body[place].yes or loop.body[place].body) do
    inside[loop.body[place]], place = true, place + 1
  end
  local test = loop.body[place] or {}
  local leaves = test.yes and not test.no[1] and operations.JUMPS[(test.yes[#test.yes] or {}).op]
  local order = test[1]
  if not (leaves and (order.op == "lt" or order.op == "le")) then return nil end
  for side = 1, 2 do
    local get, limit, step = order[side], order[3 - side], side == 2 and 1 or -1
    if
      get.op == "get"
      and inside[get]
      and not inside[limit]
      and steps_once(loop, get, step, place)
    then
      local is_reached = order.op == "lt"
      return {
        variable = get.variable,
        step = step,
        limit = limit,
        is_reached = is_reached,
        test = place,
      }
    end
  end
end

---@param loop compiler.Operation A counted one.
---@param first integer
---@param last integer
---@return boolean? # Whether a test of the counter goes one way in the first turn alone.
---@return boolean? # Or in the last.
function loops.odd_ends(loop, first, last)
  local at_first, at_last
  for _, operation in ipairs(loop.step == 1 and last - first >= 3 and loop.body or {}) do
    local test = operation.op == "if" and operation[1]
    local function value(word, turn)
      return word == loop and turn
        or word.value
        or word.op == "add" and word[1] == loop and word[2].value and turn + word[2].value
    end
    local function holds(turn)
      ---@cast test -false
      return operations.ARITHMETIC[test.op](value(test[1], turn), value(test[2], turn), 0)
    end
    if
      test
      and #test == 2
      and operations.ARITHMETIC[test.op]
      and value(test[1], first)
      and value(test[2], first)
    then
      local is_steady = holds(first + 1) == holds(last - 1)
      at_first = at_first or is_steady and holds(first) ~= holds(first + 1)
      at_last = at_last or is_steady and holds(last) ~= holds(last - 1)
    end
  end
  return at_first, at_last
end

---@param loop compiler.Operation A counted one, with constant bounds.
---@param turns integer
---@param options compiler.Options
---@return ("unroll"|"peel")?
function loops.treatment(loop, turns, options)
  local size, has_loop, indexes_list, indexes_bytes =
    0, false, loop.is_over_list or turns <= UNROLLED.few_turns, false
  operations.walk(loop.body, function(operation)
    size, has_loop = size + 1, has_loop or operation.op == "loop" or operation.op == "count"
    if operation.op == "load" and operation[2] == loop then
      indexes_list = indexes_list
        or operation.safe_indexes
        or operation[1].op == "allocate" and operation.size == 8
      indexes_bytes = indexes_bytes or operation.size == 1
    end
  end)
  local can_end_early = loops.can_end_early(loop)
  local suits_vectors = options.is_for_c
    and indexes_bytes
    and turns >= MIN_VECTOR_TURNS
    and not can_end_early
  local most = indexes_list
      and turns <= UNROLLED.list_turns
      and (has_loop and UNROLLED.size or UNROLLED.list_size)
    or not (has_loop or suits_vectors) and turns <= UNROLLED.turns and UNROLLED.size
  if turns == 1 or most and turns * size <= most then return "unroll" end
  return not (has_loop or can_end_early) and size <= MAX_PEELED_SIZE and "peel" or nil
end

return loops
