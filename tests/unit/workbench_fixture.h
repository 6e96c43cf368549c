/* An engine with one puzzle and one case, and an allocator that can refuse, for tests that go
 * through the public headers. */
#ifndef WORKBENCH_FIXTURE_H
#define WORKBENCH_FIXTURE_H

#include "puzzle_engine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(desk, call)                                                                      \
  do {                                                                                             \
    if ((call) != PZ_OK) fail_msg("%s: %s", #call, pz_engine_error((desk)->engine));               \
  } while (0)

typedef struct desk {
  pz_engine *engine;
  pz_puzzle *puzzle;
  pz_case *level;
  atomic_long blocks;
  atomic_long allowed; /* Allocations until all are refused; negative for no end. */
} desk;

static inline void *allocate_counted(void *user, void *block, size_t old_size, size_t size) {
  desk *desk = user;
  if (size > (block ? old_size : 0) && desk->allowed >= 0 && desk->allowed-- <= 0) {
    desk->allowed = 0;
    return NULL;
  }
  desk->blocks += (size != 0) - (block != NULL);
  if (size) return realloc(block, size);
  free(block);
  return NULL;
}

static inline void open_desk(desk *desk, const char *path, uint32_t threads) {
  *desk = (struct desk){.allowed = -1};
  pz_engine_options options;
  pz_engine_options_init(&options, sizeof options);
  options.allocator = allocate_counted;
  options.allocator_user = desk;
  options.threads = threads;
  assert_int_equal(pz_engine_new(&options, &desk->engine), PZ_OK);
  assert_ok(desk, pz_puzzle_load_file(desk->engine, path, &desk->puzzle));
}

static inline void set_case(desk *desk, const char *text) {
  pz_case_free(desk->level);
  assert_ok(desk, pz_case_from_text(desk->puzzle, text, PZ_WHOLE_STRING, &desk->level));
}

static inline void close_desk(desk *desk) {
  pz_engine_free(desk->engine);
  assert_int_equal(desk->blocks, 0);
}

static inline uint32_t pick_below(uint64_t *seed, size_t bound) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((*seed >> 33) % bound);
}

/* ---- Random cases of tests/puzzles/network.lua, which start at node 1 ---- */

enum { NODES = 12, MOST_LINKS = 30, FAR = 1 << 30 };

typedef struct network {
  struct link {
    int from, to, cost;
  } links[MOST_LINKS];
  int link_count, goals[2];
  int distances[NODES + 1];
  char text[16 * MOST_LINKS];
} network;

static inline bool is_network_goal(const network *net, int node) {
  return node == net->goals[0] || node == net->goals[1];
}

/* Costs are from `least` to `most`. */
static inline void make_network(network *net, uint64_t *seed, int least, int most) {
  net->link_count = 8 + (int)pick_below(seed, MOST_LINKS - 8);
  for (int i = 0; i < 2; i++) net->goals[i] = 1 + (int)pick_below(seed, NODES);
  int length = sprintf(net->text, "1 %d %d;", net->goals[0], net->goals[1]);
  for (struct link *link = net->links; link < net->links + net->link_count; link++) {
    link->from = 1 + (int)pick_below(seed, NODES);
    link->to = 1 + (int)pick_below(seed, NODES);
    link->cost = least + (int)pick_below(seed, (size_t)(most - least) + 1);
    length += sprintf(net->text + length, " %d %d %d,", link->from, link->to, link->cost);
  }
  sprintf(net->text + length, ".");
  for (int node = 1; node <= NODES; node++)
    net->distances[node] = is_network_goal(net, node) ? 0 : FAR;
  for (int round = 0; round < NODES; round++)
    for (struct link *link = net->links; link < net->links + net->link_count; link++)
      if (net->distances[link->to] + link->cost < net->distances[link->from])
        net->distances[link->from] = net->distances[link->to] + link->cost;
}

#endif
