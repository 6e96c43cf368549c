/* The parts of pz_check().
 *
 * Each case is set up afresh in a Lua state of its own: that is the subject, and what the puzzle
 * means. A region of its graph is enumerated, around the start, a solution and some random walks.
 * A distance in the region is the cost of real moves, so whatever contradicts one is a mistake,
 * even where the region is not the whole graph. Tests then visit the region's states in turn. */
#ifndef WORKBENCH_CHECK_H
#define WORKBENCH_CHECK_H

#include "workbench/move_names.h"

/* A pz_check_report with all that it points to. */
typedef struct check_results {
  pz_check_report report;
  memory *memory;
  pz_finding *findings; /* Each owns its strings and its list of moves. */
  pz_hook_info hooks[HOOK_COUNT];
  text not_compiled;
  bool is_unsound;     /* The moves themselves cannot be trusted, so nothing more can be proven. */
  size_t barred_cases; /* Those in which `legal` accepts no position. */
  char first_barred[32]; /* The source of the first. */
  size_t accepted_edits;
  text first_refusal; /* Of an edit. It is a mistake only if no edit is accepted. */
} check_results;

/* Copies the finding. */
pz_status check_results_add(check_results *results, const pz_finding *finding, fault *fault);
bool check_results_has(const check_results *results, const char *kind);
/* Whether a finding already has this message, or one at the same line of the script. */
bool check_results_has_error(const check_results *results, const char *message);

/* What a hook gives for a state. */
typedef struct digest {
  int64_t value;          /* A question's answer, or the number of moves. */
  uint64_t sum, sequence; /* Of the states that it makes: in any order, and in theirs. */
  uint64_t skipping;      /* Of the effect of their estimates. */
  bool failed;
} digest;

/* A state's place in the region's breadth-first tree. */
typedef struct tree_node {
  uint32_t parent; /* Itself for a root; NO_STATE if it cannot be reached. */
  uint32_t choice;
  int64_t cost; /* From the root. */
} tree_node;

/* Other ways to run the subject's hooks, all of which must give the same results. */
typedef struct hook_comparison {
  runner lua;            /* The subject, interpreted. */
  runner host, host_lua; /* The host's case may share its setup, or have an override. */
  digest *first_digests; /* HOOK_COUNT for each of the first `digested` states. */
  uint32_t digested;
} hook_comparison;

typedef struct inspection inspection;

/* The finding that is being written. A test that finds a mistake writes the message, and may set
 * `edge` or `solve_on`. report_state() does the rest. */
typedef struct finding_draft {
  text message;
  size_t edge; /* Draw where this edge of the state leads; or NO_EDGE. */
  /* Appends a solution from the state to `moves`, to be shown as a counterexample; or NULL. */
  pz_status (*solve_on)(inspection *inspection, uint32_t state);
  move_list moves;
  names names; /* Of those moves. */
} finding_draft;

/* The check of one case. */
struct inspection {
  check_results *results;
  const char *source;
  uint64_t random;
  monitor monitor; /* On the subject, whose hooks are compiled where they can be. */
  const problem *problem;
  graph graph; /* The region. */
  tree_node *tree;
  hook_comparison compared;
  finding_draft draft;

  /* What single tests keep from one state to the next. */
  runner abstract;  /* For the rules that pattern databases are made from. */
  runner backward;  /* For those that `backward` returns. */
  size_t suspects;  /* States searched so far. */
  size_t read_back; /* Of the cases that `write` gave. */
  text scratch;
  event_names events;
  pz_word *spare; /* Room for three states. */
  uint64_t *marks[2];
};

#define NO_EDGE SIZE_MAX
enum { MOST_STEP_STATES = 5000 }; /* That the search for one move's steps may see. */

static inline pz_word *spare_state(const inspection *inspection, size_t which) {
  return inspection->spare + which * inspection->problem->layout.words;
}

/* ---- check_region.c ---- */

/* Builds and measures the region, by about this time. */
pz_status explore(inspection *inspection, double until);
/* Looks briefly for any solution from a state. *cost is NO_DISTANCE if none is found. */
pz_status find_any_solution(inspection *inspection, const pz_word *from, int64_t *cost);
/* Appends what the region shows of why the start has no solution, if anything. */
pz_status explain_no_solution(inspection *inspection, text *out);
/* Counts the case in results->barred_cases, if it is one. */
pz_status note_if_barred(inspection *inspection);

/* ---- check_finding.c ---- */

/* Extends the draft's moves, which end at `state`, by the region's shortest way to a goal. */
pz_status replay_to_goal(inspection *inspection, uint32_t state);
/* Makes a finding of inspection->draft.message. */
pz_status report_state(inspection *inspection, const char *kind, uint32_t state);

/* ---- Tests ---- */

typedef pz_status state_test(inspection *inspection, uint32_t state);

/* check_compare.c: one way of running the hooks against another. */
pz_status take_digest(inspection *inspection, runner *runner, hook hook, const pz_word *state,
                      digest *digest);
pz_status test_repeatability(inspection *inspection);
/* Sets up other cases beside the subject, and asks it again after each. `rest` may be NULL. */
pz_status test_isolation(inspection *inspection, pz_reader *rest);
/* Frees a case that was set up beside the subject, with this status, and returns to the subject. */
pz_status dismiss_case(inspection *inspection, pz_case *level, pz_status status);
/* Whether the two setups agree in all but their hooks; if not, writes the message. */
bool setups_agree(inspection *inspection, const pz_case *host);
state_test test_history, test_override;

/* check_claims.c: what the rules declare, against the region. */
void add_estimate(text *out, const problem *problem, int64_t estimate); /* As Lua gave it. */
state_test test_heuristic, test_prune, test_unsolvable, test_reversible, test_steps, test_selective;

/* check_backward.c */
state_test test_backward;
void close_backward_runner(inspection *inspection);

/* check_estimates.c */
state_test test_estimates;

/* check_edits.c: writes a mistake in the case's edits to `message`. */
pz_status test_edits(check_results *results, pz_case *level, text *message);

/* check_events.c */
state_test test_events;

/* check_forms.c: positions that are declared to be alike. */
state_test test_permutations, test_derive, test_order, test_settle, test_replay, test_symmetries,
    test_pieces;

/* check_words.c: what only people read. */
state_test test_names, test_show, test_write, test_globals;

/* check_case.c: looks for mistakes in the host's case for about `seconds`. `twin` is the same case
 * in a replica. Leaves a failure's message in the twin's engine. */
typedef struct check_request {
  check_results *results;
  const char *source;
  uint64_t seed;
  double seconds, time_limit;
  pz_reader *rest; /* The cases after the twin; may be NULL. */
  text *advice;    /* Gets the likely reason why there is no solution; may be NULL. */
} check_request;
pz_status inspect_case(const check_request *request, pz_case *host, pz_case *twin);

#endif
