-- Writes one lowered function as C, a statement for each operation.
local c_plan, operations = require "compiler.emit.c_plan", require "compiler.ir.operations"

-- $1 to $3 stand for the operands.
local EXPRESSIONS = {
  add = "RT_ADD($1, $2)",
  sub = "RT_SUB($1, $2)",
  mul = "RT_MUL($1, $2)",
  divide = "rt_divide($1, $2)",
  modulo = "rt_modulo($1, $2)",
  divide32 = "(uint32_t)$1 / (uint32_t)$2",
  modulo32 = "(uint32_t)$1 % (uint32_t)$2",
  ["and"] = "$1 & $2",
  ["or"] = "$1 | $2",
  xor = "$1 ^ $2",
  shift_left = "rt_shift_left($1, $2)",
  shift_right = "rt_shift_right($1, $2)",
  shl = "RT_SHL($1, $2)",
  shr = "RT_SHR($1, $2)",
  min = "$1 < $2 ? $1 : $2",
  max = "$1 > $2 ? $1 : $2",
  abs = "$1 < 0 ? RT_SUB(0, $1) : $1",
  opaque = "rt_opaque($1)",
  rarely = "RT_RARELY($1)",
  count_bits = "rt_count_bits($1)",
  lowest_bit = "rt_lowest_bit($1)",
  highest_bit = "rt_highest_bit($1)",
  eq = "$1 == $2",
  ne = "$1 != $2",
  lt = "$1 < $2",
  le = "$1 <= $2",
  ult = "(rt_nat)$1 < (rt_nat)$2",
  ule = "(rt_nat)$1 <= (rt_nat)$2",
  select = "$1 ? $2 : $3",
  fadd = "rt_float_bits(rt_bits_float($1) + rt_bits_float($2))",
  fsub = "rt_float_bits(rt_bits_float($1) - rt_bits_float($2))",
  fmul = "rt_float_bits(rt_bits_float($1) * rt_bits_float($2))",
  fdiv = "rt_float_bits(rt_bits_float($1) / rt_bits_float($2))",
  fneg = "rt_float_bits(-rt_bits_float($1))",
  feq = "rt_bits_float($1) == rt_bits_float($2)",
  flt = "rt_bits_float($1) < rt_bits_float($2)",
  fle = "rt_bits_float($1) <= rt_bits_float($2)",
  to_float = "rt_float_bits((double)$1)",
  truncate = "(rt_int)rt_bits_float($1)",
}

-- Where the result is known to be small, so that it cannot overflow.
local NARROW = {
  add = "$1 + $2",
  sub = "$1 - $2",
  mul = "$1 * $2",
  abs = "$1 < 0 ? -$1 : $1",
  shr = "(uint32_t)$1 >> $2", -- Nothing looks at the bits that this leaves out.
}

---@param thing table A value or a variable.
---@return string
local function c_type(thing) return thing.bits and ("int%d_t"):format(thing.bits) or "rt_int" end

---@class compiler.CWriter
---@field lines string[]
---@field names table<table, string>
---@field count integer
---@field variables string[]
---@field functions table<compiler.Function, string>
---@field targets table<compiler.Operation|false, boolean> The blocks that an exit leaves.
---@field progress table<string|integer, { title: string, home: string }> By region, and in order.
---@field place compiler.Place?
local Writer = {}
Writer.__index = Writer

---@param thing table
---@return string
function Writer:name(thing)
  if thing.value then
    return thing.value < 0 and "(" .. c_plan.integer(thing.value) .. ")"
      or c_plan.integer(thing.value)
  end
  if not self.names[thing] then
    self.count = self.count + 1
    self.names[thing] = (thing.op and "v" or thing.title:gsub("[^%w]", "_"):gsub("^%A*", "") .. "_")
      .. self.count
    if not thing.op then
      self.names[thing] = "l_" .. self.names[thing]
      table.insert(self.variables, ("  %s %s = 0;\n"):format(c_type(thing), self.names[thing]))
    end
  end
  return self.names[thing]
end

---@param things table[]
---@return string
function Writer:list(things)
  local names = {}
  for place, thing in ipairs(things) do
    names[place] = self:name(thing)
  end
  return table.concat(names, ", ")
