#include "search/strategy.h"

#include "search/count.h"
#include "search/gain.h"
#include "search/patterns.h"
#include "search/table.h"

enum { NO_TIER = -1 };

/* The constants below are judgements, made for the reasons given. None is a measured optimum, and
 * none affects a proven cost or a count. They do affect speed, node counts and the choice among
 * equally short paths, so compare `make bench` before and after changing one. */
enum {
  /* A*'s first turn. It lets an easy case finish before anything is built for it, and is a sample
   * large enough to show how many successors are duplicates. */
  TRIAL_NODES = 1024,
  /* Nodes between decisions on a larger tier of pattern databases. On a 4x4 board it is far below
   * the cost of the first tier, so a tier is not built much later than it is due. */
  UPGRADE_INTERVAL = 1 << 18,
  /* Nodes between attempts to load a tier that another process may have built. Each attempt goes
   * to the file system, so they are rarer. */
  CACHE_INTERVAL = 1 << 21,
  /* An estimate of how many expansions take as long as one state of a table's build. A tier is
   * built once the search has cost as much as it will, which about doubles the time at worst. */
  NODES_PER_TABLE_STATE = 3,

  /* A space of so many states is searched whole in a fraction of a second. */
  SMALL_SPACE = 1 << 20,
  /* The turn of a search from both ends, where any solution will do: about a second. */
  BOTH_ENDS_NODES = 1 << 19,

  /* The backward table is not begun before this many cases have needed a search. */
  TABLE_AFTER_SEARCHES = 2,
  /* It may hold one state for this many that earlier cases expanded, so little is lost if it never
   * reaches a start. */
  WORK_PER_TABLE_STATE = 8,
  /* Once they have expanded one part in this many of the whole space, it may grow to the end. */
  WHOLE_TABLE_DIVISOR = 16,
  /* Its part of the memory limit. The rest is for the bidirectional search, if it falls short. */
  TABLE_MEMORY_DIVISOR = 3,
  /* Its bytes for each state, beyond the state: a note of 16, and about 8 of index. */
  TABLE_STATE_OVERHEAD = 24
};

/* A store numbers its states in 32 bits, so a larger space certainly cannot be stored whole. */
static const uint64_t MAX_STORABLE_RANKS = (uint64_t)1 << 32;

/* IDA* searches a state again for each path to it, so it is chosen only if this share of A*'s
 * successors were new in the trial. The value is a judgement: somewhat more than half. */
static const double TREE_LIKE = 0.6;
/* Without `pieces` there are no tables for IDA* to gain by, so nearly all must be new. Sokoban,
 * where pushes commute, seldom comes above this; the pancake and sliding puzzles always do. */
static const double TREE_LIKE_WITHOUT_PIECES = 0.95;

/* What each algorithm needs and what it proves. strategy_open_search() has their constructors. */
static const struct algorithm_traits {
  bool exact;    /* With no weight, its path is a cheapest one. */
  bool informed; /* It uses a heuristic. */
  bool backward; /* It searches from the goal. */
  bool counts;   /* It serves a puzzle that counts its solutions. */
  bool gains;    /* It serves a puzzle that maximizes. */
  bool takes_weight;
} ALGORITHMS[] = {
    [PZ_ALGORITHM_AUTO] = {.exact = true, .counts = true, .gains = true, .takes_weight = true},
    [PZ_ALGORITHM_BFS] = {.exact = true},
    [PZ_ALGORITHM_BIDIRECTIONAL] = {.exact = true, .backward = true},
    [PZ_ALGORITHM_TABLE] = {.exact = true, .backward = true},
    [PZ_ALGORITHM_DIJKSTRA] = {.exact = true},
    [PZ_ALGORITHM_ASTAR] = {.exact = true, .informed = true, .gains = true, .takes_weight = true},
    [PZ_ALGORITHM_IDASTAR] = {.exact = true, .informed = true},
    [PZ_ALGORITHM_DFS] = {.informed = true, .counts = true, .gains = true},
    [PZ_ALGORITHM_BEAM] = {.informed = true, .gains = true, .takes_weight = true},
    [PZ_ALGORITHM_GREEDY] = {.informed = true, .gains = true},
};

