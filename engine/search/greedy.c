/* Greedy best-first search, for when any solution will do. It expands the states that look best,
 * whatever they cost to reach, and takes a goal as soon as it is generated.
 *
 * A state's value is the guide's last number, or else the heuristic, or else the number of elements
 * that differ from the goal. The guide's other numbers are features, which sort the states into
 * cells (cells.h). A value is easily fooled, so within a cell turns also go to the states that a
 * rare change has led to (novelty.h), and to those reached with the fewest detours. A detour is a
 * move to any new successor but the best by value and the best by features; counting them is Harvey
 * and Ginsberg's limited discrepancy search. None of this drops a state, so running out of them is
 * a proof. */
#include "search/greedy.h"

#include "search/cells.h"
#include "search/novelty.h"

#include <string.h>

/* A cell's orders. */
enum {
  BY_VALUE,
  NOVEL_FOR_VALUE, /* Only the states whose change is the first such at their value. */
  BY_RARITY,       /* Of the change, within the cell; then by value. */
  BY_DETOURS       /* Then by value. It comes back to an early mistake. */
};

typedef struct greedy {
  search search;
  frontier frontier;
  frontier *opposite; /* That of the search from the other end, or NULL. */
  cell_set cells;
  novelty novelty;
  uint8_t *detours; /* By state. */
  double *numbers;  /* Those of each state that the latest expansion reached. */
  size_t last;      /* The place of the guide's last number: the last that has been other than 0. */
  double best[PZ_GUIDE_NUMBERS]; /* The numbers of frontier.best. */
} greedy;

static bool comes_before(const greedy *self, const double *a, const double *b) {
  size_t i = 0;
  while (i < self->last && a[i] == b[i]) i++;
  return a[i] < b[i];
}

static void keep_if_best(greedy *self, uint32_t state, const double *numbers) {
  if (state && comes_before(self, self->best, numbers)) return;
  memcpy(self->best, numbers, sizeof self->best);
  self->frontier.best = state;
}

static search_status open_state(greedy *self, worker *worker, uint32_t state, const double *numbers,
                                bool is_detour) {
  const store *store = &self->frontier.store;
  double features[PZ_GUIDE_NUMBERS] = {0}, value = numbers[self->last];
  memcpy(features, numbers, self->last * sizeof *numbers);
  uint32_t cell, parent = store_parent(store, state);
  bool is_origin = parent == NO_STATE;
  if (is_origin) parent = state;
  TRY(cells_find(worker, &self->cells, features, &cell));
  NEED(store->memory, self->detours, store->count);
  if (!novelty_prepare(&self->novelty, store->memory)) return OUT_OF_MEMORY;

  uint64_t change =
      novelty_change(store_state(store, parent), store_state(store, state), store->shape.words);
  int64_t cost = frontier_cost(&self->frontier, state);
  uint64_t value_bits;
  memcpy(&value_bits, &value, sizeof value_bits);
  /* Ties go to the latest state. But the other orders would then keep pulling the search back from
   * a plateau that it has to cross, so this one goes by depth where that is known. */
  uint32_t tie = worker->job->problem->weighted ? state : (uint32_t)cost;
  cells_push(&self->cells, cell, BY_VALUE, 0, value, tie, state);
  if (!novelty_count(&self->novelty, ~(value_bits + cell), change))
    cells_push(&self->cells, cell, NOVEL_FOR_VALUE, 0, value, state, state);
  unsigned before = novelty_count(&self->novelty, cell, change);
  if (before < UINT8_MAX)
    cells_push(&self->cells, cell, BY_RARITY, 63 - (unsigned)leading_zeros(before + 1), value,
               state, state);
  unsigned detours = is_origin ? 0 : self->detours[parent] + is_detour;
  self->detours[state] = (uint8_t)smaller(detours, UINT8_MAX);
  if (self->cells.order_count > BY_DETOURS)
    cells_push(&self->cells, cell, BY_DETOURS, detours, value, state, state);
  keep_if_best(self, state, numbers);
  return GO_ON;
}

