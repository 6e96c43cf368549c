#include "bridge/values.h"

#include "bridge/messages.h"
#include "bridge/part_views.h"
#include "bridge/sets.h"
#include "sandbox/sandbox.h"

#include <string.h>

/* ---- Single values ---- */

/* A name is a Lua string's own bytes, and Lua keeps one copy of each short string. */
int64_t find_enum_name(lua_State *lua, int index, const pz_part *part) {
  if (lua_type(lua, index) != LUA_TSTRING) return 0;
  size_t length;
  const char *name = lua_tolstring(lua, index, &length);
  for (uint64_t i = 0; i <= part->span; i++)
    if (part->names[i] == name) return (int64_t)i + 1;
  for (uint64_t i = 0; strlen(name) == length && i <= part->span; i++)
    if (strcmp(part->names[i], name) == 0) return (int64_t)i + 1;
  return 0;
}

static const char *push_enum_names(lua_State *lua, const pz_part *part) {
  enum { MOST_NAMED = 8 };
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (uint64_t i = 0; i <= part->span && i < MOST_NAMED; i++) {
    lua_pushfstring(lua, "%s\"%s\"", !i ? "" : i < part->span ? ", " : " or ", part->names[i]);
    luaL_addvalue(&text);
  }
  if (part->span >= MOST_NAMED) luaL_addstring(&text, " or another of its names");
  luaL_pushresult(&text);
  return lua_tostring(lua, -1);
}

const char *push_bad_scalar(lua_State *lua, int index, const trail *trail) {
  const pz_part *part = trail->spot.part;
  const char *found = push_description(lua, index), *wanted = "true or false";
  if (part->kind == PZ_FIELD_ENUM) wanted = push_enum_names(lua, part);
  if (part->kind == PZ_FIELD_BITS)
    wanted = lua_pushfstring(lua, "a mask of %d bits", count_ones(part->span));
  if (part->kind == PZ_FIELD_RANGE)
    wanted = lua_pushfstring(lua, "an integer from %I to %I", (lua_Integer)part->min,
                             (lua_Integer)((uint64_t)part->min + part->span));
  return lua_pushfstring(lua, "`%s` must be %s, not %s", trail_path(trail).text, wanted, found);
}

const char *push_bad_index(lua_State *lua, int index, const trail *trail) {
  const pz_part *part = trail->spot.part;
  return lua_pushfstring(lua, "`%s` has the %s %I to %I, not %s", trail_path(trail).text,
                         part->kind == PZ_FIELD_SET ? "members" : "indexes",
                         (lua_Integer)part->first, (lua_Integer)part->first + part->count - 1,
                         push_description(lua, index));
}

/* ---- Reading parts ---- */

/* read_value() makes room on Lua's stack for more than these. */
enum { STACKED_ELEMENTS = 16 };

typedef struct value_reader {
  lua_State *lua;
  pz_word *state, *mask;
  /* For a start or a goal. A hook may assign a table with more keys than a record needs, and leave
   * a permutation unfinished. */
  bool is_strict;
} value_reader;

static const char *read_value(const value_reader *reader, int index, const trail *trail);

static void fill_mask(pz_word *mask, pz_spot spot) {
  for (size_t done = 0; mask && done < spot.part->bits; done += 64) {
    size_t count = spot.part->bits - done < 64 ? spot.part->bits - done : 64;
    pz_store_bits(mask, spot.bit + done, count, UINT64_MAX >> (64 - count));
  }
}

static bool is_covered(const pz_word *mask, pz_spot spot) {
  if (part_is_scalar(spot.part)) return pz_load_bits(mask, spot.bit, 1);
  if (spot.part->length_bits && !pz_length(mask, spot)) return false;
  for (size_t i = 0; i < spot.part->count; i++)
    if (!is_covered(mask, spot_within(spot, i))) return false;
  return true;
}

bool mask_is_whole(const layout *layout, const pz_word *mask) {
  for (size_t i = 0; i < layout->field_count; i++)
    if (!layout->fields[i].carried && !is_covered(mask, pz_whole(&layout->parts[i]))) return false;
  return true;
}

