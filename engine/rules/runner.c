#include "rules/runner.h"

#include "base/speed.h"
#include "rules/profiler.h"

#include <string.h>

enum { FIRST_SUCCESSORS = 64 };

pz_status alarm_check(const alarm_clock *alarm) {
  if (alarm->cancelled && atomic_load_explicit(alarm->cancelled, memory_order_relaxed))
    return PZ_ERROR_CANCELLED;
  return alarm->deadline > 0 && clock_seconds() >= alarm->deadline ? PZ_ERROR_TIME : PZ_OK;
}

static bool runner_must_stop(pz_call *call) {
  return alarm_check(&((runner *)call)->alarm) != PZ_OK;
}

static void drop_scratch(runner *runner) {
  for (size_t i = 0; runner->has_scratch && i < HOOK_COUNT; i++) {
    memory_free(runner->memory, runner->scratch[i]);
    runner->scratch[i] = NULL;
  }
  runner->has_scratch = false;
}

void runner_attach(runner *runner, const problem *problem) {
  runner->problem = problem;
  runner->hooks = problem->hooks;
  runner->interprets_all = false;
  runner->memory = problem->memory;
  runner->call = (pz_call){.words = problem->layout.words, .must_stop = runner_must_stop};
  drop_scratch(runner);
}

void runner_attach_interpreted(runner *runner, const problem *problem) {
  runner_attach(runner, problem);
  runner->interprets_all = true;
}

void runner_free(runner *runner) {
  drop_scratch(runner);
  void *blocks[] = {runner->next.states,    runner->next.sources, runner->costs,  runner->answers,
                    (void *)runner->labels, runner->images,       runner->picked, runner->settled,
                    runner->numbers,        runner->events};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
    memory_free(runner->memory, blocks[i]);
  *runner = (struct runner){0};
}

/* ---- Native hooks ---- */

/* Hooks that share their data share their scratch space, too. */
static void **scratch_of(runner *runner, hook hook) {
  const native_hook *native = runner->hooks->native;
  size_t first = 0;
  while (native[first].data != native[hook].data) first++;
  return &runner->scratch[first];
}

static pz_call *call_for(runner *runner, hook hook) {
  if (runner->hooks_version != runner->hooks->version) drop_scratch(runner);
  runner->hooks_version = runner->hooks->version;
  pz_call *call = &runner->call;
  call->data = runner->hooks->native[hook].data;
  call->scratch = *scratch_of(runner, hook);
  call->scratch_size = memory_size(call->scratch);
  call->scratch_wanted = 0;
  return call;
}

/* After a native hook stops short: sets *again if it now has the scratch space that it lacked. */
static pz_status explain_stop(runner *runner, hook hook, bool *again) {
  *again = runner->call.scratch_wanted > runner->call.scratch_size;
  if (*again) {
    void **scratch = scratch_of(runner, hook);
    memory_free(runner->memory, *scratch);
    *scratch = memory_new(runner->memory, runner->call.scratch_wanted);
    runner->has_scratch = true;
    if (!*scratch) return fail_for_memory(&runner->fault);
  }
  pz_status status = alarm_check(&runner->alarm);
  if (!status) return PZ_OK;
  return fail(&runner->fault, status, "%s: %s", runner->problem->name,
              status == PZ_ERROR_TIME ? "the time limit was reached" : "cancelled");
}

/* One request to a hook of any kind. */
typedef struct runner_request {
  hook hook;
  const pz_word *states;
  size_t count;
  int64_t *answers; /* For a question. */
  pz_word *edited;  /* For an edit: the same as `states`. */
  double *numbers;  /* For the guide. */
} runner_request;

static void skip(runner *runner, runner_request *request, size_t done) {
  size_t words = done * runner->call.words;
  request->states += words;
  request->count -= done;
  if (request->answers) {
    request->answers += done;
  } else if (request->numbers) {
    request->numbers += done * PZ_GUIDE_NUMBERS;
  } else if (request->edited) {
    request->edited += words;
  } else {
    runner->next.first_source += (uint32_t)done;
    if (runner->next.cutoffs) runner->next.cutoffs += done;
  }
}

