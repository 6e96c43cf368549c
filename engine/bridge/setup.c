#include "bridge/setup.h"

#include "bridge/backward.h"
#include "bridge/events.h"
#include "bridge/fields.h"
#include "bridge/goals.h"
#include "bridge/interpreter.h"
#include "bridge/messages.h"
#include "bridge/pieces.h"
#include "bridge/symmetries.h"
#include "bridge/values.h"

#include <math.h>
#include <string.h>

/* The keys of the rules. Those up to KEY_BACKWARD are in the order of their slots. */
static const char *const KEYS[] = {
    HOOK_NAME_LIST, "start",      "spell",    "show",     "write",      "backward", "state",
    "weighted",     "reversible", "count",    "max_cost", "symmetries", "pieces",   "goals",
    "ends_at_goal", "estimated",  "maximize", "optimal",  "incidental"};
enum {
  KEY_START = HOOK_COUNT,
  KEY_SPELL,
  KEY_SHOW,
  KEY_WRITE,
  KEY_BACKWARD,
  KEY_STATE,
  KEY_WEIGHTED,
  KEY_REVERSIBLE,
  KEY_COUNT,
  KEY_MAX_COST,
  KEY_SYMMETRIES,
  KEY_PIECES,
  KEY_GOALS,
  KEY_ENDS_AT_GOAL,
  KEY_ESTIMATED,
  KEY_MAXIMIZE,
  KEY_OPTIMAL,
  KEY_INCIDENTAL,
  KEY_END
};

enum {
  SETUP_BOOLEAN = 1 << LUA_TBOOLEAN,
  NUMBER = 1 << LUA_TNUMBER,
  SETUP_TABLE = 1 << LUA_TTABLE,
  FUNCTION = 1 << LUA_TFUNCTION
};

/* While the rules are read, the value of key k lies on the stack at `values + k`. */
typedef struct reading {
  setup *setup;
  int values, anchor;
} reading;

/* ---- Lifetime ---- */

void *setup_allocate(setup *setup, size_t size) {
  memory *memory = setup->problem.memory;
  if (!RESERVE(memory, setup->blocks, (setup->block_count | 7) + 1)) return NULL;
  void *block = memory_new(memory, size);
  if (block) setup->blocks[setup->block_count++] = block;
  return block;
}

void setup_release(setup *setup) {
  if (!setup || --setup->users) return;
  problem *problem = &setup->problem;
  memory *memory = problem->memory;
  shared_tables_free(&setup->tables, memory);
  setup_release(setup->companion);
  for (size_t i = 0; i < problem->symmetry_count; i++)
    symmetry_free((symmetry *)&problem->symmetries[i], &problem->layout, memory);
  for (size_t i = 0; i < setup->block_count; i++) memory_free(memory, setup->blocks[i]);
  memory_free(memory, (void *)setup->blocks);
  text_free(&problem->forbidden.text);
  text_free(&setup->incidental.text);
  runtime_unref(&setup->script->runtime, &setup->anchor);
  memory_free(memory, setup);
}

void setup_add_companion(setup *owner, setup *companion) {
  companion->companion = owner->companion;
  owner->companion = companion;
}

void setup_drop_companion(setup *owner, setup *companion) {
  while (owner->companion != companion) owner = owner->companion;
  owner->companion = companion->companion;
  companion->companion = NULL;
  setup_release(companion);
}

int setup_push(lua_State *lua, const setup *setup, int slot) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->anchor);
  int type = lua_rawgeti(lua, -1, slot);
  lua_remove(lua, -2);
  return type;
}

/* ---- Reading the rules ---- */

bool is_key_of_rules(const char *name) {
  for (int key = 0; key < KEY_END; key++)
    if (strcmp(name, KEYS[key]) == 0) return true;
  return false;
}

static unsigned types_of(int key, const char **wording) {
  switch (key) {
  case HOOK_GOAL:
  case KEY_START: *wording = "a table or a function"; return SETUP_TABLE | FUNCTION;
  case HOOK_UNSOLVABLE: *wording = "a boolean or a function"; return SETUP_BOOLEAN | FUNCTION;
  case KEY_STATE:
  case KEY_SYMMETRIES:
  case KEY_GOALS:
  case KEY_INCIDENTAL:
  case KEY_PIECES: *wording = "a table"; return SETUP_TABLE;
  case KEY_WEIGHTED:
  case KEY_MAXIMIZE:
  case KEY_REVERSIBLE:
  case KEY_ENDS_AT_GOAL:
  case KEY_ESTIMATED:
  case KEY_OPTIMAL:
  case KEY_COUNT: *wording = "true or false"; return SETUP_BOOLEAN;
  case KEY_MAX_COST: *wording = "a number"; return NUMBER;
  default: *wording = "a function"; return FUNCTION;
  }
}

