#include "state/rank.h"

#include "base/speed.h"

#include <string.h>

static const uint64_t MAX_RANKS = (uint64_t)1 << 40;
/* A key serves as its own rank if it has so few bits, or wastes at most half of the numbers. */
enum { SMALL_KEY_BITS = 18 };

/* Sixteen numbers in order, four bits each. */
static const uint64_t COUNTING = 0xfedcba9876543210, ONES = 0x1111111111111111;

static uint64_t capped_product(uint64_t a, uint64_t b) {
  return b > MAX_RANKS / a ? MAX_RANKS + 1 : a * b;
}

static rank_digit digit_for(const pz_field *field) {
  rank_digit digit = {.word = field->offset / 64,
                      .shift = field->offset % 64,
                      .width = field->width,
                      .count = field->count,
                      .radix = field->span < MAX_RANKS ? field->span + 1 : MAX_RANKS + 1,
                      .size = 1};
  bool permutes = field->kind == PZ_FIELD_PERMUTATION;
  for (uint32_t i = 0; i < digit.count && digit.size <= MAX_RANKS; i++)
    digit.size = capped_product(digit.size, permutes ? i + 1 : digit.radix);
  if (permutes) {
    digit.kind = DIGIT_PERMUTATION;
  } else if (digit.count > 1 && field->span != field->mask) {
    digit.kind = DIGIT_ARRAY;
  } else {
    digit.kind = DIGIT_BITS;
    digit.width *= digit.count;
  }
  return digit;
}

void ranking_init(ranking *ranking, const layout *layout) {
  ranking->size = ranking->digit_count = 0;
  ranking->is_key = false;
  ranking->key_words = layout->key_words;
  uint64_t size = 1;
  bool permutes = false;
  for (const pz_field *field = layout->fields; field < layout->fields + layout->field_count;
       field++) {
    if (field->carried || !field->count) continue;
    if (ranking->digit_count == MAX_RANK_DIGITS || (uint64_t)field->width * field->count > 64)
      return;
    rank_digit *digit = &ranking->digits[ranking->digit_count++];
    *digit = digit_for(field);
    digit->weight = size;
    size = capped_product(size, digit->size);
    if (size > MAX_RANKS) return;
    permutes |= digit->kind == DIGIT_PERMUTATION;
  }
  size_t bits = layout->key_bits;
  ranking->is_key =
      !permutes && bits <= 40 && (bits <= SMALL_KEY_BITS || (uint64_t)1 << bits <= 2 * size);
  ranking->size = ranking->is_key ? (uint64_t)1 << bits : size;
}

static uint64_t low_bits(uint32_t count) {
  return ((uint64_t)1 << count) - 1;
}

/* `place` holds, for each value, how many unused ones are smaller. */
KERNEL bool add_permutations(uint32_t length, uint32_t width, rank_digit digit,
                             const pz_word *words, size_t stride, size_t count, uint64_t *ranks) {
  uint32_t all_seen = (uint32_t)low_bits(length);
  for (size_t i = 0; i < count; i++) {
    uint64_t elements = words[i * stride] >> digit.shift, place = COUNTING, rank = 0;
    uint32_t seen = 0;
#pragma GCC unroll 16
    for (uint32_t at = 0; at < length; at++) {
      uint32_t value = (uint32_t)(elements >> at * width & low_bits(width));
      seen |= 1U << value;
      if (at + 1 == length) break;
      rank = rank * (length - at) + (place >> 4 * value & 15);
      place -= ONES << 4 << 4 * value;
    }
    all_seen &= seen;
    ranks[i] += rank * digit.weight;
  }
  return all_seen == low_bits(length);
}

static bool add_permutation_digit(rank_digit digit, const pz_word *words, size_t stride,
                                  size_t count, uint64_t *ranks) {
#define UNROLLED(length, width)                                                                    \
  case length: return add_permutations(length, width, digit, words, stride, count, ranks)
  switch (digit.count) {
    UNROLLED(6, 3);
    UNROLLED(7, 3);
    UNROLLED(8, 3);
    UNROLLED(9, 4);
    UNROLLED(10, 4);
    UNROLLED(11, 4);
    UNROLLED(12, 4);
  default: return add_permutations(digit.count, digit.width, digit, words, stride, count, ranks);
  }
#undef UNROLLED
}

