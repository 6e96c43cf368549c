/* The public API, as a host uses it. */
#include "puzzle_engine.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#define OK(call) assert_int_equal((call), PZ_OK)
#define REFUSED(engine, call, words)                                                               \
  do { assert_int_equal((call), PZ_ERROR_USAGE); \
  assert_non_null(strstr(pz_engine_error(engine), words)); } while (0)

#ifdef HASH_ALWAYS_COLLIDES
#define WIDE "60"
enum { WIDE_COST = 118 };
#else
#define WIDE "300"
enum { WIDE_COST = 598 };
#endif

static const char WALK[] = "tests/puzzles/walk.lua";

/* Its hooks and its `setup` never return for the case 0. */
static const char ENDLESS[] =
    "local field, read = require 'puzzle.field', require 'puzzle.read'\n"
    "return { name = 'endless', case = read.integer(), setup = function(case)\n"
    "  while case == 0 do end\n"
    "  return { state = { n = field.boolean() }, start = { n = false }, goal = { n = true },\n"
    "           moves = function() while true do pcall(error) end end }\n"
    "end }";

typedef struct fixture {
  pz_engine *engine;
  pz_puzzle *puzzle;
  pz_case *level;
} fixture;

static fixture open_case(const pz_engine_options *options, const char *path, const char *text) {
  fixture made;
  OK(pz_engine_new(options, &made.engine));
  OK(pz_puzzle_load_file(made.engine, path, &made.puzzle));
  OK(pz_case_from_text(made.puzzle, text, PZ_WHOLE_STRING, &made.level));
  return made;
}

static pz_engine_options engine_defaults(void) {
  pz_engine_options options;
  pz_engine_options_init(&options, sizeof options);
  return options;
}

static pz_solve_options solve_with(pz_algorithm algorithm) {
  pz_solve_options options;
  pz_solve_options_init(&options, sizeof options);
  options.algorithm = algorithm;
  return options;
}

static int64_t field_of(const pz_state *state, const char *name) {
  int64_t value;
  OK(pz_state_get(state, name, 1, &value));
  return value;
}

/* ---- Positions ---- */

static void a_solution_replays_move_by_move(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "4");
  pz_search *search;
  pz_state *state, *start;
  bool goal;
  OK(pz_solve(walk.level, NULL, NULL, &search));
  const pz_result *result = pz_search_result(search);
  assert_true(result->outcome == PZ_SOLVED && result->optimal && result->move_count == 6);
  OK(pz_case_start(walk.level, &state));
  OK(pz_state_copy(state, &start));
  assert_true(pz_state_equal(state, start));
  for (size_t i = 0; i < result->move_count; i++) {
    OK(pz_state_is_goal(state, &goal));
    assert_false(goal);
    OK(pz_state_apply(state, result->moves[i]));
  }
  OK(pz_state_is_goal(state, &goal));
  assert_true(goal && !pz_state_equal(state, start));
  const char *drawing;
  OK(pz_state_show(state, &drawing));
  assert_string_equal(drawing, "x=4 y=4");
  pz_engine_free(walk.engine);
}

static void cases_and_states_come_from_values(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "2");
  pz_case *level;
  OK(pz_case_from_value(walk.puzzle, &(pz_value){.type = PZ_VALUE_INTEGER, .integer = 9}, &level));
  const pz_field_info *field = pz_case_field(level, 1);
  assert_string_equal(field->name, "y");
  assert_true(field->min == 1 && field->max == 9 && !pz_case_field(level, 2));

  pz_value fields[] = {{"x", PZ_VALUE_INTEGER, .integer = 9}, {"y", PZ_VALUE_INTEGER, .integer = 7}};
  pz_value table = {.type = PZ_VALUE_TABLE, .items = fields, .length = 2};
  pz_state *state;
  const pz_move_info *moves;
  size_t count;
  OK(pz_state_from_value(level, &table, &state));
  OK(pz_state_moves(state, &moves, &count));
  assert_true(count == 3 && moves[0].cost == 1);
  assert_string_equal(moves[1].name, "l");
  pz_search *search;
  OK(pz_solve(level, state, NULL, &search));
  assert_string_equal(pz_search_result(search)->answer, "dd");

  fields[1].integer = 10;
  REFUSED(walk.engine, pz_state_from_value(level, &table, &state), "from 1 to 9, not 10");
  assert_null(state);
  fields[1] = table;
  REFUSED(walk.engine, pz_case_from_value(walk.puzzle, &table, &level), "nested");
  pz_engine_free(walk.engine);
}