bool solver_proves_cheapest(const problem *problem, const solver_options *options) {
  bool is_exhaustive = problem->maximizing && options->algorithm == PZ_ALGORITHM_DFS;
  return (ALGORITHMS[options->algorithm].exact || is_exhaustive) && options->weight <= 1 &&
         !options->any;
}

static bool is_too_large_to_store(const problem *problem) {
  return !problem->ranking.size || problem->ranking.size > MAX_STORABLE_RANKS;
}

static bool runs_backwards(const problem *problem) {
  return problem->reversible && problem->goal_is_state;
}

const char *strategy_refusal(const problem *problem, const solver_options *options) {
  pz_algorithm algorithm = options->algorithm;
  bool backwards = ALGORITHMS[algorithm].backward;
  if (options->census) return NULL;
  if (options->lists && !problem->counting)
    return "only a puzzle that counts its solutions lists them; an analysis lists the shortest";
  if (options->lists && options->trace) return "a listing of solutions has no trace";
  if (problem->counting && !ALGORITHMS[algorithm].counts)
    return "this puzzle counts its solutions, which only the algorithms auto and dfs do";
  if (problem->maximizing && !ALGORITHMS[algorithm].gains)
    return "this puzzle maximizes, which only the algorithms auto, astar, dfs, beam and greedy do";
  if (problem->maximizing && options->weight > 1)
    return "a weight does not apply to a puzzle that maximizes";
  if (algorithm == PZ_ALGORITHM_BFS && problem->weighted)
    return "bfs needs every move to cost 1, and this puzzle is weighted; use dijkstra or astar";
  if ((backwards || options->heuristic == PZ_HEURISTIC_TABLES) && problem->forbidden.count)
    return "moves need not be reversible once an event is left out, so no search runs from the "
           "goal";
  if (backwards && !problem->reversible)
    return "a search from the goal needs rules that are declared reversible";
  if (backwards && !problem->goal_is_state)
    return "a search from the goal needs a goal that is one state: a table with every field";
  if (options->weight > 1 && !ALGORITHMS[algorithm].takes_weight)
    return "a weight applies only to the algorithms astar and beam";
  return options->heuristic == PZ_HEURISTIC_TABLES ? patterns_refusal(problem) : NULL;
}

search_progress strategy_progress(const strategy *strategy) {
  search_progress earlier = strategy->earlier;
  if (!strategy->search) return earlier;
  search_progress now = strategy->search->kind->progress(strategy->search);
  if (earlier.stored > now.stored) now.stored = earlier.stored;
  if (earlier.bytes > now.bytes) now.bytes = earlier.bytes;
  if (earlier.lower_bound > now.lower_bound) now.lower_bound = earlier.lower_bound;
  return now;
}

static void choose(strategy *strategy, pz_algorithm algorithm, const char *reason) {
  strategy->earlier = strategy_progress(strategy);
  strategy->earlier.best = NULL;
  search_free(strategy->search);
  strategy->search = NULL;
  strategy->algorithm = algorithm;
  strategy->reason = reason;
}

/* ---- The first choice ---- */

static uint64_t memory_limit(const job *job) {
  return atomic_load(&job->memory->limit);
}

/* How many states the backward table may hold by the end of this case; 0 if it is not to be used.
 */
static uint64_t table_allowance(const job *job) {
  if (job->shared->searches < TABLE_AFTER_SEARCHES || job->shared->backward_failed ||
      job->budget.allowance.node_limit)
    return 0;
  uint64_t ranks = job->problem->ranking.size;
  uint64_t earned = ranks && job->shared->work >= ranks / WHOLE_TABLE_DIVISOR
                        ? NO_BOUND
                        : job->shared->work / WORK_PER_TABLE_STATE;
  uint64_t fitting = memory_limit(job) / TABLE_MEMORY_DIVISOR /
                     (job->words * sizeof(pz_word) + TABLE_STATE_OVERHEAD);
  return earned < fitting ? earned : fitting;
}

