/* What a search has found: a path, a count, or the layers of a census. */
#ifndef SEARCH_FINDINGS_H
#define SEARCH_FINDINGS_H

#include "base/text.h"
#include "search/solver.h"
#include "state/store.h"

/* Starts as zeros. */
typedef struct findings {
  memory *memory;
  size_t words; /* Of a whole state. */

  pz_word *path; /* Whole states, each equivalent to the one a solution passes through. */
  size_t path_length;
  solution_move *moves; /* One fewer than the path's states; valid if either flag is set. */
  bool path_is_real;    /* The path needs no replay. */
  bool has_moves;       /* A replay is to make these, and not look for others. */
  bool went_backward;   /* The backward rules made a part of it. Only a replay tells its cost. */
  int64_t cost;

  text count;       /* In decimal. */
  uint64_t *layers; /* The number of states at each depth. */
  size_t layer_count;
} findings;

/* Empties them for a new case, and keeps their memory. */
void findings_reset(findings *found, memory *memory, size_t words);
void findings_free(findings *found);

/* Appends a state of which `words` are given. The rest of it is zeros. */
search_status path_add(findings *found, const pz_word *state, size_t words);
/* Appends state `number` and then its ancestors. Each note in the store must begin with a uint32_t:
 * the number of the parent, or NO_STATE. */
search_status path_add_ancestry(findings *found, const store *store, uint32_t number);
/* Whether those ancestors end, and do not form a cycle. */
bool ancestry_ends(const store *store, uint32_t number);
void path_reverse(findings *found);

#endif
