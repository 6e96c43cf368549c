/* Cancelling from another thread, batches on several, and several engines at once. */
#include "host_fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* Its hooks and its `setup` never return for the case 0. */
static const char ENDLESS[] =
    "local field, read = require 'puzzle.field', require 'puzzle.read'\n"
    "return { name = 'endless', case = read.integer(), setup = function(case)\n"
    "  while case == 0 do end\n"
    "  return { state = { n = field.boolean() }, start = { n = false }, goal = { n = true },\n"
    "           moves = function() while true do pcall(error) end end }\n"
    "end }";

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

typedef struct tally {
  pz_engine *engine;
  uint64_t solved, cancel_at, cost, notices;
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
  for (size_t i = 0; i < sizeof input; i++) input[i] = "31\n"[i % 3];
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

/* Each case costs its own number, if the reader sees every case once. */
static const char COUNTING[] =
    "local field, read, n = require 'puzzle.field', require 'puzzle.read', 0\n"
    "return { name = 'counting',\n"
    "  case = read.case(function(input) input:integer() n = n + 1 return n end),\n"
    "  setup = function(last) return { state = { x = field.range(0, last) }, start = { x = 0 },\n"
    "    goal = { x = last }, moves = function(here, move) move('+').x = here.x + 1 end } end }";

static void a_reader_that_remembers_survives_cancellations(void **unused) {
  (void)unused;
  enum { CASES = 600 };
  char input[2 * CASES];
  for (size_t i = 0; i < sizeof input; i++) input[i] = "1\n"[i % 2];
  for (uint32_t threads = 1; threads <= 3; threads += 2) {
    pz_engine_options options = engine_defaults();
    options.threads = threads;
    tally tally = {.in_order = true};
    pz_puzzle *puzzle;
    pz_reader *reader;
    uint64_t count;
    OK(pz_engine_new(&options, &tally.engine));
    OK(pz_puzzle_load_text(tally.engine, "counting.lua", COUNTING, PZ_WHOLE_STRING, &puzzle));
    OK(pz_reader_new(puzzle, "input", input, sizeof input, &reader));
    OK(pz_reader_count(reader, NULL, &count));
    assert_int_equal(count, CASES);
    pz_batch_options batch;
    pz_batch_options_init(&batch, sizeof batch);
    batch.deliver = count_result;
    batch.user = &tally;
    while (tally.solved < CASES) {
      tally.cancel_at = tally.solved + 140;
      pz_status status = pz_solve_all(reader, NULL, &batch);
      assert_true(status == PZ_ERROR_CANCELLED || (!status && tally.solved == CASES));
    }
    assert_true(tally.in_order);
    assert_int_equal(tally.cost, CASES * (CASES + 1) / 2);
    pz_engine_free(tally.engine);
  }
}

/* Its third case calls the host, and then takes as many steps as the input says. */
static const char COUNTING_SLOWLY[] =
    "local field, read, n = require 'puzzle.field', require 'puzzle.read', 0\n"
    "return { name = 'counting', case = read.case(function(input)\n"
    "    n = n + 1 if n == 3 then print 'third' end\n"
    "    for _ = 1, input:integer() do end return n end),\n"
    "  setup = function(last) return { state = { x = field.range(0, last) }, start = { x = 0 },\n"
    "    goal = { x = last }, moves = function(here, move) move('+').x = here.x + 1 end } end }";

static void cancel_once(void *user, const char *message) {
  tally *tally = user;
  if (strstr(message, "third") && !tally->notices++) pz_engine_cancel(tally->engine);
}

static void a_case_that_is_cancelled_while_read_counts_once(void **unused) {
  (void)unused;
  const char *inputs[] = {"1\n1\n1\n1\n1\n", "1\n1\n100000\n1\n1\n"};
  for (size_t i = 0; i < 2; i++) {
    tally tally = {.in_order = true};
    pz_engine_options options = engine_defaults();
    options.notice = cancel_once;
    options.notice_user = &tally;
    pz_puzzle *puzzle;
    pz_reader *reader;
    OK(pz_engine_new(&options, &tally.engine));
    OK(pz_puzzle_load_text(tally.engine, "slow.lua", COUNTING_SLOWLY, PZ_WHOLE_STRING, &puzzle));
    OK(pz_reader_new(puzzle, "input", inputs[i], PZ_WHOLE_STRING, &reader));
    pz_batch_options batch;
    pz_batch_options_init(&batch, sizeof batch);
    batch.deliver = count_result;
    batch.user = &tally;
    assert_int_equal(pz_solve_all(reader, NULL, &batch), PZ_ERROR_CANCELLED);
    OK(pz_solve_all(reader, NULL, &batch));
    assert_true(tally.in_order);
    assert_int_equal(tally.cost, 1 + 2 + 3 + 4 + 5);
    pz_engine_free(tally.engine);
  }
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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(another_thread_cancels_hooks_and_setups),
      cmocka_unit_test(a_cancelled_batch_goes_on_where_it_stopped),
      cmocka_unit_test(a_reader_that_remembers_survives_cancellations),
      cmocka_unit_test(a_case_that_is_cancelled_while_read_counts_once),
      cmocka_unit_test(engines_run_side_by_side),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
