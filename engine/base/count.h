/* Natural numbers of any size, for counts that must never wrap. */
#ifndef BASE_COUNT_H
#define BASE_COUNT_H

#include "base/text.h"

/* Below 2^63, the number itself, so small ones may be assigned and compared as they are. A larger
 * one refers to digits in a pool, and is changed in place: copy it by adding it to a 0. */
typedef uint64_t tally;

/* Starts as (tally_pool){.memory = ...}. */
typedef struct tally_pool {
  memory *memory;
  uint32_t *digits;
  size_t used;
} tally_pool;

bool tally_add_large(tally_pool *pool, tally *sum, tally addend);

/* False, with *sum unchanged, if memory runs out. */
static inline bool tally_add(tally_pool *pool, tally *sum, tally addend) {
  if ((*sum | addend | (*sum + addend)) >> 63) return tally_add_large(pool, sum, addend);
  *sum += addend;
  return true;
}

/* Appends the number in decimal. */
void tally_write(const tally_pool *pool, tally number, text *out);
void tally_pool_free(tally_pool *pool);

#endif
