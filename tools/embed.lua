-- Writes the C file that builds Lua modules and other text into the library.
-- Usage: lua embed.lua [--small] OUTPUT.c [MODULE=]FILE...
-- scripts/puzzle/grid.lua becomes the module "puzzle.grid", with its source, which the rule
-- compiler reads, and its bytecode, which loads faster. MODULE= names a module from elsewhere.
-- Any other file keeps its path as its name. With --small, text stands in for the bytecode.
local is_small = arg[1] == "--small" and table.remove(arg, 1)

---@param name string
---@return boolean # Whether only its code is wanted.
local function is_only_run(name) return name:find "^compiler%." and not name:find "prelude$" end

-- Comments on their own lines, those after code, casts and indentation.
local NEEDLESS = { "%f[^\n\0] *%-%-[^\n]*", " %-%- [^\n]*", " %-%-%[%[@as [^\n]-%]%]", "%f[^\n] +" }

---Each line stays where it is, for messages. A pattern may also match within a string, so it is
---passed over if the file would compile to other code.
---@param source string
---@return string
local function without_comments(source)
  local function code_of(text)
    return string.dump(load(text) or load "" --[[@as function]], true)
  end
  local code = code_of(source)
  for _, pattern in ipairs(NEEDLESS) do
    local lean = source:gsub(pattern, "")
    if code_of(lean) == code then source = lean end
  end
  return source
end

---@param bytes string
---@return string
local function initializer(bytes)
  local lines = {}
  for at = 1, #bytes, 32 do
    lines[#lines + 1] = table.concat({ bytes:byte(at, at + 31) }, ",") .. ","
  end
  return "{\n" .. table.concat(lines, "\n") .. "0}"
end

local arrays, entries, names = {}, {}, {}

---@param bytes string
---@return string # The name of an array that holds them.
local function array_of(bytes)
  if not names[bytes] then
    names[bytes] = "EMBEDDED_" .. #arrays
    local array = "static const unsigned char %s[] = %s;"
    arrays[#arrays + 1] = array:format(names[bytes], initializer(bytes))
  end
  return names[bytes]
end

for index = 2, #arg do
  local module, path = arg[index]:match "^(%w+)=(.*)$"
  if not module then
    module, path = arg[index]:match "^scripts/(.*)%.lua$", arg[index]
  end
  local file = assert(io.open(path, "rb"))
  local source = file:read "a"
  file:close()
  local name = module and module:gsub("/", ".") or path
  local code = module and string.dump(assert(load(source, "=" .. name, "t"))) or ""
  if module and is_small then code = is_only_run(name) and without_comments(source) or source end
  if is_only_run(name) then source = "" end
  local entry = '{"%s", (const char *)%s, %d, (const char *)%s, %d},'
  entries[#entries + 1] = entry:format(name, array_of(source), #source, array_of(code), #code)
end

local output = assert(io.open(arg[1], "w"))
output:write('#include "base/embedded.h"\n', table.concat(arrays, "\n"), "\n")
output:write("const embedded_file EMBEDDED_FILES[] = {\n", table.concat(entries, "\n"), "\n{0}};\n")
assert(output:close())
