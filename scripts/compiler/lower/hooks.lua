-- Lowers calls, and wraps what a hook does for one state in its loop over a batch.
local Memory, operations = require "compiler.lower.memory", require "compiler.ir.operations"
local HOOKS, structs = require "compiler.ir.hooks", require "compiler.ir.structs"

---@class compiler.Lowering
local Lowering = require "compiler.lower.lowering"
local METHODS = Lowering.METHODS

---What the functions of one hook share.
---@class compiler.Hook
---@field name string
---@field memory compiler.Memory
---@field stateful boolean
---@field makes_likely_lists boolean?
---@field functions table<compiler.Function, compiler.Function> Each as it is lowered.
---@field globals table<string, table>? Variables for the globals, if it calls nothing.
---@field unpacked table<string, compiler.Operation> By role and field: a copy, a byte an element.

-- Their places in rt_context.globals. compiler.optimize.expand uses place 5 for fuel.
local GLOBALS = {
  here = 0,
  there = 1,
  used = 2,
  source = 3,
  start = 4,
  log = 6,
  detached = 7,
  most = 8,
  least_skipped = 9,
}
local MAX_BATCH = 1 << 32

---@param name string
---@param value compiler.Word? What to set it to.
---@return compiler.Operation
function Lowering:global(name, value)
  local globals = self.hook.globals
  if not globals then
    return self:access(
      { self.context, offset = structs.context.globals + 8 * GLOBALS[name], region = name },
      value
    )
  end
  globals[name] = globals[name] or { title = name }
  return self:emit { op = value and "set" or "get", variable = globals[name], value }
end

-- ---- Calls ----

---@param hook compiler.Hook
---@param source compiler.Function
---@return compiler.Function
local function lower_function(hook, source)
  if hook.functions[source] then return hook.functions[source] end
  local self = Lowering.new(hook, source)
  hook.functions[source] = self.made
  for _, parameter in ipairs(source.parameters) do
    self.lowered[parameter] = {}
    for place = 1, Memory.WORD_COUNTS[self.memory:form(parameter.type)] do
      self.lowered[parameter][place] = { op = "parameter" }
      table.insert(self.made.parameters, self.lowered[parameter][place])
    end
  end
  self:operations(source.body)
  self:emit { op = "fail" }
  return self.made
end

