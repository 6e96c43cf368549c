#include "bridge/binding.h"

#include <string.h>

/* Asking the cache costs about as much as the first amount of work in Lua. The C compiler runs
 * beside the search, so it is started once the work has cost as much as translating does. */
enum {
  LOOK_AFTER_STATES = 200,
  LOOK_AFTER_MICROSECONDS = 500,
  BUILD_AFTER_STATES = 40000,
  BUILD_AFTER_MICROSECONDS = 30000
};

/* The hooks that a search calls for every state. */
static const unsigned BUSY_HOOKS = 1U << HOOK_MOVES | 1U << HOOK_GOAL | 1U << HOOK_HEURISTIC |
                                   1U << HOOK_PRUNE | 1U << HOOK_SETTLE;

void setup_keep(lua_State *lua, const setup *setup) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->anchor);
  if (lua_rawgeti(lua, -1, SLOT_KEPT) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, SLOT_KEPT);
  }
  lua_pushvalue(lua, -3);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  lua_pop(lua, 3);
}

native_setup push_native_setup(lua_State *lua, const setup *setup) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->script->returned);
  setup_push(lua, setup, SLOT_RULES);
  int top = lua_gettop(lua);
  return (native_setup){lua, top - 1, top, &setup->problem.layout, setup->problem.weighted};
}

/* A bit for each hook that could be in C, and is not. */
static unsigned hooks_in_lua(const setup *setup) {
  unsigned hooks = 0;
  for (hook hook = 0; hook < HOOK_STEPS; hook++)
    if (setup->problem.defined[hook] && !setup->served_by[hook]) hooks |= 1U << hook;
  return hooks;
}

static void install(setup *setup, pz_hooks hooks, const void *data, const char *kind) {
  unsigned wanted = hooks_in_lua(setup);
  if (!(wanted >> HOOK_MOVES & 1)) hooks.moves = NULL;
  if (!(wanted >> HOOK_GOAL & 1)) hooks.goal = NULL;
  if (!(wanted >> HOOK_HEURISTIC & 1)) hooks.heuristic = NULL;
  if (!(wanted >> HOOK_PRUNE & 1)) hooks.prune = NULL;
  if (!(wanted >> HOOK_UNSOLVABLE & 1)) hooks.unsolvable = NULL;
  if (!(wanted >> HOOK_DERIVE & 1)) hooks.derive = NULL;
  if (!(wanted >> HOOK_SETTLE & 1)) hooks.settle = NULL;
  problem_set_native(&setup->problem, &hooks, data);
  for (hook hook = 0; hook < HOOK_STEPS; hook++)
    if (wanted >> hook & 1 && problem_is_native(&setup->problem, hook))
      setup->served_by[hook] = kind;
}

/* ---- Rules that the host registered ---- */

static const void *bind_offer(lua_State *lua, setup *setup, const pz_rules *rules,
                              pz_hooks *hooks) {
  if (!rules->compiled) return bind_override(lua, setup, rules, hooks);
  native_setup subject = push_native_setup(lua, setup);
  const void *data = native_bind_rules(rules, &subject, hooks);
  setup_keep(lua, setup);
  lua_pop(lua, 2);
  return data;
}

static const char *push_stale(lua_State *lua, const script *script, const pz_rules *rules) {
  return lua_pushfstring(
      lua, "%s: %s set aside, since the Lua has changed; its fingerprint is now %s", script->path,
      rules->compiled ? "the compiled rules are" : "the C override is", script->fingerprint);
}

static const char *push_declined(lua_State *lua, const script *script, bool compiled) {
  return lua_pushfstring(lua, "%s: %s", script->path,
                         compiled
                             ? "the compiled rules do not serve a case whose values have other "
                               "types than those they were compiled for"
                             : "the C override does not serve this case");
}

/* Binds the latest offer of one kind that fits, and returns NULL. Otherwise it returns why none
 * does, which lives as long as the setup; "" if there is no offer. */
static const char *take_offer(lua_State *lua, setup *setup, bool compiled) {
  const script *script = setup->script;
  const offers *offers = setup->builds->offers;
  const pz_rules *stale = NULL;
  bool declined = false;
  for (size_t i = offers->count; i--;) {
    const pz_rules *rules = offers->rules[i];
    if (rules->compiled != compiled || strcmp(rules->puzzle, script->name) != 0) continue;
    if (strcmp(rules->fingerprint, script->fingerprint) != 0) {
      stale = rules;
      continue;
    }
    pz_hooks hooks = {0};
    const void *data = bind_offer(lua, setup, rules, &hooks);
    declined = !data;
    if (declined) continue;
    install(setup, hooks, data, compiled ? "compiled" : "c");
    return NULL;
  }
  if (!declined && !stale) return "";
  const char *refusal =
      declined ? push_declined(lua, script, compiled) : push_stale(lua, script, stale);
  setup_keep(lua, setup);
  /* An override may be written for some cases only. Other modes have the refusal as an error. */
  const host *host = &script->runtime.host;
  if (setup->mode == PZ_RULES_AUTO && (compiled || !declined))
    host->notice(host->user, refusal, true);
  return refusal;
}

