-- The string library. A string that is only a move's label is checked, but never built: the engine
-- asks Lua for it when a person needs it.
local resolve, types = require "compiler.parse.resolve", require "compiler.types.types"
local structs = require "compiler.ir.structs"

---@class compiler.Builder
local Builder = require "compiler.types.builder"
local BUILTINS = Builder.BUILTINS

local LABEL = Builder.only(types.LABEL[1])

---@param value compiler.Value
---@return compiler.Value
function Builder:string(value)
  if types.has(value.type, "label") then return self:refuse_opaque(value) end
  if types.is(value.type, "integer") then return self:concatenate { value } end
  return self:narrow(value, "string")
end

---@param code compiler.Value
---@return compiler.Value # The string of that one byte.
function Builder:character(code)
  code = self:integer(code)
  self:check(self:test("ult", code, self:constant(256)))
  self.program.interns = true
  return self:value(types.STRING, { op = "character", code })
end

---@param text compiler.Value
---@param place compiler.Value From 1, or from the end if it is negative.
---@param use compiler.Use
---@return compiler.Value
function Builder:byte(text, place, use)
  local length = self:compute("string_length", text)
  local function is_inside(offset) return self:test("ult", offset, length) end
  local from_start = self:compute("sub", place, self:constant(1))
  local function either_way()
    local is_from_end = self:test("lt", place, self:constant(0))
    return self:compute("select", is_from_end, self:compute("add", place, length), from_start)
  end
  if use == "strict" then -- Then one test serves nearly every call.
    local offset = self:choose(is_inside(from_start), function() return from_start end, function()
      local found = either_way()
      self:check(is_inside(found))
      return found
    end)
    return self:compute("byte", text, offset)
  end
  local is_outside = self:test("rarely", self:test("ule", length, from_start))
  local offset = self:choose(is_outside, either_way, function() return from_start end)
  local function read() return self:compute("byte", text, offset) end
  return self:choose(is_inside(offset), read, function() return Builder.NIL end)
end

BUILTINS["string.len"] = function(self, _, text) return self:length(self:string(text)) end

BUILTINS["string.byte"] = function(self, call, text, first, last)
  text, first = self:string(text), self:optional(first, self:constant(1))
  if call.count < 3 then
    return { self:byte(text, first, call.use), varies = call.use ~= "strict" }
  end
  last = self:integer(last)
  if not (last.constant and last.constant >= 0 and last.constant < 100) then
    local length = self:compute("string_length", text)
    local from_end = self:compute("add", self:compute("add", last, length), self:constant(1))
    last = self:compute(
      "select",
      self:test("lt", last, self:constant(0)),
      from_end,
      self:compute("min", last, length)
    )
  end
  self:check(self:test("lt", self:constant(0), first))
  local bytes = self:spread(call, first, last, function(place) return self:byte(text, place) end)
  bytes.varies = true
  return bytes
end