---@param operation compiler.Unemitted Gets the words.
---@param values compiler.Values
---@param holders { type: compiler.Type }[]
function Lowering:pass(operation, values, holders)
  for place, holder in ipairs(holders) do
    for _, word in ipairs { self:convert(values[place], holder.type) } do
      operation[#operation + 1] = word
    end
  end
end

---@param self compiler.Lowering
function METHODS.call(self, operation)
  local call = {
    op = "call",
    callee = lower_function(self.hook, operation.callee),
    results = {},
    self.context,
  }
  self:pass(call, operation --[[@as compiler.Values]], operation.callee.parameters)
  for _, result in ipairs(operation.results) do
    self.lowered[result] = {}
    for place = 1, Memory.WORD_COUNTS[self.memory:form(result.type)] do
      self.lowered[result][place] = { op = "result" }
      table.insert(call.results, self.lowered[result][place])
    end
  end
  self:emit(call)
end

METHODS["return"] = function(self, operation)
  local ending = self.lowered[self.source]
  if not ending then
    local made = { op = "return" }
    self:pass(made, operation --[[@as compiler.Values]], self.source.instance.results)
    self:emit(made)
    return
  end
  for place, answer in
    ipairs(operation --[[@as compiler.Values]])
  do
    local at = ending.at
    if self.hook.name == "guide" then
      at = self:op("add", self:op("mul", at, HOOKS.GUIDE_NUMBERS), place - 1)
    end
    self:access({ self:given "output", at, region = "answers" }, self:bits(answer))
  end
  self:emit { op = "exit", target = ending.block }
end

-- ---- Results that are kept for one state; see compiler.optimize.share ----

---@param operation compiler.Operation
---@param key compiler.Word
---@param word integer
---@return compiler.Access
function Lowering:in_memo(operation, key, word)
  local memo = self.lowered[operation.memo]
  return { memo.results, key, scale = 16, offset = 8 * word, region = memo.region, is_own = true }
end

---@param self compiler.Lowering
function METHODS.is_known(self, operation, key)
  local known, bit = self:get(self.lowered[operation.memo].known), self:bits(key)
  return self:op("and", self:op("shr", known, bit), self:op("ult", bit, 64))
end

---@param self compiler.Lowering
function METHODS.recall(self, operation, key)
  local words = {}
  for place = 1, Memory.WORD_COUNTS[self.memory:form(operation.type)] do
    words[place] =
      self:access(self:in_memo(operation, self:op("and", self:bits(key), 63), place - 1))
  end
  return table.unpack(words)
end

---@param self compiler.Lowering
function METHODS.remember(self, operation, key_value, value)
  local known, key = self.lowered[operation.memo].known, self:bits(key_value)
  self:branch(self:op("ult", key, 64), function()
    for place, word in ipairs { self:convert(value, value.type) } do
      self:access(self:in_memo(operation, key, place - 1), word)
    end
    self:set(known, self:op("or", self:get(known), self:op("shl", 1, key)))
  end)
end

-- ---- The batch ----

---@param name "unpack_array"|"pack_array"
---@param role string
---@param field string
function Lowering:repack(name, role, field)
  local writes = { name == "pack_array" and role or "unpacked " .. field }
  local offset, width, count =
    self:layout(field, "offset"), self:layout(field, "width"), self:layout(field, "count")
  self:call {
    name = name,
    writes = writes,
    self.hook.unpacked[role .. "." .. field],
    self:global "here",
    offset,
    width,
    count,
  }
end

---Where hooks keep things, each state's memory begins at `kept`, so this goes at the other end.
---@param size integer
---@return compiler.Operation # The address of memory that lasts for the whole batch.
function Lowering:batch_buffer(size)
  if not self.hook.stateful then return self:emit { op = "allocate", size = size } end
  local address = self:op("sub", self:in_context "end", size)
  self:in_context("end", address)
  self:check(self:op("ule", self:in_context "next", address))
  return self:emit { op = "pin", address }
end

---Makes room for what a state's work keeps beside it.
---@param role string
---@return string[] # The arrays that are unpacked.
function Lowering:open_buffers(role)
  local unpacked = {}
  for number, memo in ipairs(self.source.memos or {}) do
    local results = self:batch_buffer(16 * 64)
    self.lowered[memo] =
      { known = { title = "known" }, results = results, region = "memo " .. number }
  end
  for _, name in ipairs(self.hook.globals and self.source.unpacks or {}) do
    local width, count = self:layout(name, "width"), self:layout(name, "count")
    if math.type(width) and math.type(count) and width < 8 and self:layout(name, "narrow") == 0 then
      self.hook.unpacked[role .. "." .. name] = self:batch_buffer(count + 7 & ~7)
      unpacked[#unpacked + 1] = name
    end
  end
  return unpacked
end

---@param at compiler.Operation The state's place in the batch.
---@param start compiler.Word Where its memory begins, unless that varies.
---@param role string
function Lowering:begin_state(at, start, role)
  local here =
    self:op("add", self:given "states", self:op("mul", at, self:op("mul", self:header "words", 8)))
  self:global("here", here)
  if self.hook.stateful then
    start =
      self:op("select", self:in_context "keep", self:in_context "next", self:in_context "kept")
    self:in_context("kept", start)
    self:in_context("keep", 0)
  end
  self:in_context("next", start)
  self:global("start", start)
  self:in_context("done", at)
  if role == "draft" then
    self:copy_state(self:given "output", "backup", here, role)
    self:clear_log()
  end
  if self.hook.name == "moves" then
    self:global("source", self:op("add", self:given "first_source", at))
  end
  for _, memo in ipairs(self.source.memos or {}) do
    self:set(self.lowered[memo].known, 0)
  end
end

---Copies one member of a state's pz_cutoff, if there is one, to the global of that name or back.
---@param at compiler.Operation The state's place in the batch.
---@param member "most"|"least_skipped"
function Lowering:exchange_cutoff(at, member)
  local cutoffs, size = self:given "cutoffs", structs.cutoff.bytes_in_all
  local access = { cutoffs, at, scale = size, offset = structs.cutoff[member], region = "cutoffs" }
  self:branch(cutoffs, function()
    if member == "most" then
      self:global(member, self:access(access))
    else
      self:access(access, self:global(member))
    end
  end)
end

---@param memory compiler.Memory
---@param name string
---@param source compiler.Function
---@return compiler.Function
---@return boolean? # Whether it would gain from a quick version.
return function(memory, name, source)
  local hook = {
    name = name,
    memory = memory,
    stateful = memory.program.shapes:stateful(),
    functions = {},
    unpacked = {},
  }
  hook.globals = #operations.reached(source) == 1 and {} or nil
  local self, role =
    Lowering.new(hook, source), (name == "derive" or name == "settle") and "draft" or "current"
  self:operations(source.prologue or {})
  local unpacked, start = self:open_buffers(role), self:in_context "next"
  if name == "moves" then self:global("used", self:in_context "used") end
  local first, count = self:in_context "done", self:given "count"
  local batch = { op = "count", step = 1, is_batch = true }
  batch[1], batch[2] =
    Lowering.within(first, 0, MAX_BATCH), self:op("sub", Lowering.within(count, 0, MAX_BATCH), 1)
  batch.body = self:nested(function()
    self:begin_state(batch, start, role)
    for _, field in ipairs(unpacked) do
      self:repack("unpack_array", role, field)
    end
    local skips = name == "moves" and memory.program.skips
    if skips then
      self:global("most", math.maxinteger)
      self:global("least_skipped", math.maxinteger)
      self:exchange_cutoff(batch, "most")
    end
    local block = { op = "block" }
    self.lowered[source] = { at = batch, block = block }
    block.body = self:nested(function() self:operations(source.body) end)
    self.place = nil
    self:emit(block)
    for _, field in ipairs(role == "draft" and unpacked or {}) do
      self:repack("pack_array", role, field)
    end
    if skips then self:exchange_cutoff(batch, "least_skipped") end
    if name == "moves" then self:in_context("used", self:global "used") end
  end)
  self:emit(batch)
  self:emit { op = "return" }
  self.made.is_stateful, self.made.used = hook.stateful, hook.globals and hook.globals.used
  return self.made, hook.makes_likely_lists
end