/* The element that the value at `index` names, from 0; past the end if it names none. */
static uint64_t place_named(lua_State *lua, int index, const pz_part *part) {
  int is_integer;
  uint64_t place = (uint64_t)lua_tointegerx(lua, index, &is_integer) - (uint64_t)part->first;
  return is_integer && lua_type(lua, index) == LUA_TNUMBER ? place : UINT64_MAX;
}

typedef struct set_reading {
  pz_spot set;
  pz_word *state;
} set_reading;

static bool add_member(lua_State *lua, const void *context) {
  const set_reading *reading = context;
  if (!lua_toboolean(lua, -1)) return true;
  uint64_t place = place_named(lua, member_index(lua), reading->set.part);
  if (place >= reading->set.part->count) return false;
  pz_write(reading->state, pz_element(reading->set, (size_t)place), 1);
  return true;
}

/* A field takes from another as much as lies in its own range. */
static const char *read_flags(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  const pz_part *set = trail->spot.part;
  for (size_t i = 0; i < set->count; i++, lua_pop(lua, 1)) {
    struct trail flag = trail_within(trail, i);
    if (lua_geti(lua, index, set->first + (lua_Integer)i) > LUA_TBOOLEAN)
      return push_bad_scalar(lua, -1, &flag);
    pz_write(reader->state, flag.spot, lua_toboolean(lua, -1));
  }
  return NULL;
}

/* Another set, a list of members, or a table that maps them to true. */
static const char *read_set(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  const pz_part *viewed = part_in_view(lua, index).spot.part;
  fill_mask(reader->mask, trail->spot);
  if (viewed && !trail->outer && viewed->inner->kind == PZ_FIELD_BOOLEAN)
    return read_flags(reader, index, trail);
  if (!lua_istable(lua, index)) return store_set_value(lua, index, trail, reader->state);
  if (!push_first_failure(lua, index, add_member, &(set_reading){trail->spot, reader->state}))
    return NULL;
  return push_bad_index(lua, member_index(lua), trail);
}

static bool names_part(lua_State *lua, const void *record) {
  return lua_type(lua, -2) == LUA_TSTRING && pz_find_member(record, lua_tostring(lua, -2));
}

static const char *find_unknown_field(lua_State *lua, int index, const pz_part *record) {
  if (!lua_istable(lua, index) || !push_first_failure(lua, index, names_part, record)) return NULL;
  return push_unknown(lua, "field", -2, &record->inner->name, record->count, sizeof *record);
}

static bool is_empty_table(lua_State *lua, int index) {
  if (!lua_istable(lua, index)) return false;
  lua_pushnil(lua);
  if (!lua_next(lua, index)) return true;
  lua_pop(lua, 2);
  return false;
}

static const char *push_lacking(lua_State *lua, const trail *trail) {
  return lua_pushfstring(lua, "`%s` has no value", trail_path(trail).text);
}

static const char *read_record(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  const pz_part *record = trail->spot.part;
  int top = lua_gettop(lua);
  const char *unknown = reader->is_strict ? find_unknown_field(lua, index, record) : NULL;
  for (size_t i = 0; !unknown && i < record->count; i++) {
    struct trail member = trail_within(trail, i);
    const char *mistake = NULL;
    if (lua_getfield(lua, index, record->inner[i].name) != LUA_TNIL)
      mistake = read_value(reader, top + 1, &member);
    else if (!reader->mask && !(unknown = find_unknown_field(lua, index, record)))
      mistake = push_lacking(lua, &member);
    if (mistake) return mistake;
    if (!unknown) lua_settop(lua, top);
  }
  return unknown ? lua_pushfstring(lua, "in `%s`: %s", trail_path(trail).text, unknown) : NULL;
}

static bool names_element(lua_State *lua, const void *part) {
  return place_named(lua, -2, part) < ((const pz_part *)part)->count;
}

/* The start of a quick case is often an array of numbers, and reading it much of the work. Returns
 * how many elements were read; the next, if there is one, is lacking or wrong. */
