/* The author's workbench: analyzes, checks, verifies, generates and draws any puzzle.
 * puzzle_engine.h includes this file, and its rules on errors, ownership and threads hold here.
 * docs/workbench.md defines the figures and the findings. */
#ifndef PUZZLE_WORKBENCH_H
#define PUZZLE_WORKBENCH_H

#include "puzzle_engine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The source of a small, commented puzzle to start from. */
PZ_API const char *pz_puzzle_template(void);

/* The `title` that the reader gave the case, or "". It lives as long as the case. */
PZ_API pz_status pz_case_title(pz_case *level, const char **title);
/* Solutions that cost more do not count. INT64_MAX if the puzzle sets no such bound. */
PZ_API int64_t pz_case_max_cost(const pz_case *level);
/* Whether moves have gains, and the best solution is the one with the highest score. */
PZ_API bool pz_case_maximizes(const pz_case *level);

/* ---- Analysis ---- */

typedef struct pz_analyze_options {
  size_t size;
  const pz_solve_options *solve; /* Its limits and progress apply to each case. May be NULL. */
  uint64_t within;               /* The most moves that random play gets; 0: no end. */
  uint64_t slack;                /* By how much a plan may be worse than the best. Default: 0. */
  uint32_t plans;                /* The most plans to list. Default: 10. */
  /* Only the cost or score, `needs` and `without`, by searches, with no graph of the states. */
  bool needs_only;
} pz_analyze_options;

typedef struct pz_omission {
  const char *figure; /* The name of a member of pz_analysis. */
  const char *reason;
} pz_omission;

/* The best solution that does without one event. */
typedef struct pz_bypass {
  const char *event;
  pz_outcome outcome; /* PZ_UNSOLVABLE: the event is needed. PZ_LIMITED proves nothing. */
  pz_limit limit;
  int64_t cost; /* -1 unless solved. */
  bool has_score;
  int64_t score;
  const char *const *moves;
  size_t move_count;
} pz_bypass;

/* All the solutions that have the same events in the same order, but for incidental ones. */
typedef struct pz_plan {
  const char *const *events; /* For each move that has any, such as "push 12 13, open red". */
  size_t event_count;
  int64_t cost; /* These are of the best of them. */
  bool has_score;
  int64_t score;
  const char *const *moves;
  size_t move_count;
} pz_plan;

/* A figure is negative or NULL where it does not apply, and where `left_out` names it. */
typedef struct pz_analysis {
  uint64_t case_number;
  pz_outcome outcome; /* PZ_LIMITED unless both the states and the cost are known. */
  pz_limit limit;
  int64_t states, depth;  /* All that the start reaches, past goals too, with no pruning. */
  const uint64_t *layers; /* depth + 1 counts: the states at each number of moves. */
  int64_t goals, dead_ends;
  int64_t cost;
  const char *shortest_solutions; /* In decimal. */
  const char *count;              /* In decimal: what a counting puzzle counts. */
  int64_t hardest_cost;           /* Of the state that is farthest from a goal, yet reaches one. */
  const char *hardest;            /* That state, drawn. */
  /* The chance that picking each move at random reaches a goal; and does so at the least cost. */
  double random_win, random_shortest;
  const pz_omission *left_out;
  size_t left_out_count;
  const char *warning; /* Why solving may disagree with these figures; or NULL. */
  /* Where the rules maximize, the highest score stands in for `cost`, and the solutions that have
   * it for the shortest. There is no hardest state. */
  bool has_score;
  int64_t score;
  bool maximizes; /* Also where there is no solution, and so no score. */

  /* For a case with a solution. The first two lists are sorted by the events' names. */
  const char *const *needs; /* The events that every solution has. */
  size_t need_count;
  const pz_bypass *without; /* One for each event that the analysis met. */
  size_t without_count;
  int64_t distinct_solutions; /* The plans within the slack. Left out unless all are listed. */
  const pz_plan *plans;       /* The best first. */
  size_t plan_count;

  const char *title; /* These three are as in pz_result. */
  const char *error;
  pz_status error_kind;
  double difficulty; /* In bits: -log2(random_shortest), even where that is too small to hold. */
} pz_analysis;

