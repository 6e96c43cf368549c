/* Turns compiled code into the hooks of puzzle_rules.h: lays out its memory, runs it over a batch,
 * and tells the engine why it stopped short. */
#ifndef RUNTIME_HOOKS_H
#define RUNTIME_HOOKS_H

#ifndef RUNTIME_CONTEXT_H
#include "compiled/runtime/context.h"
#endif

enum {
  RT_SMALL_ARENA = 8 << 10, /* So much is on the C stack, which spares most hooks any scratch. */
  RT_MAX_ARENA = 256 << 20,
  RT_MAX_QUICK_ARENA = 1 << 20, /* A quick version gives each list ample room. */
  RT_MAX_KEPT = 8 << 20,
  RT_MIN_POOL = 64 << 10
};

typedef struct rt_frame {
  rt_context context;
  rt_int arena[RT_SMALL_ARENA / 8];
} rt_frame;

typedef struct rt_code {
  /* Works from state `done` on. False if it gives up. */
  bool (*run)(rt_context *c, const struct rt_code *code, bool quickly);
  bool has_quick;      /* It has a version that assumes more, and so gives up sooner. */
  bool stateful;       /* As in the plan. */
  bool interns;        /* It interns strings of its own. */
  const void *program; /* For `run`'s own use. */
} rt_code;

static inline rt_int rt_pool_room(const pz_call *call, const rt_code *code) {
  return code->interns ? (rt_int)(call->scratch_size / 32 * 8) : 0;
}

/* The scratch space holds the rt_scratch, the pool's room, the copy of the data, and the arena. */
static inline bool rt_open_scratch(rt_context *c, pz_call *call, const rt_code *code) {
  rt_scratch *scratch = (rt_scratch *)call->scratch;
  size_t data_size = code->stateful ? (size_t)rt_data(c)->size : 0;
  size_t least = sizeof *scratch + data_size + RT_SMALL_ARENA;
  if (code->interns) least = (least + RT_MIN_POOL * 3) / 3 * 4;
  if (call->scratch_size < least) {
    call->scratch_wanted = least + 4 * (size_t)RT_SMALL_ARENA;
    return false;
  }
  c->scratch = RT_ADDRESS(scratch);
  c->next = scratch->pool_end = RT_ADDRESS(scratch + 1) + rt_pool_room(call, code);
  c->end =
      c->scratch + (rt_int)(call->scratch_size / 8 * 8); /* Words are taken off this end too. */
  if (!code->stateful) return true;
  if (!scratch->copy) {
    scratch->copy = c->next;
    memcpy(rt_allocate(c, (rt_int)data_size), rt_data(c), data_size);
    rt_relocate(RT_POINTER(rt_header, scratch->copy), scratch->copy - c->data);
    scratch->kept = c->next;
  }
  c->data = scratch->copy;
  c->next = c->kept = scratch->kept;
  return true;
}

/* After the code has given up. True if it may get further at once. */
static inline bool rt_recover(rt_context *c, pz_call *call, const rt_code *code, bool is_fresh) {
  rt_scratch *scratch = RT_POINTER(rt_scratch, c->scratch);
  /* A new copy starts without what the old one kept, most of which may be garbage by now. */
  bool is_cluttered = c->pool_is_full ? rt_pool_room(call, code) >= RT_MAX_POOL
                                      : code->stateful && c->next > c->end &&
                                            c->kept - c->data > rt_data(c)->size + RT_MAX_KEPT;
  if (scratch) scratch->copy = 0;
  if (scratch && is_cluttered && !is_fresh) {
    scratch->pool.slots = scratch->joins = 0;
    return true;
  }
  rt_int missing = c->next > c->end ? c->next - c->end : 0;
  if ((missing || c->pool_is_full) && missing < RT_MAX_ARENA && call->scratch_size < RT_MAX_ARENA)
    call->scratch_wanted = 2 * (call->scratch_size + (size_t)missing) + 4 * (size_t)RT_SMALL_ARENA;
  return false;
}

/* Returns the states that are finished. With `edits`, the unfinished one is put back as it was. */
RT_INLINE size_t rt_run(rt_frame *frame, pz_call *call, const rt_code *code, const pz_word *states,
                        size_t count, bool edits) {
  rt_context *c = &frame->context;
  size_t state_size = call->words * sizeof *states;
  c->states = RT_ADDRESS(states);
  c->count = (rt_int)count;
  c->call = RT_ADDRESS(call);
#ifdef __GNUC__
  c->stack = RT_ADDRESS(__builtin_frame_address(0));
#else
  c->stack = RT_ADDRESS(frame->arena);
#endif
  c->done = 0;
  bool quickly = code->has_quick;
  for (rt_int fresh_at = -1;;) {
    c->data = RT_ADDRESS(call->data);
    c->scratch = c->kept = c->keep = c->pool_is_full = 0;
    c->next = RT_ADDRESS(frame->arena);
    c->end = c->next + RT_SMALL_ARENA;
    bool needs_scratch = call->scratch_size || code->stateful || code->interns;
    if (needs_scratch && !rt_open_scratch(c, call, code)) break;
    if (edits) {
      c->end -= (rt_int)state_size;
      c->output = c->end;
    }
    bool has_room = c->next <= c->end;
    if (edits && has_room)
      memcpy(RT_POINTER(pz_word, c->output), states + (size_t)c->done * call->words, state_size);
    if (has_room && code->run(c, code, quickly)) {
      if (code->stateful) RT_POINTER(rt_scratch, c->scratch)->kept = c->keep ? c->next : c->kept;
      return count;
    }
    if (edits && has_room)
      memcpy(RT_POINTER(pz_word, c->states) + (size_t)c->done * call->words,
             RT_POINTER(pz_word, c->output), state_size);
    bool wants_memory =
        c->pool_is_full || (c->next > c->end && call->scratch_size < RT_MAX_QUICK_ARENA);
    if (quickly && !wants_memory) {
      quickly = false;
      c->full = false;
      continue;
    }
    if (!rt_recover(c, call, code, fresh_at == c->done)) break;
    fresh_at = c->done;
  }
  return (size_t)c->done;
}

RT_INLINE size_t rt_moves(pz_call *call, const rt_code *code, const pz_word *states, size_t count,
                          pz_successors *out) {
  rt_frame frame;
  frame.context.output = RT_ADDRESS(out->states);
  frame.context.sources = RT_ADDRESS(out->sources);
  frame.context.costs = RT_ADDRESS(out->costs);
  frame.context.labels = RT_ADDRESS(out->labels);
  frame.context.capacity = (rt_int)out->capacity;
  frame.context.first_source = out->first_source;
  frame.context.selective = out->selective;
  frame.context.cutoffs = RT_ADDRESS(out->cutoffs);
  frame.context.successors = RT_ADDRESS(out);
  frame.context.used = (rt_int)out->count;
  frame.context.full = false;
  size_t done = rt_run(&frame, call, code, states, count, false);
  out->count = (size_t)frame.context.used;
  if (frame.context.full) out->full = true;
  return done;
}

RT_INLINE size_t rt_question(pz_call *call, const rt_code *code, const pz_word *states,
                             size_t count, void *answers) {
  rt_frame frame;
  frame.context.output = RT_ADDRESS(answers);
  return rt_run(&frame, call, code, states, count, false);
}

RT_INLINE size_t rt_edit(pz_call *call, const rt_code *code, pz_word *states, size_t count) {
  rt_frame frame;
  return count ? rt_run(&frame, call, code, states, count, true) : 0;
}

#endif