static void choose_bidirectional(strategy *strategy) {
  static const char BOTH_ENDS[] = "moves are reversible and the goal is one state";
  const problem *problem = strategy->job->problem;
  if (problem->weighted && problem->shared) {
    choose(strategy, PZ_ALGORITHM_TABLE, "the cases share one goal");
    return;
  }
  strategy->table_states = problem->weighted ? 0 : table_allowance(strategy->job);
  if (strategy->table_states)
    choose(strategy, PZ_ALGORITHM_TABLE, "enough cases share one goal to repay a table");
  else
    choose(strategy, PZ_ALGORITHM_BIDIRECTIONAL, BOTH_ENDS);
}

static void choose_for_gain(strategy *strategy) {
  pz_algorithm asked = strategy->job->options.algorithm;
  if (asked != PZ_ALGORITHM_AUTO && asked != PZ_ALGORITHM_ASTAR)
    choose(strategy, asked, "");
  else if (asked == PZ_ALGORITHM_AUTO && strategy->job->options.any)
    choose(strategy, PZ_ALGORITHM_GREEDY, "any solution will do");
  else if (!strategy->estimator.script)
    choose(strategy, PZ_ALGORITHM_DFS, "the puzzle maximizes, and nothing bounds the gain");
  else
    choose(strategy, PZ_ALGORITHM_ASTAR, asked ? "" : "the puzzle maximizes, and bounds the gain");
}

/* Where any solution will do but nothing guides the search, a shortest one is still the better buy
 * in a small space, or from both ends in one that can be stored. */
static bool greedy_suits(const problem *problem) {
  uint64_t most = runs_backwards(problem) ? MAX_STORABLE_RANKS : SMALL_SPACE;
  return problem->defined[HOOK_GUIDE] || !problem->ranking.size || problem->ranking.size > most;
}

/* With nothing to lead it, greedy may wander past a goal that a search from both ends would soon
 * meet. */
static void choose_for_any(strategy *strategy) {
  const job *job = strategy->job;
  strategy->greedy_follows = runs_backwards(job->problem) && !strategy->estimator.script &&
                             !job->problem->defined[HOOK_GUIDE] && !job->options.trace &&
                             job->options.heuristic != PZ_HEURISTIC_TABLES;
  if (strategy->greedy_follows)
    choose(strategy, PZ_ALGORITHM_BIDIRECTIONAL, "the goal may be near");
  else
    choose(strategy, PZ_ALGORITHM_GREEDY, "any solution will do");
}

static void choose_first(strategy *strategy) {
  const job *job = strategy->job;
  const problem *problem = job->problem;
  const solver_options *options = &job->options;
  bool script = strategy->estimator.script, tables = strategy->upgrades_tables;
  bool too_large = is_too_large_to_store(problem);
  /* Rules that estimate their moves are written for a search that uses the heuristic. */
  bool asked = options->heuristic == PZ_HEURISTIC_TABLES ||
               ((options->heuristic == PZ_HEURISTIC_SCRIPT || problem->estimated) && script);
  bool bidirectional_suits = !(script || tables) || (!asked && !too_large && !problem->weighted &&
                                                     (problem->shared || tables));
  if (problem->counting) {
    choose(strategy, PZ_ALGORITHM_DFS, "the puzzle counts its solutions");
  } else if (options->weight > 1) {
    choose(strategy, PZ_ALGORITHM_ASTAR, "a weight was given");
  } else if (options->any && greedy_suits(problem)) {
    choose_for_any(strategy);
  } else if (runs_backwards(problem) && bidirectional_suits && !options->trace) {
    strategy->on_trial = script && !problem->shared;
    if (strategy->on_trial)
      choose(strategy, PZ_ALGORITHM_ASTAR, "the puzzle has a heuristic");
    else
      choose_bidirectional(strategy);
  } else if (script || (tables && (asked || !options->trace) && !patterns_refusal(problem))) {
    strategy->on_trial =
        too_large && !(problem->pieces.field && problem->weighted) && !options->trace;
    choose(strategy, PZ_ALGORITHM_ASTAR,
           script ? "the puzzle has a heuristic" : "the puzzle names its pieces");
  } else if (problem->weighted) {
    choose(strategy, PZ_ALGORITHM_DIJKSTRA, "moves have costs and there is no heuristic");
  } else {
    choose(strategy, PZ_ALGORITHM_BFS, "every move costs 1 and there is no heuristic");
  }
}

