#include "search/queue.h"

#include "base/speed.h"

enum { MAX_ROWS = 2048, CHUNK_SIZE = 30 };

/* A bucket is a stack of chunks. They are counted from 1, so that 0 means none. */
typedef struct queue_chunk {
  uint32_t below, count, numbers[CHUNK_SIZE];
} chunk;

/* The buckets of one priority. Only those marked in `filled` have a valid top. */
typedef struct queue_row {
  uint64_t filled;
  uint32_t tops[QUEUE_TIES];
} row;

typedef struct queue_entry {
  int64_t priority;
  uint32_t order, number;
} entry;

static bool precedes(entry a, entry b) {
  return (a.priority < b.priority) | ((a.priority == b.priority) & (a.order < b.order));
}

static bool push_on_heap(queue *queue, entry added) {
  if (!RESERVE(queue->memory, queue->heap, queue->heap_count + 1)) return false;
  size_t at = queue->heap_count++;
  for (; at && precedes(added, queue->heap[(at - 1) / 2]); at = (at - 1) / 2)
    queue->heap[at] = queue->heap[(at - 1) / 2];
  queue->heap[at] = added;
  return true;
}

static uint32_t pop_from_heap(queue *queue) {
  entry *heap = queue->heap, first = heap[0], last = heap[--queue->heap_count];
  size_t at = 0, count = queue->heap_count;
  for (size_t child = 1; child < count; child = 2 * at + 1) {
    child += precedes(heap[child + 1], heap[child]);
    if (!precedes(heap[child], last)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = last;
  return first.number;
}

static uint32_t take_chunk(queue *queue) {
  uint32_t taken = queue->free_chunk;
  if (taken) {
    queue->free_chunk = queue->chunks[taken].below;
    return taken;
  }
  if (!RESERVE(queue->memory, queue->chunks, (size_t)queue->chunk_count + 2)) return 0;
  return ++queue->chunk_count;
}

static bool push_in_bucket(queue *queue, size_t place, unsigned tie, uint32_t number) {
  if (place >= queue->row_count) {
    if (!RESERVE(queue->memory, queue->rows, place + 1)) return false;
    while (queue->row_count <= place) queue->rows[queue->row_count++].filled = 0;
  }
  row *row = &queue->rows[place];
  uint32_t top = row->filled >> tie & 1 ? row->tops[tie] : 0;
  if (!top || queue->chunks[top].count == CHUNK_SIZE) {
    uint32_t fresh = take_chunk(queue);
    if (!fresh) return false;
    queue->chunks[fresh].below = top;
    queue->chunks[fresh].count = 0;
    row->tops[tie] = top = fresh;
    row->filled |= (uint64_t)1 << tie;
  }
  chunk *chunk = &queue->chunks[top];
  chunk->numbers[chunk->count++] = number;
  if (place < queue->lowest_row || queue->count == queue->heap_count) queue->lowest_row = place;
  return true;
}

static size_t pop_from_row(queue *queue, size_t most, uint32_t *numbers) {
  row *row = &queue->rows[queue->lowest_row];
  size_t count = 0;
  while (count < most && row->filled) {
    int tie = __builtin_ctzll(row->filled);
    uint32_t top = row->tops[tie];
    chunk *chunk = &queue->chunks[top];
    size_t taken = smaller(most - count, chunk->count);
    for (size_t i = 0; i < taken; i++) numbers[count++] = chunk->numbers[chunk->count - 1 - i];
    chunk->count -= (uint32_t)taken;
    if (chunk->count) break;
    row->tops[tie] = chunk->below;
    if (!chunk->below) row->filled &= row->filled - 1;
    __builtin_prefetch(&queue->chunks[chunk->below]);
    chunk->below = queue->free_chunk;
    queue->free_chunk = top;
  }
  queue->count -= count;
  while (queue->count > queue->heap_count && !queue->rows[queue->lowest_row].filled)
    queue->lowest_row++;
  return count;
}

bool queue_push(queue *queue, int64_t priority, unsigned tie, uint32_t number) {
  if (!queue->has_base) queue->base = priority;
  queue->has_base = true;
  uint64_t place = (uint64_t)priority - (uint64_t)queue->base;
  bool pushed =
      place < MAX_ROWS
          ? push_in_bucket(queue, (size_t)place, tie, number)
          : push_on_heap(
                queue,
                (entry){priority, tie << 26 | (~queue->arrivals++ & ((1U << 26) - 1)), number});
  queue->count += pushed;
  return pushed;
}

static bool heap_leads(const queue *queue) {
  return queue->heap_count && (queue->count == queue->heap_count ||
                               queue->heap[0].priority < queue->base + (int64_t)queue->lowest_row);
}

int64_t queue_lowest(const queue *queue) {
  return heap_leads(queue) ? queue->heap[0].priority : queue->base + (int64_t)queue->lowest_row;
}

size_t queue_pop(queue *queue, size_t most, uint32_t *numbers) {
  if (!heap_leads(queue)) return pop_from_row(queue, most, numbers);
  size_t count = 0;
  for (int64_t lowest = queue->heap[0].priority;
       count < most && queue->heap_count && queue->heap[0].priority == lowest;)
    numbers[count++] = pop_from_heap(queue);
  queue->count -= count;
  return count;
}

void queue_visit(const queue *queue, void (*visit)(void *context, uint32_t number), void *context) {
  for (const row *row = queue->rows; row && row < queue->rows + queue->row_count; row++)
    for (uint64_t ties = row->filled; ties; ties &= ties - 1)
      for (uint32_t at = row->tops[__builtin_ctzll(ties)]; at; at = queue->chunks[at].below)
        for (uint32_t i = queue->chunks[at].count; i--;)
          visit(context, queue->chunks[at].numbers[i]);
  for (size_t i = 0; i < queue->heap_count; i++) visit(context, queue->heap[i].number);
}

size_t queue_bytes(const queue *queue) {
  return queue->row_count * sizeof(row) + queue->chunk_count * sizeof(chunk) +
         queue->heap_count * sizeof(entry);
}

void queue_free(queue *queue) {
  memory_free(queue->memory, queue->rows);
  memory_free(queue->memory, queue->chunks);
  memory_free(queue->memory, queue->heap);
  *queue = (struct queue){.memory = queue->memory};
}