/* How many elements have yet to get the value that the nearest goal gives them. */
static int64_t count_misplaced(const problem *problem, const pz_word *state) {
  enum { MOST_GOALS = 8 };
  const layout *layout = &problem->layout;
  int64_t least = INT64_MAX;
  for (size_t number = 0; number < smaller(problem->goal_count, MOST_GOALS); number++) {
    const pz_word *goal = problem->goal + number * layout->words,
                  *mask = problem->goal_mask + number * layout->words;
    int64_t misplaced = 0;
    for (const pz_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++)
      for (size_t i = 0; !field->carried && i < field->count && field_load(mask, field, i); i++)
        misplaced += field_load(state, field, i) != field_load(goal, field, i);
    least = misplaced < least ? misplaced : least;
  }
  return least;
}

/* Where the rules maximize, the estimate is of the gain still to be had, which is no sign of a
 * goal. So the highest score leads. */
static int64_t unguided_value(const greedy *self, size_t fresh, int64_t cost, int64_t estimate) {
  const job *job = self->search.job;
  const estimator *estimator = &self->frontier.style.estimator;
  if (job->problem->maximizing) return cost;
  if (estimator->script || estimator->patterns || job->problem->defined[HOOK_GOAL] ||
      self->frontier.style.backward)
    return estimate;
  return count_misplaced(job->problem, self->frontier.fresh_states + fresh * job->words);
}

static double *fresh_numbers(const greedy *self, size_t fresh) {
  return self->numbers + fresh * PZ_GUIDE_NUMBERS;
}

/* Fills `numbers` for the states that the latest expansion reached. */
static search_status rate_fresh(greedy *self, worker *worker, const int64_t **estimates) {
  const frontier *frontier = &self->frontier;
  size_t count = frontier->fresh_count, size = count * PZ_GUIDE_NUMBERS;
  const double *guided;
  TRY(search_status_for(runner_guide(&worker->runner, frontier->fresh_states, count, &guided)));
  TRY(estimate(worker, &frontier->style.estimator, frontier->fresh_states, count, INT64_MAX,
               estimates));
  NEED(worker->job->memory, self->numbers, size);
  memcpy(self->numbers, guided, size * sizeof *guided);
  for (size_t i = 0; i < count; i++) {
    double *numbers = fresh_numbers(self, i);
    int64_t cost = frontier_cost(frontier, frontier->fresh[i]);
    if (!worker->job->problem->defined[HOOK_GUIDE])
      numbers[0] = (double)unguided_value(self, i, cost, (*estimates)[i]);
    for (size_t place = self->last + 1; place < PZ_GUIDE_NUMBERS; place++)
      if (numbers[place] != 0) self->last = place;
  }
  return GO_ON;
}

/* Gives the job the path through a state that has these numbers in the two searches. */
static search_status give_joined_path(job *job, const frontier *forward, uint32_t in_forward,
                                      const frontier *backward, uint32_t in_backward) {
  search_status status = frontier_give_path(forward, job, in_forward);
  if (status != FOUND) return status;
  job->found.path_length--;
  TRY(path_add_ancestry(&job->found, &backward->store, in_backward));
  job->found.went_backward = true;
  job->found.cost = INT64_MAX;
  return FOUND;
}

/* FOUND if the search from the other end has one of the states that the latest expansion reached.
 */
static search_status meet_opposite(greedy *self, worker *worker) {
  const frontier *own = &self->frontier;
  frontier *other = self->opposite;
  job *job = worker->job;
  TRY(reserve(worker, &other->store, 0));
  NEED(job->memory, worker->numbers, own->fresh_count);
  store_find(&other->store, own->fresh_states, job->words, own->fresh_count, worker->numbers);
  for (size_t i = 0; i < own->fresh_count; i++) {
    uint32_t there = worker->numbers[i];
    if (there == NO_STATE) continue;
    return own->style.backward ? give_joined_path(job, other, there, own, own->fresh[i])
                               : give_joined_path(job, own, own->fresh[i], other, there);
  }
  return GO_ON;
}

