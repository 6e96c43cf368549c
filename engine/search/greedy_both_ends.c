/* A search for any solution, where the puzzle has rules for going `backward`. A hard case is often
 * far easier from one end than from the other, and nothing tells from which. So two greedy searches
 * take turns, until one reaches a state that the other has stored.
 *
 * The backward rules are trusted with nothing: the path is replayed by the real ones, and only the
 * forward search can prove that there is none. */
#include "search/greedy.h"

enum { GREEDY_TURN = 1 << 9 }; /* In nodes. */

/* Time is shared out by the states that each has generated. With its head start, the forward search
 * ends an easy case before the backward rules are made. Where going backward helps, it mostly does
 * so at once, so beyond its first states it gets only a part of what the other has had. */
enum { FORWARD_HEAD_START = 1 << 16, BACKWARD_TRIAL = 1 << 16, BACKWARD_DIVISOR = 2 };

typedef struct both_ends {
  search search;
  search *forward, *backward;
  const problem *backward_rules;
  runner backward_runner;
  uint64_t turn_end; /* By the budget's `work`. */
  bool is_backward_turn, backward_has_ended;
} both_ends;

static search_status check_backward_goals(worker *worker, const problem *backward) {
  for (size_t i = 0, place; i < backward->goal_count; i++) {
    TRY(find_goal(worker, backward->goal + i * worker->job->words, 1, &place));
    if (place) return worker_fail(worker, "one of the `goals` that `backward` gives is no goal");
  }
  return GO_ON;
}

static search_status open_backward_rules(both_ends *self, worker *worker) {
  const job *job = worker->job;
  const backward_rules *source = &job->problem->backward;
  const problem *rules = source->open(source->context, job->real_start, &worker->runner.fault);
  if (!rules) return search_status_for(worker->runner.fault.status);
  search_status status = check_backward_goals(worker, rules);
  if (status) {
    source->close(source->context, rules);
    return status;
  }
  self->backward_rules = rules;
  runner_attach(&self->backward_runner, rules);
  return GO_ON;
}

static void swap_runners(both_ends *self, worker *worker) {
  runner other = self->backward_runner;
  self->backward_runner = worker->runner;
  worker->runner = other;
  worker->runner.alarm = self->backward_runner.alarm;
  worker->runner.fault = self->backward_runner.fault;
}

static search_status run_backward(both_ends *self, worker *worker, uint64_t end) {
  job *job = worker->job;
  const problem *forward_rules = job->problem;
  if (!self->backward_rules) TRY(open_backward_rules(self, worker));
  job->problem = self->backward_rules;
  swap_runners(self, worker);
  if (!self->backward) self->backward = greedy_backward_new(job);
  if (self->backward) greedy_join(self->forward, self->backward);
  search_status status = self->backward ? search_run(self->backward, end) : OUT_OF_MEMORY;
  swap_runners(self, worker);
  job->problem = forward_rules;
  self->backward_has_ended = status == EXHAUSTED;
  return self->backward_has_ended ? TURN_OVER : status;
}

static bool is_backward_due(const both_ends *self) {
  uint64_t forward = greedy_generated(self->forward);
  uint64_t backward = self->backward ? greedy_generated(self->backward) : 0;
  return !self->backward_has_ended && backward + FORWARD_HEAD_START < forward &&
         backward < BACKWARD_TRIAL + forward / BACKWARD_DIVISOR;
}

static search_status both_ends_run(search *search, worker *worker) {
  both_ends *self = (both_ends *)search;
  const budget *budget = &search->job->budget;
  for (;;) {
    uint64_t end = self->turn_end < budget->turn_end ? self->turn_end : budget->turn_end;
    search_status status =
        self->is_backward_turn ? run_backward(self, worker, end) : search_run(self->forward, end);
    if (status != TURN_OVER) return status;
    if (budget->work >= self->turn_end || (self->is_backward_turn && self->backward_has_ended)) {
      self->is_backward_turn = is_backward_due(self);
      self->turn_end = budget->work + GREEDY_TURN;
    }
    if (budget->work >= budget->turn_end) return TURN_OVER;
  }
}

static search_progress both_ends_progress(const search *search) {
  const both_ends *self = (const both_ends *)search;
  search_progress progress = self->forward->kind->progress(self->forward);
  if (!self->backward) return progress;
  search_progress other = self->backward->kind->progress(self->backward);
  progress.stored += other.stored;
  progress.bytes += other.bytes;
  return progress;
}

static void both_ends_close(search *search) {
  both_ends *self = (both_ends *)search;
  search_free(self->forward);
  search_free(self->backward);
  if (!self->backward_rules) return;
  const backward_rules *source = &search->job->problem->backward;
  runner_free(&self->backward_runner);
  source->close(source->context, self->backward_rules);
}

search *greedy_both_ends_new(job *job, estimator estimator) {
  static const search_kind KIND = {both_ends_run, both_ends_progress, both_ends_close};
  both_ends *self = search_new(job, &KIND, sizeof *self);
  if (!self) return NULL;
  self->turn_end = job->budget.work + GREEDY_TURN;
  self->forward = greedy_new(job, estimator);
  if (self->forward) return &self->search;
  search_free(&self->search);
  return NULL;
}
