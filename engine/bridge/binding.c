#include "bridge/binding.h"

#include "os/os.h"

#include <math.h>
#include <string.h>

/* The hooks that a search calls for every state. */
static const unsigned BUSY_HOOKS = 1U << HOOK_MOVES | 1U << HOOK_GOAL | 1U << HOOK_HEURISTIC |
                                   1U << HOOK_PRUNE | 1U << HOOK_SETTLE | 1U << HOOK_LEGAL |
                                   1U << HOOK_GUIDE;

static const char COMPILED[] = "compiled", MACHINE[] = "vm";

static bool is_translated(const setup *setup, hook hook) {
  return setup->served_by[hook] == COMPILED || setup->served_by[hook] == MACHINE;
}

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

static bool start_is_function(lua_State *lua, const setup *setup) {
  bool is_function = setup_push(lua, setup, SLOT_START) == LUA_TFUNCTION;
  lua_pop(lua, 1);
  return is_function;
}

native_setup push_native_setup(lua_State *lua, const setup *setup) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->script->returned);
  setup_push(lua, setup, SLOT_RULES);
  int top = lua_gettop(lua);
  /* Most setups are searched once, with no Lua in between. Any other is copied a second time. */
  bool watched = setup->was_stale || start_is_function(lua, setup);
  return (native_setup){lua,
                        top - 1,
                        top,
                        &setup->problem.layout,
                        setup->problem.weighted,
                        setup->problem.maximizing,
                        watched,
                        setup->builds->profiler,
                        setup->hooks.gives_events,
                        setup->forward != NULL};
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
  hook_table_install(&setup->hooks, &hooks, data, wanted);
  for (hook hook = 0; hook < HOOK_STEPS; hook++)
    if (wanted >> hook & 1 && problem_is_native(&setup->problem, hook))
      setup->served_by[hook] = kind;
}

/* Pops a value into a place of the anchor. */
static void binding_store(lua_State *lua, const setup *setup, slot slot) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->anchor);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, slot);
  lua_pop(lua, 1);
}

/* The labels of a case's solution may point into the copy. Returns how many are kept. */
static lua_Integer retire_copy(lua_State *lua, const setup *setup, bool in_use) {
  if (setup_push(lua, setup, SLOT_OLD_COPIES) == LUA_TNIL || !in_use) {
    lua_pop(lua, 1);
    lua_newtable(lua);
  }
  lua_Integer count = (lua_Integer)lua_rawlen(lua, -1) + 1;
  setup_push(lua, setup, SLOT_COPY);
  lua_rawseti(lua, -2, count);
  binding_store(lua, setup, SLOT_OLD_COPIES);
  return count;
}

static void uninstall_compiled(setup *setup) {
  for (hook hook = 0; hook < HOOK_STEPS; hook++) {
    if (!is_translated(setup, hook)) continue;
    setup->served_by[hook] = NULL;
    hook_table_uninstall(&setup->hooks, hook);
  }
  setup->has_copy = setup->copy_is_private = setup->compile_pending = false;
  setup->warmup.tier = TIER_LUA;
}

/* Pops the copy that `data` lies in. */
static void install_compiled(lua_State *lua, setup *setup, pz_hooks hooks, const void *data,
                             native_tier tier) {
  if (setup->has_copy) retire_copy(lua, setup, true);
  binding_store(lua, setup, SLOT_COPY);
  uninstall_compiled(setup);
  unsigned before = hooks_in_lua(setup);
  install(setup, hooks, data, tier >= TIER_C ? COMPILED : MACHINE);
  setup->warmup.tier = tier;
  setup->has_copy = hooks_in_lua(setup) != before;
  setup->checked_call = setup->script->runtime.calls;
  setup->checked_rare_call = setup->script->rare_calls;
}