static void options_reach_only_later_cases(void **unused) {
  (void)unused;
  fixture rungs = open_case(NULL, "tests/puzzles/rungs.lua", "5");
  pz_reader *earlier;
  pz_case *level;
  pz_search *search;
  assert_string_equal(pz_puzzle_option(rungs.puzzle, 1)->accepts, "1..9");
  OK(pz_reader_new(rungs.puzzle, "input", "5", 1, &earlier));
  OK(pz_puzzle_set_option(rungs.puzzle, "count", "true", PZ_WHOLE_STRING));
  OK(pz_puzzle_set_option(rungs.puzzle, "ways", "3?", 1));
  OK(pz_reader_next(earlier, &level));
  pz_reader_free(earlier);
  OK(pz_solve(level, NULL, NULL, &search));
  assert_null(pz_search_result(search)->count);
  OK(pz_case_from_text(rungs.puzzle, "5", 1, &level));
  OK(pz_solve(level, NULL, NULL, &search));
  assert_string_equal(pz_search_result(search)->count, "243");
  pz_engine_free(rungs.engine);
}

/* ---- Wrong use ---- */

static void null_is_refused_or_ignored(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "3");
  pz_puzzle *puzzle = walk.puzzle;
  pz_case *level = walk.level;
  pz_reader *reader;
  pz_state *state;
  pz_search *search;
  const char *text;
  const pz_census *census;
  bool goal;
  pz_status statuses[] = {pz_engine_new(NULL, NULL),
                          pz_engine_add_rules(NULL, NULL),
                          pz_engine_load_rules(walk.engine, NULL),
                          pz_puzzle_load_file(NULL, WALK, &puzzle),
                          pz_puzzle_load_text(walk.engine, "x", NULL, 0, &puzzle),
                          pz_puzzle_set_option(walk.puzzle, "mirror", NULL, 0),
                          pz_puzzle_compile(NULL, NULL, &text),
                          pz_reader_new(walk.puzzle, "x", NULL, 1, &reader),
                          pz_reader_next(NULL, &level),
                          pz_case_from_text(walk.puzzle, "3", 1, NULL),
                          pz_case_from_value(walk.puzzle, NULL, &level),
                          pz_case_start(NULL, &state),
                          pz_case_census(NULL, NULL, &census),
                          pz_state_from_value(walk.level, NULL, &state),
                          pz_state_copy(NULL, &state),
                          pz_state_get(NULL, "x", 1, NULL),
                          pz_state_moves(NULL, NULL, NULL),
                          pz_state_apply(NULL, "r"),
                          pz_state_apply_index(NULL, 0),
                          pz_state_is_goal(NULL, &goal),
                          pz_state_show(NULL, &text),
                          pz_search_new(walk.level, NULL, NULL, NULL),
                          pz_search_step(NULL, 0),
                          pz_search_best(NULL, &state),
                          pz_solve(NULL, NULL, NULL, &search),
                          pz_solve_all(NULL, NULL, NULL)};
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    assert_int_equal(statuses[i], PZ_ERROR_USAGE);
  assert_true(!puzzle && !level && !reader && !state && !search && !text && !census);
  assert_non_null(strstr(pz_engine_error(walk.engine), "NULL"));
  assert_non_null(pz_engine_error(NULL));
  pz_engine_cancel(NULL);
  pz_search_free(NULL);
  pz_state_free(NULL);
  pz_case_free(NULL);
  pz_reader_free(NULL);
  pz_puzzle_free(NULL);
  pz_engine_free(NULL);
  pz_engine_free(walk.engine);
}