static pz_status interpret(runner *runner, runner_request request) {
  const interpreter *lua = &runner->hooks->interpreter;
  fault *fault = &runner->fault;
  if (runner->never_interprets) return fail(fault, PZ_ERROR_SCRIPT, "a hook needs the interpreter");
  if (runner->interpreter_lock) mutex_lock(runner->interpreter_lock);
  pz_status status;
  if (request.answers)
    status =
        lua->ask(lua->context, request.hook, request.states, request.count, request.answers, fault);
  else if (request.numbers)
    status = lua->guide(lua->context, request.states, request.count, request.numbers, fault);
  else if (request.edited)
    status = lua->edit(lua->context, request.hook, request.edited, request.count, fault);
  else
    status = lua->expand(lua->context, request.hook, request.states, request.count, &runner->next,
                         fault);
  if (runner->interpreter_lock) mutex_unlock(runner->interpreter_lock);
  return status;
}

static size_t call_native(runner *runner, runner_request request) {
  const native_hook *native = &runner->hooks->native[request.hook];
  pz_call *call = call_for(runner, request.hook);
  if (request.answers)
    return native->question(call, request.states, request.count, request.answers);
  if (request.numbers) return native->guide(call, request.states, request.count, request.numbers);
  if (request.edited) return native->edit(call, request.edited, request.count);
  return native->moves(call, request.states, request.count, &runner->next);
}

/* After `moves` stops short: drops the unfinished state's successors, and makes room if asked. */
static pz_status tidy_successors(runner *runner, bool *again) {
  pz_successors *out = &runner->next;
  while (out->count && out->sources[out->count - 1] == out->first_source) out->count--;
  runner->marked = smaller(runner->marked, out->count);
  if (!out->full) return PZ_OK;
  out->full = false;
  *again = true;
  bool grown = successors_reserve(out, runner->memory, runner->call.words, out->capacity + 1);
  return grown ? PZ_OK : fail_for_memory(&runner->fault);
}

static void count_fallback(runner *runner, hook hook) {
  enum { WORTH_A_WARNING = 10000 };
  const interpreter *lua = &runner->hooks->interpreter;
  if (++runner->fallbacks[hook] == WORTH_A_WARNING && lua->warn_of_fallbacks)
    lua->warn_of_fallbacks(lua->context, hook);
}

/* Has Lua serve a state that a native hook has left. A profile charges it to the latest line. */
static pz_status hand_back(runner *runner, runner_request request) {
  profiler *profiler = runner->hooks->profiler;
  if (!profiler) return interpret(runner, request);
  profiled_hook *profiled = &profiler->hooks[request.hook];
  profile_count(&profile_enter(&profiled->interpreted)->handed_back, 1);
  pz_status status = interpret(runner, request);
  profile_enter(&profiled->native);
  return status;
}

static pz_status serve_request(runner *runner, runner_request request) {
  bool lacks_events =
      request.hook == HOOK_MOVES && runner->next.event && !runner->hooks->gives_events;
  if (!runner_is_native(runner, request.hook) || lacks_events) return interpret(runner, request);
  while (request.count) {
    size_t done = call_native(runner, request);
    if (done >= request.count) break;
    skip(runner, &request, done);
    bool again;
    pz_status status = explain_stop(runner, request.hook, &again);
    if (!status && request.hook == HOOK_MOVES) status = tidy_successors(runner, &again);
    if (status) return status;
    if (again) continue;
    struct runner_request one = request;
    one.count = 1;
    status = hand_back(runner, one);
    if (status) return status;
    count_fallback(runner, request.hook);
    skip(runner, &request, 1);
  }
  return PZ_OK;
}

