-- The standard library, and the functions of puzzle.bits that are single instructions.
local Shapes, types = require "compiler.shapes", require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

---A missing argument reads as nil. `call.count` says how many there are.
---@alias compiler.Builtin fun(self: compiler.Walk, call: table, ...: compiler.Value): compiler.Value|compiler.Values?

---@type table<string, compiler.Builtin>
local BUILTINS = {}
Walk.BUILTINS = BUILTINS

local INTRINSICS = { count = "count_bits", lowest = "lowest_bit", highest = "highest_bit" }
-- The prelude has a version of these that takes a list.
local FOLDS = { ["math.min"] = "min", ["math.max"] = "max", ["string.char"] = "char" }
local ADVICE = {
  ["math.random"] = "a hook must depend on its position alone",
  print = "remove it once you have seen enough",
  pcall = "test for the mistake before it happens",
  pairs_step = "use `pairs` only in the header of a `for`",
  ipairs_step = "use `ipairs` only in the header of a `for`",
}

---@param name string
---@return compiler.Value
function Walk:builtin(name) return self:value({ Shapes.builtin(name) }, "") end

---@param atom compiler.Atom
---@return string? # Its name, if the compiler has its own version.
function Walk.library_name(_, atom)
  if atom.kind == "builtin" then return atom.name end
  local prototype = atom.kind == "closure" and atom.prototype
  if not (prototype and prototype.chunk.built_in and prototype.chunk.name == "puzzle.bits") then
    return nil
  end
  return (INTRINSICS[prototype.title] or prototype.title == "next_bit")
      and "bits." .. prototype.title
    or nil
end

---@param name string
---@param use compiler.Use
---@return compiler.Use
function Walk.argument_use(name, use)
  if name == "type" or name == "assert" or name == "math.type" then return "tested" end
  if use == "label" and (name == "string.format" or name == "tostring") then return "label" end
  return name:find "^math%." and "strict" or name:find "^table%." and "tested" or nil
end