/* ---- Rules that the engine compiles ---- */

static bool must_stop(void *user) {
  return runtime_expired(user);
}

static void ask_for_build(lua_State *lua, setup *setup, native_effort effort) {
  native_setup subject = push_native_setup(lua, setup);
  native_request request = {effort, hooks_in_lua(setup), effort == NATIVE_WAIT, must_stop,
                            runtime_of(lua)};
  native_result result = {0};
  native_bind(setup->builds->native, &subject, &request, &result);
  setup_keep(lua, setup);
  lua_pop(lua, 2);
  if (result.data) install(setup, result.hooks, result.data, "compiled");
  setup->not_compiled = result.reason;
  setup->compile_pending = result.pending && setup->builds->has_compiler;
  if (result.pending && effort == NATIVE_LOOK) atomic_store(&setup->builds->missed, true);
  if (result.pending && effort == NATIVE_WAIT) runtime_poll(lua);
}

static bool has_done(const builds *builds, uint64_t states, uint64_t microseconds) {
  return atomic_load(&builds->states) >= states ||
         atomic_load(&builds->microseconds) >= microseconds;
}

/* What the work so far is worth. False if nothing yet. */
static bool choose_effort(const builds *builds, native_effort *effort) {
  bool repaid = has_done(builds, BUILD_AFTER_STATES, BUILD_AFTER_MICROSECONDS);
  *effort = repaid && builds->has_compiler ? NATIVE_START : NATIVE_LOOK;
  return *effort == NATIVE_START || (has_done(builds, LOOK_AFTER_STATES, LOOK_AFTER_MICROSECONDS) &&
                                     !atomic_load(&builds->missed));
}

double builds_patience(const builds *builds) {
  bool looked = has_done(builds, LOOK_AFTER_STATES, LOOK_AFTER_MICROSECONDS);
  return (looked ? 10 : 1) * LOOK_AFTER_MICROSECONDS * 1e-6;
}

static void speed_up(lua_State *lua, void *argument) {
  for (setup *setup = argument; setup; setup = setup->widened) {
    native_effort effort;
    if (setup->compile_pending && choose_effort(setup->builds, &effort))
      ask_for_build(lua, setup, effort);
  }
}

pz_status setup_count_work(setup *setup, uint64_t states, double seconds, fault *fault) {
  if (!setup_awaits_build(setup)) return PZ_OK;
  atomic_fetch_add(&setup->builds->states, states);
  atomic_fetch_add(&setup->builds->microseconds, (uint64_t)(seconds * 1e6));
  native_effort effort;
  if (!choose_effort(setup->builds, &effort)) return PZ_OK;
  return runtime_call(&setup->script->runtime, speed_up, setup, fault);
}

static void compile(lua_State *lua, void *argument) {
  setup *setup = argument;
  const char *refusal = hooks_in_lua(setup) ? take_offer(lua, setup, true) : NULL;
  if (!hooks_in_lua(setup)) return;
  if (setup->builds->has_cache) ask_for_build(lua, setup, NATIVE_WAIT);
  if (hooks_in_lua(setup) && refusal && *refusal) {
    const char *reason = setup->not_compiled ? setup->not_compiled : "there is no C compiler";
    setup->not_compiled =
        lua_pushfstring(lua, "%s\nNor can they be made anew: %s", refusal, reason);
    setup_keep(lua, setup);
  }
  if (hooks_in_lua(setup) && !setup->not_compiled)
    setup->not_compiled = "compiled rules need a C compiler and a cache directory";
}

pz_status setup_compile(setup *setup, fault *fault) {
  return runtime_call(&setup->script->runtime, compile, setup, fault);
}

void setup_bind(lua_State *lua, setup *setup, builds *builds, pz_rules_mode mode) {
  setup->builds = builds;
  setup->mode = mode;
  if (mode == PZ_RULES_COMPILED) {
    compile(lua, setup);
    if (hooks_in_lua(setup))
      raise_as(lua, builds->has_compiler ? PZ_ERROR_SCRIPT : PZ_ERROR_USAGE, "%s",
               setup->not_compiled);
  } else if (mode == PZ_RULES_C) {
    const char *refusal = take_offer(lua, setup, false);
    if (refusal && *refusal) raise_as(lua, PZ_ERROR_USAGE, "%s", refusal);
    if (refusal)
      raise_as(lua, PZ_ERROR_USAGE, "%s: no C override is loaded for this puzzle",
               setup->script->path);
  } else if (mode == PZ_RULES_AUTO) {
    take_offer(lua, setup, false);
    if (hooks_in_lua(setup)) take_offer(lua, setup, true);
    setup->compile_pending = builds->has_cache && hooks_in_lua(setup) & BUSY_HOOKS;
    speed_up(lua, setup);
  }
}
