/* LPeg, kept from aborting the process. */
#include "bridge/sandbox.h"

int luaopen_lpeg(lua_State *lua);

#define PATTERN_TYPE "lpeg-pattern"

enum { BACKTRACK_LIMIT = 10000 };

/* Its address is the registry's key for the pattern that LPeg last began to compile. */
static const char LAST_COMPILED = 0;

/* LPeg aborts on a match-time capture within #p. The same test as -(-p) is safe. */
static int look_ahead(lua_State *lua) {
  lua_settop(lua, 1);
  lua_arith(lua, LUA_OPUNM);
  lua_arith(lua, LUA_OPUNM);
  return 1;
}

/* A pattern begins with a pointer to its code, which is NULL until its first match. */
static int guarded_match(lua_State *lua) {
  void **code = lua_touserdata(lua, 1);
  if (code && lua_rawlen(lua, 1) >= sizeof *code && !*code &&
      luaL_testudata(lua, 1, PATTERN_TYPE)) {
    lua_pushvalue(lua, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &LAST_COMPILED);
  }
  return call_original(lua);
}

void sandbox_recover_lpeg(lua_State *lua) {
  int top = lua_gettop(lua);
  /* Nothing here allocates: the names are known to Lua, and the finalizer only frees. */
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &LAST_COMPILED) == LUA_TUSERDATA &&
      luaL_getmetafield(lua, -1, "__gc") == LUA_TFUNCTION) {
    lua_pushvalue(lua, -2);
    lua_pcall(lua, 1, 0, 0);
    *(void **)lua_touserdata(lua, top + 1) = NULL;
  }
  lua_settop(lua, top);
}

int sandbox_open_lpeg(lua_State *lua) {
  lua_pushcfunction(lua, luaopen_lpeg);
  lua_call(lua, 0, 1);
  lua_getfield(lua, -1, "setmaxstack");
  lua_pushinteger(lua, BACKTRACK_LIMIT);
  lua_call(lua, 1, 0);
  lua_getfield(lua, -1, "match");
  lua_pushcclosure(lua, guarded_match, 1);
  lua_setfield(lua, -2, "match");
  luaL_getmetatable(lua, PATTERN_TYPE);
  lua_pushcfunction(lua, look_ahead);
  lua_setfield(lua, -2, "__len");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 1);
  return 1;
}