/* False stands for a key that is left out, as in `prune = hard and prune`. */
static void push_values(lua_State *lua, int rules) {
  check_keys(lua, rules, NULL, KEYS, KEY_END);
  lua_getfield(lua, rules, "goals");
  bool has_goals = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  for (int key = 0; key < KEY_END; key++) {
    int type = lua_getfield(lua, rules, KEYS[key]);
    bool required = key == HOOK_MOVES || key == KEY_START || key == KEY_STATE ||
                    (key == HOOK_GOAL && !has_goals);
    if (key == HOOK_GOAL && has_goals && lua_toboolean(lua, -1))
      complain(lua, true, "goals", NULL, "the rules may have `goal` or `goals`, but not both");
    const char *wording;
    if (types_of(key, &wording) >> type & 1 || (!required && !lua_toboolean(lua, -1))) continue;
    if (type == LUA_TNIL)
      complain(lua, true, NULL, NULL, lua_pushfstring(lua, "the rules need `%s`", KEYS[key]));
    complain(lua, true, KEYS[key], NULL,
             lua_pushfstring(lua, "`%s` must be %s, not %s", KEYS[key], wording,
                             push_description(lua, -1)));
  }
}

static int64_t read_max_cost(lua_State *lua, int index) {
  if (lua_isinteger(lua, index)) return lua_tointeger(lua, index);
  double bound = lua_toboolean(lua, index) ? floor(lua_tonumber(lua, index)) : INFINITY;
  if (isnan(bound)) complain(lua, true, "max_cost", NULL, "`max_cost` must be a number, not nan");
  return bound >= 0x1p63 ? INT64_MAX : bound < 0 ? -1 : (int64_t)bound;
}

static void refuse_beside_maximize(lua_State *lua, int values) {
  static const struct {
    int key;
    const char *advice;
  } CLASHES[] = {{KEY_COUNT, "a puzzle either counts its solutions or scores them"},
                 {KEY_MAX_COST, "keep what is spent in a field, and let `moves` look at that"},
                 {KEY_PIECES, "pattern databases bound a number of moves, not a gain"},
                 {HOOK_STEPS, "let `moves` make the player's own moves"}};
  for (size_t i = 0; i < sizeof CLASHES / sizeof *CLASHES; i++) {
    const char *key = KEYS[CLASHES[i].key];
    if (lua_toboolean(lua, values + CLASHES[i].key))
      complain(
          lua, true, key, NULL,
          lua_pushfstring(lua, "`%s` does not go with `maximize`: %s", key, CLASHES[i].advice));
  }
}

static void read_declarations(lua_State *lua, const reading *reading) {
  setup *setup = reading->setup;
  problem *problem = &setup->problem;
  int values = reading->values;
  for (int key = 0; key <= KEY_BACKWARD; key++) {
    if (key < HOOK_COUNT) problem->defined[key] = lua_isfunction(lua, values + key);
    if (!lua_toboolean(lua, values + key)) continue;
    lua_pushvalue(lua, values + key);
    lua_rawseti(lua, reading->anchor, key + 1);
  }
  setup->has_spell = lua_toboolean(lua, values + KEY_SPELL);
  setup->has_show = lua_toboolean(lua, values + KEY_SHOW);
  setup->has_write = lua_toboolean(lua, values + KEY_WRITE);
  if (lua_toboolean(lua, values + KEY_BACKWARD)) problem->backward = backward_rules_of(setup);
  problem->maximizing = lua_toboolean(lua, values + KEY_MAXIMIZE);
  if (problem->maximizing) refuse_beside_maximize(lua, values);
  problem->weighted = problem->maximizing || lua_toboolean(lua, values + KEY_WEIGHTED);
  problem->reversible = lua_toboolean(lua, values + KEY_REVERSIBLE);
  problem->ends_at_goal = lua_toboolean(lua, values + KEY_ENDS_AT_GOAL);
  problem->estimated = lua_toboolean(lua, values + KEY_ESTIMATED);
  problem->counting = lua_toboolean(lua, values + KEY_COUNT);
  problem->any =
      lua_isboolean(lua, values + KEY_OPTIMAL) && !lua_toboolean(lua, values + KEY_OPTIMAL);
  if (problem->any && problem->counting)
    complain(lua, true, "optimal", NULL,
             "`count` asks for every solution and `optimal = false` for any one; leave one out");
  problem->hopeless =
      !problem->defined[HOOK_UNSOLVABLE] && lua_toboolean(lua, values + HOOK_UNSOLVABLE);
  problem->max_cost = read_max_cost(lua, values + KEY_MAX_COST);
  if (problem->estimated && !problem->defined[HOOK_HEURISTIC])
    complain(lua, true, "estimated", NULL,
             "the moves are `estimated`, so the rules need `heuristic`");
  if (problem->estimated && problem->maximizing)
    complain(lua, true, "estimated", NULL, "rules that `maximize` cannot be `estimated`");
  if (setup->script->shares && !lua_isfunction(lua, values + KEY_START))
    complain(lua, true, "start", NULL,
             "the puzzle is `shared`, so `start` must be a function of the case");
}

