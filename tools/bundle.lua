-- Writes the library as one C file, with Lua, LPeg and xxHash inside it. Its only global names
-- begin with pz_.
-- Usage: lua bundle.lua OUTPUT.c LUA_FOLDER LPEG_FOLDER XXHASH_HEADER SOURCE...
local output, lua_folder, lpeg_folder, xxhash = table.unpack(arg, 1, 4)

local LUA_PUBLIC = "luaconf.h lua.h lauxlib.h lualib.h"
-- Without the libraries that reach files, processes or the debugger. The first three define tables
-- that the others use.
local LUA_FILES = "lctype lopcodes ltm lapi lcode ldebug ldo ldump lfunc lgc llex lmem lobject "
  .. "lparser lstate lstring ltable lundump lvm lzio lauxlib lbaselib lcorolib lmathlib lstrlib "
  .. "ltablib lutf8lib"

local OPENING = [[
/* Puzzle Engine as one file, written by `make bundle`. Do not edit.
 *
 * It holds Lua, LPeg and xxHash, whose notices are in NOTICES.txt. Define any of these to do
 * without a part of the system: PZ_NO_THREADS, PZ_NO_DLOPEN, PZ_NO_FILES. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#ifndef NDEBUG
#define NDEBUG /* LPeg's assertions would end the process. */
#endif
#ifdef __GNUC__ /* What a host's -Wall -Wextra would find in Lua and LPeg. */
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#endif
#ifdef __wasm__ /* And of the files that are built for size. */
#pragma clang diagnostic ignored "-Wignored-attributes"
#pragma clang diagnostic ignored "-Wpragma-clang-attribute"
#endif

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* As Debian builds Lua, so that a script runs alike in every package. */
#define LUA_COMPAT_5_3
#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c
#define lua_ident pz_lua_ident
]]

-- A page has to download WebAssembly, so there these files are built for size and not for speed.
local COLD_FILES = "/api/ /bridge/ /compiled/[^v] /os/ /sandbox/ /workbench/ /search/anytime "
  .. "/search/graph_ /search/replay /search/solver /search/strategy /search/trace "
  .. "/search/count_listing /search/move_list /search/pattern_file /search/signed_paths "
  .. "/search/greedy_both_ends "
  .. "^lauxlib ^lbaselib ^lcode ^ldebug ^ldump ^llex ^lparser ^lpcode ^lptree ^lundump"
local BUILT_FOR_SIZE = [[

#ifdef __wasm__
#pragma clang attribute push(__attribute__((minsize)), apply_to = function)
#endif
%s#ifdef __wasm__
#pragma clang attribute pop
#endif
]]

local LUA_LINKAGE = [[
#undef LUA_USE_C89 /* Lua assumes it on Windows, and math.log would then round differently. */
#undef LUA_API
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#define LUA_API static
#define LUAI_FUNC static
#define LUAI_DDEC(declaration)
#define LUAI_DDEF static
]]

