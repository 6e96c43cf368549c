/* From ranks back to states. */
#ifndef STATE_UNRANK_H
#define STATE_UNRANK_H

#include "state/rank.h"

enum { TAIL_LENGTH = 5, TAIL_ORDERS = 120 };

typedef struct unranking {
  const ranking *ranking;
  uint8_t tail_orders[TAIL_ORDERS][TAIL_LENGTH]; /* Of five values, each as the shift to it. */
} unranking;

void unranking_init(unranking *unranking, const ranking *ranking);

/* Words past the key become 0. Some ranks may stand for no valid state. */
void unrank_states(const unranking *unranking, const uint64_t *ranks, size_t count, pz_word *states,
                   size_t stride);

#endif