static void read_layout(lua_State *lua, const reading *reading, const pieces *widening) {
  problem *problem = &reading->setup->problem;
  declared_fields declared = declare_fields(lua, reading->setup, reading->values + KEY_STATE);
  lua_rawseti(lua, reading->anchor, SLOT_NAMES);
  for (size_t i = 0; i < declared.count; i++) {
    const char *name = declared.parts[i].name;
    if (widening && strcmp(name, widening->field->name) == 0)
      widen_field(&declared.parts[i], widening->absent);
    if (declared.fields[i].carried && !problem->defined[HOOK_DERIVE])
      complain(lua, true, "state", name,
               lua_pushfstring(lua, "`%s` is carried, so the rules need `derive`", name));
  }
  if (!layout_pack_parts(&problem->layout, declared.parts, declared.fields, declared.count))
    complain(lua, true, "state", NULL,
             lua_pushfstring(lua, "a state may take at most %d bytes", MAX_STATE_WORDS * 8));
}

/* The rules, the case and the options are on top of the stack, and are popped. */
static void read_rules(lua_State *lua, const pieces *widening, setup **made) {
  script *script = script_of(lua);
  int rules = lua_gettop(lua) - 2;
  luaL_checkstack(lua, KEY_END + LUA_MINSTACK, NULL);
  memory *memory = script->runtime.host.memory;
  setup *setup = *made = require_memory(lua, memory_new(memory, sizeof *setup));
  setup->users = 1;
  setup->script = script;
  setup->problem.memory = memory;
  setup->problem.name = script->path;
  setup->problem.hooks = &setup->hooks;
  setup->hooks.interpreter = interpreter_of(setup);
  setup->problem.shared = script->shares;

  lua_createtable(lua, SLOT_VIEWS - 1, 0);
  reading reading = {setup, .anchor = lua_gettop(lua), .values = lua_gettop(lua) + 1};
  lua_pushvalue(lua, -1);
  setup->anchor = luaL_ref(lua, LUA_REGISTRYINDEX);
  for (int i = 0; i < 3; i++) {
    lua_pushvalue(lua, rules + i);
    lua_rawseti(lua, reading.anchor, SLOT_RULES + i);
  }

  push_values(lua, rules);
  read_declarations(lua, &reading);
  read_event_declarations(lua, setup, reading.values + KEY_INCIDENTAL);
  read_layout(lua, &reading, widening);
  if (lua_istable(lua, reading.values + HOOK_GOAL))
    read_goal(lua, setup, reading.values + HOOK_GOAL);
  if (lua_istable(lua, reading.values + KEY_GOALS))
    read_goals(lua, setup, reading.values + KEY_GOALS);
  if (!widening && lua_istable(lua, reading.values + KEY_SYMMETRIES))
    read_symmetries(lua, setup, reading.values + KEY_SYMMETRIES);
  if (!widening && lua_istable(lua, reading.values + KEY_PIECES))
    read_pieces(lua, setup, reading.values + KEY_PIECES);
  problem_prepare(&setup->problem);
  lua_settop(lua, rules - 1);
}

void setup_create(lua_State *lua, int level, int options, setup **made) {
  script *script = script_of(lua);
  script->runtime.random = 0; /* A case must not depend on those before it. */
  script->rare_calls++;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script->definition);
  lua_getfield(lua, -1, "setup");
  lua_remove(lua, -2);
  lua_pushvalue(lua, level);
  lua_pushvalue(lua, options);
  lua_call(lua, 2, 1);
  if (!lua_istable(lua, -1))
    complain(lua, true, NULL, NULL,
             lua_pushfstring(lua, "`setup` must return a table of rules, not %s",
                             push_description(lua, -1)));
  lua_pushvalue(lua, level);
  lua_pushvalue(lua, options);
  read_rules(lua, NULL, made);
}

void setup_from_rules(lua_State *lua, const setup *original, setup **made) {
  for (int slot = SLOT_CASE; slot <= SLOT_OPTIONS; slot++) setup_push(lua, original, slot);
  read_rules(lua, NULL, made);
}

void setup_widen(lua_State *lua, const setup *original, setup **made) {
  for (int slot = SLOT_RULES; slot <= SLOT_OPTIONS; slot++) setup_push(lua, original, slot);
  read_rules(lua, &original->problem.pieces, made);
}

void setup_read_start(lua_State *lua, setup *setup, int level, pz_word *state) {
  if (setup_push(lua, setup, SLOT_START) == LUA_TFUNCTION) {
    lua_pushvalue(lua, level);
    lua_call(lua, 1, 1);
  }
  const char *mistake = read_state(lua, lua_gettop(lua), &setup->problem.layout, state, NULL);
  if (mistake) complain(lua, true, "start", NULL, lua_pushfstring(lua, "in `start`: %s", mistake));
  lua_pop(lua, 1);
}
