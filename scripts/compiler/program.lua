-- What is known of the hooks as a whole, and the C that the latest pass has written for them.
local Shapes, types = require "compiler.shapes", require "compiler.types"

---A pz_field, with the name of its plan_class.
---@class compiler.Field
---@field class "INTEGER"|"BOOLEAN"|"INTEGERS"|"BOOLEANS"|"SET"
---@field [string] integer

---What one call of `setup` made.
---@class compiler.Sample
---@field puzzle compiler.Object
---@field rules compiler.Object
---@field strings compiler.Object? The strings' methods.
---@field words integer
---@field weighted boolean
---@field fields table<string, compiler.Field>

---Why a hook stays in Lua.
---@class compiler.Refusal
---@field hook string
---@field place string
---@field text string

---@class compiler.Program
---@field samples compiler.Sample[]
---@field shapes compiler.Shapes
---@field rules compiler.Slot
---@field strings compiler.Slot
---@field hooks string[] Those to compile.
---@field entries table<string, compiler.Instance> The way into each.
---@field instances integer
---@field positions table<string, compiler.Atom>
---@field hook string The one being translated. It and the rest belong to one pass.
---@field refusal compiler.Refusal?
---@field functions compiler.Function[] Each comes after those that it calls, but for recursion.
---@field by_text table<string|compiler.Instance, compiler.Function>
---@field frames { name: string, [integer]: string }[] Structs and their members, likewise.
---@field prototypes table<compiler.Node, boolean> The Lua functions that are translated.
---@field literals table<string|integer, string> Strings in order, and each one's C name.
---@field fields table<string, boolean> The state's fields that are used.
---@field all_fields boolean? Whether some are read by names that vary.
---@field uses_heap boolean?
---@field runtime table<string, boolean> The optional parts of the runtime that are used.
---@field events { kind: string, nesting: integer }[] See compiler.speculation.
---@field nesting integer Of blocks, through all the calls in progress.
---@field line_count integer
---@field sizes table<string, integer> Each hook's lines, with all calls inlined.
---@field facts table<string|integer, string|true> C conditions that the quick hooks presume.
---@field exact boolean Whether all cases are likely to have the last sample's layout and values.
---@field names table<any, string>
---@field counts table<string, integer>
local Program = {}
Program.__index = Program

---@param request compiler.Request
---@param hooks string[]
---@return compiler.Program
function Program.new(request, hooks)
  local samples, loose = request.samples, request.loose
  local self = setmetatable({ samples = samples, hooks = hooks, exact = request.exact }, Program)
  self.shapes, self.rules, self.strings = Shapes.new(loose), types.slot(), types.slot()
  self.entries, self.instances, self.positions = {}, 0, {}
  for _, sample in ipairs(samples) do
    self.shapes:absorb(self.rules, sample.rules, "rules")
    self.shapes:absorb(self.strings, sample.strings, "string")
  end
  return self
end

function Program:begin_pass()
  self.shapes.pass = self.shapes.pass + 1
  self.functions, self.by_text, self.frames, self.prototypes = {}, {}, {}, {}
  self.literals, self.fields, self.names, self.counts = {}, {}, {}, {}
  self.events, self.nesting, self.line_count, self.sizes, self.facts = {}, 0, 0, {}, {}
  self.refusal, self.all_fields, self.uses_heap, self.runtime = nil, false, false, {}
end

---Lets the quick hooks serve only setups of which this is true.
---@param format string A C condition on what is captured.
---@param ... any
function Program:presume(format, ...)
  local fact = format:format(...):gsub("CAPTURED%.", "data->")
  if not self.facts[fact] then table.insert(self.facts, fact) end
  self.facts[fact] = true
end

---Makes any text a C name that nothing else has: no name in C or the runtime ends like these.
---@param counts table<string, integer> How often each name has been given.
---@param title string
---@param infix string?
---@return string
function Program.fresh(counts, title, infix)
  local stem = title:lower():gsub("[^a-z0-9_]", ""):gsub("^[^a-z]+", ""):sub(1, 40)
  stem = (stem == "" and "unnamed" or stem) .. "_" .. (infix or "")
  counts[stem] = (counts[stem] or 0) + 1
  return stem .. counts[stem]
end

---The C name of something that the whole file shares.
---@param thing any
---@param title string
---@param infix string?
---@return string
function Program:name(thing, title, infix)
  self.names[thing] = self.names[thing] or Program.fresh(self.counts, title, infix)
  return self.names[thing]
end

---The C name of a member of a struct.
---@param holder table What stands for the struct.
---@param thing any
---@param title string
---@return string
function Program.member(holder, thing, title)
  holder.members, holder.counts = holder.members or {}, holder.counts or {}
  holder.members[thing] = holder.members[thing] or Program.fresh(holder.counts, title)
  return holder.members[thing]
end

---@param text string
---@return string # A C string literal.
function Program.quote(text)
  local escaped = text:gsub(
    "[^a-zA-Z0-9 _.,:;+<>=()-]",
    function(byte) return ("\\%03o"):format(byte:byte()) end
  )
  return '"' .. escaped .. '"'
end

---@param text string
---@return string # A `const string *`.
function Program:literal(text)
  if not self.literals[text] then
    table.insert(self.literals, text)
    self.literals[text] = "TEXT_" .. #self.literals
  end
  return "(&" .. self.literals[text] .. ")"
end

---@param atom compiler.Atom
---@return string
function Program:tag(atom)
  local family = atom.family
  if family.tag then return family.tag end
  if not self.names[family] then
    self.counts.tags = (self.counts.tags or 0) + 1
    self.names[family] = ("OWN_TAG(%d)"):format(self.counts.tags)
  end
  return self.names[family]
end

---How the values of a type are held in C.
---@class compiler.Form
---@field c string? The C type. With none, the type has one value, which is `code`.
---@field code string?
---@field storage "AS_NOTHING"|"AS_BOOL"|"AS_BITS"|"AS_POINTER"|"AS_VALUE"

local FORMS = {
  boxed = { c = "value ", storage = "AS_VALUE" },
  boolean = { c = "bool ", storage = "AS_BOOL" },
  integer = { c = "integer ", storage = "AS_BITS" },
  float = { c = "double ", storage = "AS_BITS" },
  string = { c = "const string *", storage = "AS_POINTER" },
  successor = { c = "pz_word *", storage = "AS_POINTER" },
  ["true"] = { code = "true", storage = "AS_NOTHING" },
  ["false"] = { code = "false", storage = "AS_NOTHING" },
  nothing = { code = "0", storage = "AS_NOTHING" },
}

---@param type compiler.Type
---@return compiler.Form
function Program:form(type)
  if #type > 1 then return types.is(type, "true false") and FORMS.boolean or FORMS.boxed end
  if #type == 0 then return FORMS.nothing end
  local atom = types.find(type[1])
  if atom.objects then
    local name = self:name(atom, atom.title)
    if atom.plural then return { c = "struct " .. name .. " *", storage = "AS_POINTER" } end
    return { code = "(&CAPTURED." .. name .. ")", storage = "AS_NOTHING" }
  elseif atom.creator then
    return { c = "struct " .. self:frame_name(atom.creator) .. " *", storage = "AS_POINTER" }
  end
  return FORMS[atom.role or atom.kind] or FORMS.nothing
end

---@param instance compiler.Instance
---@return string
function Program:frame_name(instance)
  return self:name(instance.slots, instance.prototype.title or "", "frame")
end

return Program
