/* What greedy_both_ends.c needs of greedy.c. */
#ifndef SEARCH_GREEDY_H
#define SEARCH_GREEDY_H

#include "search/frontier.h"

/* A greedy search from the goal states, by rules whose moves lead backwards. Those must be the
 * job's problem whenever it is made or run. */
search *greedy_backward_new(job *job);

/* From now on each ends with FOUND as soon as it reaches a state that the other has stored. */
void greedy_join(search *forward, search *backward);

uint64_t greedy_generated(const search *search);

#endif
