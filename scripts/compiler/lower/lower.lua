-- Lowering: from the typed form to one of words, loads and stores.
--
-- A table that a hook fills can take any keys, which costs several tests at each use. Most are
-- plain lists, though. So such a hook also gets a quick version that assumes this, and fails if it
-- proves wrong. The runtime then goes on from that state with the other version.
local Memory, lower_hook = require "compiler.lower.memory", require "compiler.lower.hooks"
local operations = require "compiler.ir.operations"

-- Each adds methods to compiler.Lowering.
require "compiler.lower.objects"
require "compiler.lower.tables"
require "compiler.lower.positions"
require "compiler.lower.parts"
require "compiler.lower.sets"

---@param program compiler.Program
---@param fit compiler.Fit
---@param wants_quick_versions boolean
---@return compiler.Unit # Its plan is made last, by compiler.lower.plan.
---@return compiler.Memory
return function(program, fit, wants_quick_versions)
  local memory, unit = Memory.new(program, fit), { hooks = {}, quick_hooks = {}, functions = {} }
  local function add(name, is_quick)
    memory.assumes_lists = is_quick
    local hook, would_gain = lower_hook(memory, name, program.functions[name])
    memory.assumes_lists, hook.hook = false, name
    for _, reached in ipairs(operations.reached(hook)) do
      table.insert(unit.functions, reached)
    end
    return hook, would_gain
  end
  for _, name in ipairs(program.hooks) do
    local hook, would_gain = add(name, false)
    unit.hooks[name] = hook
    unit.quick_hooks[name] = wants_quick_versions and would_gain and add(name, true) or nil
  end
  return unit, memory
end