/* Turns what a hook has given from gains into costs. */
static pz_status negate_gains(runner *runner, runner_request request, size_t first_move) {
  if (request.hook == HOOK_HEURISTIC)
    for (int64_t *bound = request.answers; bound < request.answers + request.count; bound++)
      *bound = *bound == PZ_DEAD_END_OF_GAINS ? PZ_DEAD_END : -*bound;
  for (size_t i = first_move; request.hook == HOOK_MOVES && i < runner->next.count; i++) {
    if (runner->next.costs[i] == INT64_MIN)
      return fail(&runner->fault, PZ_ERROR_SCRIPT, "%s: %s", runner->problem->name,
                  SCORE_TOO_LARGE);
    runner->next.costs[i] = -runner->next.costs[i];
  }
  return PZ_OK;
}

static pz_status serve(runner *runner, runner_request request) {
  if (!request.count) return PZ_OK;
  profile_spot *outside = NULL;
  if (UNLIKELY(runner->hooks->profiler != NULL)) {
    profiled_hook *profiled = &runner->hooks->profiler->hooks[request.hook];
    bool is_native = runner_is_native(runner, request.hook);
    profile_spot *spot = is_native ? &profiled->native : &profiled->interpreted;
    profile_count(&spot->runs, request.count);
    outside = profile_enter(spot);
  }
  size_t first_move = runner->next.count;
  pz_status status = serve_request(runner, request);
  profile_enter(outside);
  if (status || !runner->problem->maximizing) return status;
  return negate_gains(runner, request, first_move);
}

/* ---- Questions and edits ---- */

KERNEL bool agrees(size_t key_words, const pz_word *state, const pz_word *goal,
                   const pz_word *mask) {
  size_t i = 0;
  while (i + 1 < key_words && !((state[i] ^ goal[i]) & mask[i])) i++;
  return !((state[i] ^ goal[i]) & mask[i]);
}

KERNEL void match_goal(size_t key_words, size_t words, const problem *problem,
                       const pz_word *states, size_t count, int64_t *restrict matches) {
  memset(matches, 0, count * sizeof *matches);
  for (size_t goal = 0; goal < problem->goal_count * words; goal += words)
    for (size_t at = 0; at < count; at++)
      matches[at] |=
          agrees(key_words, states + at * words, problem->goal + goal, problem->goal_mask + goal);
}

KERNEL size_t first_match(size_t key_words, size_t words, const problem *problem,
                          const pz_word *states, size_t count) {
  for (size_t goal = 0; goal < problem->goal_count * words; goal += words) {
    size_t place = 0;
    UNROLL(4)
    for (; place < count; place++)
      if (agrees(key_words, states + place * words, problem->goal + goal,
                 problem->goal_mask + goal))
        break;
    count = place;
  }
  return count;
}

pz_status runner_ask(runner *runner, hook hook, const pz_word *states, size_t count,
                     const int64_t **answers) {
  const problem *problem = runner->problem;
  if (!RESERVE(runner->memory, runner->answers, count + 1)) return fail_for_memory(&runner->fault);
  *answers = runner->answers;
  if (problem->defined[hook])
    return serve(runner, (runner_request){hook, states, count, .answers = runner->answers});
  const layout *layout = &problem->layout;
  if (hook == HOOK_GOAL)
    BY_SIZE(match_goal, layout->key_words, layout->words, problem, states, count, runner->answers);
  else
    memset(runner->answers, 0, count * sizeof *runner->answers);
  return PZ_OK;
}

pz_status runner_guide(runner *runner, const pz_word *states, size_t count,
                       const double **numbers) {
  size_t size = count * PZ_GUIDE_NUMBERS;
  if (!RESERVE(runner->memory, runner->numbers, size + 1)) return fail_for_memory(&runner->fault);
  *numbers = memset(runner->numbers, 0, size * sizeof **numbers);
  if (!runner->problem->defined[HOOK_GUIDE]) return PZ_OK;
  return serve(runner, (runner_request){HOOK_GUIDE, states, count, .numbers = runner->numbers});
}

pz_status runner_find_goal(runner *runner, const pz_word *states, size_t count, size_t *place) {
  const problem *problem = runner->problem;
  if (!problem->defined[HOOK_GOAL]) {
    *place = BY_SIZE(first_match, problem->layout.key_words, problem->layout.words, problem, states,
                     count);
    return PZ_OK;
  }
  const int64_t *answers = NULL;
  pz_status status = runner_ask(runner, HOOK_GOAL, states, count, &answers);
  size_t at = 0;
  while (!status && answers && at < count && !answers[at]) at++;
  *place = at;
  return status;
}

