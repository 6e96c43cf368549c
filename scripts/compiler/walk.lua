-- A walk through one function, which learns types and writes C as it goes. This file has the means:
-- lines, branches and conversions. Those that compiler.infer lists add a method for each construct.
local Program, sources = require "compiler.program", require "compiler.sources"
local types = require "compiler.types"

---A Lua value at one point. Whatever could fail or has an effect is already written as a statement.
---@class compiler.Value
---@field type compiler.Type
---@field code string A C expression, in the form of that type.
---@field stable boolean? Whether `code` is short, and keeps its value whatever else runs.
---@field range integer[]? The least and the most that it can be, if it is an integer.
---@field example integer? The sample's value, if this is a captured integer that never changes.
---@field constant any Its value, if that is known and not nil.

---@class compiler.Values
---@field [integer] compiler.Value
---@field varies boolean? Some at the end may be missing, and stand as nil.

---@class compiler.Walk
---@field program compiler.Program
---@field instance compiler.Instance
---@field node compiler.Node The latest statement or call, for messages.
---@field lines { depth: integer, text: string? }[]
---@field depth integer
---@field reachable boolean While false, nothing is written or learnt.
---@field counts table<string, integer>
---@field names table<compiler.Node, string> Of variables and labels.
---@field arrived table<compiler.Node, boolean> Labels and loops that a jump reaches or leaves.
---@field ranges table<compiler.Variable, integer[]>
---@field sinks table<compiler.Node, compiler.Sink> By call.
---@field varargs compiler.Values
---@field frame table<integer|string, string|true> The members of its frame, as a list and a set.
local Walk = {}
Walk.__index = Walk

Walk.NEVER = { type = types.NEVER, code = "0", stable = true }
Walk.NIL = { type = types.NIL, code = "0", stable = true }

---@param program compiler.Program
---@param instance compiler.Instance
---@return compiler.Walk
function Walk.new(program, instance)
  local walk = { program = program, instance = instance, node = instance.prototype }
  walk.lines, walk.depth, walk.reachable = {}, 1, true
  walk.counts, walk.names, walk.arrived, walk.frame, walk.ranges = {}, {}, {}, {}, {}
  walk.sinks = {}
  return setmetatable(walk, Walk)
end

