-- string.find, match, gmatch and gsub. The pattern is matched at run time, so it may vary; only the
-- number of its captures must be known, and is taken to be none unless the pattern is a constant.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"
local BUILTINS = Walk.BUILTINS

---A C `match`.
---@class compiler.Match
---@field name string
---@field captures integer

---@param text compiler.Value
---@param pattern compiler.Value
---@param may_anchor boolean
---@return compiler.Match
function Walk:open_match(text, pattern, may_anchor)
  local source = type(pattern.constant) == "string" and pattern.constant or ""
  local bare = source:gsub("%%[^bf%d]", "x"):gsub("%[^?.[^]]*]", "x")
  if bare:find "%%" or bare:find "%(%)" then
    self:refuse("its pattern has %b, %f, () or a back reference", "use a loop over the bytes")
  end
  local match = { name = self:fresh "match", captures = select(2, bare:gsub("%(", "")) }
  text, pattern = self:string(text), self:string(pattern)
  self.program.runtime.patterns, self.program.uses_heap = true, true
  self:line("match %s;", match.name)
  self:check("open_match(&%s, %s, %s, %s)", match.name, text.code, pattern.code, may_anchor)
  self:check("%s.capture_count == %d", match.name, match.captures)
  self:note "loop"
  return match
end

---@param match compiler.Match
---@return compiler.Value
function Walk:has_matched(match)
  self:spend(("1 + %s.steps"):format(match.name))
  return self:value(types.BOOLEAN, "%s.found", match.name)
end

---@param match compiler.Match
---@param values compiler.Values? What comes before them. Without any, the whole may stand in.
---@return compiler.Values
function Walk:captures(match, values)
  local first = (values or match.captures > 0) and 1 or 0
  values = values or {}
  for number = first, match.captures do
    values[#values + 1] = self:keep_string(("captured(&%s, %d)"):format(match.name, number))
  end
  return values
end

---@param text compiler.Value
---@param pattern compiler.Value
---@param from compiler.Value
---@param results fun(match: compiler.Match): compiler.Values
---@return compiler.Values
function Walk:match_once(text, pattern, from, results)
  from = self:hold(self:optional(from, self:constant(1)))
  local match = self:open_match(text, pattern, true)
  self:check("find_match(&%s, match_offset(%s.text, %s))", match.name, match.name, from.code)
  return self:merge(function(give)
    self:branch(
      self:has_matched(match),
      function() give(results(match)) end,
      function() give { Walk.NIL } end
    )
  end)
end

BUILTINS["string.match"] = function(walk, _, text, pattern, from)
  return walk:match_once(text, pattern, from, function(match) return walk:captures(match) end)
end

BUILTINS["string.find"] = function(walk, call, text, pattern, from, plain)
  local function find_plain()
    local start = walk:optional(from, walk:constant(1))
    return walk:call_prelude("find", call.node, { walk:string(text), walk:string(pattern), start })
  end
  local function results(match)
    return walk:captures(match, {
      walk:value(types.INTEGER, "(%s.marks[0] + 1)", match.name),
      walk:value(types.INTEGER, "%s.marks[1]", match.name),
    })
  end
  if type(pattern.constant) == "string" and not pattern.constant:find "[%^$*+?.([%%-]" then
    return find_plain()
  end
  return walk:merge(function(give)
    walk:branch(
      walk:truth(plain),
      function() give(find_plain()) end,
      function() give(walk:match_once(text, pattern, from, results)) end
    )
  end)
end

BUILTINS["string.gmatch"] = function(walk, call, text, pattern)
  if not call.node.heads_loop or call.count > 2 then
    return walk:refuse("it keeps an iterator from string.gmatch", "use it at once, in a `for`")
  end
  return { walk:builtin "gmatch_step", text, pattern }
end

---@param node compiler.Node
---@param match compiler.Match
---@param visit fun()
function Walk:each_match(node, match, visit)
  self:loop(node, "for (;;)", false, function()
    self:check("find_next_match(&%s)", match.name)
    self:exit(node, self:negate(self:has_matched(match)))
    visit()
  end)
end

---@param call compiler.Call
---@param match compiler.Match
---@param replacement compiler.Value
---@return compiler.Value # What stands for the latest match.
function Walk:replacement(call, match, replacement)
  local results = self:dispatch(
    replacement,
    "string table closure local builtin",
    function(how, atom)
      if atom.kind == "table" then return { self:index(how, self:captures(match)[1], "tested") } end
      if atom.kind ~= "string" then
        local details = { node = call.node, wanted = 1, use = "tested" }
        return { self:apply(how, self:captures(match), details)[1] or Walk.NIL }
      end
      return { self:new_string(("expand(c->heap, &%s, %s)"):format(match.name, how.code)) }
    end
  )
  local given = self:hold(results[1] or Walk.NEVER)
  if not self.reachable then return Walk.NEVER end
  return self:choose(
    self:truth(given),
    function() return self:assume(given, types.without(given.type, "nil false")) end,
    function() return self:keep_string(("captured(&%s, 0)"):format(match.name)) end
  )
end

BUILTINS["string.gsub"] = function(walk, call, text, pattern, replacement, most)
  replacement = walk:narrow(replacement, "string table closure local builtin")
  most = walk:hold(walk:optional(most, walk:constant(math.maxinteger)))
  local match = walk:open_match(text, pattern, true)
  local whole = walk:temporary(types.STRING, "whole", walk:constant("").code)
  local count, copied = walk:temporary(types.INTEGER, "count", "0"), walk:fresh "copied"
  local function append(last, ...)
    local between =
      walk:keep_string(("slice(%s.text, %s + 1, %s)"):format(match.name, copied, last))
    walk:line("%s = %s;", whole.code, walk:concatenate({ whole, between, ... }).code)
  end
  walk:line("integer %s = 0;", copied)
  walk:each_match(call.node, match, function()
    walk:exit(call.node, walk:compare(">=", count, most))
    append(match.name .. ".marks[0]", walk:replacement(call, match, replacement))
    walk:line("%s = %s.marks[1], %s++;", copied, match.name, count.code)
    walk:exit(call.node, walk:value(types.BOOLEAN, "%s.at_start", match.name))
  end)
  append "-1"
  return { whole, count }
end