---@param name string
---@param arguments compiler.Values
---@param call compiler.Call
---@return compiler.Values
function Walk:call_builtin(name, arguments, call)
  if not BUILTINS[name] then
    local advice = ADVICE[name] or "call it in `setup`, and keep the results in a table"
    return { self:refuse(("it calls `%s`"):format(name:gsub("_step$", "")), advice) }
  end
  local padded = {}
  for place = 1, math.max(#arguments, 5) do
    padded[place] = arguments[place] and self:hold(arguments[place]) or Walk.NIL
  end
  -- With its last value there, a list that varies is whole.
  if arguments.varies and #arguments > 0 and name ~= "assert" then
    self:check("%s", self:negate(self:equal(padded[#arguments], Walk.NIL)).code)
  end
  local details = { node = call.node, wanted = call.wanted, use = call.use, count = #arguments }
  details.direct = call.direct
  details.arguments =
    table.move(padded, 1, #arguments, 1, { varies = name == "assert" and arguments.varies })
  local results = self.reachable and BUILTINS[name](self, details, table.unpack(padded)) or {}
  return results.type and { results } or results
end

---@param node compiler.Node
---@return boolean # Whether it is `table.unpack(list)`.
function Walk:is_unpack(node)
  local subject = node.kind == "call" and #node.arguments == 1 and not node.method and node.subject
  local name = subject and not subject.calls and (subject.name or subject.key and subject.key.value)
  if name ~= "unpack" or node.arguments[1].kind == "varargs" then return false end
  local callee = self:expression(subject, "strict")
  return #callee.type == 1 and callee.type[1] == Shapes.builtin "table.unpack"
end

---@param node compiler.Node
---@return compiler.Values? # Its arguments, if it is `table.unpack(list)`.
function Walk:unpacked(node)
  if not self:is_unpack(node) then return nil end
  local arguments = self:list(node.arguments, nil, function() return "strict" end)
  if #arguments > 1 then self:refuse("it unpacks part of a list here", "use a loop") end
  return { self:narrow(arguments[1] or Walk.NIL, "table list") }
end

---Calls whose arguments are not evaluated as usual.
---@param name string
---@param node compiler.Node
---@return compiler.Values?
function Walk:call_by_form(name, node)
  if name == "error" then return { self:fail() } end
  local arguments, folds = node.arguments, FOLDS[name]
  local list = folds and #arguments == 1 and self:unpacked(arguments[1])
  if list then return self:call_prelude(folds, node, list) end
  if not (folds and folds ~= "char" and #arguments == 2 and self:is_unpack(arguments[2])) then
    return nil
  end
  node.gathered = node.gathered or { { value = arguments[1] }, { value = arguments[2] } }
  return self:call_prelude(folds, node, { self:construct(node.gathered) })
end

---@param value compiler.Value
---@param default compiler.Value
---@return compiler.Value # An integer.
function Walk:optional(value, default)
  return self:choose(
    self:equal(value, Walk.NIL),
    function() return default end,
    function() return self:integer(value) end
  )
end

-- ---- The base library ----

function BUILTINS.error(self) return self:fail() end

function BUILTINS.assert(self, call, value)
  local kept = types.without(value.type, "nil false")
  if #kept < #value.type then self:check("%s", self:truth(value).code) end
  call.arguments[1] = self:assume(value, kept)
  return call.arguments
end

function BUILTINS.ipairs(self, _, subject)
  return { self:builtin "ipairs_step", self:narrow(subject, "table list"), self:constant(0) }
end

function BUILTINS.pairs(self, _, subject)
  return { self:builtin "pairs_step", self:narrow(subject, "table list"), Walk.NIL }
end

-- Which key comes first is not known, but whether there is one is.
function BUILTINS.next(self, call, subject)
  if call.count > 1 or call.wanted ~= 1 then
    return self:refuse("it walks a table with `next`, in no fixed order", "use `pairs`")
  end
  subject = self:narrow(subject, "table")
  if not self.reachable then return Walk.NEVER end
  self:use_key(subject, self:constant "")
  self:part(subject, "keyed")
  local _, items = self:part(subject, "items")
  self:check("get_keyed(c, &%s, BOX(TAG_FALSE, 0)).tag == TAG_NIL", items)
  return self:value(
    types.join(types.NIL, types.ALIEN),
    "BOX(is_empty(&%s) ? TAG_NIL : TAG_ALIEN, 0)",
    items
  )
end

function BUILTINS.select(self, call, which)
  local rest = table.move(call.arguments, 2, call.count, 1, {})
  if which.constant == "#" then return self:constant(#rest) end
  local from = math.type(which.constant) == "integer" and which.constant
  if from and (from == 0 or from < -#rest) then return self:fail() end
  if from then
    return table.move(
      rest,
      from < 0 and #rest + from + 1 or math.min(from, #rest + 1),
      #rest,
      1,
      {}
    )
  end
  if call.wanted ~= 1 then
    return self:refuse("it calls `select` for several values", "put them in a table")
  end
  which = self:hold(self:integer(which))
  self:check("%s > 0", which.code)
  local function pick(place)
    if not rest[place] then return Walk.NIL end
    local function this() return rest[place] end
    return self:choose(
      self:equal(which, self:constant(place)),
      this,
      function() return pick(place + 1) end
    )
  end
  return pick(1)
end

-- stylua: ignore
local TYPE_NAMES = {
  ["nil"] = "nil", ["true"] = "boolean", ["false"] = "boolean", integer = "number", float = "number",
  string = "string", label = "string", table = "table", position = "userdata", list = "userdata",
  closure = "function", ["local"] = "function", builtin = "function", move = "function",
}
local ANY =
  "nil true false integer float string label table position list closure local builtin move"

function BUILTINS.type(self, call, value)
  if types.has(value.type, "alien") then return self:refuse_opaque(value) end
  if call.count == 0 then return self:fail() end
  return self:dispatch(
    value,
    ANY,
    function(_, atom) return { self:constant(TYPE_NAMES[atom.kind]) } end
  )
end

-- ---- Numbers ----

BUILTINS["math.type"] = function(self, call, value)
  if call.count == 0 then return self:fail() end
  return self:dispatch(
    value,
    ANY .. " alien",
    function(_, atom)
      return { TYPE_NAMES[atom.kind] == "number" and self:constant(atom.kind) or Walk.NIL }
    end
  )
end

function BUILTINS.tonumber(self, call, value, base)
  if types.has(value.type, "label") then return self:refuse_opaque(value) end
  if call.count == 0 then return self:fail() end
  if call.count > 1 then
    return self:call_prelude(
      "tonumber",
      call.node,
      { self:narrow(value, "string"), self:integer(base) }
    )
  end
  return self:dispatch(value, ANY, function(known, atom)
    if atom.kind == "string" then return self:call_prelude("tonumber", call.node, { known }) end
    return { types.is(known.type, "integer float") and known or Walk.NIL }
  end)
end

BUILTINS["math.tointeger"] = function(self, _, value)
  value = self:hold(self:number(value))
  local whole = self:value(
    types.has(value.type, "float") and types.BOOLEAN or types.TRUE,
    "is_whole(%s)",
    self:box(value)
  )
  return self:choose(
    whole,
    function() return self:integer(value) end,
    function() return Walk.NIL end
  )
end

BUILTINS["math.abs"] = function(self, _, value)
  return self:by_subtype(
    { self:number(value) },
    function(number) return self:value(types.INTEGER, "integer_abs(%s)", number.code) end,
    function(number) return self:value(types.FLOAT, "fabs(%s)", number) end
  )
end

for _, name in ipairs { "floor", "ceil" } do
  BUILTINS["math." .. name] = function(self, call, value)
    return self:by_subtype(
      { self:number(value) },
      function(number) return number end,
      function(number)
        local rounded = self:temporary(types.FLOAT, "rounded", ("%s(%s)"):format(name, number))
        local fits = self:value(types.BOOLEAN, "fits_integer(%s)", rounded.code)
        local function whole() return self:value(types.INTEGER, "(integer)%s", rounded.code) end
        -- Infinity stays a float. That is only likely in what a heuristic returns.
        local may_be_huge = self.program.hook == "heuristic"
          and not self.instance.caller.caller
          and call.use ~= "strict"
        return self:choose(
          fits,
          whole,
          function() return may_be_huge and rounded or self:fail() end
        )
      end
    )
  end
end

for name, operator in pairs { min = "<", max = ">" } do
  BUILTINS["math." .. name] = function(self, call, first)
    local best = self:number(first)
    for place = 2, call.count do
      local other = self:hold(self:number(call.arguments[place]))
      best = self:hold(best)
      local type, better = types.join(best.type, other.type), self:compare(operator, other, best)
      best = self:value(
        type,
        "(%s ? %s : %s)",
        better.code,
        self:convert(other, type),
        self:convert(best, type)
      )
    end
    return best
  end
end

BUILTINS["math.sqrt"] = function(self, _, value)
  return self:value(types.FLOAT, "sqrt(%s)", self:float(self:number(value)))
end

for _, name in ipairs { "exp", "sin", "cos", "tan", "asin", "acos" } do
  BUILTINS["math." .. name] = function(self, _, value)
    return self:value(types.FLOAT, "%s(unknown(%s))", name, self:float(self:number(value)))
  end
end

BUILTINS["math.atan"] = function(self, call, y, x)
  x = call.count > 1 and self:float(self:number(x)) or "1.0"
  return self:value(types.FLOAT, "atan2(unknown(%s), %s)", self:float(self:number(y)), x)
end

BUILTINS["math.log"] = function(self, call, value, base)
  local number = self:float(self:number(value))
  if call.count < 2 then return self:value(types.FLOAT, "log(unknown(%s))", number) end
  return self:value(
    types.FLOAT,
    "logarithm(unknown(%s), unknown(%s))",
    number,
    self:float(self:number(base))
  )
end

for name, factor in pairs { deg = 180.0 / math.pi, rad = math.pi / 180.0 } do
  BUILTINS["math." .. name] = function(self, _, value)
    return self:arithmetic("*", value, self:constant(factor))
  end
end

BUILTINS["math.fmod"] = function(self, _, a, b)
  return self:by_subtype({ self:number(a), self:number(b) }, function(x, y)
    self:check("%s != 0", y.code)
    return self:value(types.INTEGER, "remainder_of(%s, %s)", x.code, y.code)
  end, function(x, y) return self:value(types.FLOAT, "fmod(%s, %s)", x, y) end)
end

BUILTINS["math.modf"] = function(self, _, value)
  value = self:hold(self:number(value))
  local number = self:float(value)
  local whole = self:by_subtype({ value }, function(integer) return integer end, function()
    self:check("fits_integer(%s)", number)
    return self:value(types.INTEGER, "(integer)%s", number)
  end)
  whole = self:hold(whole)
  return { whole, self:value(types.FLOAT, "(%s - (double)%s + 0.0)", number, whole.code) }
end

BUILTINS["math.ult"] = function(self, _, a, b)
  return self:value(
    types.BOOLEAN,
    "((natural)%s < (natural)%s)",
    self:integer(a).code,
    self:integer(b).code
  )
end

for name, instruction in pairs(INTRINSICS) do
  BUILTINS["bits." .. name] = function(self, _, mask)
    return self:value(types.INTEGER, "%s(%s)", instruction, self:narrow(mask, "integer").code)
  end
end

-- ---- Tables ----

BUILTINS["table.insert"] = function(self, call, list, ...)
  if call.count ~= 2 and call.count ~= 3 then return self:fail() end
  local first, second = ...
  if call.count == 2 then
    return self:call_prelude("append", call.node, { self:narrow(list, "table"), first })
  end
  return self:call_prelude(
    "insert",
    call.node,
    { self:narrow(list, "table"), self:integer(first), second }
  )
end

BUILTINS["table.remove"] = function(self, call, list, place)
  list = self:narrow(list, "table")
  if types.is(place.type, "nil") then return self:call_prelude("pop", call.node, { list }) end
  return self:call_prelude("remove", call.node, { list, self:optional(place, self:length(list)) })
end

BUILTINS["table.sort"] = function(self, call, list, precedes)
  local arguments =
    { self:narrow(list, "table list"), self:narrow(precedes, "nil closure local builtin") }
  return self:call_prelude("sort", call.node, arguments)
end

BUILTINS["table.move"] = function(self, call, from, first, last, at, to)
  local arguments =
    { self:narrow(from, "table list"), self:integer(first), self:integer(last), self:integer(at) }
  arguments[5] = self:narrow(call.count > 4 and to or from, "table list")
  return self:call_prelude("move", call.node, arguments)
end

BUILTINS["table.concat"] = function(self, call, list, separator, first, last)
  list = self:narrow(list, "table list")
  local arguments =
    { list, self:narrow(separator, "string nil"), self:optional(first, self:constant(1)) }
  arguments[4] = self:optional(last, self:length(list))
  return self:call_prelude("concat", call.node, arguments)
end

---The values at places `first` to `last`, as far as they are wanted.
---@param call compiler.Call
---@param first compiler.Value
---@param last compiler.Value
---@param read fun(place: compiler.Value): compiler.Value
---@return compiler.Values
function Walk:spread(call, first, last, read)
  first, last = self:hold(first), self:hold(last)
  local known = first.constant
    and last.constant
    and math.max(last.constant + 1.0 - first.constant, 0)
  local count = known and known < 100 and known or call.wanted
  local sink = not count and self.sinks[call.node]
  if sink then return self:pour(sink, first, last, read) end
  if not count then
    return {
      self:refuse(
        "it unpacks a number of values that varies",
        "assign them to locals, or put them in a table"
      ),
    }
  end
  self:check("%s > -100000 && %s < 100000 && %s < 100000", first.code, first.code, last.code)
  local values = {}
  for offset = 0, math.tointeger(count) - 1 do
    local place = self:hold(self:arithmetic("+", first, self:constant(offset)))
    local inside = count == known and self:constant(true) or self:compare("<=", place, last)
    values[offset + 1] = self:hold(
      self:choose(inside, function() return read(place) end, function() return Walk.NIL end)
    )
  end
  return values
end

BUILTINS["table.unpack"] = function(self, call, list, first, last)
  list = self:narrow(list, "table list")
  last = call.count > 2 and self:integer(last) or self:length(list)
  return self:spread(
    call,
    self:optional(first, self:constant(1)),
    last,
    function(place) return self:index(list, place, "tested") end
  )
end