/* The interpreter keeps the hooks that `setup` returned, whatever their table holds later. */
static bool has_same_hooks(lua_State *lua, const setup *setup) {
  bool same = true;
  setup_push(lua, setup, SLOT_RULES);
  for (hook hook = 0; same && hook < HOOK_STEPS; hook++) {
    if (!setup->problem.defined[hook]) continue;
    lua_pushstring(lua, HOOK_NAMES[hook]);
    lua_rawget(lua, -2);
    setup_push(lua, setup, (int)hook + 1);
    same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
  }
  lua_pop(lua, 1);
  return same;
}

/* ---- Rules that the host registered ---- */

static bool bind_registered(lua_State *lua, setup *setup, const pz_rules *rules,
                            const char **misfit) {
  pz_hooks hooks = {0};
  if (!rules->compiled) {
    const void *data = bind_override(lua, setup, rules, &hooks);
    if (setup->hooks.gives_events) hooks.moves = NULL;
    if (data) install(setup, hooks, data, "c");
    return data != NULL;
  }
  if (setup->hooks.gives_events) return false;
  native_setup subject = push_native_setup(lua, setup);
  const void *data = native_bind_rules(rules, &subject, &hooks, misfit);
  if (data) install_compiled(lua, setup, hooks, data, TIER_C_SIZES);
  lua_settop(lua, subject.puzzle - 1);
  return data != NULL;
}

static const char *push_stale(lua_State *lua, const script *script, const pz_rules *rules) {
  return lua_pushfstring(
      lua, "%s: %s set aside, since the Lua has changed; its fingerprint is now %s", script->path,
      rules->compiled ? "the compiled rules are" : "the C override is", script->fingerprint);
}

static const char *push_declined(lua_State *lua, const setup *setup, bool compiled,
                                 const char *misfit) {
  const script *script = setup->script;
  if (compiled && setup->hooks.gives_events)
    return lua_pushfstring(lua, "%s: the compiled rules do not serve a question on events",
                           script->path);
  if (!compiled)
    return lua_pushfstring(lua, "%s: the C override does not serve this case", script->path);
  return lua_pushfstring(lua,
                         "%s: the compiled rules do not serve a case whose values have other "
                         "types than those they were compiled for: see `%s`",
                         script->path, misfit ? misfit : "setup");
}

/* Binds the latest registered rules of one kind that fit, and returns NULL. Otherwise it returns
 * why none do, which lives as long as the setup; "" if there are none. */
static const char *take_registered(lua_State *lua, setup *setup, bool compiled) {
  const script *script = setup->script;
  const registered_rules *registered = setup->builds->registered;
  const pz_rules *stale = NULL;
  const char *misfit = NULL;
  bool declined = false;
  for (size_t i = setup->forward ? 0 : registered->count; i--;) {
    const pz_rules *rules = registered->rules[i];
    if (rules->compiled != compiled || strcmp(rules->puzzle, script->name) != 0) continue;
    if (strcmp(rules->fingerprint, script->fingerprint) != 0) {
      stale = rules;
      continue;
    }
    if (bind_registered(lua, setup, rules, &misfit)) return NULL;
    declined = true;
  }
  if (!declined && !stale) return "";
  const char *refusal =
      declined ? push_declined(lua, setup, compiled, misfit) : push_stale(lua, script, stale);
  setup_keep(lua, setup);
  setup->misfits = compiled && declined;
  /* An override may be written for some cases only. Other modes have the refusal as an error. */
  const host *host = &script->runtime.host;
  if (setup->mode == PZ_RULES_AUTO && (compiled || !declined))
    host->notice(host->user, refusal, true);
  return refusal;
}

/* ---- Rules that the engine compiles ---- */

static bool binding_must_stop(void *user) {
  return runtime_expired(user);
}

