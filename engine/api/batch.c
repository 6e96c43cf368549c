/* The calling thread works on the puzzle itself, and each other thread on a replica with a Lua
 * state of its own. Threads claim case numbers in turn.
 *
 * A reader may remember things from case to case, such as a header. So every thread reads every
 * case, once and in order, and passes over those that it has not claimed.
 *
 * Work goes in rounds. A round halts at the first case that fails: earlier cases finish, and later
 * ones are dropped. Two kinds of failure are caused by the threads themselves, and the next round
 * then begins with that case:
 *
 * - The case ran out of memory while other threads were searching. It is retried alone.
 * - The case changed a variable of the script's file, as an `answer` that keeps a count does. The
 *   other threads have missed that, so all further cases run on one thread.
 *
 * If the calling thread has read past that case by then, it goes on with a fresh replica. */
#include "api/batch.h"

#include "api/internal.h"
#include "bridge/file_state.h"
#include "search/thread_pool.h"

/* How often the number of threads is reconsidered. A short batch ends before any is started. */
static const double REVIEW_INTERVAL = 0.01;
/* Where cases share a setup, other threads start this much later. Each would have to repeat the
 * shared work, which may be nearly all the work that there is. */
static const double SHARED_HEAD_START = 0.1;
/* Once every case is claimed, a search pauses this often, to see whether cores have come free. */
static const double LONG_SLICE = 0.05;
/* For cases quicker than this many seconds, sharing them out costs more than another thread saves.
 */
static const double QUICK_CASE = 15e-6;

/* A thorough hash of the file's state waits for so many times its own cost. */
static const double WORK_PER_HASH = 50;

#define NO_CASE UINT64_MAX

typedef struct case_thread {
  batch_thread shown;  /* First, so that a task's view leads here. */
  uint64_t number;     /* Of the case at hand. */
  reader_place place;  /* Where its reader stood before that case. */
  bool is_concurrent;  /* Other threads are working on later cases, or have done. */
  uint64_t file_state; /* If concurrent: as it was before the case was set up. */
  bool is_thorough;    /* That is a thorough hash. */
  double thorough_at;  /* When the next may be. */
  bool is_done;        /* The case at hand has its result. */
  double reviewed;     /* When the pace of its cases was last judged. */
  uint64_t cases;      /* Since then. */
  bool is_running;
} case_thread;

typedef enum retry { RETRY_NEVER, RETRY_ALONE, RETRY_ALL_ALONE } retry;

typedef struct batch {
  pz_reader *reader; /* The host's. */
  const pz_batch_options *options;
  const batch_task *task;
  void *context;
  uint32_t threads;
  double spawn_from; /* By clock_seconds(). */
  case_thread first, *others;
  thread_pool pool; /* Runs the others. */

  mutex lock; /* Around all below, and the host's `deliver` and `progress`. */
  condition turn;
  reorder_buffer buffer;
  uint64_t next; /* The number to claim. */
  bool at_end;
  uint32_t working;     /* Threads that have not ended, and are not waiting for room. */
  uint32_t other_count; /* Threads besides the first that have not ended. */
  bool may_spawn;       /* Whether more threads can be had. */
  bool has_spawned;     /* In this round. */
  /* A replica has read its way to the same file state as the first thread, so a fresh one would. */
  bool is_replicable;
  uint64_t alone; /* No thread is started until this case is delivered. */

  uint64_t halt; /* The case at which the round is halting, or NO_CASE. */
  reader_place halt_place;
  retry retry;
  fault fault;
} batch;

void pz_batch_options_init(pz_batch_options *options, size_t size) {
  options_give(
      options, size,
      &(pz_batch_options){.size = sizeof *options, .shard = 1, .shards = 1, .moves = true});
}

pz_status check_shard(pz_engine *engine, uint32_t shard, uint32_t shards) {
  if (shard && shard <= shards) return PZ_OK;
  return fail(&engine->fault, PZ_ERROR_USAGE, "the shard must be from 1 to the number of shards");
}