/* No move leads to a start that `legal` or `prune` rejects, so the backward table would never
 * reach it. */
static search_status allow_for_rejected_start(strategy *strategy, worker *worker) {
  bool is_rejected = strategy->job->starts_illegal;
  if (!is_rejected) TRY(rejects(worker, HOOK_PRUNE, strategy->job->start, &is_rejected));
  if (is_rejected) strategy->algorithm = PZ_ALGORITHM_BIDIRECTIONAL;
  return GO_ON;
}

static void strategy_begin(strategy *strategy) {
  const solver_options *options = &strategy->job->options;
  const problem *problem = strategy->job->problem;
  pz_heuristic heuristic = options->heuristic;
  bool may_use_tables = heuristic == PZ_HEURISTIC_TABLES || heuristic == PZ_HEURISTIC_AUTO;
  strategy->estimator.script = problem->defined[HOOK_HEURISTIC] &&
                               (heuristic == PZ_HEURISTIC_AUTO || heuristic == PZ_HEURISTIC_SCRIPT);
  /* The tables are built back from the goal, so they may overestimate at an illegal start. */
  strategy->upgrades_tables =
      may_use_tables && problem->pieces.field && !strategy->job->starts_illegal;
  strategy->tier = strategy->tier_wanted = NO_TIER;
  strategy->top_tier = PATTERN_TIERS - 1;
  strategy->table_states = NO_BOUND;
  if (problem->maximizing && !options->census)
    choose_for_gain(strategy);
  else if (options->algorithm == PZ_ALGORITHM_AUTO && !options->census)
    choose_first(strategy);
  else
    choose(strategy, options->census ? PZ_ALGORITHM_BFS : options->algorithm, "");
  bool is_guided = strategy->algorithm == PZ_ALGORITHM_GREEDY && problem->defined[HOOK_GUIDE];
  strategy->upgrades_tables = strategy->upgrades_tables && !is_guided &&
                              ALGORITHMS[strategy->algorithm].informed &&
                              !patterns_refusal(problem);
  if (strategy->upgrades_tables && heuristic == PZ_HEURISTIC_TABLES) strategy->tier_wanted = 0;
}

/* Backward rules know nothing of costs, scores and events. A trace has one direction. */
static bool takes_backward_rules(const job *job) {
  const problem *problem = job->problem;
  return problem->backward.open && problem->max_cost == INT64_MAX && !problem->maximizing &&
         !problem->forbidden.count && !job->options.trace;
}

static search *strategy_open_search(const strategy *strategy) {
  job *job = strategy->job;
  if (job->options.census) return census_new(job);
  if (job->options.lists) return listing_new(job, strategy->estimator);
  if (job->problem->counting) return count_new(job, strategy->estimator);
  if (job->problem->maximizing && strategy->algorithm == PZ_ALGORITHM_ASTAR)
    return gain_astar_new(job, strategy->estimator);
  if (job->problem->maximizing && strategy->algorithm == PZ_ALGORITHM_DFS)
    return gain_dfs_new(job, strategy->estimator);
  /* With no default, the compiler warns of an algorithm that is left out. */
  switch (strategy->algorithm) {
  case PZ_ALGORITHM_AUTO: break; /* strategy_begin() has replaced it. */
  case PZ_ALGORITHM_BFS: return bfs_new(job);
  case PZ_ALGORITHM_BIDIRECTIONAL:
    return job->problem->weighted ? weighted_bidirectional_new(job) : bidirectional_new(job);
  case PZ_ALGORITHM_TABLE: return table_search_new(job, strategy->table_states);
  case PZ_ALGORITHM_DIJKSTRA: return astar_new(job, (estimator){0}, 1);
  case PZ_ALGORITHM_ASTAR: return astar_new(job, strategy->estimator, job->options.weight);
  case PZ_ALGORITHM_IDASTAR:
    return idastar_new(job, strategy->estimator, strategy->earlier.lower_bound,
                       job->budget.expanded, strategy->tries_idastar);
  case PZ_ALGORITHM_DFS: return dfs_new(job, strategy->estimator);
  case PZ_ALGORITHM_BEAM: return beam_new(job, strategy->estimator);
  case PZ_ALGORITHM_GREEDY:
    return (takes_backward_rules(job) ? greedy_both_ends_new : greedy_new)(job,
                                                                           strategy->estimator);
  }
  return NULL;
}

