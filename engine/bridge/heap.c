#include "bridge/heap.h"

#include <string.h>

/* Sizes follow malloc, which keeps 8 bytes beside each block and rounds the sum up to 16. */
enum { LOT = 32 * 1024, HEADER = 8, GRAIN = 16 };

/* From this size a block is one of the engine's own, which get huge pages: an input of 20 MB would
 * otherwise spend longer on page faults than on being read. */
enum { HUGE_BLOCK = 4 << 20 };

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

static void *resize_plain(heap *heap, void *block, size_t old_size, size_t new_size) {
  size_t held = footprint(old_size), wanted = footprint(new_size);
  if (wanted > held && !pay_for(heap, wanted - held)) return NULL;
  void *moved = memory_raw(heap->memory, block, rounded(old_size), rounded(new_size));
  if (moved || !new_size) heap->used += wanted - held;
  if (heap->paid - heap->used > 4 * (size_t)LOT) refund(heap, LOT);
  return moved;
}

/* Such a block pays for itself. */
static void *resize_huge(heap *heap, void *block, size_t old_size, size_t new_size) {
  void *moved = new_size ? memory_resize(heap->memory, block, new_size) : NULL;
  if (!new_size) memory_free(heap->memory, block);
  if (moved || !new_size) heap->huge_bytes += new_size - old_size;
  return moved;
}

static void *resize_any(heap *heap, void *block, size_t old_size, size_t new_size) {
  bool was_huge = old_size >= HUGE_BLOCK, is_huge = new_size >= HUGE_BLOCK;
  if (!was_huge && !is_huge) return resize_plain(heap, block, old_size, new_size);
  if ((was_huge || !block) && (is_huge || !new_size))
    return resize_huge(heap, block, old_size, new_size);
  void *moved = (is_huge ? resize_huge : resize_plain)(heap, NULL, 0, new_size);
  if (!moved || !block) return moved;
  memcpy(moved, block, is_huge ? old_size : new_size);
  (was_huge ? resize_huge : resize_plain)(heap, block, old_size, 0);
  return moved;
}

__attribute__((noinline)) static void *reallocate(heap *heap, void *block, size_t old_size,
                                                  size_t new_size) {
  void *moved = resize_any(heap, block, old_size, new_size);
  if (heap->starved && new_size > old_size) {
    /* Lua asks again at once, after collecting garbage. LPeg does not, and its loss must stand. */
    if (block != heap->refused_block || new_size != heap->refused_size) heap->refused_size = 0;
    heap->starved = !moved || !heap->refused_size;
  } else if (!heap->starved && !moved && new_size) {
    heap->starved = true;
    heap->refused_block = block;
    heap->refused_size = new_size;
  }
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