pz_status batch_options_take(pz_engine *engine, const pz_batch_options *given,
                             pz_batch_options *options) {
  pz_batch_options_init(options, sizeof *options);
  if (!options_take(options, sizeof *options, given)) return engine_refuse_options(engine);
  return check_shard(engine, options->shard, options->shards);
}

static void watch(const batch *batch, uint64_t number, bool working) {
  if (batch->options->watch) batch->options->watch(batch->options->user, number, working);
}

static pz_puzzle *puzzle_of(const case_thread *self) {
  return self->shown.reader->puzzle;
}

static uint64_t file_state_of(const case_thread *self) {
  script *script = &puzzle_of(self)->script;
  return self->is_thorough ? file_state_hash_thoroughly(script) : file_state_hash(script);
}

/* A thread's first case is watched thoroughly, and so is each later one that can afford it. */
static void note_file_state(case_thread *self) {
  double began = self->shown.began;
  self->is_thorough = began >= self->thorough_at;
  if (self->is_thorough) began = clock_seconds();
  self->file_state = file_state_of(self);
  if (self->is_thorough) self->thorough_at = began + WORK_PER_HASH * (clock_seconds() - began);
}

/* ---- Under the lock ---- */

static void halt(case_thread *self, pz_status status, retry retry) {
  batch *batch = self->shown.batch;
  if (self->number >= batch->halt) return;
  batch->halt = self->number;
  batch->halt_place = self->place;
  batch->retry = status == PZ_ERROR_MEMORY && batch->has_spawned ? RETRY_ALONE : retry;
  batch->fault = puzzle_of(self)->engine->fault;
  batch->fault.status = status;
  condition_wake_all(&batch->turn);
}

static bool is_dropped(const batch *batch, uint64_t number) {
  return batch->buffer.closed || number >= batch->halt;
}

static bool is_exhausted(const batch *batch) {
  uint64_t last = batch->options->last_case;
  return batch->at_end || is_dropped(batch, batch->next) || (last && batch->next > last);
}

static bool is_spawning(const batch *batch) {
  return batch->may_spawn && batch->buffer.due > batch->alone && !is_exhausted(batch);
}

/* Starts up to `wanted` threads. Only the first thread does so. */
static void batch_spawn(batch *batch, uint32_t wanted) {
  case_thread *first = &batch->first;
  memory *memory = batch->buffer.memory;
  batch->may_spawn &= reader_has_text_left(first->shown.reader);
  if (!is_spawning(batch) || batch->other_count + 1 == batch->threads) return;
  if (!batch->others) batch->others = memory_new(memory, batch->threads * sizeof *batch->others);
  uint64_t file_state = file_state_hash_thoroughly(&puzzle_of(first)->script);
  if (!first->is_concurrent) first->file_state = file_state;
  first->is_thorough |= !first->is_concurrent;
  for (uint32_t i = 0; batch->others && wanted && i + 1 < batch->threads; i++) {
    case_thread *other = &batch->others[i];
    if (other->is_running) continue;
    *other = (case_thread){.shown.batch = batch,
                           .place = first->shown.reader->place,
                           .file_state = file_state,
                           .is_thorough = true};
    /* Each replica has its own copy of the input. */
    bool affordable = batch->reader->origin.length < memory_available(memory) / 16;
    other->is_running = batch->may_spawn = affordable && thread_pool_start(&batch->pool, i);
    if (!other->is_running) return;
    batch->has_spawned = first->is_concurrent = true;
    batch->working++;
    batch->other_count++;
    wanted--;
  }
}

/* The first thread starts others while cases are slow, and those leave once they are quick. The
 * threads double at each review, so that a short job does not pay for many replicas. Returns
 * whether this one is to stay. */
static bool review(case_thread *self, double now) {
  batch *batch = self->shown.batch;
  if (now < self->reviewed + REVIEW_INTERVAL) return true;
  bool slow = now - self->reviewed > QUICK_CASE * (double)self->cases;
  self->reviewed = now;
  self->cases = 0;
  if (self != &batch->first) return slow;
  if (slow && now >= batch->spawn_from) batch_spawn(batch, batch->working);
  return true;
}

