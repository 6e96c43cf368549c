/* Words errors, and gives each its place in the puzzle's file or in the input. */
#ifndef BRIDGE_MESSAGES_H
#define BRIDGE_MESSAGES_H

#include "bridge/runtime.h"

/* The message handler of every call: turns any error into a string that begins with its place. */
int explain_error(lua_State *lua);

const char *limit_message(pz_status stop);

/* The line and column, in characters, of a byte of the input. All count from 1. */
void origin_locate(const origin *origin, int64_t position, int64_t *line, int64_t *column);

/* Each of these pushes the text that it returns. */

/* A short form of the value at `index`: 3, "wall", a table. */
const char *push_description(lua_State *lua, int index);

/* "unknown WHAT `KEY`", for the key at `index`, with the nearest of the `count` names that lie
 * `stride` bytes apart, or with all of them if none is near. */
const char *push_unknown(lua_State *lua, const char *what, int index, const char *const *names,
                         size_t count, size_t stride);

/* Raises for a mistake in a table that the puzzle returned, at the line where the source gives
 * `key`, and then `inner` if that is not NULL. With `in_rules`, the search begins in `setup`. */
_Noreturn void complain(lua_State *lua, bool in_rules, const char *key, const char *inner,
                        const char *message);

/* Complains of the first key of the table at `index` that is not among `names`. `parent` is the
 * key of the rules that holds the table, or NULL for the rules themselves. */
void check_keys(lua_State *lua, int index, const char *parent, const char *const *names,
                size_t count);

#endif