/* ---- Pattern databases ---- */

/* Picks the largest tier that the work so far would pay for, if it fits in half of the memory. IDA*
 * finds the same path with any tier, so it may also count the work of earlier cases, and take a
 * tier that is already built. */
static void consider_tables(strategy *strategy) {
  job *job = strategy->job;
  bool same_path = strategy->algorithm == PZ_ALGORITHM_IDASTAR;
  bool try_cache = same_path && job->budget.expanded >= strategy->next_cache_check;
  if (try_cache) strategy->next_cache_check = job->budget.expanded + CACHE_INTERVAL;
  uint64_t work = job->budget.expanded + (same_path ? job->shared->work : 0);
  for (int tier = strategy->top_tier; tier > strategy->tier && tier > strategy->tier_wanted;
       tier--) {
    pattern_needs needs = patterns_needs(job->problem, tier);
    if (!needs.states || needs.bytes > memory_limit(job) / 2) continue;
    bool earned = work / NODES_PER_TABLE_STATE >= needs.states && !job->budget.allowance.node_limit;
    if (earned || (same_path && patterns_available(job, tier, try_cache)))
      strategy->tier_wanted = tier;
  }
}

static search_status take_tables(strategy *strategy, worker *worker) {
  const job *job = strategy->job;
  estimator estimator = {0};
  search_status status = patterns_provide(worker, strategy->tier_wanted, &estimator.patterns);
  bool optional = strategy->tier > NO_TIER || job->options.heuristic != PZ_HEURISTIC_TABLES;
  if (status == OUT_OF_MEMORY && optional && !job->budget.allowance.crowded) {
    patterns_abandon(job->shared);
    strategy->top_tier = strategy->tier_wanted - 1;
    strategy->tier_wanted = strategy->tier;
    return GO_ON;
  }
  TRY(status);
  if (strategy->estimator.script) {
    const int64_t *estimates;
    TRY(estimate(worker, &estimator, job->start, 1, INT64_MAX, &estimates));
    int64_t by_tables = *estimates;
    TRY(ask(worker, HOOK_HEURISTIC, job->start, 1, &estimates));
    estimator.script = *estimates > by_tables;
  }
  choose(strategy, strategy->algorithm, strategy->reason);
  strategy->estimator = estimator;
  strategy->tier = strategy->tier_wanted;
  return GO_ON;
}

/* ---- Switching to another search ---- */

static void end_trial(strategy *strategy) {
  const job *job = strategy->job;
  uint64_t stored = strategy_progress(strategy).stored;
  strategy->on_trial = false;
  if (!is_too_large_to_store(job->problem)) {
    strategy->upgrades_tables = false;
    choose_bidirectional(strategy);
    return;
  }
  /* One successor of each state is the state that it came from. */
  uint64_t expanded = job->budget.expanded, generated = job->budget.generated;
  uint64_t onward = generated > expanded ? generated - expanded : 0;
  bool has_pieces = job->problem->pieces.field;
  if ((double)stored < (has_pieces ? TREE_LIKE : TREE_LIKE_WITHOUT_PIECES) * (double)onward) return;
  /* With tables, IDA*'s counts depend on the cache, so they must decide nothing. */
  strategy->tries_idastar = !has_pieces;
  choose(strategy, PZ_ALGORITHM_IDASTAR, "the space is vast, and few paths lead to the same state");
}

/* Decides what follows a turn that ended in `status`. False if the caller is to be given that
 * status. */