static bool may_deliver(const case_thread *self) {
  const batch *batch = self->shown.batch;
  return self == &batch->first || !batch->task->delivers_on_caller;
}

static void wait_for_news(case_thread *self) {
  batch *batch = self->shown.batch;
  uint64_t due = batch->buffer.due;
  if (may_deliver(self)) reorder_flush(&batch->buffer);
  if (batch->buffer.due != due)
    condition_wake_all(&batch->turn);
  else
    condition_wait(&batch->turn, &batch->lock);
}

/* False if the thread has no more to do. */
static bool claim_case(case_thread *self) {
  batch *batch = self->shown.batch;
  while (!is_exhausted(batch) && !reorder_has_room(&batch->buffer, batch->next)) {
    batch->working--;
    wait_for_news(self);
    batch->working++;
  }
  self->shown.began = clock_seconds();
  if (is_exhausted(batch) || !review(self, self->shown.began)) return false;
  self->number = batch->next;
  self->is_concurrent = batch->other_count || batch->buffer.waiting_bytes;
  batch->is_replicable &= self->is_concurrent;
  batch->next += batch->buffer.step;
  return true;
}

/* ---- For a task ---- */

void batch_watch(const batch_thread *thread) {
  watch(thread->batch, ((const case_thread *)thread)->number, true);
}

void batch_post(batch_thread *thread, void *result, pz_outcome outcome, bool lacked_memory) {
  case_thread *self = (case_thread *)thread;
  batch *batch = thread->batch;
  reorder_buffer *buffer = &batch->buffer;
  fault *fault = &puzzle_of(self)->engine->fault;
  bool is_cancelled = outcome == PZ_CANCELLED;
  bool changed_file_state =
      self->is_concurrent && !is_cancelled && file_state_of(self) != self->file_state;
  watch(batch, self->number, false);
  mutex_lock(&batch->lock);
  if (changed_file_state && !batch->is_replicable) {
    batch->alone = NO_CASE; /* No other thread has had a case yet, and now none will. */
    changed_file_state = false;
  }
  if (is_dropped(batch, self->number)) {
    reorder_drop(buffer, result);
  } else if (changed_file_state || (lacked_memory && batch->has_spawned)) {
    reorder_drop(buffer, result);
    halt(self, PZ_OK, changed_file_state ? RETRY_ALL_ALONE : RETRY_ALONE);
  } else {
    if (is_cancelled) buffer->last = self->number;
    if (!reorder_post(buffer, self->number, result, may_deliver(self)))
      halt(self, fail_for_memory(fault), RETRY_NEVER);
    else if (is_cancelled)
      halt(self, fail(fault, PZ_ERROR_CANCELLED, "cancelled"), RETRY_NEVER);
    else
      self->is_done = true;
  }
  if (batch->has_spawned) condition_wake_all(&batch->turn);
  mutex_unlock(&batch->lock);
}

bool batch_pace(void *thread, allowance *allowance, double now) {
  case_thread *self = thread;
  batch *batch = self->shown.batch;
  mutex_lock(&batch->lock);
  if (self == &batch->first) {
    batch->may_spawn &= reader_has_text_left(self->shown.reader);
    review(self, now);
  }
  bool spawning = is_spawning(batch);
  bool blocked = !reorder_has_room(&batch->buffer, batch->next);
  allowance->threads = spawning && !blocked ? 1 : batch->threads / batch->working;
  allowance->crowded = batch->has_spawned;
  if (spawning && batch->working < batch->threads)
    allowance->pause_at = now + REVIEW_INTERVAL;
  else if (batch->has_spawned)
    allowance->pause_at = now + LONG_SLICE;
  bool wanted = !is_dropped(batch, self->number);
  mutex_unlock(&batch->lock);
  return wanted;
}

