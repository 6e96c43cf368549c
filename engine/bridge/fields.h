/* Reads a state's declaration, and the values of its fields, from Lua tables. Indexes are
 * absolute. A function that returns text gives NULL, or a mistake that it has pushed. */
#ifndef BRIDGE_FIELDS_H
#define BRIDGE_FIELDS_H

#include "bridge/setup.h"

/* The fields of the rules' `state`, sorted by name and not yet placed. Pushes the list of their
 * names, which the fields point into. */
pz_field *declare_fields(lua_State *lua, setup *setup, int declaration, size_t *count);

/* Whether the value at `index`, which has this type, can be an element of the field. */
static inline bool to_element(lua_State *lua, int index, int type, const pz_field *field,
                              int64_t *value) {
  int is_integer;
  if (field->element == PZ_FIELD_BOOLEAN) {
    *value = lua_toboolean(lua, index);
    return type == LUA_TBOOLEAN || (type == LUA_TNIL && field->kind == PZ_FIELD_SET);
  }
  *value = lua_tointegerx(lua, index, &is_integer);
  return is_integer && type == LUA_TNUMBER && field_accepts(field, *value);
}

const char *push_bad_element(lua_State *lua, int index, const pz_field *field, size_t place);
const char *push_bad_index(lua_State *lua, int index, const pz_field *field);

/* The field's bits in `state` must be zeros. */
const char *read_field(lua_State *lua, int index, const pz_field *field, pz_word *state);

/* Fills `state` from a table of fields, and sorts it. With a `mask`, fields may be left out, and it
 * gets ones for those that are not. */
const char *read_state(lua_State *lua, int index, const layout *layout, pz_word *state,
                       pz_word *mask);

#endif