static pz_status serve_edit(runner *runner, hook hook, pz_word *states, size_t count) {
  if (!runner->problem->defined[hook]) return PZ_OK;
  return serve(runner, (runner_request){hook, states, count, .edited = states});
}

/* A carried field may refer to the places of the elements. */
pz_status runner_order(runner *runner, pz_word *states, size_t count) {
  if (!runner->problem->layout.has_unordered) return PZ_OK;
  layout_sort_unordered(&runner->problem->layout, states, count);
  return serve_edit(runner, HOOK_DERIVE, states, count);
}

pz_status runner_edit(runner *runner, hook hook, pz_word *states, size_t count) {
  if (hook != HOOK_SETTLE) return serve_edit(runner, hook, states, count);
  if (!problem_settles(runner->problem)) return PZ_OK;
  pz_status status = runner_order(runner, states, count);
  if (status || !runner->problem->defined[HOOK_SETTLE]) return status;
  status = serve_edit(runner, HOOK_SETTLE, states, count);
  layout_sort(&runner->problem->layout, states, count);
  return status ? status : runner_order(runner, states, count);
}

pz_status runner_settled(runner *runner, const pz_word *states, size_t count,
                         const pz_word **settled) {
  *settled = states;
  if (!problem_settles(runner->problem) || !count) return PZ_OK;
  size_t size = count * runner->problem->layout.words;
  if (!RESERVE(runner->memory, runner->settled, size)) return fail_for_memory(&runner->fault);
  *settled = memcpy(runner->settled, states, size * sizeof *states);
  return runner_edit(runner, HOOK_SETTLE, runner->settled, count);
}

static bool precedes(const pz_word *a, const pz_word *b, size_t words) {
  size_t i = 0;
  while (i + 1 < words && a[i] == b[i]) i++;
  return a[i] < b[i];
}

static void map_keys(const layout *layout, const symmetry *symmetry, const pz_word *states,
                     size_t count, pz_word *images) {
  for (size_t at = 0; at < count * layout->words; at += layout->words) {
    symmetry_apply(symmetry, layout, states + at, images + at);
    for (size_t word = layout->key_words; word < layout->words; word++) images[at + word] = 0;
  }
}

pz_status runner_images(runner *runner, const symmetry *symmetry, const pz_word *states,
                        size_t count, pz_word *images) {
  map_keys(&runner->problem->layout, symmetry, states, count, images);
  pz_status status = runner_edit(runner, HOOK_DERIVE, images, count);
  return status ? status : runner_edit(runner, HOOK_SETTLE, images, count);
}

KERNEL void keep_least(size_t key_words, size_t words, pz_word *states, const pz_word *images,
                       size_t count) {
  for (size_t at = 0; at < count * words; at += words)
    words_copy(states + at, (precedes(images + at, states + at, key_words) ? images : states) + at,
               words);
}

pz_status runner_canonical(runner *runner, pz_word *states, size_t count) {
  const problem *problem = runner->problem;
  const layout *layout = &problem->layout;
  size_t size = count * layout->words;
  if (!problem->symmetry_count || !count) return PZ_OK;
  if (!RESERVE(runner->memory, runner->images, 2 * size)) return fail_for_memory(&runner->fault);
  pz_word *originals = runner->images, *images = originals + size;
  memcpy(originals, states, size * sizeof *states);
  /* Unless images have to be settled before they compare, only the least needs deriving. */
  bool settles = problem->defined[HOOK_SETTLE];
  for (size_t i = 0; i < problem->symmetry_count; i++) {
    pz_status status = PZ_OK;
    if (settles)
      status = runner_images(runner, &problem->symmetries[i], originals, count, images);
    else
      map_keys(layout, &problem->symmetries[i], originals, count, images);
    if (status) return status;
    BY_SIZE(keep_least, layout->key_words, layout->words, states, images, count);
  }
  return settles ? PZ_OK : runner_edit(runner, HOOK_DERIVE, states, count);
}

