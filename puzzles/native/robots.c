/* The moves of puzzles/robots.lua in C. The Lua says why each cell is ruled out. */
#include "puzzle_rules.h"

enum { MAX_CELLS = 64, END = 1 << 1 };

typedef struct rink {
  pz_field open, cell, step;
  unsigned columns;
  uint64_t not_west, not_east;
  uint64_t around[MAX_CELLS];
  const int64_t *allowed; /* By step, from 0. */
} rink;

static inline uint64_t choices(const rink *rink, uint64_t open, int64_t cell, int64_t step) {
  uint64_t west = open << 1 & rink->not_west, east = open >> 1 & rink->not_east;
  uint64_t north = open << rink->columns, south = open >> rink->columns;
  uint64_t two_exits = (west & east) | (north & south) | ((west | east) & (north | south));
  uint64_t dead_ends = open & ~two_exits & ~(uint64_t)END;
  uint64_t splits = (west & east & ~(north | south)) | (north & south & ~(west | east));
  uint64_t cells = rink->around[cell] & open & (uint64_t)rink->allowed[step + 1] & ~splits;
  cells &= dead_ends | -(uint64_t)(dead_ends == 0);
  return cells & -(uint64_t)((dead_ends & (dead_ends - 1)) == 0);
}

static inline size_t expand(const rink *rink, const pz_word *states, size_t count, size_t words,
                            pz_successors *successors) {
  const pz_field open_field = rink->open, cell_field = rink->cell, step_field = rink->step;
  pz_successors out = *successors; /* A copy can stay in registers. */
  size_t i = 0;
  for (; i < count && pz_has_room(&out, 4); i++) {
    const pz_word *here = states + i * words;
    uint64_t open = (uint64_t)pz_get(here, &open_field, 0);
    int64_t step = pz_get(here, &step_field, 0);
    uint64_t cells = choices(rink, open, pz_get(here, &cell_field, 0), step);
    for (; cells; cells &= cells - 1) {
      pz_word *there = pz_move(&out, states, i, words, NULL, 1);
      pz_put(there, &open_field, 0, (int64_t)(open ^ (cells & -cells)));
      pz_put(there, &cell_field, 0, __builtin_ctzll(cells));
      pz_put(there, &step_field, 0, step + 1);
    }
  }
  *successors = out;
  return i;
}

static size_t moves(pz_call *call, const pz_word *states, size_t count, pz_successors *out) {
  return expand(call->data, states, count, call->words, out);
}

static const void *bind(pz_binding *binding, pz_hooks *hooks) {
  const pz_field *open = binding->field(binding, "open"), *cell = binding->field(binding, "cell"),
                 *step = binding->field(binding, "step");
  int64_t columns;
  rink *rink = binding->allocate(binding, sizeof *rink);
  if (!open || !cell || !step || !rink || !binding->integer(binding, "case.columns", &columns))
    return NULL;
  *rink = (struct rink){*open, *cell, *step, .columns = (unsigned)columns};
  rink->allowed = binding->integers(binding, "allowed", 0, open->width + 2);
  for (unsigned at = 0; at < open->width; at++) {
    if (at % rink->columns != 0) rink->not_west |= (uint64_t)1 << at;
  }
  rink->not_east = rink->not_west >> 1;
  for (unsigned at = 0; at < open->width; at++) {
    uint64_t bit = (uint64_t)1 << at;
    rink->around[at] = (bit << 1 & rink->not_west) | (bit >> 1 & rink->not_east) |
                       bit << rink->columns | bit >> rink->columns;
  }
  hooks->moves = moves;
  return rink->allowed ? rink : NULL;
}

PZ_EXPORT_RULES const pz_rules PZ_RULES_NAME = {
    .version = PZ_RULES_VERSION,
    .puzzle = "robots",
    .fingerprint = "4cb8064e90e9af89",
    .bind = bind,
};
