#include "search/job.h"

#include <string.h>

/* Looks at the clock are spaced to fall about this many seconds apart. */
static const double POLL_INTERVAL = 100e-6;
enum { MAX_POLL_STRIDE = 8192 };

/* A store that has grown past this is freed, not kept for the next case. */
static const size_t MAX_SPARE_BYTES = (size_t)48 << 20;

static uint64_t share_of(uint64_t end, uint64_t spent, size_t shares) {
  if (end == NO_BOUND) return NO_BOUND;
  return end > spent ? (end - spent + shares - 1) / shares : 0;
}

void worker_brief(worker *worker, size_t shares) {
  job *job = worker->job;
  job->work += worker->expanded;
  if (!job->aside) {
    job->expanded += worker->expanded;
    job->generated += worker->generated;
  }
  bool limited = job->allowance.node_limit && !job->aside;
  worker->expanded = worker->generated = worker->next_poll = 0;
  worker->node_quota = share_of(limited ? job->allowance.node_limit : NO_BOUND, job->expanded, 1);
  worker->turn_quota = share_of(job->turn_end, job->work, shares);
  worker->pause_quota = share_of(job->pause_after, job->work, shares);
  worker->runner.alarm = job->allowance.alarm;
}

void job_set_aside(job *job, bool aside) {
  worker_brief(job->workers[0], 1);
  job->aside = aside;
  worker_brief(job->workers[0], 1);
}

static void pace(worker *worker, double now) {
  double gap = now - worker->polled_at;
  worker->polled_at = now;
  /* A look that comes early, as a spell begins or a table grows, says nothing of the stride. */
  if (!worker->expanded || worker->expanded < worker->next_poll) return;
  if (gap > 2 * POLL_INTERVAL)
    worker->poll_stride /= 4;
  else if (gap < POLL_INTERVAL / 2 && worker->poll_stride < MAX_POLL_STRIDE)
    worker->poll_stride = 2 * worker->poll_stride + 16;
}

halt worker_poll(worker *worker) {
  const allowance *allowance = &worker->job->allowance;
  const atomic_bool *cancelled = allowance->alarm.cancelled;
  if (cancelled && atomic_load_explicit(cancelled, memory_order_relaxed)) return CANCELLED;
  if (worker->expanded >= worker->turn_quota ||
      atomic_load_explicit(&worker->job->recalled, memory_order_relaxed))
    return TURN_OVER;
  double now = clock_seconds();
  if (allowance->alarm.deadline > 0 && now >= allowance->alarm.deadline) return OUT_OF_TIME;
  /* However short a step is, it gets something done. */
  bool due = worker->expanded >= worker->pause_quota ||
             (allowance->pause_at > 0 && now >= allowance->pause_at);
  if (due && worker->has_begun) return PAUSED;
  worker->has_begun = true;
  pace(worker, now);
  worker->next_poll = worker->expanded + worker->poll_stride;
  if (worker->next_poll > worker->turn_quota) worker->next_poll = worker->turn_quota;
  return GO_ON;
}

halt halt_for_failure(pz_status status) {
  switch (status) {
  case PZ_ERROR_MEMORY: return OUT_OF_MEMORY;
  case PZ_ERROR_TIME: return OUT_OF_TIME;
  case PZ_ERROR_CANCELLED: return CANCELLED;
  default: return FAILED;
  }
}

halt worker_fail(worker *worker, const char *cause) {
  fail(&worker->runner.fault, PZ_ERROR_SCRIPT, "%s: %s", worker->job->problem->name, cause);
  return FAILED;
}

halt not_reversible(worker *worker) {
  return worker_fail(worker,
                     "the rules are declared reversible, but a move cannot be undone by one "
                     "of the same cost; `engine check` finds it");
}

halt broken_permutation(worker *worker) {
  const layout *layout = &worker->job->problem->layout;
  const char *name = NULL;
  size_t permutations = 0;
  for (size_t i = 0; i < layout->field_count; i++) {
    if (layout->fields[i].kind != PZ_FIELD_PERMUTATION || layout->fields[i].carried) continue;
    name = layout->fields[i].name;
    permutations++;
  }
  fail(&worker->runner.fault, PZ_ERROR_SCRIPT,
       "%s: a move left the permutation `%s`%s with the same value twice; `engine check` finds it",
       worker->job->problem->name, name, permutations > 1 ? ", or another," : "");
  return FAILED;
}

