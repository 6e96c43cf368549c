/* One setup's rules, as a search sees them. Whoever runs the puzzle's Lua fills a problem in, and
 * it never changes after that. Cases that share a setup share its problem. */
#ifndef RULES_PROBLEM_H
#define RULES_PROBLEM_H

#include "rules/events.h"
#include "rules/hooks.h"
#include "state/rank.h"
#include "state/symmetry.h"

typedef struct problem problem;

/* What pattern databases are made from. */
typedef struct pieces {
  const pz_field *field; /* NULL if the puzzle declares none. */
  bool additive, has_blank;
  int64_t blank;
  /* For an array: the same rules over a layout in which the field also takes `absent`. The call
   * gives the same problem each time, owned by this one's owner; NULL with `fault` set if not. */
  int64_t absent;
  problem *(*widen)(void *context, fault *fault);
  /* A hash of all that the hooks depend on: their code and every value that they capture. False
   * if there is none, and tables are then not cached. */
  bool (*identify)(void *context, uint64_t identity[2]);
  void (*warn_of_cache)(void *context); /* A table cannot be kept there. May be NULL. */
  void *context;
} pieces;

/* Where rules come from whose moves lead backwards, from their goal states towards a start. They
 * have the same layout. */
typedef struct backward_rules {
  /* NULL if the puzzle has none. The call gives NULL, with `fault` set, if it fails. */
  const problem *(*open)(void *context, const pz_word *start, fault *fault);
  void (*close)(void *context, const problem *rules);
  void *context;
} backward_rules;

/* A run of bits in a state. Each mask has ones where the run lies in that word. */
typedef struct bit_span {
  size_t first_word, last_word;
  pz_word first_mask, last_mask;
} bit_span;

struct problem {
  memory *memory;
  const char *name; /* Begins each message: the puzzle's file. */
  layout layout;

  bool defined[HOOK_COUNT];
  const hook_table *hooks; /* Belongs to the caller, who may install native hooks in it. */

  /* Without HOOK_GOAL, a goal has the bits of one of the states in `goal` wherever its mask has
   * ones. Both lists have `goal_count` whole states, and belong to the caller. */
  const pz_word *goal, *goal_mask;
  size_t goal_count;
  bool goal_is_state; /* Each gives every field of the key, sorted, derived and settled. */
  bool ends_at_goal;

  bool weighted, reversible, counting;
  /* The hooks give gains, and the runner negates them. So a search sees weighted rules whose costs
   * and estimates may be negative, and a solution may pass through one goal to another. */
  bool maximizing;
  bool any;         /* The puzzle declares that any solution will do. */
  bool estimated;   /* `moves` gives estimates of its successors, and can skip some. */
  bool hopeless;    /* The puzzle calls the case unsolvable outright. */
  bool shared;      /* More cases may come. */
  int64_t max_cost; /* INT64_MAX if none is declared. May be negative. */
  const symmetry *symmetries;
  size_t symmetry_count;
  pieces pieces;
  backward_rules backward;
  bool has_events;
  event_names forbidden; /* A move with one of these events does not exist. */

  /* Worked out by problem_prepare(). */
  ranking ranking;
  bit_span widest_field; /* Of the key. */
};

/* The estimate that bounds nothing, where the rules maximize. */
#define NO_ESTIMATE (-INT64_MAX)

/* Turns a cost into the puzzle's own figure, which may be a gain; or back. */
static inline int64_t as_declared(const problem *problem, int64_t cost) {
  return problem->maximizing ? -cost : cost;
}

/* The causes of two errors in such rules. */
#define ENDLESS_GAIN                                                                               \
  "the rules can gain without end: moves lead back to an earlier position with a higher score, "   \
  "and a goal can still be reached; `engine check` shows where"
#define SCORE_TOO_LARGE "a score is too large for a 64-bit integer"

/* Call once the caller's part is filled in, the rest being zeros. A problem owns no memory. */
void problem_prepare(problem *problem);

/* The parts of the rules that a search can do without. */
enum {
  WITHOUT_HEURISTIC = 1 << HOOK_HEURISTIC,
  WITHOUT_PRUNE = 1 << HOOK_PRUNE,
  WITHOUT_UNSOLVABLE = 1 << HOOK_UNSOLVABLE, /* Whether it is a hook or a constant. */
  WITHOUT_STEPS = 1 << HOOK_STEPS,           /* A solution is then given in whole moves. */
  WITHOUT_SYMMETRIES = 1 << HOOK_COUNT,
  WITHOUT_PIECES = 2 << HOOK_COUNT,
  WITHOUT_COUNTING = 4 << HOOK_COUNT, /* One path is wanted, not the number of them. */
  WITHOUT_SHARING = 8 << HOOK_COUNT,  /* No other case will follow. */
  /* A single path, with no tables built for it. */
  ONE_PATH = WITHOUT_PIECES | WITHOUT_COUNTING | WITHOUT_SHARING
};

/* The rules that the puzzle would have if it had not declared these parts. They have the original's
 * hook table, so they follow its changes, and are valid for as long as it is. */
problem problem_without(const problem *original, unsigned parts);

/* The error for a state that has no rank, because a move has repeated a value in a permutation. */
pz_status fail_for_permutation(fault *fault, const problem *problem);

/* Whether a search may keep a position in another form than a player has it. */
static inline bool problem_settles(const problem *problem) {
  return problem->defined[HOOK_SETTLE] || problem->layout.has_unordered;
}

/* Whether every move between any two states has its reverse. `reversible` says less, since no move
 * returns to an illegal start, or leaves a goal at which the game ends. */
static inline bool problem_is_two_way(const problem *problem) {
  return problem->reversible && !problem->defined[HOOK_LEGAL] && !problem->ends_at_goal;
}

static inline bool problem_is_native(const problem *problem, hook hook) {
  return native_hook_is_set(&problem->hooks->native[hook]);
}

#endif
