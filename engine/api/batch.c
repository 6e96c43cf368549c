/* Solves a reader's cases on several threads. Each thread has a replica of the puzzle, and takes
 * its turn to read the next case.
 *
 * Work goes in rounds. A round halts at the first case that fails: earlier cases finish, and later
 * ones are dropped. If that case lacked memory while others ran, the next round begins with it
 * alone, so that no result depends on the number of threads. */
#include "api/internal.h"

#include "api/outbox.h"

/* How often the threads are reviewed. Short jobs end before any is started. */
static const double REVIEW_INTERVAL = 0.01;
/* Each replica repeats the work that cases share, which may be nearly all that there is. */
static const double SHARED_HEAD_START = 0.1;
/* Once nothing is left to hand out, a search pauses only to see whether cores have come free. */
static const double LONG_SLICE = 0.05;
/* Cases that are quicker than this cost more to hand out than another thread saves. */
static const double QUICK_CASE = 15e-6;

/* Where a case is read from. */
typedef struct place {
  int64_t position;
  uint64_t number;
} place;

typedef struct solving_thread {
  struct batch *batch;
  pz_reader *reader;
  place place; /* Of the case in hand. */
  double next_progress;
  double reviewed; /* When the pace of its cases was last judged. */
  uint64_t cases;  /* Since then. */
  thread thread;
  bool started, ended;
} solving_thread;

typedef struct batch {
  pz_reader *reader;
  pz_solve_options options, host_options;
  pz_batch_options delivery;
  uint32_t threads;
  double recruit_from; /* By clock_seconds(). */
  solving_thread first, *others;

  mutex lock; /* Around all below, and the host's `deliver` and `progress`. */
  condition turn;
  outbox outbox;
  place next;
  bool at_end;
  uint32_t working;   /* Threads that have not ended, and are not waiting for room. */
  bool may_recruit;   /* Whether more threads can be had. */
  bool has_recruited; /* In this round. */
  uint64_t alone;     /* The case that must have the memory to itself. */
  place halt;         /* Its number is UINT64_MAX unless the round is halting. */
  bool retry;
  fault fault;
} batch;

void pz_batch_options_init(pz_batch_options *options, size_t size) {
  options_give(
      options, size,
      &(pz_batch_options){.size = sizeof *options, .shard = 1, .shards = 1, .moves = true});
}

static void watch(const batch *batch, uint64_t number, bool working) {
  if (batch->delivery.watch) batch->delivery.watch(batch->delivery.user, number, working);
}

/* ---- Under the lock ---- */

static void halt(solving_thread *self, pz_status status) {
  batch *batch = self->batch;
  if (self->place.number >= batch->halt.number) return;
  batch->halt = self->place;
  batch->retry = status == PZ_ERROR_MEMORY && batch->has_recruited;
  batch->fault = self->reader->puzzle->engine->fault;
  batch->fault.status = status;
  condition_wake_all(&batch->turn);
}

static bool is_dropped(const batch *batch, uint64_t number) {
  return batch->outbox.closed || number >= batch->halt.number;
}

static bool has_cases_left(const batch *batch) {
  const origin *origin = &batch->reader->origin;
  size_t at = (size_t)batch->next.position - 1;
  return !batch->at_end && at < origin->length &&
         at + strspn(origin->text + at, " \t\n") < origin->length;
}

static bool is_recruiting(const batch *batch) {
  return batch->may_recruit && batch->outbox.due > batch->alone && has_cases_left(batch);
}

static void *help(void *argument);

/* The threads double at each review, so that a short job does not pay for many replicas. */
static void recruit(batch *batch) {
  memory *memory = batch->outbox.memory;
  if (!batch->others) batch->others = memory_new(memory, batch->threads * sizeof *batch->others);
  uint32_t wanted = batch->working;
  for (uint32_t i = 0; batch->others && wanted && i + 1 < batch->threads; i++) {
    solving_thread *other = &batch->others[i];
    if (other->started && !other->ended) continue;
    if (other->started) thread_join(other->thread);
    *other = (solving_thread){.batch = batch};
    /* Each replica has its own copy of the input. */
    bool affordable = batch->reader->origin.length < memory_available(memory) / 16;
    other->started = batch->may_recruit = affordable && thread_start(&other->thread, help, other);
    if (!other->started) return;
    batch->has_recruited = true;
    batch->working++;
    wanted--;
  }
}

/* The first thread starts others while cases are slow, and those leave once they are quick.
 * Returns whether this one is to stay. */
static bool review(solving_thread *self, double now) {
  batch *batch = self->batch;
  if (now < self->reviewed + REVIEW_INTERVAL) return true;
  bool slow = now - self->reviewed > QUICK_CASE * (double)self->cases;
  self->reviewed = now;
  self->cases = 0;
  if (self != &batch->first) return slow;
  if (slow && now >= batch->recruit_from && is_recruiting(batch) &&
      !is_dropped(batch, batch->next.number))
    recruit(batch);
  return true;
}

