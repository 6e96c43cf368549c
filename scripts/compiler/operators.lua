-- Arithmetic, comparison, length and concatenation.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

local WRAPPING = { ["+"] = "ADD", ["-"] = "SUB", ["*"] = "MUL" }
local BITWISE = { ["&"] = "&", ["|"] = "|", ["~"] = "^" }
local ORDERINGS = { ["<"] = true, ["<="] = true, [">"] = true, [">="] = true }
local FLOAT_FORMS = {
  ["+"] = "(%s + %s)",
  ["-"] = "(%s - %s)",
  ["*"] = "(%s * %s)",
  ["/"] = "(%s / %s)",
  ["//"] = "floor(%s / %s)",
  ["%"] = "float_modulo(%s, %s)",
  ["^"] = "power(%s, %s)",
}

---@param value compiler.Value
---@return compiler.Value # An integer, a float or either.
function Walk:number(value)
  if not types.has(value.type, "integer float") then
    if types.has(value.type, "table") then
      return self:refuse(
        "it applies an operator to a table",
        "call a function in place of the metamethod"
      )
    elseif types.has(value.type, "string label") then
      return self:refuse("it uses a string as a number", "convert it with `tonumber`")
    end
  end
  return self:narrow(value, "integer float")
end

---@param value compiler.Value
---@return compiler.Value # The integer that it equals. Any other value fails.
function Walk:integer(value)
  value = self:number(value)
  if not types.has(value.type, "float") then return value end
  value = self:hold(value)
  self:check("is_whole(%s)", self:box(value))
  return self:value(types.INTEGER, "to_integer(%s)", self:box(value))
end

---@param value compiler.Value A number.
---@return string
function Walk:float(value)
  if self:is_boxed(value) then return "to_float(" .. value.code .. ")" end
  return types.is(value.type, "float") and value.code or "(double)" .. value.code
end

