-- The string library. A string that is only a move's label is checked, but never built: the engine
-- asks Lua for it when a person needs it.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"
local BUILTINS = Walk.BUILTINS

---@param value compiler.Value
---@return compiler.Value
function Walk:string(value)
  if types.has(value.type, "label") then return self:refuse_opaque(value) end
  if types.is(value.type, "integer") then return self:concatenate { value } end
  return self:narrow(value, "string")
end

BUILTINS["string.len"] = function(self, _, text) return self:length(self:string(text)) end

BUILTINS["string.byte"] = function(self, call, text, first, last)
  text, first = self:string(text), self:hold(self:optional(first, self:constant(1)))
  local function byte(place, use)
    local name = self:fresh "byte"
    if use == "tested" or use == "label" then
      self:line("value %s = byte_at(%s, %s);", name, text.code, place.code)
    else
      self:line("value %s;", name)
      self:check("expect_byte(c, %s, %s, &%s)", text.code, place.code, name)
    end
    local value = self:found({ type = types.INTEGER }, name, use)
    value.range = { 0, 255 }
    return value
  end
  if call.count < 3 then return { byte(first, call.use), varies = call.use ~= "strict" } end
  last = self:hold(self:integer(last))
  self:check("%s > 0 && %s >= 0", first.code, last.code)
  local bytes = self:spread(call, first, last, function(place) return byte(place, "tested") end)
  bytes.varies = true
  return bytes
end

BUILTINS["string.sub"] = function(self, call, text, first, last)
  text, first, last = self:string(text), self:integer(first), self:optional(last, self:constant(-1))
  local slice, name =
    ("slice(%s, %s, %s)"):format(text.code, first.code, last.code), self:fresh "part"
  if call.node.compared and call.direct then
    self:line("string %s = %s;", name, slice)
    return self:value(types.STRING, "(&%s)", name)
  end
  self.program.uses_heap = true
  self:line("const string *%s = keep_string(c, %s);", name, slice)
  self:check("%s", name)
  return { type = types.STRING, code = name, stable = true }
end

---@param code compiler.Value
---@return string # A part for concatenate().
function Walk:character(code)
  code = self:hold(self:integer(code))
  self:check("(natural)%s < 256", code.code)
  return ("BOX(TAG_NIL, %s)"):format(code.code)
end

BUILTINS["string.char"] = function(self, call)
  local parts = {}
  for place, code in ipairs(call.arguments) do
    parts[place] = self:character(code)
  end
  if #parts == 0 then return self:constant "" end
  return call.use == "label" and self:value(types.LABEL, "") or self:build_string(parts)
end

function BUILTINS.tostring(self, call, value)
  if call.count == 0 then return self:fail() end
  if types.has(value.type, "table alien") then
    return self:refuse("it turns a table into text", "use one of its fields")
  end
  if call.use == "label" then return self:value(types.LABEL, "") end
  return self:dispatch(value, "nil true false integer float string label", function(known, atom)
    if types.is(known.type, "nil true false") then return { self:constant(atom.kind) } end
    return { atom.kind == "string" and known or self:concatenate { known } }
  end)
end

BUILTINS["string.format"] = function(self, call, format)
  if type(format.constant) ~= "string" then
    return self:refuse(
      "it calls string.format with a format that varies",
      "write the format in the call"
    )
  end
  local parts, place, opaque = {}, 1, call.use == "label"
  for text, directive in (format.constant .. "%%"):gmatch "([^%%]*)(%%[-+ #%d.]*.?)" do
    parts[#parts + 1] = self:constant(text .. (directive == "%%" and "%" or ""))
    if directive ~= "%%" then
      place = place + 1
      local argument, letter = call.arguments[place], directive:sub(-1)
      if not (argument and pcall(string.format, directive, 1)) then return self:fail() end
      if letter == "s" then
        argument = BUILTINS.tostring(self, call, argument)
        argument = argument.type and argument or argument[1] or Walk.NEVER
        if directive ~= "%s" then
          self:narrow(call.arguments[place], "integer float true false nil")
        end
      elseif letter:find "[cdioxX]" then
        argument = self:integer(argument)
      else
        argument = self:number(argument)
      end
      parts[#parts + 1], opaque = argument, opaque or directive ~= "%d" and directive ~= "%s"
    end
  end
  parts[#parts] = self:constant(parts[#parts].constant and parts[#parts].constant:sub(1, -2))
  return self:concatenate(parts, opaque and "label" or nil)
end

for name, range in pairs { upper = { 97, 122, -32 }, lower = { 65, 90, 32 } } do
  BUILTINS["string." .. name] = function(self, call, text)
    if call.use == "label" then return self:concatenate({ text }, "label") end
    local arguments = {
      self:string(text),
      self:constant(range[1]),
      self:constant(range[2]),
      self:constant(range[3]),
    }
    return self:call_prelude("change_case", call.node, arguments)
  end
end

BUILTINS["string.reverse"] = function(self, call, text)
  return self:call_prelude("reverse", call.node, { self:string(text) })
end

BUILTINS["string.rep"] = function(self, call, text, count, separator)
  return self:call_prelude(
    "rep",
    call.node,
    { self:string(text), self:integer(count), self:narrow(separator, "string nil") }
  )
end

BUILTINS["string.find"] = function(self, call, text, wanted, from, plain)
  local is_plain = types.is(plain.type, "true")
    or type(wanted.constant) == "string" and not wanted.constant:find "[%^$*+?.([%%-]"
  if not is_plain then
    return self:refuse(
      "it matches a pattern",
      "pass `true` as the fourth argument of string.find, or use string.byte"
    )
  end
  return self:call_prelude(
    "find",
    call.node,
    { self:string(text), self:string(wanted), self:optional(from, self:constant(1)) }
  )
end
