/* A heap of states, the cheapest first; of equals, the one with the fewest moves. */
#ifndef WORKBENCH_AGENDA_H
#define WORKBENCH_AGENDA_H

#include "base/memory.h"

typedef struct agenda_item {
  int64_t cost;
  uint32_t hops, state;
} agenda_item;

/* Starts as zeros. The caller reserves `items` before pushing, and frees them. */
typedef struct agenda {
  agenda_item *items;
  size_t count;
} agenda;

static inline bool agenda_precedes(agenda_item a, agenda_item b) {
  if (a.cost != b.cost) return a.cost < b.cost;
  return a.hops != b.hops ? a.hops < b.hops : a.state < b.state;
}

static inline void agenda_push(agenda *agenda, agenda_item item) {
  size_t at = agenda->count++;
  for (; at && agenda_precedes(item, agenda->items[(at - 1) / 2]); at = (at - 1) / 2)
    agenda->items[at] = agenda->items[(at - 1) / 2];
  agenda->items[at] = item;
}

static inline agenda_item agenda_pop(agenda *agenda) {
  agenda_item *items = agenda->items, first = items[0], last = items[--agenda->count];
  size_t at = 0;
  for (size_t child = 1; child < agenda->count; at = child, child = 2 * at + 1) {
    child += child + 1 < agenda->count && agenda_precedes(items[child + 1], items[child]);
    if (!agenda_precedes(items[child], last)) break;
    items[at] = items[child];
  }
  items[at] = last;
  return first;
}

#endif
