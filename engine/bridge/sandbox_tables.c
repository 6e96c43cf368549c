/* Table functions whose order never varies between runs, and that cannot outlast the limits. */
#include "bridge/sandbox.h"

#include "bridge/views.h"

#include <string.h>

/* Work on fewer elements than this needs no look at the clock. */
enum { QUICK = 1024 };

/* A table can claim any length. Lua's own loops are trusted with no more elements than the
 * script's memory could hold. */
static void check_extent(lua_State *lua, lua_Integer first, lua_Integer last) {
  if (last < first || (lua_Unsigned)last - (lua_Unsigned)first < QUICK) return;
  runtime_poll(lua);
  const heap *heap = &runtime_of(lua)->heap;
  if ((lua_Unsigned)last - (lua_Unsigned)first > (heap->used + heap->huge_bytes) / 8 + (1 << 20))
    raise_error(lua, "too many elements for a table function");
}

/* Lua's functions would ask for the length again, and __len may answer differently. */
static lua_Integer shifted_length(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL)
    raise_error(lua, "cannot shift the elements of a table that has __len");
  return (lua_Integer)lua_rawlen(lua, 1);
}

static void refuse_resizing(lua_State *lua) {
  const pz_field *field = field_of_list(lua, 1);
  if (field && field->kind == PZ_FIELD_SET)
    raise_error(lua, "`%s` is a set: assign true or false to `%s[member]`", field->name,
                field->name);
  if (field)
    raise_error(
        lua, "`%s` has a fixed length: edit a copy, `{ table.unpack(here.%s) }`, and assign that",
        field->name, field->name);
}

static int guarded_insert(lua_State *lua) {
  if (!lua_istable(lua, 1)) refuse_resizing(lua);
  if (lua_gettop(lua) > 2) check_extent(lua, luaL_checkinteger(lua, 2), shifted_length(lua));
  return call_original(lua);
}

static int guarded_remove(lua_State *lua) {
  if (!lua_istable(lua, 1)) refuse_resizing(lua);
  if (!lua_isnoneornil(lua, 2)) check_extent(lua, luaL_checkinteger(lua, 2), shifted_length(lua));
  return call_original(lua);
}

static int guarded_move(lua_State *lua) {
  check_extent(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
  return call_original(lua);
}

static int guarded_concat(lua_State *lua) {
  if (!lua_isuserdata(lua, 1)) luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 4);
  lua_Integer last = lua_isnil(lua, 4) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 4);
  check_extent(lua, luaL_optinteger(lua, 3, 1), last);
  lua_pushinteger(lua, last);
  lua_replace(lua, 4);
  return call_original(lua);
}

/* ---- Sorting ---- */

/* Whether the value on top of the stack goes before the one below it. */
typedef bool comparison(lua_State *lua);

/* Merges the runs from `low` and `middle` of one list into the other. */
static void merge(lua_State *lua, int from, int to, const lua_Integer bounds[3],
                  comparison *precedes) {
  lua_Integer left = bounds[0], middle = bounds[1], right = middle, end = bounds[2];
  for (lua_Integer at = left; at < end; at++) {
    if (at % QUICK == 0) runtime_poll(lua);
    bool take_right = left == middle;
    if (left < middle && right < end) {
      lua_rawgeti(lua, from, left);
      lua_rawgeti(lua, from, right);
      take_right = precedes(lua);
      lua_pop(lua, 2);
    }
    lua_rawgeti(lua, from, take_right ? right++ : left++);
    lua_rawseti(lua, to, at);
  }
}

/* Replaces the list on top of the stack by a sorted one. Equal elements keep their order. */
static void merge_sort(lua_State *lua, lua_Integer count, comparison *precedes) {
  lua_createtable(lua, (int)count, 0);
  int to = lua_gettop(lua), from = to - 1;
  lua_Integer end = count + 1;
  for (lua_Integer run = 1; run < count; run *= 2) {
    for (lua_Integer low = 1; low < end; low += 2 * run) {
      lua_Integer bounds[] = {low, low + run < end ? low + run : end,
                              low + 2 * run < end ? low + 2 * run : end};
      merge(lua, from, to, bounds, precedes);
    }
    lua_insert(lua, from);
  }
  lua_pop(lua, 1);
}

static bool precedes_for_script(lua_State *lua) {
  if (lua_isnil(lua, 2)) return lua_compare(lua, -1, -2, LUA_OPLT);
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_pushvalue(lua, -4);
  lua_call(lua, 2, 1);
  bool precedes = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return precedes;
}

