-- Type inference. Walks the hooks again and again, until a pass learns nothing new; what that pass
-- wrote is the translation. Types begin as the captured values' own, and only ever grow.
local Program, Walk, types =
  require "compiler.program", require "compiler.walk", require "compiler.types"

-- Each adds methods to Walk.
local CONSTRUCTS = "expressions operators tables positions variables calls statements speculation "
  .. "loops library library_numbers library_strings library_patterns classes"
for name in CONSTRUCTS:gmatch "%S+" do
  require("compiler." .. name)
end

local infer = {}

local MAX_PASSES = 200

---What each hook's C takes and does with the result.
---@param walk compiler.Walk
---@param hook string
---@param callee compiler.Value
local function call_hook(walk, hook, callee)
  local edits = hook == "derive" or hook == "settle"
  local arguments = { walk:value(walk:position_type(edits and "draft" or "current"), "") }
  if hook == "moves" then
    arguments[2] = walk:value(types.MOVE, "")
    arguments[3] = walk:value(types.BOOLEAN, "c->out->selective")
  end
  local result = walk:apply(
    callee,
    arguments,
    { node = walk.node, wanted = 1, use = hook ~= "heuristic" and "tested" or nil }
  )[1] or Walk.NIL
  if hook == "heuristic" then
    walk:check("estimate(%s, answer)", walk:box(walk:narrow(result, "integer float")))
  elseif hook ~= "moves" and not edits then
    if types.has(result.type, "integer float") then -- Lua refuses a 0.
      result = walk:hold(result)
      walk:check("%s", walk:negate(walk:equal(result, walk:constant(0))).code)
    end
    walk:line("*answer = %s;", walk:truth(result).code)
  end
  walk:leave "return true;"
end

---@param program compiler.Program
---@param hook string
local function translate_hook(program, hook)
  program.hook = hook
  local rules = types.find(program.rules.type[1]) --[[@as compiler.Shape]]
  local slot = program.shapes:function_field(rules, hook)
  local closure = types.has(slot.type, "closure")
  if not closure or not types.is(slot.type, "closure") then
    local text = "it is not a function written in one of the puzzle's files; make it one"
    program.refusal = program.refusal or { hook = hook, text = text }
    return
  end
  local entry = program.entries[hook]
    or Walk.new_instance { kind = "entry", family = types.family(), prototype = closure.prototype }
  local walk = Walk.new(program, entry)
  local lines_before, mark = program.line_count, #program.events
  program.entries[hook] = entry
  call_hook(
    walk,
    hook,
    walk:value(
      slot.type,
      "%s",
      select(2, walk:field(walk:value({ rules }, "CAPTURED.rules"), hook))
    )
  )
  entry.body, program.sizes[hook] = walk:text(), program.line_count - lines_before
  entry.loops = walk:has_looped_since(mark)
end

---@param request compiler.Request
---@param hooks string[]
---@return compiler.Program # It has a `refusal` if a hook cannot be compiled.
function infer.program(request, hooks)
  local program, roots = Program.new(request, hooks), {}
  for place, sample in ipairs(request.samples) do
    roots[place] = { sample.rules, sample.strings }
  end
  for _ = 1, MAX_PASSES do
    local before = types.discoveries
    program:begin_pass()
    for _, hook in ipairs(hooks) do
      translate_hook(program, hook)
    end
    program.shapes:find_plurals(roots)
    if types.discoveries == before then program.shapes:guess_contents() end
    if types.discoveries == before then return program end
  end
  program.refusal = program.refusal
    or { hook = hooks[#hooks], text = "its types do not settle; simplify it" }
  return program
end

return infer
