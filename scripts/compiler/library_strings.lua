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

---@param code string A C `string`.
---@return compiler.Value
function Walk:keep_string(code) return self:new_string(("keep_string(c, %s)"):format(code)) end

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
  if not (last.constant and last.constant >= 0 and last.constant < 100) then
    last = self:value(types.INTEGER, "slice(%s, 1, %s).length", text.code, last.code)
  end
  self:check("%s > 0", first.code)
  local bytes = self:spread(call, first, last, function(place) return byte(place, "tested") end)
  bytes.varies = true
  return bytes
end

BUILTINS["string.sub"] = function(self, call, text, first, last)
  text, first, last = self:string(text), self:integer(first), self:optional(last, self:constant(-1))
  local slice = ("slice(%s, %s, %s)"):format(text.code, first.code, last.code)
  if not (call.node.compared and call.direct) then return self:keep_string(slice) end
  local name = self:fresh "part"
  self:line("string %s = %s;", name, slice)
  return self:value(types.STRING, "(&%s)", name)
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

---@param call compiler.Call
---@param directive string
---@param value compiler.Value
---@return compiler.Value # A part for Walk:concatenate().
function Walk:directive(call, directive, value)
  local letter, given = directive:sub(-1), value
  if letter == "s" then
    value = BUILTINS.tostring(self, call, value)
    value = value.type and value or value[1] or Walk.NEVER
  elseif letter:find "[cdioxXu]" then
    value = self:integer(value)
  elseif letter:find "[eEfFgGaA]" then
    value = self:value(types.FLOAT, "%s", self:float(self:number(value)))
  else
    return self:refuse("it formats with " .. directive, "use %s or %d")
  end
  if directive == "%s" or directive == "%d" then return value end
  if call.use == "label" and not (letter == "s" and types.has(given.type, "string label")) then
    return value
  end
  if letter == "c" then
    local character = self:build_string { self:character(value) }
    return directive == "%c" and character or self:format(directive:sub(1, -2) .. "s", character)
  elseif letter == "s" then
    -- Lua refuses a zero in such a string, so even a label must be looked at.
    value = self:string(call.use == "label" and given or value)
  end
  return self:format(directive:gsub("[dioxXu]$", "ll%0"), value)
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
