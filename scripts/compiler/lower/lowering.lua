-- Lowers one function from Lua's values to words. This file has the means, and the operations that
-- both forms share. Those that compiler.lower.lower lists add the others.
local Memory, operations = require "compiler.lower.memory", require "compiler.ir.operations"
local runtime, structs = require "compiler.ir.runtime", require "compiler.ir.structs"
local types = require "compiler.types.types"

---@alias compiler.Word compiler.Operation|integer

---The words of a value, as its compiler.Form has them.
---@class compiler.Words
---@field [integer] compiler.Word
---@field present (fun(): compiler.Word)? A cheaper way to its bits, where it cannot be nil.

---@class compiler.Lowering
---@field memory compiler.Memory
---@field program compiler.Program
---@field hook compiler.Hook
---@field source compiler.Function
---@field made compiler.Function
---@field context compiler.Operation
---@field data compiler.Operation
---@field body compiler.Operation[]
---@field place compiler.Place?
---@field loop_depth integer
---@field lowered table<table, any> Each value's words, and likewise for variables and targets.
local Lowering = {}
Lowering.__index = Lowering

---@alias compiler.Method
---| fun(self: compiler.Lowering, operation: compiler.Operation, ...: compiler.Value): ...

---For each typed operation, what gives its words.
---@type table<string, compiler.Method>
local METHODS = {}
Lowering.METHODS = METHODS

local ARITHMETIC = operations.ARITHMETIC

---@param hook compiler.Hook
---@param source compiler.Function
---@return compiler.Lowering
function Lowering.new(hook, source)
  local made = { title = source.title or "function", body = {}, is_recursive = source.is_recursive }
  local self = setmetatable(
    { hook = hook, source = source, made = made, lowered = {}, loop_depth = 0 },
    Lowering
  )
  self.memory, self.program, self.body = hook.memory, hook.memory.program, made.body
  self.context = { op = "parameter" }
  made.parameters, self.data = { self.context }, self:given "data"
  return self
end

-- ---- Words ----

---An operation before it is emitted, when its operands may still be integers.
---@class compiler.Unemitted
---@field op string
---@field [integer] compiler.Word?
---@field [string] any