static bool may_speed_up(const setup *setup) {
  /* Where nothing that matters has compiled, no other tier will do better. */
  unsigned busy = 0;
  for (hook hook = 0; hook < HOOK_STEPS; hook++)
    if (setup->warmup.tier == TIER_LUA ? hooks_in_lua(setup) >> hook & 1
                                       : is_translated(setup, hook))
      busy |= BUSY_HOOKS & 1U << hook;
  for (native_tier tier = TIER_VM; busy && tier < TIER_COUNT; tier++)
    if (warmup_allows(&setup->builds->warmup, &setup->warmup, tier)) return true;
  return false;
}

/* Returns whether a build was bound. */
static bool ask_for_build(lua_State *lua, setup *setup, native_request request) {
  warmup *warmup = &setup->builds->warmup;
  native_setup subject = push_native_setup(lua, setup);
  request.wanted = hooks_in_lua(setup);
  request.pace.must_stop = binding_must_stop;
  request.pace.user = runtime_of(lua);
  native_result result;
  double began = clock_seconds();
  native_bind(warmup->native, &subject, &setup->warmup.trials, &request, &result);
  warmup_count_wait(warmup, &setup->warmup, &result, clock_seconds() - began);
  if (result.data) install_compiled(lua, setup, result.hooks, result.data, request.tier);
  lua_settop(lua, subject.puzzle - 1);
  if (result.data || (result.reason && !setup->has_copy)) setup->not_compiled = result.reason;
  /* The host asked for these rules, and they are not at fault. */
  if (result.lacks_memory && request.effort == NATIVE_WAIT && setup->mode != PZ_RULES_AUTO)
    raise_no_memory(lua);
  if (!result.data && !result.reason && request.effort == NATIVE_WAIT) runtime_poll(lua);
  return result.data != NULL;
}

typedef struct speeding {
  setup *setup;
  double pause_at; /* 0 for no bound; negative for no translating. */
} speeding;

static int climb_tiers(lua_State *lua) {
  const speeding *job = lua_touserdata(lua, 1);
  setup *setup = job->setup;
  bool is_making_c = false;
  if (!has_same_hooks(lua, setup)) return 0;
  for (native_tier tier = TIER_COUNT - 1; tier > setup->warmup.tier; tier--) {
    native_request request = warmup_request(&setup->builds->warmup, &setup->warmup, tier);
    if (is_making_c && tier >= TIER_C && request.effort > NATIVE_LOOK) request.effort = NATIVE_LOOK;
    /* A case's preparation has no bound of its own, so it leaves translating to the search. */
    if (job->pause_at < 0 && request.effort > NATIVE_LOOK) request.effort = NATIVE_LOOK;
    request.pace = (native_pace){.pause_at = job->pause_at, .is_step = job->pause_at > 0};
    request.quiet = setup->mode != PZ_RULES_AUTO;
    if (request.effort) ask_for_build(lua, setup, request);
    is_making_c |= request.effort == NATIVE_START;
  }
  setup->compile_pending = may_speed_up(setup);
  return 0;
}

static bool is_due(const setup *setup) {
  for (native_tier tier = TIER_VM; setup->compile_pending && tier < TIER_COUNT; tier++)
    if (warmup_request(&setup->builds->warmup, &setup->warmup, tier).effort) return true;
  return false;
}

/* If memory runs out, the setup stays as it is for good, and the search gets that memory back. */
static void speed_up(lua_State *lua, void *argument) {
  for (speeding job = *(speeding *)argument; job.setup; job.setup = job.setup->companion) {
    if (!is_due(job.setup)) continue;
    job.setup->compile_pending = false;
    lua_pushcfunction(lua, climb_tiers);
    lua_pushlightuserdata(lua, &job);
    if (lua_pcall(lua, 1, 0, 0) == LUA_OK) continue;
    lua_pop(lua, 1);
    lua_gc(lua, LUA_GCCOLLECT);
  }
}