void batch_tell_if_due(batch_thread *thread, void (*tell)(void *argument), void *argument) {
  batch *batch = thread->batch;
  mutex_lock(&batch->lock);
  if (((case_thread *)thread)->number == batch->buffer.due) tell(argument);
  mutex_unlock(&batch->lock);
}

/* ---- One case ---- */

/* Gives no case at the end of the input. */
static pz_status read_claimed(case_thread *self, pz_case **level) {
  pz_reader *reader = self->shown.reader;
  bool is_behind = reader->place.read + 1 < self->number;
  pz_status status = reader_pass_over(reader, self->shown.batch->options, self->number - 1);
  if (is_behind) self->shown.began = clock_seconds();
  reader->number = self->number;
  batch_watch(&self->shown);
  if (!status) status = reader_take(reader, level);
  self->place = *level ? (*level)->before : reader->place;
  return status;
}

static void work_on_claimed(case_thread *self) {
  batch *batch = self->shown.batch;
  pz_case *level = NULL;
  self->is_done = false;
  pz_status status = read_claimed(self, &level);
  if (level && self->is_concurrent) note_file_state(self);
  if (level && batch->task->never_pauses && self == &batch->first && !batch->has_spawned) {
    mutex_lock(&batch->lock);
    batch_spawn(batch, batch->threads);
    mutex_unlock(&batch->lock);
  }
  if (level) status = batch->task->run(batch->context, &self->shown, level);
  if (level && batch->options->keep_going && (is_case_error(status) || status == PZ_ERROR_TIME))
    status = batch->task->post_error(&self->shown, level, status);
  if (status || !level) {
    watch(batch, self->number, false);
    mutex_lock(&batch->lock);
    batch->at_end |= !status;
    if (status) halt(self, status, RETRY_NEVER);
    condition_wake_all(&batch->turn);
    mutex_unlock(&batch->lock);
  }
  if (level && !self->is_done)
    reader_give_back(self->shown.reader, level);
  else
    pz_case_free(level);
}

/* ---- Threads ---- */

static void work(case_thread *self) {
  batch *batch = self->shown.batch;
  runtime *runtime = &puzzle_of(self)->script.runtime;
  runtime_collect_by_generations(runtime, true);
  self->reviewed = clock_seconds();
  mutex_lock(&batch->lock);
  for (; claim_case(self); self->cases++) {
    mutex_unlock(&batch->lock);
    work_on_claimed(self);
    mutex_lock(&batch->lock);
  }
  batch->working--;
  mutex_unlock(&batch->lock);
  attachment_release(&self->shown.scratch);
  runtime_collect_by_generations(runtime, false);
}

/* Reads up to the case that is claimed next, so that no result waits for that reading. False if
 * the work ends first, or if reading alone does not leave the file as the first thread had it. */
static bool catch_up(case_thread *self) {
  batch *batch = self->shown.batch;
  pz_reader *reader = self->shown.reader;
  for (;;) {
    uint64_t read = reader->place.read;
    if (read == self->place.read && file_state_of(self) != self->file_state) return false;
    mutex_lock(&batch->lock);
    bool is_over = is_exhausted(batch) || batch->alone == NO_CASE;
    bool joins =
        !is_over && read >= self->place.read && read + 1 >= batch->next - batch->buffer.step;
    batch->is_replicable |= joins;
    mutex_unlock(&batch->lock);
    if (is_over || joins) return joins;
    if (reader_pass_over(reader, batch->options, read + 1) || reader->place.read == read)
      return false;
  }
}

static void run_other_thread(void *context, size_t number) {
  batch *batch = context;
  case_thread *self = &batch->others[number];
  fault ignored;
  bool is_open = !reader_open_replica(batch->reader, &self->shown.reader, &ignored);
  bool is_ready = is_open && catch_up(self);
  if (is_ready) work(self);
  if (is_open) pz_puzzle_free(puzzle_of(self));
  mutex_lock(&batch->lock);
  batch->working -= !is_ready;
  batch->may_spawn &= is_ready;
  batch->other_count--;
  self->is_running = false;
  condition_wake_all(&batch->turn);
  mutex_unlock(&batch->lock);
}

