#include "api/outbox.h"

#include <string.h>

enum { MOST_WAITING = 1024, MOST_WAITING_BYTES = 4 << 20 };

/* A result with all that it points to, in one block. The names in its stats are constants. */
typedef struct letter {
  pz_result result;
  pz_stats stats;
  const char *moves[];
} letter;

static size_t size_of(const char *text) {
  return text ? strlen(text) + 1 : 0;
}

static const char *enclose(char **end, const char *text) {
  if (!text) return NULL;
  size_t size = size_of(text);
  *end += size;
  return memcpy(*end - size, text, size);
}

static letter *copy_result(memory *memory, const pz_result *result) {
  size_t head = sizeof(letter) + result->move_count * sizeof(char *);
  size_t size = head + size_of(result->count) + size_of(result->answer) + size_of(result->best);
  for (size_t i = 0; i < result->move_count; i++) size += size_of(result->moves[i]);
  letter *copy = memory_resize(memory, NULL, size);
  if (!copy) return NULL;
  char *end = (char *)copy + head;
  copy->result = *result;
  copy->stats = *result->stats;
  copy->result.stats = &copy->stats;
  copy->result.count = enclose(&end, result->count);
  copy->result.answer = enclose(&end, result->answer);
  copy->result.best = enclose(&end, result->best);
  if (result->moves) copy->result.moves = copy->moves;
  for (size_t i = 0; i < result->move_count; i++) copy->moves[i] = enclose(&end, result->moves[i]);
  return copy;
}

static letter **slot_of(const outbox *outbox, uint64_t number) {
  return &outbox->waiting[number / outbox->options->shards % MOST_WAITING];
}

void outbox_open(outbox *outbox, memory *memory, const pz_batch_options *options, uint64_t first) {
  uint64_t shards = options->shards, past = (first + shards - options->shard) % shards;
  *outbox = (struct outbox){memory, options, .due = first + (shards - past) % shards};
}

void outbox_close(outbox *outbox) {
  for (size_t i = 0; outbox->waiting && i < MOST_WAITING; i++)
    memory_free(outbox->memory, outbox->waiting[i]);
  memory_free(outbox->memory, (void *)outbox->waiting);
}

bool outbox_has_room(const outbox *outbox, uint64_t number) {
  return number <= outbox->due || (outbox->waiting_bytes < MOST_WAITING_BYTES &&
                                   (number - outbox->due) / outbox->options->shards < MOST_WAITING);
}

bool outbox_wants(const outbox *outbox, uint64_t number) {
  if (number <= outbox->due) return number == outbox->due;
  if ((number - outbox->due) % outbox->options->shards) return false;
  return !outbox->waiting || !*slot_of(outbox, number);
}

static void deliver(outbox *outbox, const pz_result *result) {
  const pz_batch_options *options = outbox->options;
  outbox->closed = !options->deliver(options->user, result);
  outbox->due += options->shards;
}

static bool keep(outbox *outbox, const pz_result *result) {
  if (!outbox->waiting) outbox->waiting = memory_new(outbox->memory, MOST_WAITING * sizeof(void *));
  letter *copy = outbox->waiting ? copy_result(outbox->memory, result) : NULL;
  if (copy) *slot_of(outbox, result->case_number) = copy;
  outbox->waiting_bytes += memory_size(copy);
  return copy != NULL;
}

bool outbox_post(outbox *outbox, const pz_result *result) {
  if (outbox->closed) return true;
  bool is_last = result->outcome == PZ_CANCELLED;
  if (result->case_number != outbox->due) return is_last || keep(outbox, result);
  deliver(outbox, result);
  if (is_last) return true;
  while (outbox->waiting_bytes && !outbox->closed && *slot_of(outbox, outbox->due)) {
    letter *next = *slot_of(outbox, outbox->due);
    *slot_of(outbox, outbox->due) = NULL;
    deliver(outbox, &next->result);
    outbox->waiting_bytes -= memory_size(next);
    memory_free(outbox->memory, next);
  }
  return true;
}
