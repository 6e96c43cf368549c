#include "search/replay.h"

/* Among the latest successors, the first of the cheapest that `matches` marks; or their count. */
static size_t cheapest(const pz_successors *next, const uint32_t *matches) {
  size_t best = next->count;
  for (size_t i = 0; i < next->count; i++)
    if (matches[i] != NO_STATE &&
        (best == next->count || (next->costs && next->costs[i] < next->costs[best])))
      best = i;
  return best;
}

static size_t find_equal(worker *worker, const pz_word *states, const pz_word *target) {
  const job *job = worker->job;
  for (size_t i = 0; i < worker->runner.next.count; i++)
    worker->numbers[i] =
        words_equal(states + i * job->words, target, job->key_words) ? 0 : NO_STATE;
  return cheapest(&worker->runner.next, worker->numbers);
}

/* Stores every state that the symmetries, in any combination, make of `target`. */
static search_status gather_family(store *family, worker *worker, const pz_word *target) {
  const job *job = worker->job;
  const problem *problem = job->problem;
  uint32_t number;
  store_reset(family, (store_shape){.key_words = job->key_words, .words = job->key_words});
  TRY(reserve(worker, family, 1));
  store_add(family, target, job->words, 1, &number);
  for (uint32_t member = 0; member < family->count; member++)
    for (size_t i = 0; i < problem->symmetry_count; i++) {
      TRY(load_image(worker, i, store_state(family, member)));
      TRY(reserve(worker, family, 1));
      store_add(family, worker->loaded, job->words, 1, &number);
    }
  return GO_ON;
}

/* Which of the latest successors stands for `target`: itself, else one with that canonical form,
 * else any of its family. Under costs the cheapest is wanted, which only the last finds for sure.
 */
static search_status find_move(replay *replay, worker *worker, const pz_word *settled,
                               const pz_word *target, size_t *choice) {
  const job *job = worker->job;
  const pz_successors *next = &worker->runner.next;
  NEED(job->memory, worker->numbers, next->count + 1);
  *choice = find_equal(worker, settled, target);
  if (!job->problem->symmetry_count || (*choice < next->count && !next->costs)) return GO_ON;
  NEED(job->memory, worker->loaded, (next->count + 1) * job->words);
  if (next->count && !next->costs) {
    words_copy(worker->loaded, settled, next->count * job->words);
    TRY(search_status_for(runner_canonical(&worker->runner, worker->loaded, next->count)));
    *choice = find_equal(worker, worker->loaded, target);
    if (*choice < next->count) return GO_ON;
  }
  TRY(gather_family(&replay->list.seen, worker, target));
  store_find(&replay->list.seen, settled, job->words, next->count, worker->numbers);
  *choice = cheapest(next, worker->numbers);
  return GO_ON;
}

static search_status no_such_move(worker *worker) {
  const problem *problem = worker->job->problem;
  if (worker->job->found.went_backward)
    return worker_fail(worker, "the solution does not replay: the rules that `backward` returns "
                               "undo a move that does not exist; `engine check` looks for one");
  if (problem->symmetry_count)
    return worker_fail(worker, "the solution does not replay: a declared symmetry is none, or the "
                               "moves are not as declared; `engine check` finds which");
  if (problem->defined[HOOK_SETTLE])
    return worker_fail(worker, "the solution does not replay: `settle` may only give a position "
                               "another form with the same moves, so whatever changes the game "
                               "belongs in `moves`; `engine check` finds where");
  if (problem->layout.has_unordered && !problem->reversible)
    return worker_fail(worker, "the solution does not replay: the moves depend on the order of an "
                               "unordered field; `engine check` finds where");
  if (problem->reversible) return not_reversible(worker);
  return worker_fail(worker, "the solution does not replay: `moves` gave different results for one "
                             "position; `engine check` looks for the cause");
}

typedef struct destination_key {
  const pz_word *state;
  size_t key_words;
} destination_key;

static step_verdict judge_reached(void *user, const pz_word *settled, int64_t cost) {
  const destination_key *wanted = user;
  (void)cost;
  return words_equal(settled, wanted->state, wanted->key_words) ? STEP_ARRIVED : STEP_CONTINUE;
}

/* Adds the fewest steps that cost `cost` and lead to a position that settles as `target`. A walk
 * changes one field until its last step, so such steps are tried first: that keeps the search from
 * pushing everything else around on the way. */
static search_status replay_steps(replay *replay, worker *worker, const pz_word *target,
                                  int64_t cost) {
  destination_key wanted = {target, worker->job->key_words};
  step_query query = {judge_reached, &wanted, cost, .exact_cost = true, .one_field = true};
  TRY(search_status_for(find_steps(&replay->list, &worker->runner, &query)));
  query.one_field = false;
  if (!query.arrived) TRY(search_status_for(find_steps(&replay->list, &worker->runner, &query)));
  if (query.arrived) return GO_ON;
  return worker_fail(worker, "no `steps` make up one of the solution's moves at the same cost");
}

static search_status follow(replay *replay, worker *worker) {
  const job *job = worker->job;
  const pz_successors *next = &worker->runner.next;
  size_t words = job->words, choice;
  const pz_word *settled;
  TRY(expand(worker, replay->position, 1, 0, EXPAND_LABELS | EXPAND_UNSETTLED));
  TRY(search_status_for(runner_settled(&worker->runner, next->states, next->count, &settled)));
  if (job->found.has_moves)
    choice = job->found.moves[replay->followed - 1].choice;
  else
    TRY(find_move(replay, worker, settled, job->found.path + replay->followed * words, &choice));
  if (choice >= next->count) return no_such_move(worker);
  int64_t cost = next->costs ? next->costs[choice] : 1;
  pz_word *reached = replay->position + words;
  words_copy(reached, (replay->by_steps ? settled : next->states) + choice * words, words);
  if (replay->by_steps) {
    TRY(replay_steps(replay, worker, reached, cost));
  } else {
    move_list_set(&replay->list, replay->list.length++,
                  (solution_move){next->labels[choice], (uint32_t)choice}, cost, reached);
  }
  words_copy(replay->position, reached, words);
  if (add_overflows(replay->cost, cost, &replay->cost)) replay->cost = INT64_MAX;
  replay->followed++;
  return GO_ON;
}

search_status replay_path(replay *replay, worker *worker, const pz_word *real_start) {
  const job *job = worker->job;
  if (!replay->followed) {
    TRY(search_status_for(move_list_begin(&replay->list, &worker->runner, real_start)));
    if (!move_list_reserve(&replay->list, job->found.path_length)) return OUT_OF_MEMORY;
    NEED(job->memory, replay->position, 2 * job->words);
    words_copy(replay->position, replay->by_steps ? job->start : real_start, job->words);
    replay->cost = 0;
    replay->followed = 1;
  }
  /* A move is never left half done, so a pause has to wait until it ends. */
  double pause_at = job->budget.allowance.pause_at;
  while (replay->followed < job->found.path_length) {
    if (replay->followed % 16 == 0 || replay->by_steps) TRY(worker_poll(worker));
    worker->meter.has_begun = true;
    worker->job->budget.allowance.pause_at = 0;
    search_status status = follow(replay, worker);
    worker->job->budget.allowance.pause_at = pause_at;
    TRY(status);
  }
  return GO_ON;
}

void replay_free(replay *replay, memory *memory) {
  move_list_free(&replay->list);
  memory_free(memory, replay->position);
  *replay = (struct replay){0};
}