PZ_API void pz_analyze_options_init(pz_analyze_options *options, size_t size);

/* The analysis, and the state graph behind it, live until this case's next. */
PZ_API pz_status pz_analyze(pz_case *level, const pz_analyze_options *options,
                            const pz_analysis **analysis);

/* These need the graph of the case's latest analysis, and fail with its limit if there is none. */

/* Gives `visit` each shortest solution in turn, until it returns false. */
PZ_API pz_status pz_list_solutions(pz_case *level,
                                   bool (*visit)(void *user, const char *const *moves,
                                                 size_t move_count),
                                   void *user);
/* The state graph, in Graphviz's DOT. */
PZ_API pz_status pz_write_graph(pz_case *level, pz_writer *write, void *user);

/* Analyzes the reader's remaining cases on the engine's threads. `deliver` gets each analysis in
 * the input's order, on the caller's thread, and ends the batch by returning false. Of `batch`,
 * which may be NULL, `moves` and `deliver` do not apply. */
PZ_API pz_status pz_analyze_all(pz_reader *reader, const pz_analyze_options *options,
                                const pz_batch_options *batch,
                                bool (*deliver)(void *user, const pz_analysis *analysis));

/* ---- What is spare ---- */

/* What an edit does to a level. It is harder if it costs more; where the rules maximize, if its
 * highest score is lower; and where they count, if it has fewer solutions. */
typedef enum pz_effect {
  PZ_EDIT_SAME,
  PZ_EDIT_DIFFERENT, /* It is as hard, but needs other events. */
  PZ_EDIT_HARDER,
  PZ_EDIT_EASIER,
  PZ_EDIT_BREAKS,   /* It has no solution any more. */
  PZ_EDIT_FIXES,    /* It had no solution, and now has one. */
  PZ_EDIT_REFUSED,  /* The edited text is bad input. */
  PZ_EDIT_UNPROVEN, /* A limit or a cancellation came first. */
  PZ_EDIT_FAILED    /* The script has an error on the edited case. */
} pz_effect;

typedef struct pz_edit {
  const char *name;
  const char *text;     /* The edited case. */
  uint64_t row, column; /* In the report's drawing, in characters from 1; 0 if it has no place. */
  pz_effect verdict;
  pz_limit limit; /* That left it unproven. */
  int64_t cost;   /* These are of the edited case, and as in the report. */
  bool has_score;
  int64_t score;
  const char *count;
  const char *const *needs;
  size_t need_count;
  const char *message; /* Why it is refused or failed; else NULL. */
} pz_edit;

typedef struct pz_spare_report {
  uint64_t case_number;
  const char *title;  /* The case's; NULL if it has none. */
  pz_outcome outcome; /* Of the case itself, or PZ_CANCELLED. At a limit, no edit is tried. */
  pz_limit limit;     /* That left the outcome unproven, or only `needs`. */
  int64_t cost;       /* -1 unless solved, and where the rules maximize or count. */
  bool has_score;
  int64_t score;
  const char *count;        /* In decimal, where the rules count; else NULL. */
  const char *const *needs; /* Sorted. NULL if the rules have no events, or it is not known. */
  size_t need_count;
  const char *drawing; /* Of the start. */
  const pz_edit *edits;
  size_t edit_count;
} pz_spare_report;

typedef struct pz_spare_options {
  size_t size;
  /* Its limits apply to each edit. Its `progress` gets the activity "trying edits" and the fraction
   * of them that are done, one call at a time, on any of the engine's threads. May be NULL. */
  const pz_solve_options *solve;
  bool cost_only; /* Leave out `needs`, which takes a search for each event. */
  /* As in pz_batch_options, around the work on the case and on each edit. May be NULL. */
  void (*watch)(void *user, uint64_t case_number, bool working);
  void *user;
} pz_spare_options;

PZ_API void pz_spare_options_init(pz_spare_options *options, size_t size);

/* Solves each of the puzzle's `edits` of the case, on the engine's threads. The puzzle's options
 * must be as when the case was read. The report lives until this case's next. */
