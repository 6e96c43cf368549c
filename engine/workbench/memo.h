/* What the workbench keeps with a case. */
#ifndef WORKBENCH_MEMO_H
#define WORKBENCH_MEMO_H

#include "workbench/analysis.h"

typedef struct memo {
  memory *memory;
  survey *survey; /* The latest analysis. */
  graph graph;
  pz_verdict verdict;
  text message, position; /* The verdict's. */
  text title;
  bool has_title;
} memo;

/* Makes it on first use. NULL if memory runs out, with the message in the engine. */
memo *memo_of(pz_case *level);

static inline pz_engine *engine_of(const pz_case *level) {
  return level->puzzle->engine;
}

#endif
