/* Hands results to the host in the input's order, whatever order they are finished in. The caller
 * keeps other threads out. */
#ifndef API_OUTBOX_H
#define API_OUTBOX_H

#include "base/memory.h"

typedef struct outbox {
  memory *memory;
  const pz_batch_options *options;
  uint64_t due; /* The number of the case that goes out next. */
  bool closed;  /* The host wants no more. */
  struct letter **waiting;
  size_t waiting_bytes;
} outbox;

/* `first` is the least number that a case may have. */
void outbox_open(outbox *outbox, memory *memory, const pz_batch_options *options, uint64_t first);
void outbox_close(outbox *outbox);

/* Whether work may begin on this case, with the results that are waiting. */
bool outbox_has_room(const outbox *outbox, uint64_t number);
/* Whether the case is this shard's, and has no result yet. */
bool outbox_wants(const outbox *outbox, uint64_t number);

/* Delivers the result, or keeps a copy until it is due. False if there is no memory for that.
 * Nothing follows a cancelled result, and one that is not due is dropped. */
bool outbox_post(outbox *outbox, const pz_result *result);

#endif