---Takes one way if the numbers are all integers, and the other if not.
---@param numbers compiler.Value[]
---@param with_integers fun(...: compiler.Value): compiler.Value
---@param with_floats fun(...: string): compiler.Value
---@return compiler.Value
function Walk:by_subtype(numbers, with_integers, with_floats)
  local tests, integers, floats = {}, {}, {}
  for place, number in ipairs(numbers) do
    if not self.reachable then return Walk.NEVER end
    if self:is_boxed(number) then
      number = self:hold(number)
      tests[#tests + 1] = self:is_among(number, types.INTEGER)
    end
    floats[place] = self:float(number)
    if types.has(number.type, "integer") then
      table.insert(integers, self:assume(number, types.INTEGER))
    end
  end
  local whole = self:constant(#integers == #numbers)
  if whole.constant and #tests > 0 then
    whole = self:value(types.BOOLEAN, "%s", table.concat(tests, " && "))
  end
  return self:choose(
    whole,
    function() return with_integers(table.unpack(integers)) end,
    function() return with_floats(table.unpack(floats)) end
  )
end

---@param operator string
---@param a compiler.Value
---@param b compiler.Value
---@return compiler.Value
function Walk:integer_arithmetic(operator, a, b)
  if WRAPPING[operator] then
    return self:value(types.INTEGER, "%s(%s, %s)", WRAPPING[operator], a.code, b.code)
  end
  local divisor = b.constant
  if divisor == 0 then return self:fail() end
  if divisor and divisor > 0 and divisor & divisor - 1 == 0 and operator == "%" then
    return self:value(types.INTEGER, "(%s & %s)", a.code, self:constant(divisor - 1).code)
  end
  if not divisor then
    b = self:hold(b)
    self:check("%s != 0", b.code)
  end
  return self:value(
    types.INTEGER,
    "%s(%s, %s)",
    operator == "%" and "modulo" or "divide",
    a.code,
    b.code
  )
end

---@param operator string
---@param a compiler.Value
---@param b compiler.Value
---@return compiler.Value
function Walk:arithmetic(operator, a, b)
  local function operand(value)
    if not types.is(value.type, "string") then return self:number(value) end
    return self:number(self:call_prelude("tonumber", self.node, { value })[1] or Walk.NEVER)
  end
  a, b = operand(a), operand(b)
  local function with_floats(x, y) return self:value(types.FLOAT, FLOAT_FORMS[operator], x, y) end
  if operator == "/" or operator == "^" then return with_floats(self:float(a), self:float(b)) end
  return self:by_subtype(
    { a, b },
    function(x, y) return self:integer_arithmetic(operator, x, y) end,
    with_floats
  )
end

---@param operator string
---@param a compiler.Value
---@param b compiler.Value
---@return compiler.Value
function Walk:bitwise(operator, a, b)
  a, b = self:integer(a), self:integer(b)
  if BITWISE[operator] then
    return self:value(types.INTEGER, "(%s %s %s)", a.code, BITWISE[operator], b.code)
  end
  local name = operator == "<<" and "shift_left" or "shift_right"
  if b.constant and b.constant >= 0 and b.constant < 64 then
    name = operator == "<<" and "SHL" or "SHR"
  elseif b.example and b.example > 0 and b.example < 64 then
    self.program:presume("(natural)%s < 64", b.code)
    name = operator == "<<" and "shift_left_known" or "shift_right_known"
    return self:value(types.INTEGER, "%s(c, %s, %s)", name, a.code, b.code)
  end
  return self:value(types.INTEGER, "%s(%s, %s)", name, a.code, b.code)
end

---@param operator string
---@param a compiler.Value
---@param b compiler.Value
---@return compiler.Value
function Walk:compare(operator, a, b)
  if types.has(a.type, "string") and types.has(b.type, "string") then
    local order = self:temporary(types.INTEGER, "order")
    a, b = self:narrow(a, "string"), self:narrow(b, "string")
    self.program.runtime.formats = true
    self:check("collate(%s, %s, &%s)", a.code, b.code, order.code)
    a, b = order, self:constant(0)
  end
  a, b = self:number(a), self:number(b)
  if #a.type == 1 and #b.type == 1 and a.type[1] == b.type[1] then
    return self:value(types.BOOLEAN, "(%s %s %s)", a.code, operator, b.code)
  end
  if operator:find ">" then
    a, b = b, a
  end
  return self:value(
    types.BOOLEAN,
    "%s(%s, %s)",
    #operator == 1 and "is_less" or "is_at_most",
    self:box(a),
    self:box(b)
  )
end

-- Lua can tell these apart where compiled code cannot.
local WITHOUT_IDENTITY = { "closure builtin local move alien", "position list alien" }

---@param a compiler.Value
---@param b compiler.Value
---@return boolean # Whether `==` between them can be compiled.
function Walk:prepare_identity(a, b)
  for _, kinds in ipairs(WITHOUT_IDENTITY) do
    if types.has(a.type, kinds) and types.has(b.type, kinds) then
      self:refuse(
        "it compares two functions or positions",
        "compare numbers or strings that stand for them"
      )
    end
  end
  if types.has(a.type, "label") and types.has(b.type, "label string") then self:refuse_opaque(a) end
  if types.has(b.type, "label") and types.has(a.type, "string") then self:refuse_opaque(b) end
  local left, right = types.has(a.type, "table"), types.has(b.type, "table")
  if left and right and self.reachable then
    local shape = types.unify(left, right) --[[@as compiler.Shape]]
    types.learn(shape, "compared")
    self:forbid(shape, "__eq")
  end
  return self.reachable
end

---@param a compiler.Value
---@param b compiler.Value
---@return compiler.Value
function Walk:equal(a, b)
  if not self:prepare_identity(a, b) then return Walk.NEVER end
  if type(a.constant) == "string" and type(b.constant) == "string" then -- As from `type`.
    return self:constant(a.constant == b.constant)
  end
  local numbers = types.has(a.type, "integer float") and types.has(b.type, "integer float")
  if not numbers and #types.join(a.type, b.type) == #a.type + #b.type then
    return self:constant(false)
  end
  if #b.type > #a.type then
    a, b = b, a
  end
  if #b.type == 1 and types.is(b.type, "nil false true") then
    return #a.type == 1 and self:constant(true)
      or self:value(types.BOOLEAN, "(%s)", self:is_among(a, b.type))
  end
  for _, kinds in ipairs { "integer", "float", "true false", "table" } do
    if types.is(a.type, kinds) and types.is(b.type, kinds) then
      return self:value(types.BOOLEAN, "(%s == %s)", a.code, b.code)
    end
  end
  if types.is(a.type, "string") then
    return self:value(types.BOOLEAN, "is_same_string(%s, %s)", a.code, b.code)
  end
  if types.is(b.type, "integer") and not types.has(a.type, "float") then
    a = self:hold(a)
    return self:value(
      types.BOOLEAN,
      "(%s && %s.bits == %s)",
      self:is_among(a, b.type),
      a.code,
      b.code
    )
  end
  return self:value(types.BOOLEAN, "is_equal(%s, %s)", self:box(a), self:box(b))
end

---@param code string A C call that makes a string, or gives NULL.
---@return compiler.Value
function Walk:new_string(code)
  self.program.uses_heap = true
  local made = self:temporary(types.STRING, "text", code)
  self:check("%s", made.code)
  return made
end

---@param parts string[] C values, as concatenate() takes them.
---@return compiler.Value
function Walk:build_string(parts)
  local list = table.concat(parts, ", ")
  return self:new_string(("concatenate(c->heap, (const value[]){%s}, %d)"):format(list, #parts))
end

---@param directive string? One of printf's. Without it, a float is written as by `tostring`.
---@param value compiler.Value
---@return compiler.Value
function Walk:format(directive, value)
  self.program.runtime.formats = true
  local quoted = directive and self.program.quote(directive) or "NULL"
  return self:new_string(("format_value(c->heap, %s, %s)"):format(quoted, self:box(value)))
end

---@param values compiler.Value[]
---@param use compiler.Use
---@return compiler.Value
function Walk:concatenate(values, use)
  local parts, opaque = {}, use == "label"
  for place, value in ipairs(values) do
    if types.is(value.type, "table") then return self:number(value) end
    value = self:narrow(value, "integer float string label")
    opaque = opaque or types.has(value.type, "label") ~= nil
    if not opaque and types.has(value.type, "float") then
      value = self:dispatch(
        value,
        "integer float string",
        function(part, atom) return { atom.kind == "float" and self:format(nil, part) or part } end
      )[1] or Walk.NEVER
    end
    parts[place] = self:box(value)
  end
  return opaque and self:value(types.LABEL, "") or self:build_string(parts)
end

---@param value compiler.Value
---@return compiler.Value
function Walk:length(value)
  if types.has(value.type, "alien label") then return self:refuse_opaque(value) end
  return self:dispatch(value, "table list string", function(subject, atom)
    if atom.kind == "string" then
      return { self:value(types.INTEGER, "%s->length", subject.code) }
    end
    return { atom.kind == "table" and self:table_length(subject) or self:list_length(subject) }
  end)[1] or Walk.NEVER
end

---@param node compiler.Node
---@return compiler.Value
function Walk:unary(node)
  if node.operator == "not" then return self:negate(self:condition(node.operand)) end
  local operand = self:expression(node.operand, "strict")
  if node.operator == "#" then return self:length(operand) end
  if node.operator == "~" then
    return self:value(types.INTEGER, "(~%s)", self:integer(operand).code)
  end
  return self:by_subtype(
    { self:number(operand) },
    function(number) return self:value(types.INTEGER, "SUB(0, %s)", number.code) end,
    function(number) return self:value(types.FLOAT, "(-%s)", number) end
  )
end

---@param node compiler.Node
---@param use compiler.Use
---@return compiler.Value
function Walk:binary(node, use)
  local operator = node.operator
  if operator == "and" or operator == "or" then return self:logic(node, use) end
  if operator == ".." then
    local nodes = {}
    while node.operator == ".." do
      nodes[#nodes + 1], node = node.left, node.right
    end
    nodes[#nodes + 1] = { kind = "group", at = node.at, inner = node, calls = node.calls }
    return self:concatenate(
      self:list(nodes, nil, function() return use == "label" and use or "strict" end),
      use
    )
  end
  local equality = operator == "==" or operator == "~="
  local operand_use = equality and "tested" or "strict"
  local a = self:operand(node.left, operand_use, node.right.calls)
  local b = self:expression(node.right, operand_use)
  if operator == "==" then return self:equal(a, b) end
  if operator == "~=" then return self:negate(self:equal(a, b)) end
  if ORDERINGS[operator] then return self:compare(operator, a, b) end
  if FLOAT_FORMS[operator] then return self:arithmetic(operator, a, b) end
  return self:bitwise(operator, a, b)
end
