/* The compiler's grammar against Lua's own: whatever Lua loads must parse and resolve, unless it
 * nests too deeply for LPeg. Lua also refuses for reasons beyond grammar, such as a stray `break`;
 * but where it reports a syntax error, the grammar must refuse too. */
#include "base/embedded.h"
#include "fuzz.h"

#include <lauxlib.h>
#include <lualib.h>

int luaopen_lpeg(lua_State *lua);

static const char COMPARISON[] =
    "local grammar, resolve = ...\n"
    "return function(text)\n"
    "  local loaded, problem = load(text, '=input', 't')\n"
    "  local tree, reason = grammar.parse(text)\n"
    "  if loaded then\n"
    "    if not tree then return assert(reason:find 'nest' or reason:find 'overflow', reason) end\n"
    "    return resolve.chunk(tree)\n"
    "  end\n"
    "  local is_syntax = problem:find '^input:%d+: [^\\n]- expected near'\n"
    "    or problem:find '^input:%d+: unexpected symbol' or problem:find '^input:%d+: unfinished'\n"
    "    or problem:find '^input:%d+: malformed' or problem:find '^input:%d+: syntax error'\n"
    "  assert(not (tree and is_syntax), problem)\n"
    "end";

/* The code under test is Lua, so libFuzzer is told which of its lines follow which. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t line_pairs[1 << 14];

static void count_line(lua_State *lua, lua_Debug *event) {
  static size_t previous;
  (void)lua;
  line_pairs[(previous * 331 + (size_t)event->currentline) % sizeof line_pairs]++;
  previous = (size_t)event->currentline;
}

static void push_module(lua_State *lua, const char *name) {
  const embedded_file *module = embedded_find(name);
  luaL_loadbuffer(lua, module->source, module->source_size, name);
  lua_call(lua, 0, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *lua;
  if (!lua) {
    lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_requiref(lua, "lpeg", luaopen_lpeg, false);
    luaL_loadstring(lua, COMPARISON);
    push_module(lua, "compiler.grammar");
    push_module(lua, "compiler.resolve");
    lua_call(lua, 2, 1);
    lua_sethook(lua, count_line, LUA_MASKLINE, 0);
  }
  lua_pushvalue(lua, -1);
  lua_pushlstring(lua, (const char *)data, size);
  if (lua_pcall(lua, 1, 0, 0) != LUA_OK) require(false, lua_tostring(lua, -1), NULL);
  return 0;
}