static size_t read_leading_scalars(const value_reader *reader, int index, pz_spot array) {
  lua_State *lua = reader->lua;
  int top = lua_gettop(lua);
  size_t done = 0;
  for (int64_t value; done < array.part->count; done++) {
    int type = lua_geti(lua, index, (lua_Integer)done + 1);
    if (!to_scalar(lua, -1, type, array.part->inner, &value)) break;
    pz_write(reader->state, pz_element(array, done), value);
    if (done % STACKED_ELEMENTS == STACKED_ELEMENTS - 1) lua_settop(lua, top);
  }
  lua_settop(lua, top);
  return done;
}

/* With `may_lack`, those that are nil are passed over. */
static const char *read_elements(const value_reader *reader, int index, const trail *trail,
                                 size_t count, bool may_lack) {
  lua_State *lua = reader->lua;
  int top = lua_gettop(lua);
  const pz_part *part = trail->spot.part;
  bool is_plain = part->kind != PZ_FIELD_LIST && part_is_scalar(part->inner) && !reader->mask;
  size_t first = is_plain ? read_leading_scalars(reader, index, trail->spot) : 0;
  for (size_t i = first; i < count; i++, lua_settop(lua, top)) {
    struct trail element = trail_within(trail, i);
    if (lua_geti(lua, index, (lua_Integer)i + 1) == LUA_TNIL && may_lack) continue;
    if (part->kind == PZ_FIELD_LIST) {
      pz_push(reader->state, trail->spot);
      if (reader->mask) pz_copy(reader->mask, element.spot, NULL, 0);
    }
    const char *mistake = read_value(reader, top + 1, &element);
    if (mistake) return mistake;
  }
  return NULL;
}

static const char *read_list(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  lua_Integer length = luaL_len(lua, index);
  pz_part given = {.first = 1, .count = (uint32_t)length};
  if ((lua_Unsigned)length > trail->spot.part->count)
    return lua_pushfstring(lua, "`%s` holds at most %d elements, not %I", trail_path(trail).text,
                           (int)trail->spot.part->count, length);
  if ((reader->is_strict || !length) && lua_istable(lua, index) &&
      push_first_failure(lua, index, names_element, &given))
    return lua_pushfstring(lua, "`%s` must be a list with no gaps, not a table with the key %s",
                           trail_path(trail).text, push_description(lua, -2));
  fill_mask(reader->mask, trail->spot);
  return read_elements(reader, index, trail, (size_t)length, false);
}

static const char *read_array(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  const pz_part *part = trail->spot.part;
  bool is_reordered = REORDERED_PARTS >> part->kind & 1;
  bool may_lack = reader->mask && !is_reordered;
  lua_Integer length = luaL_len(lua, index);
  if (length > part->count || (length < part->count && !may_lack))
    return lua_pushfstring(lua, "`%s` must have %d elements, not %I", trail_path(trail).text,
                           (int)part->count, length);
  if (length < part->count && lua_istable(lua, index) &&
      push_first_failure(lua, index, names_element, part))
    return push_bad_index(lua, lua_gettop(lua) - 1, trail);
  const char *mistake = read_elements(reader, index, trail, part->count, may_lack);
  if (mistake) return mistake;
  if (reader->mask && !is_covered(reader->mask, trail->spot))
    return !is_reordered ? NULL
                         : lua_pushfstring(lua,
                                           "the elements of `%s` have no fixed places, so give "
                                           "them whole, or make the goal a function",
                                           trail_path(trail).text);
  if (reader->is_strict && spot_repeats_a_value(reader->state, trail->spot))
    return lua_pushfstring(lua, "`%s` must hold each of its values once", trail_path(trail).text);
  return NULL;
}

/* Whether the value at `index` is of the sort that the part is read from. */
static bool is_readable(lua_State *lua, int index, const pz_part *part, const pz_part *viewed) {
  if (lua_istable(lua, index)) return true;
  if (!viewed) return part->kind == PZ_FIELD_SET && is_set_value(lua, index);
  return (viewed->kind == PZ_FIELD_RECORD) == (part->kind == PZ_FIELD_RECORD);
}