static int compare_span(const pz_word *a, const pz_word *b, const bit_span *span) {
  pz_word mask = span->first_mask;
  for (size_t i = span->first_word; i <= span->last_word; i++, mask = ~(pz_word)0) {
    if (i == span->last_word) mask &= span->last_mask;
    if ((a[i] ^ b[i]) & mask) return (a[i] & mask) < (b[i] & mask) ? -1 : 1;
  }
  return 0;
}

/* Replaces each state by its image whose widest field is least, settled. Leaves the unsettled image
 * in `picked`, and says in `tied` whether another was as small. */
static pz_status pick_images(runner *runner, pz_word *states, size_t count, pz_word *picked,
                             int64_t *tied) {
  const problem *problem = runner->problem;
  size_t words = problem->layout.words;
  pz_word *image = runner->picked;
  memcpy(picked, states, count * words * sizeof *states);
  for (size_t i = 0; i < count; i++) {
    tied[i] = false;
    for (size_t map = 0; map < problem->symmetry_count; map++) {
      map_keys(&problem->layout, &problem->symmetries[map], states + i * words, 1, image);
      int order = compare_span(image, picked + i * words, &problem->widest_field);
      if (order <= 0) tied[i] = !order;
      if (order < 0) words_copy(picked + i * words, image, words);
    }
  }
  memcpy(states, picked, count * words * sizeof *states);
  pz_status status = runner_edit(runner, HOOK_DERIVE, states, count);
  return status ? status : runner_edit(runner, HOOK_SETTLE, states, count);
}

/* Settles each state and maps it to a representative of its symmetric images. The canonical form
 * would take a call of `settle` for each image; this usually takes one for each state.
 *
 * The image with the least value in the widest field is picked, and only that one is settled. If
 * two images tie in that field, or `settle` changes it, the pick is made again from the canonical
 * form. The result need not be the canonical form, so two searches that have to meet cannot use
 * this. */
static pz_status settle_one_image(runner *runner, pz_word *states, size_t count) {
  size_t words = runner->problem->layout.words;
  if (!RESERVE(runner->memory, runner->picked, (count + 1) * words) ||
      !RESERVE(runner->memory, runner->answers, count + 1))
    return fail_for_memory(&runner->fault);
  pz_word *picked = runner->picked + words; /* pick_images() works in the first state. */
  int64_t *tied = runner->answers;
  pz_status status = pick_images(runner, states, count, picked, tied);
  for (size_t i = 0; !status && i < count; i++, states += words, picked += words) {
    if (!tied[i] && !compare_span(states, picked, &runner->problem->widest_field)) continue;
    status = runner_canonical(runner, states, 1);
    if (!status) status = pick_images(runner, states, 1, picked, tied + i);
  }
  return status;
}

/* ---- Events ---- */

static const event_set FORBIDDEN = (event_set)1 << MOST_EVENTS;

/* Gives the first `count` successors a set of events, which is empty at first. */
static pz_status open_events(runner *runner, size_t count) {
  if (!RESERVE(runner->memory, runner->events, count + 1)) return fail_for_memory(&runner->fault);
  while (runner->marked < count) runner->events[runner->marked++] = 0;
  return PZ_OK;
}

static pz_status add_event(runner *runner, size_t move, const char *name, size_t length) {
  const problem *problem = runner->problem;
  if (!length || memchr(name, 0, length))
    return fail(&runner->fault, PZ_ERROR_SCRIPT,
                "%s: an event's name cannot be empty or have a zero byte", problem->name);
  pz_status status = open_events(runner, move + 1);
  if (status) return status;
  if (event_names_have(&problem->forbidden, name, length)) runner->events[move] |= FORBIDDEN;
  event_names *names = runner->event_names;
  if (!names || runner->events[move] & FORBIDDEN) return PZ_OK;
  if (names->count == MOST_EVENTS && !event_names_have(names, name, length))
    return fail(&runner->fault, PZ_ERROR_SCRIPT,
                "%s: there are over %d different events, such as `%.*s`; give what varies as a "
                "value, after the name",
                problem->name, MOST_EVENTS, (int)smaller(length, 60), name);
  size_t number = event_names_add(names, name, length);
  if (number == names->count) return fail_for_memory(&runner->fault);
  runner->events[move] |= (event_set)1 << number;
  return PZ_OK;
}

