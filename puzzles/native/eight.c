/* puzzles/eight.lua in C. The nine tiles are nine nibbles of one word; the blank's cell is carried
 * in a second. */
#include <stdlib.h>

#include "puzzle_rules.h"

enum { CELLS = 9, WORDS = 2 };

static unsigned tile_at(pz_word tiles, unsigned cell) {
  return tiles >> 4 * cell & 15;
}

/* The move is made in any case, and taken back unless it `exists`: no branch can foresee that. */
static inline void slide(pz_successors *out, const pz_word *states, size_t source,
                         const char *label, int step, bool exists) {
  pz_word *there = pz_move(out, states, source, WORDS, label, 1);
  unsigned blank = (unsigned)there[1], cell = (blank + (unsigned)step) & 15;
  pz_word tile = tile_at(there[0], cell);
  there[0] ^= tile << 4 * cell | tile << 4 * blank;
  there[1] = cell;
  out->count -= !exists;
}

static size_t moves(pz_call *call, const pz_word *states, size_t count, pz_successors *successors) {
  (void)call;
  pz_successors out = *successors; /* A copy can stay in registers. */
  size_t i = 0;
  for (; i < count && pz_has_room(&out, 4); i++) {
    unsigned blank = (unsigned)states[i * WORDS + 1];
    slide(&out, states, i, "u", -3, blank >= 3);
    slide(&out, states, i, "d", 3, blank < 6);
    slide(&out, states, i, "l", -1, blank % 3 != 0);
    slide(&out, states, i, "r", 1, blank % 3 != 2);
  }
  *successors = out;
  return i;
}

static size_t derive(pz_call *call, pz_word *states, size_t count) {
  (void)call;
  for (size_t i = 0; i < count; i++) {
    unsigned blank = 0;
    while (blank < CELLS && tile_at(states[i * WORDS], blank) != 0) blank++;
    if (blank == CELLS) return i; /* Lua has the words for this. */
    states[i * WORDS + 1] = blank;
  }
  return count;
}

static size_t heuristic(pz_call *call, const pz_word *states, size_t count, int64_t *answers) {
  (void)call;
  for (size_t i = 0; i < count; i++) {
    int sum = 0;
    for (int cell = 0; cell < CELLS; cell++) {
      int home = (int)tile_at(states[i * WORDS], (unsigned)cell) - 1;
      if (home >= 0) sum += abs(cell / 3 - home / 3) + abs(cell % 3 - home % 3);
    }
    answers[i] = sum;
  }
  return count;
}

static size_t unsolvable(pz_call *call, const pz_word *states, size_t count, int64_t *answers) {
  (void)call;
  for (size_t i = 0; i < count; i++) {
    unsigned odd = 0, odd_above = 0; /* Bit t: whether the tiles so far above t are odd. */
    for (unsigned cell = 0; cell < CELLS; cell++) {
      unsigned tile = tile_at(states[i * WORDS], cell);
      odd ^= odd_above >> tile;
      odd_above ^= ((1U << tile) - 1) & ~1U;
    }
    answers[i] = odd & 1;
  }
  return count;
}

static const void *bind(pz_binding *binding, pz_hooks *hooks) {
  const pz_field *tiles = binding->field(binding, "tiles"),
                 *blank = binding->field(binding, "blank");
  if (!tiles || !blank || binding->words != WORDS) return NULL;
  if (tiles->offset != 0 || tiles->width != 4 || blank->offset != 64) return NULL;
  *hooks = (pz_hooks){
      .moves = moves, .derive = derive, .heuristic = heuristic, .unsolvable = unsolvable};
  return tiles; /* The hooks need no data, but NULL would decline. */
}

PZ_EXPORT_RULES const pz_rules PZ_RULES_NAME = {
    .version = PZ_RULES_VERSION,
    .puzzle = "eight",
    .fingerprint = "ad42788e3b7b7315",
    .bind = bind,
};
