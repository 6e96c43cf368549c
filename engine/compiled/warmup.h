/* Decides when rules have done enough work to be worth a faster tier. A puzzle and its replicas
 * share one count, from any thread, and each setup has one of its own. */
#ifndef COMPILED_WARMUP_H
#define COMPILED_WARMUP_H

#include "compiled/native.h"

/* Starts as zeros, but for the first three. Times are in microseconds. */
typedef struct warmup {
  native *native;
  bool has_cache, has_compiler;
  atomic_uint_least64_t setups;
  atomic_uint_least64_t states, slow_time; /* The work so far that C has not served. */
  atomic_uint_least64_t copy_time;         /* What the latest binding took. */
  atomic_uint_least64_t copied_at;         /* The `slow_time` then. */
  atomic_uint_least64_t wait_time;         /* What translating has taken, for any tier. */
  atomic_uint_least64_t counted_setups, counted_time; /* Under any tier that can be bettered. */
  /* The sizes that most of the work has had, and by how much that exceeds all other work. */
  atomic_uint_least64_t common_sizes, common_time;
  /* The work of earlier runs, for any sizes and for the first setup's. */
  atomic_bool has_recalled;
  atomic_int_least64_t recalled, recalled_for_sizes;
  atomic_uint_least64_t first_sizes, first_time;
} warmup;

typedef struct setup_warmup {
  pz_rules_mode mode;
  bool is_only;      /* All the puzzle's cases share this setup. */
  bool expects_work; /* Enough to have its sizes worked out, and use a loaded build for them. */
  native_tier tier;  /* That serves now. */
  double seconds;
  native_trials trials;
} setup_warmup;

void warmup_begin(warmup *warmup, setup_warmup *own, pz_rules_mode mode, bool is_only);

/* The seconds are those of a search. Those of warmup_count_wait() are those of native_bind(). */
void warmup_count(warmup *warmup, setup_warmup *own, uint64_t states, double seconds);
void warmup_count_wait(warmup *warmup, const setup_warmup *own, const native_result *result,
                       double seconds);

/* For a companion, whose work cannot be told from that of the setup that it serves. */
void warmup_count_beside(warmup *warmup, setup_warmup *own, const setup_warmup *counted,
                         double seconds);

/* The first setup is often the only one of a run, so builds for its sizes are preferred. */
static inline bool warmup_prefers_sizes(const setup_warmup *own) {
  return own->is_only || own->trials.serial == 1;
}

/* Whether this tier is better than the present one, and may yet serve. */
bool warmup_allows(const warmup *warmup, const setup_warmup *own, native_tier tier);

/* The effort and the budget that the work so far repays. */
native_request warmup_request(const warmup *warmup, const setup_warmup *own, native_tier tier);

/* The seconds that a search may run before its work should be counted. */
double warmup_interval(const setup_warmup *own);

/* Leaves the work in the cache, so that a series of short runs ends up compiled. */
void warmup_end(const warmup *warmup);

#endif