static void wrong_use_gets_a_message_and_changes_nothing(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "3");
  pz_engine *engine = walk.engine;
  pz_case *other;
  pz_state *state;
  pz_search *search;
  pz_puzzle *missing;
  int64_t value;
  OK(pz_case_from_text(walk.puzzle, "3", 1, &other));
  OK(pz_case_start(walk.level, &state));
  REFUSED(engine, pz_state_apply(state, "l"), "`l` is not a legal move");
  REFUSED(engine, pz_state_apply_index(state, 2), "no move 2");
  REFUSED(engine, pz_state_get(state, "z", 1, &value), "no field `z`");
  REFUSED(engine, pz_state_get(state, "x", 0, &value), "indexes 1 to 1");
  REFUSED(engine, pz_solve(other, state, NULL, &search), "another case");
  REFUSED(engine, pz_puzzle_load_file(engine, "tests/none.lua", &missing), "tests/none.lua");
  pz_solve_options options = solve_with((pz_algorithm)99);
  REFUSED(engine, pz_solve(other, NULL, &options, &search), "algorithm");
  assert_int_equal(pz_case_from_text(walk.puzzle, "3\n 4", 4, &other), PZ_ERROR_INPUT);
  assert_string_equal(pz_engine_error(engine), "text:2:2: expected one case, found another");
  assert_int_equal(pz_case_from_text(walk.puzzle, "", 0, &other), PZ_ERROR_INPUT);
  assert_true(field_of(state, "x") == 1 && field_of(state, "y") == 1);
  OK(pz_solve(walk.level, state, NULL, &search));
  assert_int_equal(pz_search_result(search)->cost, 4);
  pz_engine_free(engine);
}

static void an_older_host_has_shorter_options(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "3");
  size_t size = offsetof(pz_solve_options, weight);
  pz_solve_options *options = malloc(size);
  pz_search *search;
  pz_solve_options_init(options, size);
  OK(pz_solve(walk.level, NULL, options, &search));
  assert_true(pz_search_result(search)->optimal);
  free(options);
  pz_engine_free(walk.engine);
}

/* ---- Steps and limits ---- */

static void steps_give_the_answer_of_one_call(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, WIDE);
  pz_solve_options options = solve_with(PZ_ALGORITHM_BFS);
  pz_search *whole, *stepped;
  OK(pz_search_new(walk.level, NULL, &options, &stepped));
  OK(pz_search_step(stepped, 1e-5));
  assert_int_equal(pz_search_result(stepped)->outcome, PZ_RUNNING);
  OK(pz_solve(walk.level, NULL, &options, &whole));
  while (pz_search_result(stepped)->outcome == PZ_RUNNING) OK(pz_search_step(stepped, 1e-4));
  OK(pz_search_step(stepped, 0));
  assert_int_equal(pz_search_result(stepped)->cost, WIDE_COST);
  assert_string_equal(pz_search_result(stepped)->answer, pz_search_result(whole)->answer);
  assert_int_equal(pz_search_result(stepped)->stats->expanded,
                   pz_search_result(whole)->stats->expanded);
  pz_engine_free(walk.engine);
}

static void step_to_limit(pz_search *search, pz_limit limit) {
  OK(pz_search_step(search, 0));
  const pz_result *result = pz_search_result(search);
  assert_int_equal(result->outcome, PZ_LIMITED);
  assert_int_equal(result->limit, limit);
  assert_true(result->cost == -1 && !result->move_count && strstr(result->answer, "limit"));
}

static void a_search_goes_on_once_its_limit_is_raised(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, WIDE);
  pz_solve_options options = solve_with(PZ_ALGORITHM_ASTAR);
  options.node_limit = 100;
  pz_search *search;
  pz_state *best;
  OK(pz_search_new(walk.level, NULL, &options, &search));
  step_to_limit(search, PZ_LIMIT_NODES);
  assert_int_equal(pz_search_result(search)->stats->expanded, 100);
  OK(pz_search_best(search, &best));
  assert_int_equal(!best, !pz_search_result(search)->best);
  pz_search_set_limits(search, 1e-9, 0);
  step_to_limit(search, PZ_LIMIT_TIME);
  pz_search_set_limits(search, 0, 0);
  pz_engine_set_memory_limit(walk.engine, 1);
  step_to_limit(search, PZ_LIMIT_MEMORY);
  pz_engine_set_memory_limit(walk.engine, 0);
  OK(pz_search_step(search, 0));
  assert_int_equal(pz_search_result(search)->cost, WIDE_COST);
  pz_engine_free(walk.engine);
}

