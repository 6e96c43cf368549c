/* Gives an error its place in the puzzle's files. */
#ifndef BRIDGE_PLACES_H
#define BRIDGE_PLACES_H

#include <lua.h>

/* For a message handler: pushes the message with the script's file and line in front. An error
 * from within the built-in library is worded as one of the script's call. */
void place_in_script(lua_State *lua, const char *message);

#endif
