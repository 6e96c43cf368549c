#include "bridge/heap.h"

/* Sizes follow malloc, which keeps 8 bytes beside each block and rounds the sum up to 16. */
enum { LOT = 32 * 1024, HEADER = 8, GRAIN = 16 };

/* A sanitizer can only see the use of a block that was really freed. */
#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARE_BYTES = 0 };
#else
enum { MOST_SPARE_BYTES = 256 * 1024 };
#endif

typedef struct spare {
  struct spare *next;
} spare;

static size_t grains_in(size_t size) {
  return (size + HEADER + GRAIN - 1) / GRAIN;
}

static size_t footprint(size_t size) {
  return size ? grains_in(size) * GRAIN : 0;
}

static size_t rounded(size_t size) {
  return size ? footprint(size) - HEADER : 0;
}

static void refund(heap *heap, size_t kept) {
  memory_refund(heap->memory, heap->paid - heap->used - kept);
  heap->paid = heap->used + kept;
}

void heap_trim(heap *heap) {
  for (size_t grains = 1; grains < SIZE_CLASSES; grains++)
    for (spare *block; (block = heap->spares[grains]);) {
      heap->spares[grains] = block->next;
      memory_raw(heap->memory, block, grains * GRAIN - HEADER, 0);
    }
  heap->used -= heap->spare_bytes;
  heap->spare_bytes = 0;
  refund(heap, 0);
}

static bool pay_for(heap *heap, size_t more) {
  if (more <= heap->paid - heap->used) return true;
  if (!memory_charge(heap->memory, more + LOT)) {
    heap_trim(heap);
    if (!memory_charge(heap->memory, more + LOT)) return false;
  }
  heap->paid += more + LOT;
  return true;
}

static void *reallocate(heap *heap, void *block, size_t old_size, size_t new_size) {
  size_t held = footprint(old_size), wanted = footprint(new_size);
  bool affordable = new_size <= SIZE_MAX / 2 && (wanted <= held || pay_for(heap, wanted - held));
  void *moved =
      affordable ? memory_raw(heap->memory, block, rounded(old_size), rounded(new_size)) : NULL;
  if (moved || !new_size) {
    heap->used += wanted - held;
    if (block == heap->refused_block && new_size == heap->refused_size) heap->starved = false;
  } else {
    heap->starved = true;
    heap->refused_block = block;
    heap->refused_size = new_size;
  }
  if (heap->paid - heap->used > 4 * (size_t)LOT) refund(heap, LOT);
  return moved;
}

void *heap_resize(heap *heap, void *block, size_t old_size, size_t new_size) {
  if (!new_size) {
    size_t grains = grains_in(old_size);
    if (!block) return NULL;
    if (grains < SIZE_CLASSES && heap->spare_bytes + grains * GRAIN <= MOST_SPARE_BYTES) {
      ((spare *)block)->next = heap->spares[grains];
      heap->spares[grains] = block;
      heap->spare_bytes += grains * GRAIN;
      return NULL;
    }
  } else if (!block && new_size <= (SIZE_CLASSES - 1) * GRAIN - HEADER && !heap->starved) {
    size_t grains = grains_in(new_size);
    spare *reused = heap->spares[grains];
    if (reused) {
      heap->spares[grains] = reused->next;
      heap->spare_bytes -= grains * GRAIN;
      return reused;
    }
  }
  return reallocate(heap, block, old_size, new_size);
}