static void a_script_that_runs_too_long_leaves_the_engine_usable(void **unused) {
  (void)unused;
  pz_engine_options options = engine_defaults();
  options.script_time_limit = 0.25;
  fixture walk = open_case(&options, WALK, "3");
  pz_puzzle *endless;
  pz_case *level;
  OK(pz_puzzle_load_text(walk.engine, "endless.lua", ENDLESS, PZ_WHOLE_STRING, &endless));
  assert_int_equal(pz_case_from_text(endless, "0", 1, &level), PZ_ERROR_TIME);
  assert_non_null(strstr(pz_engine_error(walk.engine), "endless.lua:3: "));
  OK(pz_case_from_text(endless, "1", 1, &level));
  pz_solve_options brief = solve_with(PZ_ALGORITHM_AUTO);
  brief.time_limit = 0.01;
  pz_search *search;
  OK(pz_search_new(level, NULL, &brief, &search));
  step_to_limit(search, PZ_LIMIT_TIME);
  pz_engine_free(walk.engine);
}

/* ---- Cancelling ---- */

typedef struct canceller {
  pz_engine *engine;
  atomic_bool done;
  pthread_t thread;
} canceller;

static void *keep_cancelling(void *argument) {
  canceller *canceller = argument;
  while (!atomic_load(&canceller->done)) {
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    pz_engine_cancel(canceller->engine);
  }
  return NULL;
}

static void another_thread_cancels_hooks_and_setups(void **unused) {
  (void)unused;
  canceller canceller = {0};
  pz_puzzle *endless;
  pz_case *level, *never;
  pz_search *search;
  OK(pz_engine_new(NULL, &canceller.engine));
  OK(pz_puzzle_load_text(canceller.engine, "endless.lua", ENDLESS, PZ_WHOLE_STRING, &endless));
  OK(pz_case_from_text(endless, "1", 1, &level));
  assert_int_equal(pthread_create(&canceller.thread, NULL, keep_cancelling, &canceller), 0);
  OK(pz_solve(level, NULL, NULL, &search));
  assert_int_equal(pz_search_result(search)->outcome, PZ_CANCELLED);
  assert_int_equal(pz_case_from_text(endless, "0", 1, &never), PZ_ERROR_CANCELLED);
  atomic_store(&canceller.done, true);
  pthread_join(canceller.thread, NULL);
  pz_engine_free(canceller.engine);
}

static void an_early_cancellation_waits_for_the_next_search(void **unused) {
  (void)unused;
  fixture walk = open_case(NULL, WALK, "3");
  pz_case *level;
  pz_search *search;
  pz_engine_cancel(walk.engine);
  OK(pz_case_from_text(walk.puzzle, WIDE, PZ_WHOLE_STRING, &level));
  OK(pz_solve(level, NULL, NULL, &search));
  assert_int_equal(pz_search_result(search)->outcome, PZ_CANCELLED);
  OK(pz_search_step(search, 0));
  assert_int_equal(pz_search_result(search)->cost, WIDE_COST);
  pz_engine_free(walk.engine);
}

/* ---- Threads ---- */

typedef struct tally {
  pz_engine *engine;
  uint64_t solved, cancel_at, cost;
  bool in_order;
} tally;

static bool count_result(void *user, const pz_result *result) {
  tally *tally = user;
  tally->in_order &= result->case_number == tally->solved + 1;
  if (result->outcome != PZ_SOLVED) return true;
  tally->cost += result->move_count;
  if (++tally->solved == tally->cancel_at) pz_engine_cancel(tally->engine);
  return true;
}

static void a_cancelled_batch_goes_on_where_it_stopped(void **unused) {
  (void)unused;
  enum { CASES = 300 };
  pz_engine_options options = engine_defaults();
  options.threads = 3;
  fixture walk = open_case(&options, WALK, "3");
  char input[3 * CASES];
  for (size_t i = 0; i < CASES; i++) memcpy(input + 3 * i, "31\n", 3);
  pz_reader *reader;
  OK(pz_reader_new(walk.puzzle, "input", input, sizeof input, &reader));
  tally tally = {walk.engine, .cancel_at = 100, .in_order = true};
  pz_batch_options batch;
  pz_batch_options_init(&batch, sizeof batch);
  batch.deliver = count_result;
  batch.user = &tally;
  pz_status status = pz_solve_all(reader, NULL, &batch);
  /* The other threads may have finished every case while the hundredth was held up. */
  assert_true(status == PZ_ERROR_CANCELLED || tally.solved == CASES);
  if (status) OK(pz_solve_all(reader, NULL, &batch));
  assert_true(tally.in_order);
  assert_int_equal(tally.cost, CASES * 60);
  pz_engine_free(walk.engine);
}

