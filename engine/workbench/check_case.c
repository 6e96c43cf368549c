/* Runs each test that applies over one case's region, in the time that the case has. */
#include "workbench/check.h"

#include "sandbox/undefined_globals.h"

#include <string.h>

enum { LEAST_TESTED = 300, LEAST_TESTED_BY_STEPS = 10, TESTED_BETWEEN_CLOCKS = 16 };

typedef struct test {
  const char *kind;
  state_test *run;
  bool applies;
  bool is_foundation; /* A mistake here makes the region itself doubtful. */
} test;

static pz_status run_test(inspection *inspection, const test *test, double until) {
  const graph *graph = &inspection->graph;
  monitor *monitor = &inspection->monitor;
  bool is_slow = test->run == test_steps ||
                 (test->run == test_events && inspection->problem->defined[HOOK_STEPS]);
  uint32_t least = is_slow ? LEAST_TESTED_BY_STEPS : LEAST_TESTED;
  for (uint32_t state = 0; state < graph->expanded; state++) {
    if (is_slow || state % TESTED_BETWEEN_CLOCKS == 0) {
      pz_status status = monitor_spend(monitor, 0);
      if (status || (state >= least && clock_seconds() > until)) return status;
    }
    if (inspection->tree[state].parent == NO_STATE) continue;
    pz_status status = test->run(inspection, state);
    if (status == PZ_ERROR_SCRIPT)
      text_add_string(&inspection->draft.message, monitor->fault->message);
    if (status && status != PZ_ERROR_SCRIPT) return status;
    if (inspection->draft.message.failed) return fail_for_memory(monitor->fault);
    if (!inspection->draft.message.length) continue;
    inspection->results->is_unsound = status || test->is_foundation;
    return report_state(inspection, status ? "error" : test->kind, state);
  }
  return PZ_OK;
}

static const char *history_kind(const pz_case *host) {
  return host->problem->shared ? "shared" : "hidden state";
}

static bool has_permutation(const layout *layout) {
  for (size_t i = 0; i < layout->field_count; i++)
    if (layout->parts[i].kinds & PERMUTATION_PARTS) return true;
  return false;
}

static pz_status run_tests(inspection *inspection, const pz_case *host, double until) {
  const problem *problem = inspection->problem;
  const bool *defined = problem->defined;
  bool agree = setups_agree(inspection, host), has_override = false;
  pz_status status = PZ_OK;
  if (!agree && !check_results_has(inspection->results, history_kind(host)))
    status = report_state(inspection, history_kind(host), 0);
  text_clear(&inspection->draft.message);
  for (hook hook = 0; hook < HOOK_COUNT; hook++)
    has_override = has_override || problem_is_native(host->problem, hook);
  test tests[] = {
      {"error", test_permutations, has_permutation(&problem->layout), true},
      {"derive", test_derive, defined[HOOK_DERIVE], true},
      {"events", test_events, problem->has_events, false},
      {"unordered", test_order, problem->layout.has_unordered, true},
      {"settle", test_settle, defined[HOOK_SETTLE], true},
      {"settle", test_replay, defined[HOOK_SETTLE] && !defined[HOOK_STEPS], true},
      {"steps", test_steps, defined[HOOK_STEPS], false},
      {history_kind(host), test_history, agree, false},
      {"override", test_override, agree && has_override, false},
      {"reversible", test_reversible, problem->reversible && problem->max_cost >= 0, false},
      {"unsolvable", test_unsolvable, defined[HOOK_UNSOLVABLE] || problem->hopeless, false},
      {"pieces", test_pieces, problem->pieces.field != NULL, false},
      {"symmetries", test_symmetries, problem->symmetry_count > 0, false},
      {"prune", test_prune, defined[HOOK_PRUNE], false},
      {"selective", test_selective, !problem->counting, false},
      {"heuristic", test_heuristic, defined[HOOK_HEURISTIC], false},
      {"estimated", test_estimates, problem->estimated, false},
      {"backward", test_backward, problem->backward.open && !problem->forbidden.count, false},
      {"names", test_names, true, false},
      {"show", test_show, host->setup->has_show, false},
      {"undefined", test_globals, true, false},
      {"write", test_write, host->setup->has_write, false},
  };
  test *end = tests + sizeof tests / sizeof *tests;
  size_t left = 0;
  for (test *test = tests; test < end; test++) {
    test->applies = test->applies && !check_results_has(inspection->results, test->kind);
    left += test->applies;
  }
  for (test *test = tests; test < end && !status && !inspection->results->is_unsound; test++) {
    double now = clock_seconds();
    if (test->applies) status = run_test(inspection, test, now + (until - now) / (double)left--);
  }
  return status;
}

