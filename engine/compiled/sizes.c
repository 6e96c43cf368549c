/* The hash follows the hooks' variables, and the named fields of small tables, breadth first. It is
 * a sum, since two Lua states keep equal tables in different orders. */
#include "compiled/native.h"
#include "compiled/snapshot.h"

enum { SIZES_MOST_OBJECTS = 512, SIZES_MOST_FIELDS = 32 };

/* A greater number is seldom a size that nothing else shows, and often a mask or a target, which
 * would tell apart cases that one build serves. */
enum { GREATEST_LIKELY_SIZE = 255 };

/* The share of a variable or field whose value is on top of the stack. */
static uint64_t sizes_of_value(snapshot *objects, const char *name) {
  lua_State *lua = objects->lua;
  captured read = snapshot_read(lua, -1);
  if (read.kind == CAPTURED_TABLE || read.kind == CAPTURED_FUNCTION) snapshot_number(objects, -1);
  uint64_t size = read.kind == CAPTURED_TABLE     ? lua_rawlen(lua, -1)
                  : read.kind <= CAPTURED_INTEGER ? read.bits
                                                  : 0;
  if (read.kind == CAPTURED_INTEGER && size > GREATEST_LIKELY_SIZE) size = GREATEST_LIKELY_SIZE + 1;
  return hash_of_bytes(name, strlen(name), size * 8 + read.kind);
}

static bool is_small_record(lua_State *lua, int table) {
  int count = 0;
  entry_cursor each = snapshot_entries(lua, table);
  while (count <= SIZES_MOST_FIELDS && snapshot_next_entry(&each)) count++;
  lua_settop(lua, table);
  return count <= SIZES_MOST_FIELDS;
}

/* For the object on top of the stack. */
static uint64_t sizes_of_object(snapshot *objects) {
  lua_State *lua = objects->lua;
  int object = lua_gettop(lua);
  uint64_t sum = 0;
  if (lua_isfunction(lua, object)) {
    for (upvalue_cursor each = snapshot_upvalues(lua, object); snapshot_next_upvalue(&each);)
      if (*each.name && strcmp(each.name, "_ENV") != 0) sum += sizes_of_value(objects, each.name);
  } else if (is_small_record(lua, object)) {
    for (entry_cursor each = snapshot_entries(lua, object); snapshot_next_entry(&each);)
      if (lua_type(lua, each.key) == LUA_TSTRING)
        sum += sizes_of_value(objects, lua_tostring(lua, each.key));
  }
  return sum;
}

/* An enum's names are data, so they do not count. */
static uint64_t sizes_of_part(const pz_part *part) {
  uint64_t facts[] = {part->count, part->span, (uint64_t)part->min, (uint64_t)part->first};
  uint64_t hash = hash_of_bytes(facts, sizeof facts, 0);
  for (size_t i = 0; i < inner_count(part); i++) hash = hash * 31 + sizes_of_part(&part->inner[i]);
  return hash;
}

uint64_t hash_of_sizes(const native_setup *setup) {
  lua_State *lua = setup->lua;
  uint64_t hash = (uint64_t)setup->weighted + setup->maximizes;
  for (size_t i = 0; i < setup->layout->field_count; i++) {
    const pz_field *field = &setup->layout->fields[i];
    uint64_t facts[] = {
        field->offset,        field->count,           field->span,
        (uint64_t)field->min, (uint64_t)field->first, sizes_of_part(&setup->layout->parts[i])};
    hash = hash_of_bytes(facts, sizeof facts, hash);
  }
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  snapshot objects = snapshot_open(lua, 32);
  for (hook hook = 0; hook < HOOK_STEPS; hook++, lua_settop(lua, objects.table)) {
    lua_pushstring(lua, HOOK_NAMES[hook]);
    if (lua_rawget(lua, setup->rules) == LUA_TFUNCTION) snapshot_number(&objects, -1);
  }
  /* It ends only between two depths, so that the order within one does not matter. */
  for (lua_Integer done = 0, end; done < (end = objects.count) && end <= SIZES_MOST_OBJECTS;)
    for (; done < end; lua_settop(lua, objects.table)) {
      snapshot_push(&objects, ++done);
      hash += sizes_of_object(&objects);
    }
  lua_pop(lua, 1);
  return hash | 1;
}