void setup_count_work(setup *setup, uint64_t states, double seconds, double pause_at) {
  if (!setup_awaits_build(setup)) return;
  warmup_count(&setup->builds->warmup, &setup->warmup, states, seconds);
  bool any_is_due = is_due(setup);
  for (struct setup *each = setup->companion; each; each = each->companion) {
    warmup_count_beside(&setup->builds->warmup, &each->warmup, &setup->warmup, seconds);
    any_is_due |= is_due(each);
  }
  if (!any_is_due) return;
  /* No script runs, so a copy that was current stays so. */
  runtime *runtime = &setup->script->runtime;
  for (struct setup *each = setup; each; each = each->companion)
    each->checked_call += each->checked_call == runtime->calls;
  runtime_call(runtime, speed_up, &(speeding){setup, pause_at}, &(fault){0});
}

void setup_begin_step(setup *setup, double pause_at) {
  if (pause_at <= 0) return;
  double now = clock_seconds();
  setup_count_work(setup, 0, 0, now + (pause_at - now) * 2 / 3);
}

/* Waits for rules on the virtual machine or in C. Those for the setup's sizes are taken if they are
 * at hand, or cost no more. */
static void wait_for_tier(lua_State *lua, setup *setup, native_tier general) {
  const setup_warmup *own = &setup->warmup;
  native_request request = {general + 1, NATIVE_WAIT, INFINITY, .quiet = true};
  if (general == TIER_C && !own->is_only) request.effort = NATIVE_LOOK;
  if (!warmup_prefers_sizes(own)) request.effort = own->expects_work ? NATIVE_LOADED : NATIVE_NONE;
  if (request.effort && ask_for_build(lua, setup, request)) return;
  request.tier = general;
  request.effort = NATIVE_WAIT;
  ask_for_build(lua, setup, request);
}

/* The machine stands in for C if `any_tier` is set, or where the host's own compiled rules do not
 * fit. */
static void compile_all(lua_State *lua, setup *setup, bool any_tier) {
  bool wants_c = setup->mode != PZ_RULES_VM;
  const char *refusal =
      wants_c && hooks_in_lua(setup) && !setup->has_copy ? take_registered(lua, setup, true) : NULL;
  if (!hooks_in_lua(setup) || setup->has_copy) return;
  if (wants_c && setup->builds->warmup.has_cache) wait_for_tier(lua, setup, TIER_C);
  if (setup->warmup.tier == TIER_LUA && (!wants_c || any_tier || setup->misfits)) {
    const host *host = &setup->script->runtime.host;
    wait_for_tier(lua, setup, TIER_VM);
    if (setup->misfits && !hooks_in_lua(setup)) host->notice(host->user, refusal, true);
  }
  if (hooks_in_lua(setup) && refusal && *refusal) {
    const char *reason = setup->not_compiled ? setup->not_compiled : "there is no C compiler";
    setup->not_compiled =
        lua_pushfstring(lua, "%s\nNor can they be made anew: %s", refusal, reason);
    setup_keep(lua, setup);
  }
  if (hooks_in_lua(setup) && !setup->not_compiled)
    setup->not_compiled = "compiled rules need a C compiler and a cache directory";
  setup->compile_pending = !any_tier && may_speed_up(setup);
}

static void compile_for_check(lua_State *lua, void *setup) {
  compile_all(lua, setup, true);
}

void setup_warn_of_cache(void *context) {
  native_warn_of_cache(((const setup *)context)->builds->warmup.native);
}

pz_status setup_compile(setup *setup, fault *fault) {
  return runtime_call(&setup->script->runtime, compile_for_check, setup, fault);
}

/* Binds what is at hand, and builds only when the work repays that. */
static void bind_compiled(lua_State *lua, setup *setup) {
  if (hooks_in_lua(setup)) take_registered(lua, setup, true);
  /* A host that brings compiled rules expects speed from the first state. */
  if (setup->misfits && !setup->has_copy) wait_for_tier(lua, setup, TIER_VM);
  setup->compile_pending = may_speed_up(setup);
  speed_up(lua, &(speeding){setup, -1});
}