/* Joins neighbouring elements in pairs, then pairs of pairs, all within one word. */
static void add_array_digit(rank_digit digit, const pz_word *words, size_t stride, size_t count,
                            uint64_t *ranks) {
  struct {
    uint64_t evens, radix;
    uint32_t width;
  } rounds[6];
  uint32_t bits = digit.width * digit.count, round_count = 0;
  for (uint64_t width = digit.width, radix = digit.radix; width < bits;
       width *= 2, radix *= radix) {
    uint64_t evens = 0;
    for (uint64_t at = 0; at < bits; at += 2 * width) evens |= low_bits((uint32_t)width) << at;
    rounds[round_count].evens = evens;
    rounds[round_count].radix = radix;
    rounds[round_count++].width = (uint32_t)width;
  }
  uint64_t field = UINT64_MAX >> (64 - bits);
  for (size_t i = 0; i < count; i++) {
    uint64_t value = words[i * stride] >> digit.shift & field;
    for (uint32_t round = 0; round < round_count; round++)
      value = (value & rounds[round].evens) +
              (value >> rounds[round].width & rounds[round].evens) * rounds[round].radix;
    ranks[i] += value * digit.weight;
  }
}

bool rank_states(const ranking *ranking, const pz_word *states, size_t stride, size_t count,
                 uint64_t *ranks) {
  if (ranking->is_key) {
    uint64_t mask = ranking->size - 1;
    for (size_t i = 0; i < count; i++) ranks[i] = states[i * stride] & mask;
    return true;
  }
  memset(ranks, 0, count * sizeof *ranks);
  for (size_t d = 0; d < ranking->digit_count; d++) {
    rank_digit digit = ranking->digits[d];
    const pz_word *words = states + digit.word;
    if (digit.kind == DIGIT_BITS) {
      for (size_t i = 0; i < count; i++)
        ranks[i] += (words[i * stride] >> digit.shift & low_bits(digit.width)) * digit.weight;
    } else if (digit.kind == DIGIT_ARRAY) {
      add_array_digit(digit, words, stride, count, ranks);
    } else if (!add_permutation_digit(digit, words, stride, count, ranks)) {
      memset(ranks, 0, count * sizeof *ranks);
      return false;
    }
  }
  return true;
}

/* Each digit of the rank picks one of the values that are still unused. */
static uint64_t permutation_of(const rank_digit *digit, uint64_t rank) {
  uint8_t places[16] = {0};
  for (uint32_t left = 2; left <= digit->count; left++) {
    places[digit->count - left] = (uint8_t)(rank % left);
    rank /= left;
  }
  uint64_t unused = COUNTING, elements = 0;
  for (uint32_t at = 0; at < digit->count; at++) {
    uint32_t shift = 4U * places[at];
    elements |= (unused >> shift & 15) << at * digit->width;
    unused = (unused & low_bits(shift)) | (unused >> 4 & ~low_bits(shift));
  }
  return elements;
}

static uint64_t array_of(const rank_digit *digit, uint64_t rank) {
  uint64_t elements = 0;
  for (uint32_t at = 0; at < digit->count; at++, rank /= digit->radix)
    elements |= rank % digit->radix << at * digit->width;
  return elements;
}

void unrank_state(const ranking *ranking, uint64_t rank, pz_word *key) {
  key[0] = ranking->is_key ? rank : 0;
  if (ranking->is_key) return;
  for (size_t word = 1; word < ranking->key_words; word++) key[word] = 0;
  for (const rank_digit *digit = ranking->digits; digit < ranking->digits + ranking->digit_count;
       digit++) {
    uint64_t value = rank % digit->size;
    rank /= digit->size;
    if (digit->kind == DIGIT_PERMUTATION) value = permutation_of(digit, value);
    if (digit->kind == DIGIT_ARRAY) value = array_of(digit, value);
    key[digit->word] |= value << digit->shift;
  }
}