/* Lua's own sort takes its pivots from the clock, so ties would fall differently on each run. */
static int stable_sort(lua_State *lua) {
  if (!lua_isuserdata(lua, 1)) luaL_checktype(lua, 1, LUA_TTABLE);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  lua_Integer count = luaL_len(lua, 1);
  if (count < 2) return 0;
  luaL_argcheck(lua, count < INT_MAX, 1, "array too big");
  check_extent(lua, 1, count);
  lua_createtable(lua, (int)count, 0);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(lua, 1, i);
    lua_rawseti(lua, 3, i);
  }
  merge_sort(lua, count, precedes_for_script);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, 3, i);
    lua_seti(lua, 1, i);
  }
  return 0;
}

/* ---- Ordered pairs ---- */

enum { RANK_NUMBER, RANK_STRING, RANK_FALSE, RANK_TRUE, RANK_OTHER };

static int key_rank(lua_State *lua, int index) {
  switch (lua_type(lua, index)) {
  case LUA_TNUMBER: return RANK_NUMBER;
  case LUA_TSTRING: return RANK_STRING;
  case LUA_TBOOLEAN: return lua_toboolean(lua, index) ? RANK_TRUE : RANK_FALSE;
  default: return RANK_OTHER;
  }
}

static bool key_precedes(lua_State *lua) {
  int rank = key_rank(lua, -1), other_rank = key_rank(lua, -2);
  if (rank != other_rank || rank > RANK_STRING) return rank < other_rank;
  if (rank == RANK_NUMBER) return lua_compare(lua, -1, -2, LUA_OPLT);
  size_t length, other_length;
  const char *key = lua_tolstring(lua, -1, &length), *other = lua_tolstring(lua, -2, &other_length);
  int order = memcmp(key, other, length < other_length ? length : other_length);
  return order ? order < 0 : length < other_length;
}

lua_Integer push_ordered_keys(lua_State *lua, int table) {
  lua_Integer count = 0;
  lua_createtable(lua, 4, 0);
  for (lua_pushnil(lua); lua_next(lua, table);) {
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, -3, ++count);
  }
  if (count > 1) merge_sort(lua, count, key_precedes);
  return count;
}

/* Lists, the common case, need no list of keys. */
static bool is_in_order(lua_State *lua, int table) {
  lua_Integer last = LUA_MININTEGER;
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    if (++count % QUICK == 0) runtime_poll(lua);
    if (!lua_isinteger(lua, -2) || lua_tointeger(lua, -2) <= last) return false;
    last = lua_tointeger(lua, -2);
  }
  return true;
}

/* Upvalues: the table, its keys, and how many are done. */
static int next_in_order(lua_State *lua) {
  lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
  do {
    lua_settop(lua, 0);
    if (lua_rawgeti(lua, lua_upvalueindex(2), ++done) == LUA_TNIL) return 1;
    lua_pushvalue(lua, 1);
  } while (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL);
  lua_pushinteger(lua, done);
  lua_replace(lua, lua_upvalueindex(3));
  return 2;
}

/* Lua seeds its hash of strings afresh for each state, and the order of moves must not follow. */
static int ordered_pairs(lua_State *lua) {
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) return call_original(lua);
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (is_in_order(lua, 1)) return call_original(lua);
  lua_settop(lua, 1);
  lua_pushvalue(lua, 1);
  push_ordered_keys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  lua_insert(lua, 1);
  lua_pushnil(lua);
  return 3;
}

/* A set is false, not nil, past its end, so the walk would never stop. */
static int guarded_ipairs(lua_State *lua) {
  const pz_field *field = lua_istable(lua, 1) ? NULL : field_of_list(lua, 1);
  if (field && field->kind == PZ_FIELD_SET)
    raise_error(lua, "`%s` is a set: use `pairs`, which gives its members", field->name);
  return call_original(lua);
}

void sandbox_guard_tables(lua_State *lua) {
  static const luaL_Reg BASE[] = {
      {"pairs", ordered_pairs}, {"ipairs", guarded_ipairs}, {NULL, NULL}};
  static const luaL_Reg TABLE[] = {{"insert", guarded_insert}, {"remove", guarded_remove},
                                   {"move", guarded_move},     {"concat", guarded_concat},
                                   {"sort", stable_sort},      {NULL, NULL}};
  sandbox_replace(lua, "_G", BASE);
  sandbox_replace(lua, "table", TABLE);
}