/* No assertion may fail off the main thread, so it leaves the cost. */
static void *solve_alone(void *cost) {
  pz_engine *engine;
  pz_puzzle *puzzle;
  pz_case *level;
  pz_search *search;
  if (!pz_engine_new(NULL, &engine) && !pz_puzzle_load_file(engine, WALK, &puzzle) &&
      !pz_case_from_text(puzzle, WIDE, PZ_WHOLE_STRING, &level) &&
      !pz_solve(level, NULL, NULL, &search))
    *(int64_t *)cost = pz_search_result(search)->cost;
  pz_engine_free(engine);
  return NULL;
}

static void engines_run_side_by_side(void **unused) {
  (void)unused;
  enum { ENGINES = 4 };
  pthread_t threads[ENGINES];
  int64_t costs[ENGINES] = {0};
  for (size_t i = 0; i < ENGINES; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, solve_alone, &costs[i]), 0);
  for (size_t i = 0; i < ENGINES; i++) pthread_join(threads[i], NULL);
  for (size_t i = 0; i < ENGINES; i++) assert_int_equal(costs[i], WIDE_COST);
}

/* ---- Memory ---- */

/* Keeps each block's size before it, to check the old sizes that it is told. */
static void *counting_allocator(void *user, void *block, size_t old_size, size_t new_size) {
  max_align_t *base = block ? (max_align_t *)block - 1 : NULL;
  assert_int_equal(old_size, base ? *(size_t *)base : 0);
  *(size_t *)user += new_size - old_size;
  if (!new_size) {
    free(base);
    return NULL;
  }
  base = realloc(base, sizeof *base + new_size);
  assert_non_null(base);
  *(size_t *)base = new_size;
  return base + 1;
}

static size_t most_over(fixture walk, int solves, const size_t *held) {
  size_t most = 0;
  for (int i = 0; i < solves; i++) {
    pz_case *level;
    pz_search *search;
    OK(pz_case_from_text(walk.puzzle, &"234"[i % 3], 1, &level));
    OK(pz_solve(level, NULL, NULL, &search));
    pz_case_free(level);
    if (*held > most) most = *held;
  }
  return most;
}

static void memory_comes_from_the_host_stays_flat_and_goes_back(void **unused) {
  (void)unused;
  size_t held = 0;
  pz_engine_options options = engine_defaults();
  options.allocator = counting_allocator;
  options.allocator_user = &held;
  fixture walk = open_case(&options, WALK, "3");
  assert_in_range(pz_engine_memory_used(walk.engine), held - held / 8, 3 * held);
  size_t early = most_over(walk, 1000, &held);
  assert_in_range(most_over(walk, 10000, &held), 0, early + early / 4);
  pz_engine_free(walk.engine);
  assert_int_equal(held, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_solution_replays_move_by_move),
      cmocka_unit_test(cases_and_states_come_from_values),
      cmocka_unit_test(options_reach_only_later_cases),
      cmocka_unit_test(null_is_refused_or_ignored),
      cmocka_unit_test(wrong_use_gets_a_message_and_changes_nothing),
      cmocka_unit_test(an_older_host_has_shorter_options),
      cmocka_unit_test(steps_give_the_answer_of_one_call),
      cmocka_unit_test(a_search_goes_on_once_its_limit_is_raised),
      cmocka_unit_test(a_script_that_runs_too_long_leaves_the_engine_usable),
      cmocka_unit_test(another_thread_cancels_hooks_and_setups),
      cmocka_unit_test(an_early_cancellation_waits_for_the_next_search),
      cmocka_unit_test(a_cancelled_batch_goes_on_where_it_stopped),
      cmocka_unit_test(engines_run_side_by_side),
      cmocka_unit_test(memory_comes_from_the_host_stays_flat_and_goes_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