---@param operation compiler.Unemitted|compiler.Operation
---@return compiler.Operation
function Lowering:emit(operation)
  for place = 1, #operation do
    local operand = operation[place]
    if type(operand) == "number" then operation[place] = { op = "constant", value = operand } end
  end
  ---@cast operation compiler.Operation
  self.body[#self.body + 1], operation.place = operation, self.place
  return operation
end

---@param op string
---@param a compiler.Word
---@param b compiler.Word?
---@param c compiler.Word?
---@return compiler.Word
function Lowering:op(op, a, b, c)
  if type(a) == "number" and type(b) ~= "table" and type(c) ~= "table" then
    return ARITHMETIC[op](a, b --[[@as integer]], c --[[@as integer]]) or 0
  end
  if b == 0 and (op == "add" or op == "sub") or b == 1 and op == "mul" then return a end
  return self:emit { op = op, a, b, c }
end

---A place in memory. It is `safe` if it can be read wherever its base and index are known.
---@class compiler.Access
---@field [1] compiler.Word The base.
---@field [2] compiler.Word? The index.
---@field offset integer?
---@field scale integer?
---@field size integer?
---@field region string "fixed" for what never changes.
---@field safe boolean?
---@field safe_indexes integer[]? The least and the greatest index with which it is safe.
---@field lasts boolean? For a store: it matters even if the hook then fails.
---@field is_own boolean? Nothing is there but what the hook stored for the present state.
---@field initial boolean? For a store: the memory has just been allocated.
---@field [string] any

---@param access compiler.Access
---@param value compiler.Word? Makes it a store.
---@return compiler.Operation
function Lowering:access(access, value)
  if access.safe == nil then access.safe = not access[2] end
  access.op, access.offset, access.size =
    value and "store" or "load", access.offset or 0, access.size or 8
  access.is_own = access.is_own or self.memory.own_regions[access.region]
  access.scale, access[2], access[3] = access.scale or access.size, access[2] or 0, value
  return self:emit(access --[[@as compiler.Operation]])
end

---@param base compiler.Word
---@param offset integer
---@param region string?
---@return compiler.Operation
function Lowering:load(base, offset, region)
  return self:access { base, offset = offset, region = region or "fixed" }
end

---@param member string One of the rt_context's that stay as they are while a hook runs.
---@return compiler.Operation
function Lowering:given(member) return self:load(self.context, structs.context[member]) end

---@param member string Any other.
---@param value compiler.Word? What to store there.
---@return compiler.Operation
function Lowering:in_context(member, value)
  local region = (member == "next" or member == "keep") and "arena" or member
  return self:access(
    { self.context, offset = structs.context[member], region = region, lasts = true },
    value
  )
end

---Notes what is known of a word, whatever the code does.
---@param word compiler.Word
---@param low integer
---@param high integer
---@return compiler.Word
function Lowering.within(word, low, high)
  if type(word) == "table" then word.bounds = { low, high } end
  return word
end

---@param condition compiler.Word
function Lowering:check(condition)
  if condition ~= 1 then self:emit { op = "check", condition } end
end

---@class compiler.RuntimeCall
---@field name string
---@field region string? The one that it reads.
---@field writes string[]? The regions that it writes.
---@field [integer] compiler.Word?
---@field [string] any

---@param call compiler.RuntimeCall
---@return compiler.Operation
function Lowering:call(call)
  local declared = runtime[call.name]
  if declared.context then
    table.insert(call, 1, self.context)
    call.writes = { "arena", table.unpack(call.writes or {}) }
  end
  call.op, call.region = "runtime", declared.pure and (call.region or "fixed") or nil
  local result = self:emit(call --[[@as compiler.Unemitted]])
  if declared.makes then self:check(result) end
  return result
end

---@param variable table
---@return compiler.Operation
function Lowering:get(variable) return self:emit { op = "get", variable = variable } end

---@param variable table
---@param value compiler.Word
function Lowering:set(variable, value) self:emit { op = "set", variable = variable, value } end

---@param write fun()?
---@return compiler.Operation[]
function Lowering:nested(write)
  local outer, body = self.body, {}
  self.body = body
  if write then write() end
  self.body = outer
  return body
end

---@param condition compiler.Word
---@param if_true fun()
---@param if_false fun()?
function Lowering:branch(condition, if_true, if_false)
  self:emit { op = "if", condition, yes = self:nested(if_true), no = self:nested(if_false) }
end

---@param condition compiler.Word
---@param if_true fun(): compiler.Word, compiler.Word?
---@param if_false fun(): compiler.Word, compiler.Word?
---@return compiler.Word
---@return compiler.Word?
function Lowering:choose(condition, if_true, if_false)
  if type(condition) == "number" then return (condition ~= 0 and if_true or if_false)() end
  local variables = {}
  local function give(...)
    for place, word in ipairs { ... } do
      variables[place] = variables[place] or { title = "chosen" }
      self:set(variables[place], word)
    end
  end
  self:branch(condition, function() give(if_true()) end, function() give(if_false()) end)
  return self:get(variables[1]), variables[2] and self:get(variables[2])
end

-- ---- Values ----

---@param text string
---@return compiler.Word
function Lowering:literal(text)
  local strings = self:load(self.data, structs.header.strings)
  return self:op("add", strings, self.memory:literal(text) * structs.string.bytes_in_all)
end

---@param value compiler.Value
---@return compiler.Word # Its number or its address; for a boolean, 0 or 1.
function Lowering:bits(value)
  local constant = value.constant
  if type(constant) == "string" then return self:literal(constant) end
  if math.type(constant) == "float" then return operations.bits(constant) end
  if math.type(constant) then return constant end
  local words, atom = self.lowered[value], value.type[1] and types.find(value.type[1])
  if words and words[1] then return words[#words] end
  if not (atom and atom.fields) then return atom and atom.kind == "true" and 1 or 0 end
  return self:op("add", self.data, self.memory:record(atom --[[@as compiler.Shape]]).home or 0)
end

---@param value compiler.Value
---@return compiler.Word
function Lowering:tag(value)
  if #value.type < 2 then return value.type[1] and self.memory:tag(value.type[1]) or 0 end
  local words = self.lowered[value]
  return words[2] and words[1] or self:op("add", words[1], types.TAG.FALSE)
end

---@param value compiler.Value
---@return compiler.Word tag
---@return compiler.Word bits
function Lowering:pair(value)
  return self:tag(value), types.is(value.type, "true false") and 0 or self:bits(value)
end

---@param type compiler.Type
---@param tag compiler.Word
---@param bits compiler.Word
---@return compiler.Word ... The words of a value of this type.
function Lowering:from_pair(type, tag, bits)
  local form = self.memory:form(type)
  if form == "pair" then return tag, bits end
  if form == "boolean" then return self:op("eq", tag, types.TAG.TRUE) end
  if form == "word" then return bits end
end

---@param value compiler.Value
---@param type compiler.Type One that includes its own.
---@return compiler.Word ...
function Lowering:convert(value, type)
  local form = self.memory:form(type)
  if form == "pair" then return self:pair(value) end
  if form ~= "none" then return self:bits(value) end
end

---@param holder table A variable or a result.
---@param type compiler.Type
---@return table[] # A variable for each of its words.
function Lowering:variables(holder, type)
  if not self.lowered[holder] then
    self.lowered[holder] = {}
    local is_table = #type == 1 and types.is(type, "table")
    for place = 1, Memory.WORD_COUNTS[self.memory:form(type)] do
      self.lowered[holder][place] = { title = holder.title or "result", is_table = is_table }
    end
  end
  return self.lowered[holder]
end

---@param holder table
---@param type compiler.Type
---@param value compiler.Value
function Lowering:assign(holder, type, value)
  local variables = self:variables(holder, type)
  for place, word in ipairs { self:convert(value, type) } do
    self:set(variables[place], word)
  end
end

---@param holder table
---@param type compiler.Type
---@return compiler.Word ...
function Lowering:read(holder, type)
  local words = {}
  for place, variable in ipairs(self:variables(holder, type)) do
    words[place] = self:get(variable)
  end
  return table.unpack(words)
end

---@param body compiler.Operation[]
function Lowering:operations(body)
  for _, operation in ipairs(body) do
    self.place = operation.place or self.place
    local operands = operation --[[@as compiler.Values]]
    local a, b, c = operands[1], operands[2], operands[3]
    local words
    if ARITHMETIC[operation.op] then
      words = { self:op(operation.op, self:bits(a), b and self:bits(b), c and self:bits(c)) }
    else
      words = { METHODS[operation.op](self, operation, a, b, c) }
    end
    words.present, words[3] = words[3], nil
    self.lowered[operation] = words
  end
end

-- ---- Tests and variables ----

METHODS["not"] = function(self, _, condition) return self:op("eq", self:bits(condition), 0) end

---@param self compiler.Lowering
function METHODS.is(self, operation, value)
  local tag, among, others, wanted = self:tag(value), operation.among, {}, {}
  for _, atom in ipairs(among) do
    wanted[atom.family] = true
  end
  for _, atom in ipairs(value.type) do
    if not wanted[atom.family] then others[#others + 1] = atom end
  end
  if #among == 2 and types.is(among, "nil false") then
    return self:op("ule", tag, types.TAG.FALSE)
  end
  local is_direct = #among <= #others
  local test = is_direct and 0 or 1 ---@type compiler.Word
  for _, atom in ipairs(is_direct and among or others) do
    test = self:op(
      is_direct and "or" or "and",
      self:op(is_direct and "eq" or "ne", tag, self.memory:tag(atom)),
      test
    )
  end
  return test
end

---@param self compiler.Lowering
function METHODS.assume(self, operation, value)
  local form, present = self.memory:form(operation.type), (self.lowered[value] or {}).present
  if form == "none" then return end
  if form == "boolean" then return self:op("eq", self:tag(value), types.TAG.TRUE) end
  local bits = present and not types.has(operation.type, "nil") and present() or self:bits(value)
  if form == "pair" then return self:tag(value), bits end
  return Memory.is_address(operation.type[1]) and self:emit { op = "pin", bits } or bits
end

---@param self compiler.Lowering
function METHODS.widen(self, operation, value) return self:convert(value, operation.type) end
---@param self compiler.Lowering
function METHODS.get(self, operation)
  return self:read(operation.variable, operation.variable.slot.type)
end
---@param self compiler.Lowering
function METHODS.set(self, operation, value)
  self:assign(operation.variable, operation.variable.slot.type, value)
end
---@param self compiler.Lowering
function METHODS.check(self, _, condition) self:check(self:bits(condition)) end
---@param self compiler.Lowering
function METHODS.fail(self) self:emit { op = "fail" } end

-- ---- Control ----

local NIL = { op = "constant", type = types.NIL }

---@param results compiler.Value[]?
---@param values compiler.Values?
function Lowering:arrive(results, values)
  for place, result in ipairs(values and results or {}) do
    self:assign(result, result.type, assert(values)[place] or NIL)
  end
end

---@param results compiler.Value[]
function Lowering:collect(results)
  for _, result in ipairs(results) do
    self.lowered[result] = { self:read(result, result.type) }
  end
end

METHODS["if"] = function(self, operation, condition)
  local function arm(body, values)
    return function()
      self:operations(body)
      self:arrive(operation.results, values)
    end
  end
  self:branch(
    self:bits(condition),
    arm(operation.yes, operation.yes_values),
    arm(operation.no, operation.no_values)
  )
  self:collect(operation.results)
end

---@param self compiler.Lowering
function METHODS.block(self, operation, first, last)
  local made = {
    op = operation.op,
    step = operation.step,
    trips = operation.trips,
    is_over_list = operation.is_over_list,
  }
  made[1], made[2] = first and self:bits(first), last and self:bits(last)
  self.lowered[operation], self.lowered[operation.body] = { made }, made
  local depth = self.loop_depth
  self.loop_depth = operation.op == "block" and depth or depth + 1
  made.body = self:nested(function() self:operations(operation.body) end)
  self.loop_depth = depth
  self.place = operation.place or self.place
  self:emit(made)
  self:collect(operation.results or {})
end
METHODS.loop, METHODS.count = METHODS.block, METHODS.block

---@param self compiler.Lowering
function METHODS.exit(self, operation)
  self:arrive(operation.target.results, operation --[[@as compiler.Values]])
  self:emit { op = "exit", target = self.lowered[operation.target.body] }
end

return Lowering