static void note_hooks(check_results *results, const pz_case *host, const pz_case *subject) {
  for (hook hook = 0; hook < HOOK_STEPS; hook++) {
    if (!subject->problem->defined[hook]) continue;
    pz_hook_info *info = results->hooks, *end = info + results->report.hook_count;
    while (info < end && info->name != HOOK_NAMES[hook]) info++;
    if (info == end) {
      *info = (pz_hook_info){HOOK_NAMES[hook], true, false};
      results->report.hook_count++;
    }
    info->compiles = info->compiles && subject->setup->served_by[hook];
    info->overridden = info->overridden || strcmp(setup_rules_name(host->setup, hook), "c") == 0;
  }
  if (subject->setup->not_compiled && !results->not_compiled.length)
    text_add_string(&results->not_compiled, subject->setup->not_compiled);
}

static pz_status inspect(inspection *inspection, const check_request *request, pz_case *host,
                         double seconds) {
  monitor *monitor = &inspection->monitor;
  const problem *problem = inspection->problem;
  double began = clock_seconds();
  runner_attach_interpreted(&inspection->compared.lua, problem);
  runner_attach(&inspection->compared.host, host->problem);
  runner_attach_interpreted(&inspection->compared.host_lua, host->problem);
  inspection->compared.lua.alarm = inspection->compared.host.alarm =
      inspection->compared.host_lua.alarm = monitor->runner->alarm;
  if (!RESERVE(problem->memory, inspection->spare, 3 * problem->layout.words))
    return fail_for_memory(monitor->fault);
  pz_status status = explore(inspection, began + seconds / 2);
  if (!status && !inspection->results->is_unsound) status = test_repeatability(inspection);
  if (!status && !inspection->results->is_unsound)
    status = run_tests(inspection, host, began + seconds);
  if (!status && !inspection->results->is_unsound && request->advice)
    status = explain_no_solution(inspection, request->advice);
  if (!status && !inspection->results->is_unsound) status = note_if_barred(inspection);
  if (!status && !inspection->results->is_unsound)
    status = test_isolation(inspection, request->rest);
  pz_check_report *report = &inspection->results->report;
  report->cases++;
  report->whole_cases += graph_is_whole(&inspection->graph);
  report->positions += inspection->graph.expanded;
  return status;
}

static void inspection_free(inspection *inspection) {
  void *blocks[] = {inspection->tree, inspection->compared.first_digests, inspection->spare,
                    inspection->marks[0], inspection->marks[1]};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
    memory_free(inspection->results->memory, blocks[i]);
  runner *runners[] = {&inspection->compared.lua, &inspection->compared.host,
                       &inspection->compared.host_lua, &inspection->abstract};
  for (size_t i = 0; i < sizeof runners / sizeof(runner *); i++) runner_free(runners[i]);
  close_backward_runner(inspection);
  graph_free(&inspection->graph);
  move_list_free(&inspection->draft.moves);
  names_free(&inspection->draft.names);
  text_free(&inspection->draft.message);
  text_free(&inspection->scratch);
  text_free(&inspection->events.text);
}

/* Also finds an undefined name that `setup` reads. */
static pz_status make_subject(const check_request *request, pz_case *twin, pz_case **subject) {
  script *script = &twin->puzzle->script;
  fault *fault = &twin->puzzle->engine->fault;
  text stray = {.memory = request->results->memory};
  pz_status status = undefined_globals_watch(&script->runtime, fault);
  if (!status) status = case_remake(twin, PZ_RULES_LUA, subject);
  if (!status) status = undefined_globals_report(&script->runtime, &stray, fault);
  pz_finding finding = {"undefined", stray.bytes, .source = request->source};
  if (!status && stray.length && !check_results_has(request->results, finding.kind))
    status = check_results_add(request->results, &finding, fault);
  text_free(&stray);
  return status;
}

pz_status inspect_case(const check_request *request, pz_case *host, pz_case *twin) {
  pz_case *subject = NULL;
  pz_status status = make_subject(request, twin, &subject);
  if (!status) status = case_compile(subject);
  if (status) return status;
  note_hooks(request->results, host, subject);
  inspection inspection = {.results = request->results,
                           .source = request->source,
                           .random = request->seed,
                           .problem = subject->problem,
                           .draft.message.memory = request->results->memory,
                           .scratch.memory = request->results->memory,
                           .events.text.memory = request->results->memory,
                           .draft.edge = NO_EDGE};
  bool is_pressed = request->time_limit > 0 && request->time_limit / 2 < request->seconds;
  monitor_begin(&inspection.monitor, subject, NULL, deadline_after(request->time_limit));
  status =
      inspect(&inspection, request, host, is_pressed ? request->time_limit / 2 : request->seconds);
  status = monitor_end(&inspection.monitor, status);
  inspection_free(&inspection);
  return status;
}