/* A hook goes on after a failure here, which the expansion then reports. */
static void mark_move(pz_successors *out, size_t move, const char *name, size_t length) {
  runner *runner = (struct runner *)(void *)((char *)out - offsetof(struct runner, next));
  if (!runner->marking_status) runner->marking_status = add_event(runner, move, name, length);
}

/* ---- Expansion ---- */

static bool open_successors(runner *runner, bool costs, bool labels) {
  pz_successors *out = &runner->next;
  size_t words = runner->call.words;
  size_t capacity = smaller(memory_size(out->sources) / sizeof *out->sources,
                            memory_size(out->states) / sizeof *out->states / words);
  capacity = larger(capacity, FIRST_SUCCESSORS);
  if (!RESERVE(runner->memory, out->states, capacity * words) ||
      !RESERVE(runner->memory, out->sources, capacity) ||
      (costs && !RESERVE(runner->memory, runner->costs, capacity)) ||
      (labels && !RESERVE(runner->memory, runner->labels, capacity)))
    return false;
  out->costs = costs ? runner->costs : NULL;
  out->labels = labels ? runner->labels : NULL;
  out->capacity = capacity;
  return true;
}

/* A list that is `plain` has neither costs nor labels. */
KERNEL void keep_answering(size_t words, bool plain, pz_successors *out, const int64_t *answers,
                           bool wanted) {
  pz_successors list = *out;
  size_t kept = 0;
  UNROLL(4)
  for (size_t i = 0; i < list.count; i++) {
    words_copy(list.states + kept * words, list.states + i * words, words);
    list.sources[kept] = list.sources[i];
    if (!plain && list.costs) list.costs[kept] = list.costs[i];
    if (!plain && list.labels) list.labels[kept] = list.labels[i];
    kept += (answers[i] != 0) == wanted;
  }
  out->count = kept;
}

static void keep_answered(runner *runner, const int64_t *answers, bool wanted) {
  pz_successors *out = &runner->next;
  for (size_t i = 0, kept = 0; runner->event_names && i < out->count; i++)
    if ((answers[i] != 0) == wanted) runner->events[kept++] = runner->events[i];
  if (out->costs || out->labels)
    BY_WORDS(keep_answering, runner->call.words, false, out, answers, wanted);
  else
    BY_WORDS(keep_answering, runner->call.words, true, out, answers, wanted);
}

/* Keeps the successors for which the hook gives this answer. */
static pz_status filter_successors(runner *runner, hook hook, bool wanted) {
  const int64_t *answers = NULL;
  pz_status status = runner_ask(runner, hook, runner->next.states, runner->next.count, &answers);
  if (!status) keep_answered(runner, answers, wanted);
  return status;
}

/* Completes runner->events, and drops the moves that have a forbidden one. */
static pz_status finish_events(runner *runner) {
  size_t count = runner->next.count;
  pz_status status = runner->marking_status ? runner->marking_status : open_events(runner, count);
  if (status || !runner->problem->forbidden.count) return status;
  if (!RESERVE(runner->memory, runner->answers, count + 1)) return fail_for_memory(&runner->fault);
  for (size_t i = 0; i < count; i++) runner->answers[i] = (runner->events[i] & FORBIDDEN) != 0;
  keep_answered(runner, runner->answers, false);
  return PZ_OK;
}

/* Serves each run of states between goals. The hook never sees a goal, where it may have no
 * meaning. A goal that is a table is kept in its settled form. */
