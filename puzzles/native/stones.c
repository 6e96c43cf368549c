/* The moves of puzzles/stones.lua in C, for rows that fit one word together with their gap. */
#include "puzzle_rules.h"

typedef struct stones {
  pz_field black, gap;
} stones;

static size_t moves(pz_call *call, const pz_word *states, size_t count, pz_successors *successors) {
  const stones *stones = call->data;
  const pz_word length = stones->gap.span, all = stones->black.mask;
  const unsigned gap_offset = stones->gap.offset;
  pz_successors out = *successors; /* A copy can stay in registers. */
  size_t i = 0;
  for (; i < count && pz_has_room(&out, length + 1); i++) {
    pz_word gap = states[i] >> gap_offset, before = ((pz_word)1 << gap) - 1;
    pz_word row = (states[i] & before) | (states[i] & all & ~before) << 2;
    pz_word pairs = row, kept = 0, new_gap = 0;
    for (pz_word cell = 0; cell <= length; cell++) {
      pz_word filled = row | (pairs & 3) << gap;
      *pz_move(&out, states, i, 1, NULL, 1) = new_gap | (filled & kept) | (filled >> 2 & ~kept);
      out.count -= cell + 1 - gap <= 2; /* This pair overlaps the gap. */
      pairs >>= 1;
      kept = kept * 2 + 1;
      new_gap += all + 1;
    }
  }
  *successors = out;
  return i;
}

static const void *bind(pz_binding *binding, pz_hooks *hooks) {
  const pz_field *black = binding->field(binding, "black"), *gap = binding->field(binding, "gap");
  stones *stones = binding->allocate(binding, sizeof *stones);
  if (!black || !gap || !stones || binding->words != 1) return NULL;
  if (black->offset != 0 || gap->offset != black->width) return NULL;
  *stones = (struct stones){*black, *gap};
  hooks->moves = moves;
  return stones;
}

PZ_EXPORT_RULES const pz_rules PZ_RULES_NAME = {
    .version = PZ_RULES_VERSION,
    .puzzle = "stones",
    .fingerprint = "d2f216f71f657ec2",
    .bind = bind,
};