PZ_API pz_status pz_spare(pz_case *level, const pz_spare_options *options,
                          const pz_spare_report **report);

/* ---- Level packs ---- */

/* One level in the table of a pack. The figures are those of pz_analysis. */
typedef struct pz_pack_row {
  uint64_t case_number;
  const char *title;
  pz_outcome outcome; /* PZ_SOLVED or PZ_UNSOLVABLE once that is proven, whatever else is not. */
  pz_limit limit;     /* One that has kept a figure out. */
  const char *error;
  pz_status error_kind;
  int64_t cost;
  bool has_score;
  int64_t score;
  const char *const *needs;
  size_t need_count;
  int64_t distinct_solutions;
  int64_t distinct_at_least; /* In its place, if not all were counted; else -1. */
  const char *shortest_solutions;
  double difficulty;
  const pz_omission *left_out;
  size_t left_out_count;
  /* For a later comparison: the version of the JSON, the puzzle's name and fingerprint, and a hash
   * of the level's text. */
  uint32_t version;
  const char *puzzle, *rules_hash, *level_hash;
} pz_pack_row;

/* As pz_analyze_all(), but the reader keeps a row for each case, even after a failure, for the two
 * functions below. `deliver` may be NULL. */
PZ_API pz_status pz_measure_pack(pz_reader *reader, const pz_analyze_options *options,
                                 const pz_batch_options *batch,
                                 bool (*deliver)(void *user, const pz_pack_row *row));

typedef enum pz_pack_format { PZ_PACK_TEXT, PZ_PACK_JSON, PZ_PACK_CSV } pz_pack_format;

PZ_API pz_status pz_write_pack(pz_reader *reader, pz_pack_format format, pz_writer *write,
                               void *user);

typedef struct pz_change {
  /* "broken", "shortened", "undecided", "lengthened", "fixed", "lost needs", "new" or "missing". */
  const char *kind;
  uint64_t case_number, earlier_case; /* 0 where that run does not have the level. */
  const char *title;
  const char *message; /* Such as "cost 12, was 20". */
  const char *cause;   /* "rules", "level", "level and rules" or "options"; or NULL. */
  bool has_before, has_after;
  int64_t before, after;     /* The costs, or the scores. */
  const char *const *events; /* For "lost needs"; else NULL. */
  size_t event_count;
} pz_change;

typedef struct pz_comparison {
  const pz_change *changes; /* In the order of the levels, and then the missing ones. */
  size_t change_count;
  uint64_t unchanged, failed, undecided; /* Levels. A failed one is broken or shortened. */
} pz_comparison;

/* Compares the reader's rows with those of an earlier run, given as PZ_PACK_JSON by this or any
 * earlier version. `name` stands for that file in messages. With no rows yet, this tests the file.
 * The comparison lives until this reader's next. */
PZ_API pz_status pz_compare_pack(pz_reader *reader, const char *name, const char *earlier,
                                 size_t length, const pz_comparison **comparison);

/* ---- Checking a puzzle ---- */

/* A mistake in the puzzle. Each is proven, never guessed. */
typedef struct pz_finding {
  /* The key at fault: "examples", "legal", "heuristic", "prune", "unsolvable", "reversible",
   * "symmetries", "shared", "derive", "settle", "steps", "pieces", "show", "write", "edits" or
   * "propose"; or else "events", "estimated", "backward", "maximize", "unordered", "selective",
   * "names", "undefined", "hidden state", "override" or "error". */
  const char *kind;
  const char *message;
  const char *source;   /* "example 2", "case 7" or "proposal 1". */
  const char *position; /* Drawn; NULL for a mistake in reading or setting up a case. */
  const char *const *moves;
  size_t move_count;
  bool from_goal; /* The moves reach the position from the goal, not from the start. */
} pz_finding;

typedef struct pz_hook_info {
  const char *name;
  bool compiles, overridden;
} pz_hook_info;

