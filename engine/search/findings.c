#include "search/findings.h"

search_status path_add(findings *found, const pz_word *state, size_t words) {
  NEED(found->memory, found->path, (found->path_length + 1) * found->words);
  pz_word *added = found->path + found->path_length++ * found->words;
  words_copy(added, state, words);
  for (size_t word = words; word < found->words; word++) added[word] = 0;
  return GO_ON;
}

bool ancestry_ends(const store *store, uint32_t number) {
  for (uint32_t left = store->count; left && number != NO_STATE; left--)
    number = store_parent(store, number);
  return number == NO_STATE;
}

search_status path_add_ancestry(findings *found, const store *store, uint32_t number) {
  pz_word unpacked;
  for (; number != NO_STATE; number = store_parent(store, number))
    TRY(path_add(found, store_read(store, number, 1, &unpacked), store->shape.words));
  return GO_ON;
}

void path_reverse(findings *found) {
  for (size_t low = 0, high = found->path_length; low + 1 < high; low++) {
    pz_word *a = found->path + low * found->words, *b = found->path + --high * found->words;
    for (size_t word = 0; word < found->words; word++) {
      pz_word held = a[word];
      a[word] = b[word];
      b[word] = held;
    }
  }
}

void findings_reset(findings *found, memory *memory, size_t words) {
  found->memory = found->count.memory = memory;
  found->words = words;
  found->path_length = found->layer_count = 0;
  found->path_is_real = found->has_moves = found->went_backward = false;
  text_clear(&found->count);
}

void findings_free(findings *found) {
  if (!found->memory) return;
  memory_free(found->memory, found->path);
  memory_free(found->memory, found->moves);
  memory_free(found->memory, found->layers);
  text_free(&found->count);
}
