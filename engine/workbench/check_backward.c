/* Tests the rules that `backward` returns: wherever they lead from a position, one of the real
 * moves must lead back. They need not undo every move. */
#include "workbench/check.h"

static pz_status open_backward_runner(inspection *inspection) {
  if (inspection->backward.problem) return PZ_OK;
  const backward_rules *source = &inspection->problem->backward;
  monitor *monitor = &inspection->monitor;
  const problem *rules = source->open(source->context, monitor->start, monitor->fault);
  if (!rules) return monitor->fault->status;
  runner_attach_interpreted(&inspection->backward, rules);
  inspection->backward.alarm = monitor->runner->alarm;
  return PZ_OK;
}

void close_backward_runner(inspection *inspection) {
  const problem *rules = inspection->backward.problem;
  runner_free(&inspection->backward);
  if (rules) inspection->problem->backward.close(inspection->problem->backward.context, rules);
}

static pz_status has_move_between(inspection *inspection, const pz_word *from, const pz_word *to,
                                  bool *found) {
  const layout *layout = &inspection->problem->layout;
  runner *runner = inspection->monitor.runner;
  pz_status status = runner_expand(runner, from, 1, 0, 0);
  *found = false;
  for (size_t i = 0; !status && !*found && i < runner->next.count; i++)
    *found = words_equal(runner->next.states + i * layout->words, to, layout->key_words);
  return status;
}

pz_status test_backward(inspection *inspection, uint32_t state) {
  pz_status status = open_backward_runner(inspection);
  if (status) return status;
  const layout *layout = &inspection->problem->layout;
  const pz_word *here = graph_state(&inspection->graph, state);
  runner *backward = &inspection->backward;
  bool found = true;
  /* No move leads to a start that `legal` rejects. */
  int64_t is_legal = true;
  if (inspection->problem->defined[HOOK_LEGAL])
    status = monitor_ask(&inspection->monitor, HOOK_LEGAL, here, &is_legal);
  if (status || !is_legal) return status;
  status = runner_expand(backward, here, 1, 0, 0);
  if (status) *inspection->monitor.fault = backward->fault;
  for (size_t i = 0; !status && found && i < backward->next.count; i++) {
    const pz_word *before = backward->next.states + i * layout->words;
    status = has_move_between(inspection, before, here, &found);
    if (status || found) continue;
    text_add_string(
        &inspection->draft.message,
        "the `backward` rules go from here to a position from which no move leads here: ");
    describe_state(layout, before, &inspection->draft.message);
  }
  return status;
}
