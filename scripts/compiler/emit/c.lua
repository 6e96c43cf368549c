-- Puts the runtime, the lowered functions and their plans together as one C file, which fills the
-- interface of puzzle_rules.h.
local c_function, c_plan = require "compiler.emit.c_function", require "compiler.emit.c_plan"
local host, operations = require "compiler.host", require "compiler.ir.operations"
local runtime = require "compiler.ir.runtime"

local HEADERS =
  "values plan context numbers positions hooks generated parts sets tables strings formats patterns"
local OPTIONAL =
  { parts = true, sets = true, tables = true, strings = true, formats = true, patterns = true }
local HOOKS = require "compiler.ir.hooks"
local HOOK_KINDS = { moves = "MOVES", derive = "EDIT", settle = "EDIT", guide = "GUIDE" }

-- Faults in hand-written code, but harmless here.
local WARNINGS = "pragmas unknown-warning-option unused-variable unused-parameter unused-function "
  .. "unused-label "
  .. "unused-but-set-variable missing-field-initializers missing-braces tautological-compare "
  .. "type-limits overlength-strings format-nonliteral infinite-recursion div-by-zero "
  .. "sign-conversion"

local OPENING = [[
/* Rules for a puzzle, translated from its Lua by `engine compile`. Do not edit.
 *
 * This needs puzzle_rules.h and, if the rules use floats, the maths library. Pass PZ_RULES_NAME to
 * pz_engine_add_rules(). The runtime comes first; look for "The puzzle" below. */

#ifdef __GNUC__
%s#endif

#define RT_GENERATED
]]

local CLOSING = [[
static const void *bind_rules(pz_binding *binding, pz_hooks *hooks) {
  const void *data = NULL;
%s  return data;
}

PZ_EXPORT_RULES const pz_rules PZ_RULES_NAME = {PZ_RULES_VERSION, %s, %s, true, bind_rules};
]]

---@param units compiler.Unit[]
---@param parts string[]
local function add_runtime(units, parts)
  local used = {}
  for _, unit in ipairs(units) do
    for _, subject in ipairs(unit.functions) do
      operations.walk(subject.body, function(operation)
        if operation.op == "runtime" then used[runtime[operation.name].header] = true end
      end)
    end
  end
  used.strings = used.strings or used.formats or used.patterns
  for name in HEADERS:gmatch "%S+" do
    if used[name] or not OPTIONAL[name] then
      parts[#parts + 1] = assert(host.source("=engine/compiled/runtime/" .. name .. ".h"))
    end
  end
end

---@param unit compiler.Unit
---@param prefix string
---@param parts string[]
---@return string # What binds it.
local function add_unit(unit, prefix, parts)
  local names, definitions, choices = {}, {}, {}
  for place, subject in ipairs(unit.functions) do
    names[subject] = ("%s_%s_%d"):format(prefix, subject.title:gsub("%W", "_"), place)
  end
  for place, subject in ipairs(unit.functions) do
    local head, body = c_function(subject, names)
    parts[#parts + 1], definitions[place] = head .. ";", head .. body
  end
  table.move(definitions, 1, #definitions, #parts + 1, parts)
  for _, hook in ipairs(HOOKS) do
    local subject = unit.hooks[hook]
    if subject then
      local format = "RT_DEFINE_%s(%s_%s, %s, %s, %s, %s, %s)"
      parts[#parts + 1] = format:format(
        HOOK_KINDS[hook] or "QUESTION",
        prefix,
        hook,
        names[subject],
        names[unit.quick_hooks[hook] or subject],
        unit.quick_hooks[hook] ~= nil,
        unit.plan.stateful,
        unit.interns
      )
      choices[#choices + 1] = ("    hooks->%s = %s_%s;\n"):format(hook, prefix, hook)
    end
  end
  parts[#parts + 1] = ("\nstatic const plan %s_plan = %s;\n"):format(prefix, c_plan.text(unit.plan))
  local format = "  if (!data && binding->capture && "
    .. "(data = binding->capture(binding, &%s_plan))) {\n"
    .. "%s    hooks->quick_heuristic = %s;\n  }\n"
  return format:format(prefix, table.concat(choices), unit.quick_heuristic)
end

---@param units compiler.Unit[]
---@param request compiler.Request
---@return string
return function(units, request)
  local pragmas, binders = WARNINGS:gsub("(%S+) ?", '#pragma GCC diagnostic ignored "-W%1"\n'), {}
  local parts = { OPENING:format(pragmas) }
  add_runtime(units, parts)
  parts[#parts + 1] = "/* ---- The puzzle ---- */\n"
  for place, unit in ipairs(units) do
    binders[place] = add_unit(unit, "for_" .. request.fits[place], parts)
  end
  parts[#parts + 1] = CLOSING:format(
    table.concat(binders),
    c_plan.quote(request.name),
    c_plan.quote(request.fingerprint)
  )
  return table.concat(parts, "\n")
end
