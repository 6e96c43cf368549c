/* Reads and checks the `symmetries` of a puzzle's rules. */
#ifndef BRIDGE_SYMMETRIES_H
#define BRIDGE_SYMMETRIES_H

#include "bridge/setup.h"

/* From the list at an absolute index, into the setup's problem. */
void read_symmetries(lua_State *lua, setup *setup, int list);

#endif
