/* Chooses what serves each hook of a setup: an override, compiled rules, or the Lua itself. */
#ifndef BRIDGE_BINDING_H
#define BRIDGE_BINDING_H

#include "bridge/setup.h"
#include "compiled/warmup.h"
#include "rules/profiler.h"

/* The rules that a host has registered, oldest first. */
typedef struct registered_rules {
  const pz_rules **rules;
  size_t count;
} registered_rules;

/* What a puzzle and its replicas have in common. */
typedef struct builds {
  const registered_rules *registered;
  profiler *profiler; /* NULL unless the host has started a profile. */
  warmup warmup;
} builds;

/* Call before a puzzle's script is closed. */
void builds_finish(builds *builds, script *script);

/* Whether a faster tier may yet take over, so that work is to be counted. */
static inline bool setup_awaits_build(const setup *setup) {
  while (setup && !setup->compile_pending) setup = setup->companion;
  return setup != NULL;
}

/* The same, or a search may yet make a companion, which would await a build of its own. */
static inline bool setup_may_await_build(const setup *setup) {
  const pz_field *field = setup->problem.pieces.field;
  bool may_widen = field && field->kind == PZ_FIELD_ARRAY && !setup->widened;
  bool may_reverse = setup->problem.backward.open && setup->mode != PZ_RULES_LUA;
  return setup_awaits_build(setup) || (may_widen && setup->mode == PZ_RULES_AUTO) || may_reverse;
}

/* Counts work, and binds faster rules if they are ready, or works on them if that is now repaid:
 * until `pause_at` at the latest, unless that is 0. */
void setup_count_work(setup *setup, uint64_t states, double seconds, double pause_at);

/* The same before a step that ends at this time, which would otherwise leave none for translating.
 */
void setup_begin_step(setup *setup, double pause_at);

/* Compiles what it can, to C or else for the machine, and waits for that. Gives no notice. */
pz_status setup_compile(setup *setup, fault *fault);

/* From now on, compiled rules give this setup's events. Without this, the interpreter has to. */
pz_status setup_ask_for_events(setup *setup, fault *fault);

/* A problem's pieces.warn_of_cache, whose context is the setup. */
void setup_warn_of_cache(void *context);

/* Compiled rules work on a copy of what the hooks captured, and any script may have changed the
 * original. Call this before they run: it copies anew if so, or else leaves the hooks to Lua. */
void setup_refresh(setup *setup);

/* ---- For work in a protected call ---- */

/* Call once, on a new setup. Raises if `mode` cannot be had. */
void setup_bind(lua_State *lua, setup *setup, builds *builds, pz_rules_mode mode);

/* setup_refresh(), for a new case whose `start` has been read. */
void setup_refresh_for_case(lua_State *lua, setup *setup);

/* Pushes two values, which the result refers to. */
native_setup push_native_setup(lua_State *lua, const setup *setup);

/* Pops a value, which then lives as long as the setup. */
void setup_keep(lua_State *lua, const setup *setup);

/* In override.c: calls the `bind` of hand-written rules. */
const void *bind_override(lua_State *lua, setup *setup, const pz_rules *rules, pz_hooks *hooks);

#endif
