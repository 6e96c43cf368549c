/* Compiled rules: translates a puzzle's hooks for the virtual machine or to C, builds, caches and
 * loads the result, and binds it to one setup after another.
 *
 * Functions that take a lua_State must run in a protected call. They run no script, and raise
 * only for lack of memory. Any thread may call them, each with its own state. */
#ifndef COMPILED_NATIVE_H
#define COMPILED_NATIVE_H

#include "base/text.h"
#include "rules/problem.h"
#include "sandbox/runtime.h"

/* One puzzle's builds. It must outlive every problem that it was bound to. */
typedef struct native native;

/* The strings are borrowed for the life of the builds. */
typedef struct native_options {
  const char *cache_directory, *compiler;          /* Either may be NULL, and no C is then built. */
  void (*notice)(void *user, const char *message); /* Called once for each reason; may be NULL. */
  void *notice_user;
  const char *without; /* Optimisations to leave out, with commas between; or NULL. */
} native_options;

native *native_new(memory *memory, const native_options *options); /* NULL: no memory. */
/* A C compiler that is still running goes on, for the next run's sake. */
void native_free(native *native);

/* Gives the notice that the cache directory is of no use. */
void native_warn_of_cache(const native *native);

/* What one call of `setup` made. */
typedef struct native_setup {
  lua_State *lua;
  int puzzle, rules;    /* Absolute stack indexes: what the file returned, and what `setup` did. */
  const layout *layout; /* Must outlive the binding. */
  bool weighted, maximizes;
  bool watched; /* Whether to prepare for native_is_current(), which costs about half a copy. */
  struct profiler *profiler; /* NULL unless the puzzle is profiled. */
  bool gives_events;         /* Builds for any other setup have no trace of events. */
  bool is_backward;          /* Its hooks are others, and so are its builds. */
} native_setup;

/* The forms of a puzzle's rules, slowest first. Those with SIZES take one setup's layout and
 * captured numbers as constants. */
typedef enum native_tier {
  TIER_LUA,
  TIER_VM,
  TIER_VM_SIZES,
  TIER_C,
  TIER_C_SIZES,
  TIER_COUNT
} native_tier;

static inline bool tier_has_sizes(native_tier tier) {
  return tier == TIER_VM_SIZES || tier == TIER_C_SIZES;
}

/* What has been tried for one setup. Starts as zeros. */
typedef struct native_trials {
  uint64_t serial; /* Tells the setup from all others. The caller sets it, from 1. */
  uint64_t sizes;  /* From hash_of_sizes(); 0 until it is needed. */
  size_t builds[TIER_COUNT];
  const char *hopeless[TIER_COUNT]; /* Why no build can come; or NULL. */
} native_trials;

typedef enum native_effort {
  NATIVE_NONE,
  NATIVE_LOADED, /* Use a build that is loaded. */
  NATIVE_LOOK,   /* Or one in the cache. */
  NATIVE_START,  /* Or work towards one, without waiting for the C compiler. */
  NATIVE_WAIT    /* Or make one. */
} native_effort;

typedef struct native_pace {
  double pause_at;               /* By clock_seconds(); 0 for never. */
  bool is_step;                  /* A host is waiting, so even a millisecond more matters. */
  bool (*must_stop)(void *user); /* May be NULL. */
  void *user;
} native_pace;

typedef struct native_request {
  native_tier tier;
  native_effort effort;
  /* The seconds that a translation may have taken, in all its slices, by the end of this call. If
   * that is infinite for NATIVE_START, native_finish() completes one to C. */
  double budget;
  unsigned wanted; /* A bit, 1 << HOOK_..., for each hook that no override serves. */
  bool quiet;      /* Give no notice, since the caller makes `reason` an error. */
  native_pace pace;
} native_request;

/* With neither `data` nor `reason`, ask again, later or with more effort. */
typedef struct native_result {
  pz_hooks hooks; /* For hook_table_install(). */
  const void *data;
  double copy_seconds;
  /* Why some wanted hook that the rules define stays in Lua, or NULL. It lives as long as the
   * builds: "FILE:LINE: `moves` is not compiled: CONSTRUCT; ADVICE". */
  const char *reason;
  bool lacks_memory; /* That is the reason. */
} native_result;

/* Pushes one value, which the caller must keep for as long as it uses the result. */
void native_bind(native *native, const native_setup *setup, native_trials *trials,
                 const native_request *request, native_result *result);

/* Call before closing a Lua state. After a cancellation, it stops the C compiler instead. */
void native_finish(native *native, lua_State *lua, bool cancelled);

/* The seconds of work that runs have done for want of C, with any sizes (0) or these. Both need an
 * earlier native_bind(). */
double native_recall_work(const native *native, uint64_t sizes);
void native_remember_work(const native *native, uint64_t sizes, double seconds);

/* Binds the output of `engine compile`, whose fingerprint the caller has checked. Returns the
 * hooks' data, or NULL if they do not fit this setup; `misfit` is then as for capture_values().
 * Pushes one value, as native_bind() does. */
const void *native_bind_rules(const pz_rules *rules, const native_setup *setup, pz_hooks *hooks,
                              const char **misfit);

/* In sizes.c: a hash of the layout and of the numbers that the hooks are likely to take as sizes.
 * It only names builds: their plans check what they assume. Never 0. */
uint64_t hash_of_sizes(const native_setup *setup);

/* ---- In originals.c. `copy` is the value that one of those two functions pushed. ---- */

/* False if Lua has since changed something that was copied, or the setup was not `watched`. */
bool native_is_current(lua_State *lua, int copy, bool *worth_narrowing);

/* From now on, checks only what scripts can reach without running a function in the list
 * `excluded`. True if that is nothing. */
bool native_narrow(lua_State *lua, int copy, int excluded);

/* Undoes that. */
void native_expose(lua_State *lua, int copy);

#endif