/* Rules that go backward have their case's serial, or the two would drop each other's translations.
 */
static void begin_binding(setup *setup, pz_rules_mode mode) {
  setup->mode = mode;
  bool is_only = setup->script->shares_all && !setup->forward;
  warmup_begin(&setup->builds->warmup, &setup->warmup, mode, is_only);
  if (setup->forward) setup->warmup.trials.serial = setup->forward->warmup.trials.serial;
}

static void bind_by_mode(lua_State *lua, setup *setup, pz_rules_mode mode) {
  builds *builds = setup->builds;
  begin_binding(setup, mode);
  if (mode == PZ_RULES_COMPILED || mode == PZ_RULES_VM) {
    compile_all(lua, setup, false);
    bool can_build = mode == PZ_RULES_VM || builds->warmup.has_compiler;
    if (hooks_in_lua(setup))
      raise_as(lua, can_build ? PZ_ERROR_SCRIPT : PZ_ERROR_USAGE, "%s", setup->not_compiled);
  } else if (mode == PZ_RULES_C) {
    const char *refusal = take_registered(lua, setup, false);
    if (refusal && *refusal) raise_as(lua, PZ_ERROR_USAGE, "%s", refusal);
    if (refusal)
      raise_as(lua, PZ_ERROR_USAGE, "%s: no C override is loaded for this puzzle",
               setup->script->path);
  } else if (mode == PZ_RULES_AUTO) {
    take_registered(lua, setup, false);
    bind_compiled(lua, setup);
  }
}

/* Only the machine can tell one line from another, so it serves every hook that it can. */
static void bind_for_profile(lua_State *lua, setup *setup, pz_rules_mode mode) {
  profiler *profiler = setup->hooks.profiler = setup->builds->profiler;
  profile_spot *outside = profile_enter(&profiler->preparing);
  if (mode == PZ_RULES_AUTO) {
    begin_binding(setup, PZ_RULES_VM);
    compile_all(lua, setup, false);
  } else {
    bind_by_mode(lua, setup, mode);
  }
  for (hook hook = 0; hook < HOOK_COUNT; hook++)
    if (setup->problem.defined[hook])
      profiler_describe_hook(profiler, hook, setup_rules_name(setup, hook),
                             hooks_in_lua(setup) >> hook & 1 ? setup->not_compiled : NULL);
  profile_enter(outside);
}

void setup_bind(lua_State *lua, setup *setup, builds *builds, pz_rules_mode mode) {
  setup->builds = builds;
  if (builds->profiler)
    bind_for_profile(lua, setup, mode);
  else
    bind_by_mode(lua, setup, mode);
}

static void finish_builds(lua_State *lua, void *builds) {
  bool cancelled = atomic_load(&runtime_of(lua)->host.cancellation->requests) > 0;
  native_finish(((struct builds *)builds)->warmup.native, lua, cancelled);
}

void builds_finish(builds *builds, script *script) {
  if (builds->warmup.has_compiler && script->runtime.lua && script->definition)
    runtime_call(&script->runtime, finish_builds, builds, &(fault){0});
}

/* ---- Keeping the copy up to date ---- */

/* A setup that goes on changing while a case is open stays in Lua after this many copies. */
enum { MAX_OLD_COPIES = 16 };

/* Pushes a list of the functions that cannot have changed anything since the last check: rare
 * calls are counted, and the compiler has seen all that its hooks write. */
static void push_harmless_functions(lua_State *lua, const setup *setup) {
  static const char *const RARE[] = {"setup", "propose", "read_answer"};
  enum { RARE_COUNT = sizeof RARE / sizeof *RARE };
  lua_createtable(lua, HOOK_STEPS + RARE_COUNT, 0);
  for (hook hook = 0; hook < HOOK_STEPS; hook++) {
    if (!is_translated(setup, hook)) continue;
    setup_push(lua, setup, (int)hook + 1);
    lua_rawseti(lua, -2, hook + 1);
  }
  lua_rawgeti(lua, LUA_REGISTRYINDEX, setup->script->definition);
  for (int i = 0; i < RARE_COUNT; i++) {
    lua_getfield(lua, -1, RARE[i]);
    lua_rawseti(lua, -3, HOOK_STEPS + 1 + i);
  }
  lua_pop(lua, 1);
}