/* Opens the states that the latest expansion reached. FOUND if one of them is a goal. */
static search_status open_fresh(greedy *self, worker *worker) {
  frontier *frontier = &self->frontier;
  job *job = worker->job;
  size_t count = frontier->fresh_count, goal = count;
  if (frontier->fresh_queued == count) return GO_ON;
  if (!frontier->style.backward) TRY(find_goal(worker, frontier->fresh_states, count, &goal));
  int64_t total;
  if (goal < count && add_costs(job, frontier_cost(frontier, frontier->fresh[goal]), 0, &total))
    return frontier_give_path(frontier, job, frontier->fresh[goal]);
  if (self->opposite) TRY(meet_opposite(self, worker));

  const int64_t *estimates;
  TRY(rate_fresh(self, worker, &estimates));
  size_t best_value = 0, best_features = 0;
  for (size_t i = 1; i < count; i++) {
    const double *numbers = fresh_numbers(self, i);
    if (numbers[self->last] < fresh_numbers(self, best_value)[self->last]) best_value = i;
    if (comes_before(self, numbers, fresh_numbers(self, best_features))) best_features = i;
  }
  for (; frontier->fresh_queued < count; frontier->fresh_queued++) {
    size_t i = frontier->fresh_queued;
    int64_t cost = frontier_cost(frontier, frontier->fresh[i]);
    if (estimates[i] == PZ_DEAD_END ||
        (estimates[i] >= 0 && !add_costs(job, cost, estimates[i], &total)))
      continue;
    TRY(open_state(self, worker, frontier->fresh[i], fresh_numbers(self, i),
                   i != best_value && i != best_features));
  }
  return GO_ON;
}

static search_status greedy_run(search *search, worker *worker) {
  enum { POPS_BETWEEN_POLLS = 1024 };
  greedy *self = (greedy *)search;
  frontier *frontier = &self->frontier;
  TRY(frontier->style.backward ? frontier_resume_from_goals(worker, frontier)
                               : frontier_resume(worker, frontier, search->job->start));
  for (;;) {
    TRY(open_fresh(self, worker));
    for (size_t pops = 1; !frontier->taken_count; pops++) {
      if (pops % POPS_BETWEEN_POLLS == 0) TRY(worker_poll(worker));
      uint32_t state = cells_pop(&self->cells);
      if (state == NO_STATE) return EXHAUSTED;
      frontier_take_state(frontier, state);
    }
    TRY(frontier_load(worker, frontier));
    TRY(frontier_expand(worker, frontier));
  }
}

static search_progress greedy_get_progress(const search *search) {
  const greedy *self = (const greedy *)search;
  search_progress progress = frontier_progress(&self->frontier);
  progress.lower_bound = search->job->problem->maximizing ? NO_ESTIMATE : 0;
  progress.bytes +=
      cells_bytes(&self->cells) + memory_size(self->novelty.counts) + memory_size(self->detours);
  return progress;
}

static void greedy_close_search(search *search) {
  greedy *self = (greedy *)search;
  frontier_close(&self->frontier, search->job);
  cells_free(&self->cells);
  memory_free(search->job->memory, self->novelty.counts);
  memory_free(search->job->memory, self->detours);
  memory_free(search->job->memory, self->numbers);
}

search *greedy_new(job *job, estimator estimator) {
  static const search_kind KIND = {greedy_run, greedy_get_progress, greedy_close_search};
  const problem *problem = job->problem;
  greedy *self = search_new(job, &KIND, sizeof *self);
  if (!self) return NULL;
  /* Beside a guide, estimates are worth their time only to keep within max_cost. */
  if (problem->defined[HOOK_GUIDE] && problem->max_cost == INT64_MAX)
    estimator = (struct estimator){0};
  self->frontier = frontier_new(
      job, (frontier_style){
               .estimator = estimator, .any_path = true, .selective = true, .own_order = true});
  /* A guide need not give a state's images the same numbers, and backward rules know of none. */
  if (problem->defined[HOOK_GUIDE] || problem->backward.open)
    self->frontier.flags &= ~(unsigned)EXPAND_CANONICAL;
  /* Detours lead back towards the start. That is of no use for a score, or where solutions tend to
   * be equally long, as those that a puzzle counts do. */
  bool takes_detours = !problem->maximizing && !(job->options.without & WITHOUT_COUNTING);
  self->cells = cells_new(job->memory, takes_detours ? BY_DETOURS + 1 : BY_DETOURS);
  return &self->search;
}

search *greedy_backward_new(job *job) {
  greedy *self = (greedy *)greedy_new(job, (estimator){0});
  if (self) self->frontier.style.backward = true;
  return (search *)self;
}

void greedy_join(search *forward, search *backward) {
  ((greedy *)forward)->opposite = &((greedy *)backward)->frontier;
  ((greedy *)backward)->opposite = &((greedy *)forward)->frontier;
}

uint64_t greedy_generated(const search *search) {
  return ((const greedy *)search)->frontier.generated;
}