static const char *read_value(const value_reader *reader, int index, const trail *trail) {
  lua_State *lua = reader->lua;
  const pz_part *part = trail->spot.part;
  if (part_is_scalar(part)) {
    int64_t value;
    if (!to_scalar(lua, index, lua_type(lua, index), part, &value))
      return push_bad_scalar(lua, index, trail);
    pz_write(reader->state, trail->spot, value);
    fill_mask(reader->mask, trail->spot);
    return NULL;
  }
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  viewed_part viewed = part_in_view(lua, index);
  if (viewed.words && parts_alike(viewed.spot.part, part) && !reader->is_strict) {
    pz_copy(reader->state, trail->spot, viewed.words, viewed.spot.bit);
    return NULL;
  }
  bool is_record = part->kind == PZ_FIELD_RECORD;
  if (!is_readable(lua, index, part, viewed.spot.part))
    return lua_pushfstring(lua, "`%s` must be %s, not %s", trail_path(trail).text,
                           is_record ? "a table of fields" : "a list",
                           push_description(lua, index));
  if (part->kind == PZ_FIELD_SET) return read_set(reader, index, trail);
  if (part->kind == PZ_FIELD_LIST) return read_list(reader, index, trail);
  if (reader->mask && part->count && is_empty_table(lua, index))
    return lua_pushfstring(lua, "`%s` is empty, so any value would do; leave it out if so",
                           trail_path(trail).text);
  return (is_record ? read_record : read_array)(reader, index, trail);
}

const char *read_part(lua_State *lua, int index, const trail *trail, pz_word *state) {
  return read_value(&(value_reader){lua, state, NULL, false}, index, trail);
}

/* The value is on top of the stack. */
static const char *read_field(const value_reader *reader, const pz_part *field, bool carried) {
  lua_State *lua = reader->lua;
  trail trail = {.spot = pz_whole(field)};
  if (lua_isnil(lua, -1)) return reader->mask ? NULL : push_lacking(lua, &trail);
  if (carried) return lua_pushfstring(lua, "`%s` is carried, so leave it out", field->name);
  return read_value(reader, lua_gettop(lua), &trail);
}

const char *read_state(lua_State *lua, int index, const layout *layout, pz_word *state,
                       pz_word *mask) {
  if (!lua_istable(lua, index))
    return lua_pushfstring(lua, "expected a table of fields, found %s",
                           push_description(lua, index));
  pz_part whole = {.count = (uint32_t)layout->field_count, .inner = layout->parts};
  const char *mistake = find_unknown_field(lua, index, &whole);
  memset(state, 0, layout->words * sizeof *state);
  int top = lua_gettop(lua);
  for (size_t i = 0; !mistake && i < layout->field_count; i++) {
    if (layout->fields[i].carried && !mask) continue;
    lua_getfield(lua, index, layout->parts[i].name);
    mistake = read_field(&(value_reader){lua, state, mask, true}, &layout->parts[i],
                         layout->fields[i].carried);
    if (!mistake) lua_settop(lua, top);
  }
  if (mistake) return mistake;
  layout_sort(layout, state, 1);
  /* A goal is compared with settled states. */
  if (mask) layout_sort_unordered(layout, state, 1);
  return NULL;
}

/* ---- Text ---- */

static void add_scalar_text(luaL_Buffer *text, const pz_part *part, int64_t value) {
  if (part->kind == PZ_FIELD_BOOLEAN)
    lua_pushstring(text->L, value ? "true" : "false");
  else if (part->names)
    lua_pushfstring(text->L, "\"%s\"", part->names[value - 1]);
  else
    lua_pushinteger(text->L, value);
  luaL_addvalue(text);
}

void add_part_text(luaL_Buffer *text, const pz_word *state, pz_spot spot) {
  const pz_part *part = spot.part;
  if (part_is_scalar(part)) {
    add_scalar_text(text, part, pz_read(state, spot));
    return;
  }
  bool any = false;
  luaL_addchar(text, '{');
  for (size_t i = 0, length = pz_length(state, spot); i < length; i++) {
    pz_spot inner = spot_within(spot, i);
    if (part->kind == PZ_FIELD_SET && !pz_read(state, inner)) continue;
    luaL_addstring(text, any ? ", " : " ");
    any = true;
    if (inner.part->name) luaL_addstring(text, inner.part->name), luaL_addstring(text, " = ");
    if (part->kind == PZ_FIELD_SET)
      add_scalar_text(text, part, part->first + (int64_t)i);
    else
      add_part_text(text, state, inner);
  }
  luaL_addstring(text, any ? " }" : "}");
}
