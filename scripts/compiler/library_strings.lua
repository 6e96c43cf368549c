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

BUILTINS["string.len"] = function(walk, _, text) return walk:length(walk:string(text)) end

BUILTINS["string.byte"] = function(walk, call, text, first, last)
  text, first = walk:string(text), walk:hold(walk:optional(first, walk:constant(1)))
  local function byte(place, use)
    local name = walk:fresh "byte"
    if use == "tested" or use == "label" then
      walk:line("value %s = byte_at(%s, %s);", name, text.code, place.code)
    else
      walk:line("value %s;", name)
      walk:check("expect_byte(c, %s, %s, &%s)", text.code, place.code, name)
    end
    local value = walk:found({ type = types.INTEGER }, name, use)
    value.range = { 0, 255 }
    return value
  end
  if call.count < 3 then return { byte(first, call.use), varies = call.use ~= "strict" } end
  last = walk:hold(walk:integer(last))
  if not (last.constant and last.constant >= 0 and last.constant < 100) then
    last = walk:value(types.INTEGER, "slice(%s, 1, %s).length", text.code, last.code)
  end
  walk:check("%s > 0", first.code)
  local bytes = walk:spread(call, first, last, function(place) return byte(place, "tested") end)
  bytes.varies = true
  return bytes
end

BUILTINS["string.sub"] = function(walk, call, text, first, last)
  text, first, last = walk:string(text), walk:integer(first), walk:optional(last, walk:constant(-1))
  local slice = ("slice(%s, %s, %s)"):format(text.code, first.code, last.code)
  if not (call.node.compared and call.direct) then return walk:keep_string(slice) end
  local name = walk:fresh "part"
  walk:line("string %s = %s;", name, slice)
  return walk:value(types.STRING, "(&%s)", name)
end

---@param code compiler.Value
---@return string # A part for concatenate().
function Walk:character(code)
  code = self:hold(self:integer(code))
  self:check("(natural)%s < 256", code.code)
  return ("BOX(TAG_NIL, %s)"):format(code.code)
end

BUILTINS["string.char"] = function(walk, call)
  local parts = {}
  for place, code in ipairs(call.arguments) do
    parts[place] = walk:character(code)
  end
  if #parts == 0 then return walk:constant "" end
  return call.use == "label" and walk:value(types.LABEL, "") or walk:build_string(parts)
end

function BUILTINS.tostring(walk, call, value)
  if call.count == 0 then return walk:fail() end
  if types.has(value.type, "table alien") then
    return walk:refuse("it turns a table into text", "use one of its fields")
  end
  if types.has(value.type, "position list") then
    return walk:refuse("it turns a position into text", "use its fields, or `table.concat`")
  end
  if call.use == "label" then return walk:value(types.LABEL, "") end
  return walk:dispatch(value, "nil true false integer float string label", function(known, atom)
    if types.is(known.type, "nil true false") then return { walk:constant(atom.kind) } end
    return { atom.kind == "string" and known or walk:concatenate { known } }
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

---@param receiver compiler.Value?
---@param node compiler.Node A call of string.format.
---@return integer? # How many arguments it reads, if its format is in the call.
function Walk.format_arity(receiver, node)
  local format = receiver and receiver.constant or not receiver and (node.arguments[1] or {}).value
  if type(format) ~= "string" then return nil end
  return 1 + select(2, format:gsub("%%%%", ""):gsub("%%", ""))
end

BUILTINS["string.format"] = function(walk, call, format)
  if type(format.constant) ~= "string" then
    return walk:refuse(
      "it calls string.format with a format that varies",
      "write the format in the call"
    )
  end
  local parts, place, rest = {}, 1, format.constant
  while rest:find "%%" do
    local text, directive
    text, directive, rest = rest:match "^([^%%]*)(%%[-+ #%d.]*.?)(.*)"
    parts[#parts + 1] = walk:constant(text .. (directive == "%%" and "%" or ""))
    if directive ~= "%%" then
      place = place + 1
      local argument = call.arguments[place]
      if not (argument and pcall(string.format, directive, 1)) then return walk:fail() end
      parts[#parts + 1] = walk:directive(call, directive, argument)
    end
  end
  parts[#parts + 1] = walk:constant(rest)
  return walk:concatenate(parts, call.use == "label" and "label" or nil)
end

for name, range in pairs { upper = { 97, 122, -32 }, lower = { 65, 90, 32 } } do
  BUILTINS["string." .. name] = function(walk, call, text)
    if call.use == "label" then return walk:concatenate({ text }, "label") end
    local arguments = {
      walk:string(text),
      walk:constant(range[1]),
      walk:constant(range[2]),
      walk:constant(range[3]),
    }
    return walk:call_prelude("change_case", call.node, arguments)
  end
end

BUILTINS["string.reverse"] = function(walk, call, text)
  return walk:call_prelude("reverse", call.node, { walk:string(text) })
end

BUILTINS["string.rep"] = function(walk, call, text, count, separator)
  return walk:call_prelude(
    "rep",
    call.node,
    { walk:string(text), walk:integer(count), walk:narrow(separator, "string nil") }
  )
end