---@param path string
---@return string?
local function read(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read "a"
  file:close()
  return (text:gsub("\r\n", "\n"))
end

---@param text string
---@return string
local function code_of(text) return (text:gsub("/%*.-%*/", "")) end

---@param text string
---@return table<string, boolean>
local function words_of(text)
  local words = {}
  for word in code_of(text):gmatch "[%a_][%w_]*" do
    words[word] = true
  end
  return words
end

---@param format string Has a %s for each use of a name.
---@param names table<string, boolean>
---@return string # A line for each name, in order.
local function lines_for(format, names)
  local lines = {}
  for name in pairs(names) do
    lines[#lines + 1] = format:format(name, name) .. "\n"
  end
  table.sort(lines)
  return table.concat(lines)
end

---@param text string
---@return table<string, boolean>
local function macros_of(text)
  local macros = {}
  for name in text:gmatch "\n%s*#%s*define%s+([%w_]+)" do
    macros[name] = not name:find "^_"
  end
  return macros
end

---One library's files, each once, with its headers first.
---@class Part
---@field folders string[] Where its includes are found.
---@field headers string[]
---@field sources string[]
---@field has table<string, boolean>
local Part = {}
Part.__index = Part

---@param ... string
---@return Part
function Part.new(...)
  return setmetatable({ folders = { ... }, headers = {}, sources = {}, has = {} }, Part)
end

-- Headers that are written apart, or not at all: Debian's only names the folders of modules,
-- and lprefix.h would hide parts of the system.
local GIVEN = words_of "lprefix lua luaconf lauxlib lualib xxhash multiarch"

---@param name string
---@return string # Its text, without includes but for the system's.
function Part:load(name)
  local text = name:find "^/" and read(name)
  for _, folder in ipairs(self.folders) do
    text = text or read(folder .. "/" .. name)
  end
  assert(text, ("cannot find %s in %s"):format(name, table.concat(self.folders, " or ")))
  text = ("\n" .. text):gsub(
    '\n[ \t]*#%s*include%s*(["<])([^">]+)%.h[">]',
    function(quote, included)
      if GIVEN[included:match "%w*$"] then return "\n" end
      if quote == "<" or included:find "^puzzle_" then return nil end
      if included == "ljumptab" then return "\n" .. self:load "ljumptab.h" end -- In a function.
      self:add_header(included .. ".h")
      return "\n"
    end
  )
  return ("\n/* ==== %s ==== */%s"):format(name:match "[^/]*/?[^/]*$", text)
end

---@param name string
function Part:add_header(name)
  if self.has[name] then return end
  self.has[name] = true
  local text = self:load(name)
  table.insert(self.headers, text)
end

---@param name string
---@param condition string? Under which it is compiled.
function Part:add_source(name, condition)
  local text = self:load(name)
  local own, shared = macros_of(text), macros_of(table.concat(self.headers))
  for macro, is_ours in pairs(own) do
    own[macro] = is_ours and not shared[macro] or nil
  end
  text = text .. lines_for("#undef %s", own)
  for pattern in COLD_FILES:gmatch "%S+" do
    if name:find(pattern) then text = BUILT_FOR_SIZE:format(text) end
  end
  table.insert(self.sources, condition and ("\n#if %s%s#endif\n"):format(condition, text) or text)
end

---A function that is first declared static stays so where it is defined. A variable that headers
---declare cannot be, and is renamed.
---@return string
function Part:private_text()
  local renamed, function_types = {}, {}
  local headers = table.concat(self.headers):gsub("\n([%a_][^\n]*)", function(line)
    function_types[line:match "^typedef [%w_ *]-([%w_]+)%(" or ""] = true
    for name in (line:match "^extern .*" or ""):gsub("%b[]", ""):gmatch "([%w_]+)[,;]" do
      renamed[name] = true
    end
    local first = line:match "^[%w_]+"
    local is_kept = first == "static" or first == "typedef" or first:find "^[%u_]+$"
    local is_prototype = function_types[first]
      or line:find "^[%w_ *]+[ *][%w_]+ ?%(" and not code_of(line):find "{"
    return is_prototype and not is_kept and "\nstatic " .. line or nil
  end)
  return lines_for("#define %s pz_private_%s", renamed) .. headers .. table.concat(self.sources)
end

---Keeps a library's functions, variables, types and macros from meeting those that follow it.
---@param text string
---@param prefix string
---@param public table<string, boolean> Names that must stay.
---@param later table<string, boolean> The words of what follows.
---@return string
local function set_apart(text, prefix, public, later)
  local DEFINITIONS = {
    "\n[%a_][%w_ *]-([%w_]+) ?%(",
    "\nstatic [%w_ *]-([%w_]+) ?[%[=;]",
    "\ntypedef [^\n{(]-([%w_]+);",
    "\n} ([%w_]+);",
  }
  local clashes, macros = {}, macros_of(text)
  for _, pattern in ipairs(DEFINITIONS) do
    for name in code_of(text):gmatch(pattern) do
      clashes[name] = later[name] and not (public[name] or macros[name]) or nil
    end
  end
  for name, is_ours in pairs(macros) do
    macros[name] = is_ours and not public[name] or nil
  end
  return lines_for("#define %s " .. prefix .. "%s", clashes)
    .. text
    .. lines_for("#undef %s", clashes)
    .. lines_for("#undef %s", macros)
end

local lua, public = Part.new(lua_folder, lua_folder .. "/src"), {}
for name in LUA_PUBLIC:gmatch "%S+" do
  public[#public + 1] = lua:load(name) .. (name == "luaconf.h" and LUA_LINKAGE or "")
end
public = table.concat(public)
assert(public:find "LUA_VERSION_NUM%s+504", "these are not the sources of Lua 5.4")
for name in LUA_FILES:gmatch "%S+" do
  lua:add_source(name .. ".c")
end

local lpeg = Part.new(lpeg_folder)
for name in ("lpcap lpcode lpcset lpprint lptree lpvm"):gmatch "%S+" do
  -- LPeg 1.0 has no lpcset.c.
  if name ~= "lpcset" or read(lpeg_folder .. "/lpcset.c") then lpeg:add_source(name .. ".c") end
end

local SYSTEMS =
  { ["engine/os/posix.c"] = "!defined(_WIN32)", ["engine/os/windows.c"] = "defined(_WIN32)" }
local engine = Part.new(".", "engine")
for _, path in ipairs { table.unpack(arg, 5) } do
  engine:add_source(path, SYSTEMS[path])
end

local engine_text = "\n#define XXH_INLINE_ALL\n" .. assert(read(xxhash)) .. engine:private_text()
local kept = words_of(public .. " luaopen_lpeg")
local lpeg_text = set_apart(lpeg:private_text(), "pz_lpeg_", kept, words_of(engine_text))
local lua_text = table.concat(lua.headers) .. table.concat(lua.sources)
lua_text = set_apart(lua_text, "pz_lua_", kept, words_of(lpeg_text .. engine_text))

local file = assert(io.open(output, "wb"))
file:write(
  OPENING,
  public,
  lua_text,
  "static int luaopen_lpeg(lua_State *L);\n",
  lpeg_text,
  engine_text
)
assert(file:close())
