/* The searches. Each is an object that runs until it has an answer or meets a limit, and can then
 * be run again. Its constructor calls no hook, and returns NULL if memory runs out. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/job.h"

typedef struct search search;

/* How far a search has come. */
typedef struct search_progress {
  uint64_t stored, bytes;
  int64_t lower_bound;
  const pz_word *best; /* The key of the most promising state, or NULL. */
  /* If the search keeps the way to that state: the store with its parents, and its number there. */
  const store *best_store;
  uint32_t best_number;
} search_progress;

typedef struct search_kind {
  search_status (*run)(search *search, worker *worker);
  search_progress (*progress)(const search *search);
  void (*close)(search *search); /* Frees what the search holds, but not itself. */
} search_kind;

/* The first member of each search's own struct. */
struct search {
  const search_kind *kind;
  job *job;
};

/* Returns `size` zeroed bytes that begin with a search. */
void *search_new(job *job, const search_kind *kind, size_t size);
void search_free(search *search);

/* Runs the search. TURN_OVER once the budget's `work` reaches `turn_end`. */
search_status search_run(search *search, uint64_t turn_end);
/* Runs a second search from within the first, for `nodes` more, as auxiliary work. */
search_status search_run_auxiliary(search *search, uint64_t nodes);

/* Where estimates of the remaining cost come from. With both, the larger counts. */
typedef struct estimator {
  bool script;
  const struct pattern_set *patterns;
} estimator;

/* *estimates lives until the worker's next call. One that is above `ceiling` may be less exact. */
search_status estimate(worker *worker, const estimator *estimator, const pz_word *states,
                       size_t count, int64_t ceiling, const int64_t **estimates);

/* With unit costs, these three find the same path: the first in the order of the moves. */
search *bfs_new(job *job);
search *bidirectional_new(job *job);
search *table_search_new(job *job, uint64_t most_states);

search *weighted_bidirectional_new(job *job);
/* With no estimator, this is Dijkstra's search. */
search *astar_new(job *job, estimator estimator, double weight);
search *dfs_new(job *job, estimator estimator);
search *beam_new(job *job, estimator estimator);
search *greedy_new(job *job, estimator estimator);
search *greedy_both_ends_new(job *job, estimator estimator);

/* With unit costs, finds the first shortest path whatever the estimator. When it takes over from
 * another search, that one's bound and work tell it where to begin and what size to expect.
 * If `watched`, it ends with GAVE_UP once it finds that it expands the same states too often. */
search *idastar_new(job *job, estimator estimator, int64_t lower_bound, uint64_t work_so_far,
                    bool watched);

/* Tells only whether a goal can be reached at any cost, and leaves no path. */
search *reachability_new(job *job);

search *count_new(job *job, estimator estimator);
search *census_new(job *job);

#endif