static bool switch_search(strategy *strategy, search_status status) {
  job *job = strategy->job;
  bool is_auto = job->options.algorithm == PZ_ALGORITHM_AUTO && !job->options.census;
  bool on_table = is_auto && strategy->algorithm == PZ_ALGORITHM_TABLE && !job->problem->weighted;
  if (status == OUT_OF_MEMORY && on_table) job->shared->backward_failed = true;
  if (on_table && (status == TURN_OVER || status == OUT_OF_MEMORY)) {
    choose(strategy, PZ_ALGORITHM_BIDIRECTIONAL, "the shared table does not reach this case");
    strategy->earlier = (search_progress){0};
    if (status == OUT_OF_MEMORY) backward_table_drop(job->shared, job->memory);
    return true;
  }
  bool lacks_memory = status == OUT_OF_MEMORY && !job->budget.allowance.crowded;
  if (strategy->greedy_follows && (status == TURN_OVER || lacks_memory)) {
    strategy->greedy_follows = false;
    choose(strategy, PZ_ALGORITHM_GREEDY, "the goal is not near, and any solution will do");
    return true;
  }
  if (status == TURN_OVER && strategy->on_trial) end_trial(strategy);
  if (status == TURN_OVER) return true;
  if (job->problem->maximizing) {
    if (status == GAVE_UP) choose(strategy, PZ_ALGORITHM_DFS, "A* met the same states too often");
    return status == GAVE_UP;
  }
  if (status == GAVE_UP) {
    strategy->tries_idastar = false;
    choose(strategy, PZ_ALGORITHM_ASTAR, "IDA* met the same states too often");
    return true;
  }

  bool stores = strategy->algorithm == PZ_ALGORITHM_ASTAR ||
                strategy->algorithm == PZ_ALGORITHM_BIDIRECTIONAL;
  bool has_estimate = strategy->estimator.script || strategy->estimator.patterns;
  /* With little stored, it is not this search that has used up the memory. */
  if (status != OUT_OF_MEMORY || !is_auto || !stores || !has_estimate ||
      job->budget.allowance.crowded || job->options.weight > 1 ||
      strategy_progress(strategy).stored < TRIAL_NODES)
    return false;
  strategy->on_trial = false;
  choose(strategy, PZ_ALGORITHM_IDASTAR, "storing states ran short of memory");
  return true;
}

/* Turns end at fixed node counts, so that pausing a search cannot change what is chosen. */
static void begin_turn(strategy *strategy) {
  const job *job = strategy->job;
  bool first = !job->budget.expanded;
  if (strategy->upgrades_tables && !strategy->on_trial && !first) consider_tables(strategy);
  strategy->turn_end = !strategy->upgrades_tables && !strategy->on_trial ? NO_BOUND
                       : first                                           ? TRIAL_NODES
                               : job->budget.expanded + UPGRADE_INTERVAL;
  if (strategy->greedy_follows) strategy->turn_end = BOTH_ENDS_NODES;
}

search_status strategy_run(strategy *strategy, worker *worker) {
  job *job = strategy->job;
  if (strategy->algorithm == PZ_ALGORITHM_AUTO) strategy_begin(strategy);
  for (;;) {
    if (!strategy->turn_end) begin_turn(strategy);
    if (strategy->tier_wanted > strategy->tier) TRY(take_tables(strategy, worker));
    if (!strategy->search) {
      if (ALGORITHMS[strategy->algorithm].backward) TRY(allow_for_rejected_start(strategy, worker));
      strategy->search = strategy_open_search(strategy);
      if (!strategy->search) return OUT_OF_MEMORY;
    }
    uint64_t end = strategy->turn_end,
             left = end > job->budget.expanded ? end - job->budget.expanded : 0;
    search_status status =
        search_run(strategy->search, end == NO_BOUND ? end : job->budget.work + left);
    if (!switch_search(strategy, status)) return status;
    strategy->turn_end = 0;
  }
}

void strategy_describe(const strategy *strategy, pz_stats *stats) {
  bool informed = ALGORITHMS[strategy->algorithm].informed,
       building = strategy->tier_wanted > strategy->tier;
  stats->algorithm = pz_enum_name(PZ_ENUM_ALGORITHM, strategy->algorithm);
  stats->reason = strategy->reason;
  stats->heuristic = strategy->estimator.patterns             ? "tables"
                     : informed && strategy->estimator.script ? "script"
                                                              : "none";
  stats->activity = building ? "building tables" : "searching";
  stats->fraction = building ? patterns_progress(strategy->job) : -1;
}

void strategy_close(strategy *strategy) {
  if (strategy->tier_wanted > strategy->tier) patterns_pause(strategy->job->shared);
  search_free(strategy->search);
  strategy->search = NULL;
}