static pz_status serve_all_but_goals(runner *runner, runner_request rest) {
  const pz_word *settled = rest.states;
  const int64_t *goals = NULL;
  pz_status status = PZ_OK;
  if (!runner->problem->defined[HOOK_GOAL])
    status = runner_settled(runner, rest.states, rest.count, &settled);
  if (!status) status = runner_ask(runner, HOOK_GOAL, settled, rest.count, &goals);
  while (!status && rest.count) {
    runner_request run = rest;
    for (run.count = 0; run.count < rest.count && !goals[run.count];) run.count++;
    uint32_t first_source = runner->next.first_source;
    pz_cutoff *cutoffs = runner->next.cutoffs;
    status = serve(runner, run);
    runner->next.first_source = first_source;
    runner->next.cutoffs = cutoffs;
    size_t done = smaller(run.count + 1, rest.count);
    skip(runner, &rest, done);
    goals += done;
  }
  return status;
}

pz_status runner_expand(runner *runner, const pz_word *states, size_t count, uint32_t first_source,
                        unsigned flags) {
  return runner_expand_within(runner, states, count, first_source, flags, NULL);
}

pz_status runner_expand_with_events(runner *runner, const pz_word *states, size_t count,
                                    unsigned flags, event_names *names) {
  runner->event_names = names;
  pz_status status = runner_expand(runner, states, count, 0, flags);
  runner->event_names = NULL;
  return status;
}

pz_status runner_expand_within(runner *runner, const pz_word *states, size_t count,
                               uint32_t first_source, unsigned flags, pz_cutoff *cutoffs) {
  const problem *problem = runner->problem;
  const layout *layout = &problem->layout;
  pz_successors *out = &runner->next;
  bool steps = flags & EXPAND_STEPS;
  out->count = 0;
  out->full = false;
  /* The move that a selective `moves` keeps in place of others may be a forbidden one. */
  out->selective = flags & EXPAND_SELECTIVE && !problem->forbidden.count;
  out->event = runner->event_names || problem->forbidden.count ? mark_move : NULL;
  runner->marked = 0;
  runner->marking_status = PZ_OK;
  out->first_source = first_source;
  out->cutoffs = cutoffs;
  for (size_t i = 0; cutoffs && i < count; i++) cutoffs[i].least_skipped = PZ_DEAD_END;
  if (!open_successors(runner, steps || problem->weighted, flags & EXPAND_LABELS))
    return fail_for_memory(&runner->fault);
  runner_request request = {steps ? HOOK_STEPS : HOOK_MOVES, states, .count = count};
  pz_status status = problem->ends_at_goal && !(flags & EXPAND_BACKWARD)
                         ? serve_all_but_goals(runner, request)
                         : serve(runner, request);
  if (out->costs) runner->costs = out->costs;
  if (out->labels) runner->labels = out->labels;
  if (!status && out->event) status = finish_events(runner);
  if (!status && layout->has_sorted) layout_sort(layout, out->states, out->count);
  if (!status && problem->defined[HOOK_LEGAL] && !(flags & EXPAND_ILLEGAL))
    status = filter_successors(runner, HOOK_LEGAL, true);
  runner->generated = out->count;
  if (!status && flags & EXPAND_PRUNED && problem->defined[HOOK_PRUNE])
    status = filter_successors(runner, HOOK_PRUNE, false);
  if (!status && flags & EXPAND_SELECTIVE && flags & EXPAND_CANONICAL && problem->symmetry_count &&
      problem->defined[HOOK_SETTLE])
    return settle_one_image(runner, out->states, out->count);
  if (!status && !(flags & (EXPAND_UNSETTLED | EXPAND_STEPS)))
    status = runner_edit(runner, HOOK_SETTLE, out->states, out->count);
  if (!status && flags & EXPAND_CANONICAL)
    status = runner_canonical(runner, out->states, out->count);
  return status;
}

bool runner_append(runner *runner, const pz_successors *more, uint32_t first_source) {
  pz_successors *out = &runner->next;
  bool appended = successors_append(out, runner->memory, runner->call.words, more, first_source);
  if (out->costs) runner->costs = out->costs;
  return appended;
}
