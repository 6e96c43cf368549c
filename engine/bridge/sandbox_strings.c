/* String functions that cannot outlast the limits. */
#include "bridge/sandbox.h"

/* Any other repetition is bounded by the memory that it fills. */
static int guarded_rep(lua_State *lua) {
  size_t length, gap;
  luaL_checklstring(lua, 1, &length);
  luaL_checkinteger(lua, 2);
  luaL_optlstring(lua, 3, "", &gap);
  if (length || gap) return call_original(lua);
  lua_pushliteral(lua, "");
  return 1;
}

void sandbox_guard_strings(lua_State *lua) {
  static const luaL_Reg STRING[] = {{"rep", guarded_rep}, {NULL, NULL}};
  sandbox_replace(lua, "string", STRING);
  lua_getglobal(lua, "string");
  lua_pushnil(lua);
  lua_setfield(lua, -2, "dump");
  /* The metatable of strings leads to the built-in modules' own `string`. */
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 3);
}