---@param format string? Without one, the line is kept for later.
---@param ... any
---@return { depth: integer, text: string? }
function Walk:line(format, ...)
  local line = { depth = self.depth, text = format and format:format(...) }
  if not self.reachable then return line end
  self.lines[#self.lines + 1] = line
  if format then self.program.line_count = self.program.line_count + 1 end
  return line
end

---Writes a statement that control never comes back from.
---@param format string
---@param ... any
function Walk:leave(format, ...)
  self:line(format, ...)
  self.reachable = false
end

---Leaves this state to Lua, which has an error to raise here.
---@return compiler.Value
function Walk:fail()
  self:leave "return false;"
  return Walk.NEVER
end

---@param format string
---@param ... any
function Walk:check(format, ...)
  local text = ("CHECK(%s);"):format(format:format(...))
  -- A run of checks changes nothing that they test, so none need be repeated.
  for place = #self.lines, 1, -1 do
    local earlier = self.lines[place].text or ""
    if earlier == text and not text:find "^CHECK%([%l_%d]+%(" then return end
    if
      not (
        earlier:find "^CHECK%("
        and (not earlier:find "^CHECK%([%l_%d]+%(" or earlier:find "^CHECK%(write_field%(")
      )
    then
      break
    end
  end
  self:line("%s", text)
end

---Leaves the whole hook to Lua, if this is still reached when all types are known.
---@param construct string
---@param advice string
---@return compiler.Value
function Walk:refuse(construct, advice)
  local program, instance, node = self.program, self.instance, self.node
  if self.reachable and not program.refusal then
    while instance.prototype.chunk.built_in and instance.caller and instance.caller.caller do
      local prototype = instance.prototype
      if prototype.chunk.name:find "^puzzle%." then -- The library's own names would mean nothing.
        construct = ("it calls `%s` of %s"):format(
          prototype.title or "a function",
          prototype.chunk.name
        )
        advice = "call it in `setup`, and keep the results in a table"
      end
      instance, node = assert(instance.caller), assert(instance.site)
    end
    local chunk = instance.prototype.chunk
    program.refusal = {
      hook = program.hook,
      place = chunk.hash .. ":" .. sources.line(chunk, node.at),
      text = construct .. "; " .. advice,
    }
  end
  return self:fail()
end

---@param slot compiler.Slot
---@param value compiler.Value
function Walk:flow(slot, value)
  if self.reachable then types.flow(slot, value.type) end
end

---@param type compiler.Type
---@param format string
---@param ... any
---@return compiler.Value
function Walk:value(type, format, ...)
  if #type == 0 then return self:fail() end
  local form = self.program:form(type)
  if form.code then return { type = type, code = form.code, stable = true } end
  return { type = type, code = format:format(...) }
end

---@param title string
---@return string
function Walk:fresh(title) return Program.fresh(self.counts, title) end

---Declares a C variable.
---@param type compiler.Type
---@param title string
---@param code string?
---@return compiler.Value
function Walk:temporary(type, title, code)
  local c_type = self.program:form(type).c
  if not c_type then return self:value(type, "") end
  local name = self:fresh(title)
  self:line("%s%s%s;", c_type, name, code and " = " .. code or "")
  return { type = type, code = name, stable = true }
end

---Evaluates now, for use later or more than once.
---@param value compiler.Value
---@param title string?
---@return compiler.Value
function Walk:hold(value, title)
  if value.stable then return value end
  local held = self:temporary(value.type, title or "t", value.code)
  held.range = value.range
  return held
end

---@param value compiler.Value
---@return boolean
function Walk:is_boxed(value) return self.program:form(value.type).storage == "AS_VALUE" end

---@param value compiler.Value
---@return string
function Walk:box(value)
  local atom, code = value.type[1], value.code
  if self:is_boxed(value) then return code end
  if #value.type ~= 1 then return ("BOX(%s ? TAG_TRUE : TAG_FALSE, 0)"):format(code) end
  if atom.kind == "float" then
    code = "float_bits(" .. code .. ")"
  elseif atom.objects or self.program:form(value.type).storage == "AS_POINTER" then
    code = "ADDRESS(" .. code .. ")"
  elseif atom.kind ~= "integer" then
    code = "0"
  end
  return ("BOX(%s, %s)"):format(self.program:tag(atom), code)
end

---@param type compiler.Type With one atom.
---@param bits string
---@return compiler.Value
function Walk:from_bits(type, bits)
  local form = self.program:form(type)
  if form.storage == "AS_POINTER" then return self:value(type, "POINTER(%s, %s)", form.c, bits) end
  return self:value(type, types.is(type, "float") and "bits_float(%s)" or "%s", bits)
end

---@param type compiler.Type What the value is known to be.
---@param code string A C `value`.
---@return compiler.Value
function Walk:unbox(type, code)
  if #type < 2 then return self:from_bits(type, code .. ".bits") end
  return self:value(type, types.is(type, "true false") and "(%s.tag == TAG_TRUE)" or "%s", code)
end

---@param value compiler.Value
---@param type compiler.Type Includes the value's.
---@return string
function Walk:convert(value, type)
  return self.program:form(type).storage == "AS_VALUE" and self:box(value) or value.code
end

---@param value compiler.Value
---@param type compiler.Type The part of its type that it is known to be in.
---@return compiler.Value
function Walk:assume(value, type)
  if #type == #value.type then return value end
  local narrowed = self:unbox(type, value.code)
  narrowed.stable, narrowed.range = narrowed.stable or value.stable, value.range
  return narrowed
end

---@param value compiler.Value Stable.
---@param type compiler.Type Some of its atoms, but not all.
---@return string # A C condition.
function Walk:is_among(value, type)
  if not self:is_boxed(value) then return (type[1].kind == "true" and "" or "!") .. value.code end
  local tests = {}
  for place, atom in ipairs(type) do
    tests[place] = ("%s.tag == %s"):format(value.code, self.program:tag(atom))
  end
  return #tests == 1 and tests[1] or "(" .. table.concat(tests, " || ") .. ")"
end

---Fails unless the value is of one of these kinds.
---@param value compiler.Value
---@param kinds string
---@return compiler.Value
function Walk:narrow(value, kinds)
  local kept = types.only(value.type, kinds)
  if #kept == 0 then return self:fail() end
  if #kept == #value.type then return value end
  value = self:hold(value)
  self:check("%s", self:is_among(value, kept))
  return self:assume(value, kept)
end

---@param header string
---@param write fun()
---@return boolean # Whether control reaches the block's end.
function Walk:block(header, write)
  if not self.reachable then return false end
  self:line("%s{", header == "" and "" or header .. " ")
  self.depth, self.program.nesting = self.depth + 1, self.program.nesting + 1
  write()
  local ends = self.reachable
  self.depth, self.program.nesting, self.reachable = self.depth - 1, self.program.nesting - 1, true
  self:line "}"
  return ends
end

---@param condition compiler.Value A boolean.
---@param if_true fun()
---@param if_false fun()?
function Walk:branch(condition, if_true, if_false)
  if not self.reachable then return end
  if #condition.type == 1 then
    local only = condition.type[1].kind == "true" and if_true or if_false
    self.reachable = not only or self:block("", only)
    return
  end
  local bare = condition.code:match "^%b()$" and condition.code:sub(2, -2) or condition.code
  local ends = self:block("if (" .. bare .. ")", if_true)
  self.reachable = not if_false or self:block("else", if_false) or ends
end

---Joins the values with which several branches end.
---@param write fun(give: fun(values: compiler.Values))
---@return compiler.Values
function Walk:merge(write)
  local declarations, arrivals, merged = self:line(), {}, {}
  write(function(values)
    if self.reachable then table.insert(arrivals, { values = values, line = self:line() }) end
  end)
  local count = 0
  for _, arrival in ipairs(arrivals) do
    count = math.max(count, #arrival.values)
    merged.varies = merged.varies or arrival.values.varies or #arrival.values ~= #arrivals[1].values
  end
  local function append(line, text) line.text = line.text and line.text .. " " .. text or text end
  for place = 1, count do
    local type = types.NEVER
    for _, arrival in ipairs(arrivals) do
      type = types.join(type, (arrival.values[place] or Walk.NIL).type)
    end
    local c_type, name = self.program:form(type).c, self:fresh "t"
    merged[place] = self:value(type, name)
    merged[place].stable = true
    if c_type then append(declarations, c_type .. name .. ";") end
    for _, arrival in ipairs(c_type and arrivals or {}) do
      append(
        arrival.line,
        ("%s = %s;"):format(name, self:convert(arrival.values[place] or Walk.NIL, type))
      )
    end
  end
  return merged
end

---@param condition compiler.Value A boolean.
---@param if_true fun(): compiler.Value
---@param if_false fun(): compiler.Value
---@return compiler.Value
function Walk:choose(condition, if_true, if_false)
  if #condition.type == 1 then
    return (condition.type[1].kind == "true" and if_true or if_false)()
  end
  return self:merge(function(give)
    self:branch(condition, function() give { if_true() } end, function() give { if_false() } end)
  end)[1] or Walk.NEVER
end

---Treats each atom of these kinds by itself, and fails for any other.
---@param value compiler.Value
---@param kinds string
---@param treat fun(value: compiler.Value, atom: compiler.Atom): compiler.Values?
---@return compiler.Values
function Walk:dispatch(value, kinds, treat)
  local atoms = types.only(value.type, kinds)
  if #atoms < 2 or not self.reachable then
    value = self:narrow(value, kinds)
    return self.reachable and treat(value, atoms[1]) or {}
  end
  value = self:hold(self:narrow(value, kinds))
  return self:merge(function(give)
    local function from(place)
      local atom = atoms[place]
      local function this() give(treat(self:assume(value, { atom }), atom) or {}) end
      if place == #atoms then return this() end
      local matches = self:value(types.BOOLEAN, "%s", self:is_among(value, { atom }))
      self:branch(matches, this, function() from(place + 1) end)
    end
    from(1)
  end)
end

---@return string
function Walk:text()
  local lines = {}
  for _, line in ipairs(self.lines) do
    if line.text then lines[#lines + 1] = ("  "):rep(line.depth) .. line.text .. "\n" end
  end
  return (table.concat(lines):gsub("}\n +else {\n", "} else {\n"):gsub("} else {\n +}\n", "}\n"))
end

return Walk