typedef struct pz_check_report {
  const pz_finding *findings; /* At most one of each kind, but for examples. */
  size_t finding_count;
  size_t examples, examples_passed;
  uint64_t cases, whole_cases; /* Those looked at, and those of them with every position seen. */
  uint64_t positions;
  const pz_hook_info *hooks; /* Those that the puzzle defines. */
  size_t hook_count;
  const char *not_compiled; /* Why some hook does not compile; or NULL. */
} pz_check_report;

typedef struct pz_check_options {
  size_t size;
  const pz_solve_options *solve; /* For running the examples. May be NULL. */
  double seconds;                /* About how long to hunt; 0: the least. Default: 2. */
  uint64_t seed;                 /* Of the random walks and proposals. Default: 1. */
  /* As in pz_batch_options, around the work on each example and case. May be NULL. */
  void (*watch)(void *user, uint64_t case_number, bool working);
  void *user;
} pz_check_options;

PZ_API void pz_check_options_init(pz_check_options *options, size_t size);

/* Runs the examples, then hunts for mistakes in them, in proposed cases and in those of `cases`,
 * which may be NULL. Findings are no error. The report lives until this puzzle's next. */
PZ_API pz_status pz_check(pz_puzzle *puzzle, pz_reader *cases, const pz_check_options *options,
                          const pz_check_report **report);

/* ---- Verifying an answer ---- */

typedef enum pz_judgement {
  PZ_ANSWER_RIGHT,     /* A shortest solution, the right figure, or a true "unsolvable". */
  PZ_ANSWER_LONGER,    /* A solution, but not a shortest. */
  PZ_ANSWER_VALID,     /* A solution; none is known to be shorter, but that is not proven. */
  PZ_ANSWER_UNDECIDED, /* A claim without moves, which a limit kept from being tested. */
  PZ_ANSWER_WRONG
} pz_judgement;

typedef struct pz_verdict {
  pz_judgement judgement;
  const char *message;  /* One line, such as "move 3, `u`, is illegal; ...". */
  int64_t cost;         /* Of the answer's moves; -1 unless they solve the case. */
  int64_t shortest;     /* -1 unless it is proven. */
  size_t illegal_move;  /* Its place, from 1; or 0. */
  const char *position; /* Drawn: where wrong moves stopped; else NULL. */
  pz_outcome outcome;   /* Of the engine's own search; PZ_RUNNING if none was needed. */
  pz_limit limit;
  /* Where the rules maximize, these stand in for `cost` and `shortest`, and a solution with a
   * lower score is PZ_ANSWER_LONGER. */
  bool has_score, has_highest;
  int64_t score, highest;
  const char *title; /* The case's; NULL if it has none. */
} pz_verdict;

/* `answer` is one answer as the puzzle prints it, or its moves alone: spaced, run together, or in
 * any spelling that the puzzle's `read_answer` takes. It may have several lines. The verdict
 * lives until this case's next. */
PZ_API pz_status pz_verify(pz_case *level, const char *answer, size_t length,
                           const pz_solve_options *options, const pz_verdict **verdict);

/* ---- Generating levels ---- */

typedef struct pz_level {
  uint64_t number;  /* From 1 to the count. */
  const char *text; /* In the puzzle's own input format. */
  int64_t cost;     /* Proven, by reading that text back and searching it. */
  /* Where the rules maximize, the highest score stands in for the cost, here and in the range. */
  bool has_score;
  int64_t score;
  /* As in pz_analysis. NULL if the rules have no events, or a limit left them unproven. */
  const char *const *needs;
  size_t need_count;
  bool has_fitness; /* If the puzzle has `fitness`. */
  double fitness;
  int64_t changes; /* The cells in which it differs from the original; -1 if there is none. */
} pz_level;

typedef struct pz_generate_progress {
  uint64_t made, proposals; /* Levels delivered and cases tried, so far. */
  uint64_t attempt; /* At the level that is due next, from 1. The rest is of its best case. */
  int64_t cost;     /* -1 while there is none, and where the rules maximize. */
  bool has_score;
  int64_t score;
  size_t needs_met; /* How many of the events that are asked for it needs. */
  bool has_fitness; /* Once it meets all other demands. */
  double fitness;
} pz_generate_progress;