static bool wait_for_room(batch *batch) {
  while (!is_dropped(batch, batch->next.number) && !batch->at_end) {
    if (outbox_has_room(&batch->outbox, batch->next.number)) return true;
    batch->working--;
    condition_wait(&batch->turn, &batch->lock);
    batch->working++;
  }
  return false;
}

/* The next case to solve, which is then being watched; or NULL. */
static pz_case *take_case(solving_thread *self, double *began) {
  batch *batch = self->batch;
  pz_reader *reader = self->reader;
  pz_engine *engine = reader->puzzle->engine;
  while (wait_for_room(batch)) {
    *began = clock_seconds();
    if (!review(self, *began)) return NULL;
    self->place = batch->next;
    reader->position = self->place.position;
    reader->number = self->place.number;
    watch(batch, self->place.number, true);
    pz_case *level = NULL;
    pz_status status = atomic_load(&engine->commons->cancellation.pending)
                           ? fail(&engine->fault, PZ_ERROR_CANCELLED, "cancelled")
                           : reader_take(reader, &level);
    batch->next = (place){reader->position, reader->number};
    batch->at_end = !status && !level;
    if (level && outbox_wants(&batch->outbox, level->number)) return level;
    pz_case_free(level);
    watch(batch, self->place.number, false);
    if (status) halt(self, status);
  }
  return NULL;
}

static void post(solving_thread *self, pz_status status, const pz_result *result) {
  batch *batch = self->batch;
  fault *fault = &self->reader->puzzle->engine->fault;
  if (is_dropped(batch, self->place.number)) return;
  if (!status && result->limit == PZ_LIMIT_MEMORY && batch->has_recruited)
    status = fail_for_memory(fault);
  if (!status && !outbox_post(&batch->outbox, result)) status = fail_for_memory(fault);
  if (!status && result->outcome == PZ_CANCELLED)
    status = fail(fault, PZ_ERROR_CANCELLED, "cancelled");
  if (status) halt(self, status);
  if (batch->has_recruited) condition_wake_all(&batch->turn);
}

/* ---- One case ---- */

static void tell_progress(void *user, uint64_t number, const pz_stats *stats) {
  batch *batch = user;
  mutex_lock(&batch->lock);
  if (number == batch->outbox.due)
    batch->host_options.progress(batch->host_options.user, number, stats);
  mutex_unlock(&batch->lock);
}

static void tell_trace(void *user, const char *text) {
  const batch *batch = user;
  batch->host_options.trace(batch->host_options.user, text);
}

/* Cores that no other case needs go to the searches that are running. */
static bool pace(void *user, allowance *allowance, double now) {
  solving_thread *self = user;
  batch *batch = self->batch;
  mutex_lock(&batch->lock);
  if (self == &batch->first) review(self, now);
  bool recruiting = is_recruiting(batch);
  bool blocked = !outbox_has_room(&batch->outbox, batch->next.number);
  allowance->threads = recruiting && !blocked ? 1 : batch->threads / batch->working;
  allowance->crowded = batch->has_recruited;
  if (recruiting && batch->working < batch->threads)
    allowance->pause_at = now + REVIEW_INTERVAL;
  else if (batch->has_recruited)
    allowance->pause_at = now + LONG_SLICE;
  bool wanted = !is_dropped(batch, self->place.number);
  mutex_unlock(&batch->lock);
  return wanted;
}

/* Setting up counts towards the case's time limit. */
static pz_status open_search(solving_thread *self, pz_case *level, double began,
                             pz_search **search) {
  const batch *batch = self->batch;
  pz_puzzle *puzzle = level->puzzle;
  double limit = batch->options.time_limit;
  if (limit > 0) puzzle_begin_work(puzzle, began + limit);
  pz_status status = case_prepare(level, self->reader, puzzle->engine->commons->options.rules);
  puzzle_end_work(puzzle);
  if (!status) status = search_begin(level, level->start, &batch->options, false, search);
  if (!status && limit > 0) (*search)->stats.seconds = clock_seconds() - began;
  return status;
}

static pz_status solve(solving_thread *self, pz_case *level, double began, pz_search **made) {
  const batch *batch = self->batch;
  pz_status status = open_search(self, level, began, made);
  if (status) return status;
  pz_search *search = *made;
  search->wants_moves = batch->delivery.moves;
  search->next_progress = self->next_progress;
  status = search_advance(search, 0, batch->threads > 1 ? pace : NULL, self);
  self->next_progress = search->next_progress;
  return status ? status : search_conclude(search);
}

/* A limit that stops a case's `setup` or `answer` is that case's outcome, as in its search. */
static pz_result stopped_result(const pz_case *level, pz_status status, const pz_search *search) {
  static const pz_stats UNSEARCHED = {"auto", "", "none", "lua", "searching", .fraction = -1};
  pz_limit limit = status == PZ_ERROR_TIME ? PZ_LIMIT_TIME : PZ_LIMIT_MEMORY;
  return (pz_result){.case_number = level->number,
                     .outcome = PZ_LIMITED,
                     .limit = limit,
                     .cost = -1,
                     .answer = limit_answer(limit),
                     .stats = search ? &search->stats : &UNSEARCHED};
}

/* ---- Threads ---- */

