#include "bridge/pieces.h"

#include "bridge/binding.h"
#include "bridge/messages.h"

void widen_field(pz_part *array, int64_t absent) {
  pz_part *field = (pz_part *)array->inner;
  int64_t max = (int64_t)((uint64_t)field->min + field->span);
  if (absent < field->min) field->min = absent;
  field->span = (uint64_t)(absent > max ? absent : max) - (uint64_t)field->min;
}

static void make_widened(lua_State *lua, void *argument) {
  setup *original = argument;
  setup_widen(lua, original, &original->widened);
  setup_bind(lua, original->widened, original->builds, original->mode);
}

static problem *pieces_widen(void *context, fault *fault) {
  setup *setup = context;
  if (setup->widened) return &setup->widened->problem;
  if (runtime_call(&setup->script->runtime, make_widened, setup, fault)) {
    setup_release(setup->widened);
    setup->widened = NULL;
    return NULL;
  }
  setup_add_companion(setup, setup->widened);
  return &setup->widened->problem;
}

static _Noreturn void refuse_pieces(lua_State *lua, const char *key, const char *mistake) {
  complain(lua, true, "pieces", key, lua_pushfstring(lua, "in `pieces`: %s", mistake));
}

static bool read_optional_integer(lua_State *lua, int table, const char *key, int64_t *value) {
  if (lua_getfield(lua, table, key) == LUA_TNIL) return false;
  if (!lua_isinteger(lua, -1))
    refuse_pieces(
        lua, key,
        lua_pushfstring(lua, "`%s` must be an integer, not %s", key, push_description(lua, -1)));
  *value = lua_tointeger(lua, -1);
  return true;
}

static const pz_field *read_pieces_field(lua_State *lua, int table, const layout *layout) {
  if (lua_getfield(lua, table, "field") != LUA_TSTRING)
    refuse_pieces(lua, "field", "`field` must name the field that holds the pieces");
  const pz_field *field = layout_find(layout, lua_tostring(lua, -1));
  if (!field)
    refuse_pieces(lua, "field",
                  push_unknown(lua, "field", -1, &layout->fields->name, layout->field_count,
                               sizeof *layout->fields));
  const pz_part *part = &layout->parts[field - layout->fields];
  bool is_array = part->kind == PZ_FIELD_ARRAY && part->inner->kind == PZ_FIELD_RANGE;
  if (field->carried || !(is_array || field->kind == PZ_FIELD_PERMUTATION))
    refuse_pieces(lua, "field",
                  "`field` must be a permutation or an array of ranges, and not carried");
  return field;
}

void read_pieces(lua_State *lua, setup *setup, int table) {
  static const char *const KEYS[] = {"field", "blank", "absent", "additive"};
  int top = lua_gettop(lua);
  check_keys(lua, table, "pieces", KEYS, sizeof KEYS / sizeof *KEYS);
  pieces pieces = {.field = read_pieces_field(lua, table, &setup->problem.layout),
                   .widen = pieces_widen,
                   .identify = identify_setup,
                   .warn_of_cache = setup_warn_of_cache,
                   .context = setup};
  bool is_array = pieces.field->kind == PZ_FIELD_ARRAY;
  bool has_absent = read_optional_integer(lua, table, "absent", &pieces.absent);
  pieces.has_blank = read_optional_integer(lua, table, "blank", &pieces.blank);
  lua_getfield(lua, table, "additive");
  pieces.additive = lua_toboolean(lua, -1);
  if (pieces.has_blank && (is_array || !field_accepts(pieces.field, pieces.blank)))
    refuse_pieces(lua, "blank", "`blank` must be one of a permutation's values");
  if (has_absent != is_array || (is_array && field_accepts(pieces.field, pieces.absent)))
    refuse_pieces(lua, "absent",
                  "an array, and only an array, needs `absent`: a value outside its range");
  setup->problem.pieces = pieces;
  lua_settop(lua, top);
}