typedef struct pz_generate_options {
  size_t size;
  uint64_t count;             /* Default: 1. */
  int64_t min_cost, max_cost; /* Default: 1, and no bound. */
  bool unique;                /* Only levels with one shortest solution. */
  uint64_t seed;              /* Default: 1. It gives the same levels on any number of threads. */
  uint32_t attempts;          /* Fresh starts that a level gets. Default: 20. */
  uint64_t node_limit;        /* The most states to search in one case. Default: 200,000. */
  double time_limit;          /* Seconds for each level; 0: no limit. */
  /* Make only levels shard, shard + shards, ... Both 1 by default. Levels are distinct within a
   * shard, but may repeat another's. */
  uint32_t shard, shards;
  /* As in pz_batch_options, around the work on each proposal. May be NULL. */
  void (*watch)(void *user, uint64_t level_number, bool working);
  /* Gets each level in order, one call at a time, on any of the engine's threads. Returning false
   * ends the work. */
  bool (*deliver)(void *user, const pz_level *level);
  void *user;
  /* Called about ten times a second, as `deliver` is. May be NULL. */
  void (*progress)(void *user, uint64_t level_number, const pz_generate_progress *progress);

  const char *const *needs; /* Events that every solution of a level must have. */
  size_t need_count;
  /* An attempt ends at the first level to which the puzzle's `fitness` gives this much. Without
   * that, it goes on for as long as the fitness rises. */
  bool has_min_fitness;
  double min_fitness;

  /* An input with a level to change by the puzzle's `edits`, in place of `propose`; or NULL. */
  const char *original;
  size_t original_length;    /* Default: PZ_WHOLE_STRING. */
  const char *original_name; /* For messages. May be NULL. */
  uint64_t original_case;    /* Default: 1. */
  /* In how many cells of its drawing a level may differ from it. Default: 1, and no bound. */
  uint64_t min_changes, max_changes;
  /* The cells that must stay as they are. Each of these may be NULL. */
  const char *lock;         /* Rows, columns and rectangles, such as "r1, c3-5, r2-3c4". */
  const char *lock_symbols; /* Those that are drawn with one of these, such as "@a-j". */
  const char *mask;         /* All but those at which this drawing has a "?". */
  size_t mask_length;       /* Default: PZ_WHOLE_STRING. */
} pz_generate_options;

PZ_API void pz_generate_options_init(pz_generate_options *options, size_t size);

/* Needs the puzzle's `propose` and `write`, or else its `edits`. *outcome is PZ_SOLVED,
 * PZ_CANCELLED, or PZ_LIMITED if a level could not be found, and pz_engine_error() then says why.
 */
PZ_API pz_status pz_generate(pz_puzzle *puzzle, const pz_generate_options *options,
                             pz_outcome *outcome);

/* ---- A page ---- */

typedef struct pz_report_options {
  size_t size;
  /* For each search and each analysis. Without a node limit, a graph ends at 500,000 states. */
  const pz_solve_options *solve;
  uint64_t within; /* As in pz_analyze_options. */
  /* As in pz_batch_options, around each search and each analysis. May be NULL. */
  void (*watch)(void *user, uint64_t case_number, bool working);
  pz_writer *write;
  void *user;
  /* The page goes on with up to `more` cases of this reader, each set up only in its turn. */
  pz_reader *reader;
  size_t more;
  uint64_t slack; /* These two are as in pz_analyze_options. */
  uint32_t plans;
  bool json;        /* Write only the data that the page is drawn from, as one JSON object. */
  const char *note; /* Plain text for the top of the page, such as what it leaves out; or NULL. */
} pz_report_options;

PZ_API void pz_report_options_init(pz_report_options *options, size_t size);

/* Writes one self-contained HTML page on `count` cases of one puzzle. *outcome is PZ_SOLVED, or
 * PZ_LIMITED if a limit left a case unanswered. */
PZ_API pz_status pz_write_report(pz_case *const *levels, size_t count,
                                 const pz_report_options *options, pz_outcome *outcome);

#ifdef __cplusplus
}
#endif
#endif