static void work(solving_thread *self) {
  batch *batch = self->batch;
  double began = self->reviewed = clock_seconds();
  mutex_lock(&batch->lock);
  for (pz_case *level; (level = take_case(self, &began)); self->cases++) {
    mutex_unlock(&batch->lock);
    pz_search *search = NULL;
    pz_status status = solve(self, level, began, &search);
    watch(batch, level->number, false);
    mutex_lock(&batch->lock);
    if (status == PZ_ERROR_TIME || status == PZ_ERROR_MEMORY) {
      pz_result stopped = stopped_result(level, status, search);
      post(self, PZ_OK, &stopped);
    } else {
      post(self, status, status ? NULL : &search->result);
    }
    /* Freeing a large search takes time that other threads need not wait for. */
    bool shares_lock = batch->has_recruited;
    if (shares_lock) mutex_unlock(&batch->lock);
    pz_puzzle *puzzle = level->puzzle;
    pz_case_free(level);
    if (status == PZ_ERROR_MEMORY) puzzle_trim(puzzle);
    if (shares_lock) mutex_lock(&batch->lock);
  }
  batch->working--;
  mutex_unlock(&batch->lock);
}

static void *help(void *argument) {
  solving_thread *self = argument;
  batch *batch = self->batch;
  pz_puzzle *replica;
  fault ignored;
  bool ready = !puzzle_replicate(batch->reader->puzzle, &replica, &ignored) &&
               !reader_replicate(batch->reader, replica, &self->reader);
  if (ready) work(self);
  pz_puzzle_free(replica);
  mutex_lock(&batch->lock);
  batch->working -= !ready;
  batch->may_recruit &= ready;
  self->ended = true;
  mutex_unlock(&batch->lock);
  return NULL;
}

static void run_round(batch *batch) {
  const pz_reader *reader = batch->reader;
  batch->halt.number = UINT64_MAX;
  batch->retry = batch->has_recruited = batch->at_end = false;
  batch->working = 1;
  /* A replica has the options that are set now, and a trace is for one case at a time. */
  batch->may_recruit = batch->threads > 1 && !batch->options.trace &&
                       reader->generation == reader->puzzle->script.generation;
  work(&batch->first);
  for (uint32_t i = 0; batch->others && i < batch->threads; i++) {
    if (batch->others[i].started) thread_join(batch->others[i].thread);
    batch->others[i].started = false;
  }
  if (batch->halt.number != UINT64_MAX) batch->next = batch->halt;
  if (!batch->retry) return;
  batch->alone = batch->halt.number;
  puzzle_trim(reader->puzzle);
}

static pz_status take_options(batch *batch, const pz_solve_options *options,
                              const pz_batch_options *delivery) {
  pz_engine *engine = batch->reader->puzzle->engine;
  pz_batch_options_init(&batch->delivery, sizeof batch->delivery);
  if (!options_take(&batch->delivery, sizeof batch->delivery, delivery))
    return engine_refuse_options(engine);
  if (!batch->delivery.deliver)
    return fail(&engine->fault, PZ_ERROR_USAGE, "pz_solve_all needs a `deliver` function");
  if (!batch->delivery.shard || batch->delivery.shard > batch->delivery.shards)
    return fail(&engine->fault, PZ_ERROR_USAGE, "the shard must be from 1 to the number of shards");
  pz_status status = solve_options_take(engine, options, &batch->host_options);
  batch->options = batch->host_options;
  batch->options.user = batch;
  if (batch->options.progress) batch->options.progress = tell_progress;
  if (batch->options.trace) batch->options.trace = tell_trace;
  return status;
}

pz_status pz_solve_all(pz_reader *reader, const pz_solve_options *options,
                       const pz_batch_options *delivery) {
  if (!reader) return PZ_ERROR_USAGE;
  pz_engine *engine = reader->puzzle->engine;
  runtime *runtime = &reader->puzzle->script.runtime;
  batch batch = {.reader = reader,
                 .threads = engine->threads,
                 .first = {.batch = &batch, .reader = reader},
                 .next = {reader->position, reader->number}};
  pz_status status = take_options(&batch, options, delivery);
  if (status) return status;
  batch.recruit_from = clock_seconds() + (reader->puzzle->script.shares ? SHARED_HEAD_START : 0);
  mutex_init(&batch.lock);
  condition_init(&batch.turn);
  outbox_open(&batch.outbox, engine->memory, &batch.delivery, reader->number);
  runtime->accompanied = true;
  do run_round(&batch);
  while (batch.retry && !batch.outbox.closed);
  runtime->accompanied = engine->is_replica;
  outbox_close(&batch.outbox);
  memory_free(engine->memory, batch.others);
  condition_destroy(&batch.turn);
  mutex_destroy(&batch.lock);

  reader->position = batch.next.position;
  reader->number = batch.next.number;
  bool halted = batch.halt.number != UINT64_MAX;
  if (halted && batch.fault.status == PZ_ERROR_CANCELLED) engine_take_cancellation(engine);
  if (!halted || batch.outbox.closed) return PZ_OK;
  engine->fault = batch.fault;
  return batch.fault.status;
}