/* ---- Rounds ---- */

static void close_own_replica(batch *batch) {
  if (batch->first.shown.reader != batch->reader) pz_puzzle_free(puzzle_of(&batch->first));
  batch->first.shown.reader = batch->reader;
}

/* Gives the first thread a reader that has yet to read the next case. */
static pz_status open_own_replica(batch *batch) {
  pz_reader *reader;
  close_own_replica(batch);
  pz_status status = reader_open_replica(batch->reader, &reader, &batch->fault);
  if (status) return status;
  reader->puzzle->engine->threads = batch->threads;
  batch->first.shown.reader = reader;
  return PZ_OK;
}

static void run_round(batch *batch, bool may_spawn) {
  batch->halt = NO_CASE;
  batch->retry = RETRY_NEVER;
  batch->has_spawned = batch->at_end = false;
  batch->working = 1;
  batch->may_spawn = may_spawn;
  work(&batch->first);
  mutex_lock(&batch->lock);
  while (batch->other_count) wait_for_news(&batch->first);
  reorder_flush(&batch->buffer);
  mutex_unlock(&batch->lock);
  thread_pool_join(&batch->pool);
  reorder_clear(&batch->buffer);
  if (batch->buffer.closed || batch->halt == NO_CASE) return;
  batch->next = batch->halt;
  reader_go_back(batch->reader, batch->halt, batch->halt_place);
}

static pz_status run_rounds(batch *batch, bool one_at_a_time) {
  pz_reader *reader = batch->reader;
  /* A replica has the options that are set now. */
  bool may_replicate = reader->generation == reader->puzzle->script.generation;
  pz_status status = reader->is_rewound && may_replicate ? open_own_replica(batch) : PZ_OK;
  while (!status) {
    run_round(batch, batch->threads > 1 && may_replicate && !one_at_a_time);
    if (batch->buffer.closed || batch->halt == NO_CASE) break;
    if (batch->retry == RETRY_NEVER) return batch->fault.status;
    if (batch->alone != NO_CASE) batch->alone = batch->retry == RETRY_ALONE ? batch->halt : NO_CASE;
    if (batch->is_replicable) reader_forget_given_back(reader);
    puzzle_trim(reader->puzzle);
    if (batch->is_replicable && reader->is_rewound) status = open_own_replica(batch);
  }
  if (!status && batch->first.number) reader->number = batch->next - batch->buffer.step + 1;
  return status;
}

pz_status batch_run(pz_reader *reader, const pz_batch_options *options, const batch_task *task,
                    void *context, bool one_at_a_time) {
  pz_engine *engine = reader->puzzle->engine;
  runtime *runtime = &reader->puzzle->script.runtime;
  uint64_t step = options->shards, past = (reader->number + step - options->shard) % step;
  batch batch = {.reader = reader,
                 .options = options,
                 .task = task,
                 .context = context,
                 .threads = engine->threads,
                 .pool = {engine->memory, engine->threads, run_other_thread, &batch, NULL},
                 .first.shown = {&batch, .reader = reader},
                 .next = reader->number + (step - past) % step};
  batch.buffer =
      (reorder_buffer){engine->memory, &task->results, context, step, batch.next, .last = NO_CASE};
  batch.spawn_from = clock_seconds() + (reader->puzzle->script.shares ? SHARED_HEAD_START : 0);
  mutex_init(&batch.lock);
  condition_init(&batch.turn);
  runtime->shares_cancellation = engine->leaves_cancellation = true;
  reader->keeps_going = options->keep_going;
  pz_status status = run_rounds(&batch, one_at_a_time);
  reader->keeps_going = false;
  runtime->shares_cancellation = engine->leaves_cancellation = engine->is_replica;
  close_own_replica(&batch);
  memory_free(engine->memory, batch.others);
  condition_destroy(&batch.turn);
  mutex_destroy(&batch.lock);
  if (batch.fault.status == PZ_ERROR_CANCELLED) engine_take_cancellation(engine);
  if (status) engine->fault = batch.fault;
  return status;
}