end

---@param indent string
---@param format string
---@param ... any
function Writer:line(indent, format, ...)
  self.lines[#self.lines + 1] = indent .. format:format(...) .. "\n"
end

---@param access compiler.Operation
---@return string
function Writer:memory(access)
  local index = access[2].value == 0 and "0"
    or ("RT_MUL(%s, %d)"):format(self:name(access[2]), access.scale)
  return ("RT_AT(%d, %s, %s, %d)"):format(
    8 * access.size,
    self:name(access[1]),
    index,
    access.offset
  )
end

---A magnitude is compared with a constant by one unsigned comparison, which C compilers do not see.
---@param operation compiler.Operation
---@return string?
function Writer:comparison_of_magnitude(operation)
  local is_above = operation[1].value ~= nil
  local limit, magnitude = operation[is_above and 1 or 2].value, operation[is_above and 2 or 1]
  local number = limit and magnitude.op == "abs" and magnitude[1]
  if not (number and (number.low or math.mininteger) > math.mininteger) then return nil end
  local most = (operation.op == "lt") == is_above and limit or limit - 1
  if most < 0 or most > 1 << 29 then return nil end
  return ("(rt_nat)%s + %d %s %d"):format(
    self:name(number),
    most,
    is_above and ">" or "<=",
    2 * most
  )
end

---@param operation compiler.Operation
---@return string? # Its value, if it has one.
function Writer:expression(operation)
  local op = operation.op
  if op == "get" then return self:name(operation.variable) end
  if op == "load" and self.progress[operation.region] then
    return self:name(self.progress[operation.region])
  end
  if op == "load" then return (operation.bits and "" or "(rt_int)") .. self:memory(operation) end
  if op == "runtime" then return ("rt_%s(%s)"):format(operation.name, self:list(operation)) end
  local is_order = (op == "lt" or op == "le") and not operation.bits
  local shortcut = is_order and self:comparison_of_magnitude(operation)
  if shortcut then return shortcut end
  local template = operation.bits and NARROW[op] or EXPRESSIONS[op]
  return template
    and template:gsub("%$(%d)", function(place) return self:name(operation[tonumber(place)]) end)
end

---A hook's counts of what it has finished matter only once it ends. Until then they are variables.
---@param hook compiler.Function
function Writer:hold_progress(hook)
  operations.walk(hook.body, function(store)
    local region = store.op == "store" and store.lasts and store.region
    if (region == "done" or region == "used") and not self.progress[region] then
      local variable = { title = region, home = self:memory(store) }
      self.progress[region], self.progress[#self.progress + 1] = variable, variable
      self:line("  ", "%s = (rt_int)%s;", self:name(variable), variable.home)
    end
  end)
end

---@param indent string
function Writer:report_progress(indent)
  for _, variable in ipairs(self.progress) do
    self:line(indent, "%s = (rt_bits64)%s;", variable.home, self:name(variable))
  end
end

---@type table<string, fun(self: compiler.CWriter, operation: compiler.Operation, indent: string)>
local STATEMENTS = {}

---@param self compiler.CWriter
function STATEMENTS.set(self, operation, indent)
  self:line(indent, "%s = %s;", self:name(operation.variable), self:name(operation[1]))
end

---@param self compiler.CWriter
function STATEMENTS.store(self, operation, indent)
  local progress = self.progress[operation.region]
  if progress then
    return self:line(indent, "%s = %s;", self:name(progress), self:name(operation[3]))
  end
  self:line(
    indent,
    "%s = (rt_bits%d)%s;",
    self:memory(operation),
    8 * operation.size,
    self:name(operation[3])
  )
end

---@param self compiler.CWriter
function STATEMENTS.check(self, operation, indent)
  self:line(indent, "RT_CHECK(%s);", self:name(operation[1]))
end
---@param self compiler.CWriter
function STATEMENTS.fail(self, _, indent) self:line(indent, "goto failed;") end
---@param self compiler.CWriter
function STATEMENTS.exit(self, operation, indent)
  self:line(indent, "goto after_%s;", self:name(operation.target))
end

STATEMENTS["return"] = function(self, operation, indent)
  for place, value in ipairs(operation) do
    self:line(indent, "results[%d] = %s;", place - 1, self:name(value))
  end
  self:report_progress(indent)
  self:line(indent, "return true;")
end

---@param self compiler.CWriter
function STATEMENTS.call(self, operation, indent)
  local results = self:name(operation)
  self:line(indent, "rt_int %s[%d];", results, #operation.results + 1)
  local call = ("%s(%s, %s)"):format(
    self.functions[operation.callee],
    self:list(operation),
    results
  )
  -- Were it made a tail call, a recursion without end would never run out of stack.
  self:line(
    indent,
    "volatile bool %s_ok = rt_has_stack(%s, %s) && %s;",
    results,
    self:name(operation[1]),
    results,
    call
  )
  self:line(indent, "RT_CHECK(%s_ok);", results)
  for place, result in ipairs(operation.results) do
    self:line(indent, "rt_int %s = %s[%d];", self:name(result), results, place - 1)
  end
end

local SELDOM_CALLED =
  { set_label = true, poll = true, far_item = true, put_item = true, intern = true }

---@param body compiler.Operation[]
---@return boolean # Whether it is seldom run.
local function is_rare(body)
  for place = 1, #body <= 8 and #body or 0 do
    local op = body[place].op
    if op == "fail" or op == "opaque" or SELDOM_CALLED[body[place].name] then return true end
  end
  return false
end

STATEMENTS["if"] = function(self, operation, indent)
  local format = is_rare(operation.yes) and "if (RT_RARELY(%s)) {"
    or is_rare(operation.no) and "if (!RT_RARELY(!%s)) {"
  self:line(indent, format or "if (%s) {", self:name(operation[1]))
  self:body(operation.yes, indent .. "  ")
  if operation.no[1] then
    self:line(indent, "} else {")
    self:body(operation.no, indent .. "  ")
  end
  self:line(indent, "}")
end

---@param self compiler.CWriter
function STATEMENTS.block(self, operation, indent)
  local name, step = self:name(operation), operation.step
  if step then
    local first, last = self:name(operation[1]), self:name(operation[2])
    self:line(
      indent,
      "for (rt_int %s = %s; %s %s %s; %s += %d) {",
      name,
      first,
      name,
      step > 0 and "<=" or ">=",
      last,
      name,
      step
    )
  else
    self:line(indent, operation.op == "loop" and "for (;;) {" or "{")
  end
  self:body(operation.body, indent .. "  ")
  self:line(indent, "}")
  if self.targets[operation] then self:line(indent, "after_%s:;", name) end
end
STATEMENTS.loop, STATEMENTS.count = STATEMENTS.block, STATEMENTS.block

---@param body compiler.Operation[]
---@param indent string
function Writer:body(body, indent)
  for _, operation in ipairs(body) do
    local place = operation.place
    if place and place.line ~= (self.place or {}).line then
      self:line(indent, "/* line %d */", place.line)
    end
    self.place = place or self.place
    local expression = self:expression(operation)
    if expression then
      local format = operation.bits and "%s %s = (%s)(%s);" or "%s %s = %.0s%s;"
      self:line(
        indent,
        format,
        c_type(operation),
        self:name(operation),
        c_type(operation),
        expression
      )
    elseif not operation.is_dead then
      STATEMENTS[operation.op](self, operation, indent)
    end
  end
end

---@param subject compiler.Function
---@param functions table<compiler.Function, string> Their names in C.
---@return string head
---@return string body
return function(subject, functions)
  local self = setmetatable({
    lines = {},
    names = {},
    count = 0,
    variables = {},
    functions = functions,
    targets = {},
    progress = {},
  }, Writer)
  operations.walk(
    subject.body,
    function(operation) self.targets[operation.target or false] = true end
  )
  local parameters = self:list(subject.parameters):gsub("v%d+", "rt_int %0")
  if subject.hook and #operations.reached(subject) == 1 then self:hold_progress(subject) end
  self:body(subject.body, "  ")
  self:line("", "failed:")
  self:report_progress "  "
  self:line("  ", "return false;")
  local head = ("static bool %s(%s, rt_int *results)"):format(functions[subject], parameters)
  return head, " {\n" .. table.concat(self.variables) .. table.concat(self.lines) .. "}\n"
end