store job_take_store(job *job, size_t words, size_t note_size, bool flags_only) {
  store taken = {.memory = job->memory};
  for (size_t i = 0; i < SPARE_STORES && !taken.states; i++) {
    if (!job->spare_stores[i].states) continue;
    taken = job->spare_stores[i];
    job->spare_stores[i] = (store){0};
  }
  store_reset(&taken,
              (store_shape){&job->problem->ranking, job->key_words, words, note_size, flags_only});
  return taken;
}

void job_return_store(job *job, store *store) {
  size_t held = memory_size(store->states) + memory_size(store->notes) + memory_size(store->index);
  bool worth_keeping =
      store->states && held <= MAX_SPARE_BYTES && held <= memory_available(job->memory) / 8;
  for (size_t i = 0; worth_keeping && i < SPARE_STORES; i++) {
    if (job->spare_stores[i].states) continue;
    job->spare_stores[i] = *store;
    *store = (struct store){.memory = job->memory};
    return;
  }
  if (store->memory) store_free(store);
}

bool job_free_spares(job *job) {
  bool any = false;
  for (size_t i = 0; i < SPARE_STORES; i++) {
    if (!job->spare_stores[i].states) continue;
    store_free(&job->spare_stores[i]);
    any = true;
  }
  return any;
}

halt reserve_slowly(worker *worker, store *store, size_t more) {
  for (;;) {
    store_readiness readiness = store_make_room(store, more);
    if (readiness != STORE_BUSY) return readiness == STORE_READY ? GO_ON : OUT_OF_MEMORY;
    TRY(worker_poll(worker));
  }
}

KERNEL void gather(size_t kept, size_t words, const store *store, const uint32_t *numbers,
                   size_t count, pz_word *loaded) {
  for (size_t i = 0; i < count; i++) {
    words_copy(loaded + i * words, store->states + numbers[i] * kept, kept);
    for (size_t word = kept; word < words; word++) loaded[i * words + word] = 0;
  }
}

halt load_states(worker *worker, const store *store, const uint32_t *numbers, size_t count) {
  size_t words = worker->job->words, kept = store->shape.words;
  NEED(worker->job->memory, worker->loaded, count * words);
  BY_SIZE(gather, kept, words, store, numbers, count, worker->loaded);
  return kept < words ? derive(worker, worker->loaded, count) : GO_ON;
}

halt load_image(worker *worker, size_t number, const pz_word *state) {
  const job *job = worker->job;
  NEED(job->memory, worker->loaded, job->words);
  return halt_for(
      runner_images(&worker->runner, &job->problem->symmetries[number], state, 1, worker->loaded));
}

halt load_canonical(worker *worker, const pz_word *state) {
  NEED(worker->job->memory, worker->loaded, worker->job->words);
  words_copy(worker->loaded, state, worker->job->words);
  return halt_for(runner_canonical(&worker->runner, worker->loaded, 1));
}

halt path_add(job *job, const pz_word *state, size_t words) {
  NEED(job->memory, job->path, (job->path_length + 1) * job->words);
  pz_word *added = job->path + job->path_length++ * job->words;
  words_copy(added, state, words);
  for (size_t word = words; word < job->words; word++) added[word] = 0;
  return GO_ON;
}

halt path_add_ancestry(job *job, const store *store, uint32_t number) {
  while (number != NO_STATE) {
    TRY(path_add(job, store_state(store, number), store->shape.words));
    memcpy(&number, (const char *)store->notes + number * store->shape.note_size, sizeof number);
  }
  return GO_ON;
}

void path_reverse(job *job) {
  for (size_t low = 0, high = job->path_length; low + 1 < high; low++) {
    pz_word *a = job->path + low * job->words, *b = job->path + --high * job->words;
    for (size_t word = 0; word < job->words; word++) {
      pz_word held = a[word];
      a[word] = b[word];
      b[word] = held;
    }
  }
}