/* Whether one of those functions may have changed or handed out something after all. */
static bool may_have_escaped(const setup *setup) {
  return setup->label_escaped || setup->checked_rare_call != setup->script->rare_calls;
}

static bool is_watched(const setup *setup) {
  return setup->has_copy && (!setup->copy_is_private || may_have_escaped(setup));
}

static bool is_current(lua_State *lua, setup *setup) {
  setup_push(lua, setup, SLOT_COPY);
  int copy = lua_gettop(lua);
  if (may_have_escaped(setup)) {
    native_expose(lua, copy);
    setup->copy_is_private = false;
  }
  bool worth_narrowing = false, current = native_is_current(lua, copy, &worth_narrowing);
  if (current && worth_narrowing) {
    push_harmless_functions(lua, setup);
    setup->copy_is_private = native_narrow(lua, copy, copy + 1);
  }
  lua_settop(lua, copy - 1);
  setup->checked_call = setup->script->runtime.calls;
  setup->checked_rare_call = setup->script->rare_calls;
  return current;
}

static void rebind(lua_State *lua, setup *setup, bool in_use) {
  uninstall_compiled(setup);
  memset(setup->warmup.trials.builds, 0, sizeof setup->warmup.trials.builds);
  if (retire_copy(lua, setup, in_use) > MAX_OLD_COPIES || !has_same_hooks(lua, setup)) return;
  if (setup->mode == PZ_RULES_AUTO)
    bind_compiled(lua, setup);
  else
    compile_all(lua, setup, false);
}

static void refresh(lua_State *lua, setup *first, bool in_use) {
  for (setup *setup = first; setup; setup = setup->companion) {
    if (!is_watched(setup) || is_current(lua, setup)) continue;
    setup->was_stale = true;
    rebind(lua, setup, in_use);
  }
}

static void refresh_in_use(lua_State *lua, void *setup) {
  refresh(lua, setup, true);
}

static bool may_be_stale(const setup *setup) {
  for (; setup; setup = setup->companion)
    if (is_watched(setup) && setup->checked_call != setup->script->runtime.calls) return true;
  return false;
}

void setup_refresh(setup *setup) {
  runtime *runtime = &setup->script->runtime;
  fault ignored;
  if (!may_be_stale(setup) || lua_getstack(runtime->lua, 0, &(lua_Debug){0})) return;
  if (!runtime_call(runtime, refresh_in_use, setup, &ignored)) return;
  for (; setup; setup = setup->companion) uninstall_compiled(setup);
}

void setup_refresh_for_case(lua_State *lua, setup *setup) {
  /* One use is the new case's, and one the puzzle's own. */
  if (may_be_stale(setup) || (is_watched(setup) && start_is_function(lua, setup)))
    refresh(lua, setup, setup->users > 2);
}

/* ---- Events ---- */

static void rebind_for_events(lua_State *lua, void *argument) {
  setup *setup = argument;
  setup->served_by[HOOK_MOVES] = NULL;
  hook_table_uninstall(&setup->hooks, HOOK_MOVES);
  setup->hooks.gives_events = true;
  if (setup->mode != PZ_RULES_LUA && setup->mode != PZ_RULES_C) rebind(lua, setup, true);
}

pz_status setup_ask_for_events(setup *setup, fault *fault) {
  if (!setup->problem.has_events || setup->hooks.gives_events) return PZ_OK;
  return runtime_call(&setup->script->runtime, rebind_for_events, setup, fault);
}
