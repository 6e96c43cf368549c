/* Declared symmetries: maps from a state's key to that of an equivalent state. */
#ifndef STATE_SYMMETRY_H
#define STATE_SYMMETRY_H

#include "base/memory.h"
#include "state/layout.h"

/* The most values, members or places that one map may cover. */
enum { MAX_MAP_SIZE = 1 << 24 };

/* What a symmetry does to one field. Both maps count from 0, hold each number once, and are NULL
 * where nothing changes. */
typedef struct field_map {
  const pz_field *source; /* Of the same shape as the field that it fills. */
  uint32_t *places;       /* Where each element, member of a set, or bit of a lone mask goes. */
  uint32_t *values;       /* What each stored value of a range, or of an array's, becomes. */
} field_map;

typedef struct symmetry {
  field_map *maps;      /* One for each field of the layout. */
  pz_word *byte_images; /* If the symmetry only moves bits: the image of each byte of the key. */
} symmetry;

/* Starts as the identity. The caller then sets sources and maps, which are blocks that the
 * symmetry takes over, and calls symmetry_finish(). Freeing is safe after any failure. */
bool symmetry_init(symmetry *symmetry, const layout *layout, memory *memory);
bool symmetry_finish(symmetry *symmetry, const layout *layout, memory *memory);
void symmetry_free(symmetry *symmetry, const layout *layout, memory *memory);

/* Writes the key words of `image`, which must not overlap `state`. */
void symmetry_apply(const symmetry *symmetry, const layout *layout, const pz_word *state,
                    pz_word *image);

#endif