---@param call compiler.Call
---@return boolean # Whether it is written as `text:sub(i, i)`.
local function takes_one(call)
  local arguments = call.node.arguments or {}
  local first, last = arguments[#arguments - 1], arguments[#arguments]
  local is_whole = #arguments == (call.node.method and 2 or 3)
  return is_whole
    and not (first.calls or last.calls)
    and first.kind ~= "varargs"
    and resolve.alike(first, last)
end

BUILTINS["string.sub"] = function(self, call, text, first, last)
  text, first = self:string(text), self:integer(first)
  if call.node.kind ~= "call" or not takes_one(call) then
    return self:new_string("slice", text, first, self:optional(last, self:constant(-1)))
  end
  self.program.interns = true
  -- With one address for both cases, comparing it with a constant becomes a test of the byte.
  local code = self:unless_nil(
    self:byte(text, first),
    function() return self:constant(structs.EMPTY_STRING) end,
    function(byte) return byte end
  )
  return self:value(types.STRING, { op = "character", may_be_empty = true, code })
end

BUILTINS["string.char"] = function(self, call)
  local parts = {}
  for place, code in ipairs(call.arguments) do
    parts[place] = self:character(code)
  end
  return self:concatenate(parts, call.count > 1 and call.use or nil)
end

---@param self compiler.Builder
function BUILTINS.tostring(self, call, value)
  if call.count == 0 then return self:fail() end
  if types.has(value.type, "table alien") then
    return self:refuse("it turns a table into text", "use one of its fields")
  end
  if types.has(value.type, "position list set") then
    return self:refuse(
      "it turns a position or a set into text",
      "use its fields, or `table.concat`"
    )
  end
  if call.use == "label" then return LABEL end
  return self:dispatch(value, "nil true false integer float string label", function(known, atom)
    if types.is(known.type, "nil true false") then return { self:constant(atom.kind) } end
    return { atom.kind == "string" and known or self:concatenate { known } }
  end)
end

---@param call compiler.Call
---@param directive string
---@param value compiler.Value
---@return compiler.Value # A part for Builder:concatenate().
function Builder:directive(call, directive, value)
  local letter, given = directive:sub(-1), value
  if directive == "%s" and types.is(value.type, "integer string") then return value end
  if letter == "s" then
    value = BUILTINS.tostring(self, call, value)
    value = value.type and value or value[1] or Builder.NEVER
  elseif letter:find "[cdioxXu]" then
    value = self:integer(value)
  elseif letter:find "[eEfFgGaA]" then
    value = self:float(self:number(value))
  else
    return self:refuse("it formats with " .. directive, "use %s or %d")
  end
  if directive == "%s" or directive == "%d" then return value end
  if call.use == "label" and not (letter == "s" and types.has(given.type, "string label")) then
    return value
  end
  if letter == "c" then
    local character = self:character(value)
    return directive == "%c" and character or self:format(directive:sub(1, -2) .. "s", character)
  elseif letter == "s" then
    -- Lua refuses a zero in such a string, so even a label must be looked at.
    value = self:string(call.use == "label" and given or value)
  end
  return self:format(directive:gsub("[dioxXu]$", "ll%0"), value)
end

---@param receiver compiler.Value?
---@param node compiler.Node A call of string.format.
---@return integer? # How many arguments it reads, if its format is in the call.
function Builder.format_arity(receiver, node)
  local format = receiver and receiver.constant or not receiver and (node.arguments[1] or {}).value
  if type(format) ~= "string" then return nil end
  return 1 + select(2, format:gsub("%%%%", ""):gsub("%%", ""))
end

BUILTINS["string.format"] = function(self, call, format)
  if type(format.constant) ~= "string" then
    return self:refuse(
      "it calls string.format with a format that varies",
      "write the format in the call"
    )
  end
  local parts, place, rest = {}, 1, format.constant
  while rest:find "%%" do
    local text, directive
    text, directive, rest = rest:match "^([^%%]*)(%%[-+ #%d.]*.?)(.*)"
    parts[#parts + 1] = self:constant(text .. (directive == "%%" and "%" or ""))
    if directive ~= "%%" then
      place = place + 1
      local argument = call.arguments[place]
      if not (argument and pcall(string.format, directive, 1)) then return self:fail() end
      parts[#parts + 1] = self:directive(call, directive, argument)
    end
  end
  parts[#parts + 1] = self:constant(rest)
  return self:concatenate(parts, call.use == "label" and "label" or nil)
end

for name, range in pairs { upper = { 97, 122, -32 }, lower = { 65, 90, 32 } } do
  BUILTINS["string." .. name] = function(self, call, text)
    if call.use == "label" then return self:concatenate({ text }, "label") end
    local low, high, shift =
      self:constant(range[1]), self:constant(range[2]), self:constant(range[3])
    return self:call_prelude("change_case", call.node, { self:string(text), low, high, shift })
  end
end

BUILTINS["string.reverse"] = function(self, call, text)
  return self:call_prelude("reverse", call.node, { self:string(text) })
end

BUILTINS["string.rep"] = function(self, call, text, count, separator)
  local arguments = { self:string(text), self:integer(count), self:narrow(separator, "string nil") }
  return self:call_prelude("rep", call.node, arguments)
end
