/* The inner loops of the built-in readers, offered to them as the module "engine.helpers". */
#ifndef BRIDGE_LIBRARY_HELPERS_H
#define BRIDGE_LIBRARY_HELPERS_H

#include <lua.h>

int open_library_helpers(lua_State *lua);

#endif
