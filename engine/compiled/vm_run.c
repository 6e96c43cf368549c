/* The virtual machine's loop. Its registers are untagged words in a frame. Where the C compiler has
 * computed gotos, the code holds the address of each handler (direct threading).
 *
 * The latest result also stays in a C variable, so that the next instruction need not wait for it
 * to pass through memory. */
#include "compiled/vm_run.h"

#include "base/portable.h"
#include "compiled/runtime/formats.h"
#include "compiled/runtime/parts.h"
#include "compiled/runtime/patterns.h"
#include "compiled/runtime/positions.h"
#include "compiled/runtime/sets.h"
#include "compiled/runtime/tables.h"
#include "rules/profiler.h"

enum {
  VM_SMALL_FRAME = 512, /* A hook's frame of so many words is on the C stack. */
  VM_MAX_DEPTH = 10000  /* Deeper recursion is left to Lua, which has its own limit. */
};

/* What precedes the frame of a function that was called. */
typedef struct vm_link {
  rt_int call, frame; /* The caller's instruction and registers. */
  rt_int depth;
} vm_link;

static ALWAYS_INLINE rt_int vm_magnitude(rt_int a) {
  return a < 0 ? RT_SUB(0, a) : a;
}

static ALWAYS_INLINE rt_int vm_choose(bool condition, rt_int yes, rt_int no) {
  return no ^ ((yes ^ no) & -(rt_int)condition);
}

static ALWAYS_INLINE rt_int vm_address(rt_int base, rt_int index, rt_int scale, rt_int offset) {
  return RT_ADD(RT_ADD(base, offset), RT_MUL(index, scale));
}

static ALWAYS_INLINE rt_int vm_read(rt_int address, size_t size) {
  rt_int word = 0;
  memcpy(&word, RT_POINTER(const void, address), size);
  return word;
}

static ALWAYS_INLINE void vm_write(rt_int address, size_t size, rt_int word) {
  memcpy(RT_POINTER(void, address), &word, size);
}

static ALWAYS_INLINE void vm_mark(profile_spot *spot) {
  profile_enter(spot);
  if (spot->file) profile_count(&spot->runs, 1);
}

static ALWAYS_INLINE rt_int vm_frame_size(const vm_function *function) {
  return (rt_int)(sizeof(vm_link) +
                  (function->register_count + function->constant_count) * sizeof(rt_int));
}

/* Frames are taken off the end of the arena. So recursion uses no C stack, and a lack of room asks
 * for more scratch space as any other does. */
static ALWAYS_INLINE rt_int *vm_push_frame(rt_context *c, const vm_function *function) {
  c->end -= vm_frame_size(function);
  return c->next <= c->end ? RT_POINTER(rt_int, c->end + (rt_int)sizeof(vm_link)) : NULL;
}

static ALWAYS_INLINE vm_link *vm_link_of(rt_int *frame) {
  return (vm_link *)frame - 1;
}

static ALWAYS_INLINE void vm_set_constants(rt_int *frame, const vm_function *function) {
  if (function->constant_count)
    memcpy(frame + function->register_count, function->constants,
           function->constant_count * sizeof *frame);
}

/* Returns the callee's frame, or NULL. */
static rt_int *vm_enter(rt_context *c, const vm_cell *call, rt_int *caller) {
  rt_int depth = vm_link_of(caller)->depth + 1;
  rt_int *frame = depth <= VM_MAX_DEPTH ? vm_push_frame(c, call[1].callee) : NULL;
  if (!frame) return NULL;
  *vm_link_of(frame) = (vm_link){RT_ADDRESS(call), RT_ADDRESS(caller), depth};
  vm_set_constants(frame, call[1].callee);
  const vm_cell *arguments = call + VM_HEAD_CELLS + 2;
  for (rt_int i = 0; i < call[VM_HEAD_CELLS].word; i++) frame[i] = caller[arguments[i].word];
  return frame;
}

/* Returns the caller's next instruction. */
static const vm_cell *vm_leave(rt_context *c, const vm_cell *leave, rt_int *frame) {
  const vm_cell *call = RT_POINTER(const vm_cell, vm_link_of(frame)->call);
  rt_int *caller = RT_POINTER(rt_int, vm_link_of(frame)->frame);
  const vm_cell *results = call + VM_HEAD_CELLS + 2 + call[VM_HEAD_CELLS].word;
  const vm_cell *values = leave + VM_HEAD_CELLS + 1;
  rt_int wanted = call[VM_HEAD_CELLS + 1].word;
  for (rt_int i = 0; i < wanted && i < leave[VM_HEAD_CELLS].word; i++)
    caller[results[i].word] = frame[values[i].word];
  c->end += vm_frame_size(call[1].callee);
  return results + wanted;
}

/* ---- The words in which vm_instructions.h writes actions ---- */

#define K(place) pc[VM_HEAD_CELLS - 1 + (place)].word
#define R(place) frame[K(place)]
#define ITEM(index, base, size) vm_read(vm_address(R(base), index, size, K((base) + 1)), size)
#define DO(effect)                                                                                 \
  effect;                                                                                          \
  GO_TO(pc + cells)
#define GIVE(value) DO(latest = (value); frame[pc[1].word] = latest)
#define GIVE_AND_STORE(value, base)                                                                \
  latest = (value);                                                                                \
  vm_write(RT_ADD(R(base), K((base) + 1)), 8, latest);                                             \
  GIVE(latest)
#define GIVE_ADDRESS(pointer)                                                                      \
  latest = RT_ADDRESS(pointer);                                                                    \
  REQUIRE(latest) GIVE(latest)
#define REQUIRE(condition)                                                                         \
  if (UNLIKELY(!(condition))) return false;
#define JUMP_IF(condition)                                                                         \
  if (condition) {                                                                                 \
    KEEP_BRANCH();                                                                                 \
    GO_TO(pc[1].target)                                                                            \
  }                                                                                                \
  GO_TO(pc + cells)
#define CALL()                                                                                     \
  frame = vm_enter(c, pc, frame);                                                                  \
  REQUIRE(frame) GO_TO(pc[1].callee->code)
#define LEAVE()                                                                                    \
  pc = vm_leave(c, pc, frame);                                                                     \
  frame = RT_POINTER(rt_int, vm_link_of(frame)->frame);                                            \
  GO_TO(pc)

/* ---- Handlers ---- */

#ifdef HAS_COMPUTED_GOTO
#define VM_LABEL(name, variant) name##_##variant:
#define VM_DISPATCH() __extension__({ goto * pc->handler; })
#define VM_ADDRESS(name, variant) __extension__ &&name##_##variant
#define VM_PLAIN_ADDRESSES(name, operands, action) {VM_ADDRESS(name, 0)},
#define VM_UNARY_ADDRESSES(name, operands, action) {VM_ADDRESS(name, 0), VM_ADDRESS(name, 1)},
#define VM_BINARY_ADDRESSES(name, operands, action)                                                \
  {VM_ADDRESS(name, 0), VM_ADDRESS(name, 1), VM_ADDRESS(name, 2), VM_ADDRESS(name, 3)},
#else
#define VM_LABEL(name, variant) case VM_OP_##name *VM_VARIANTS + (variant):
#define VM_DISPATCH() continue
#endif

#define GO_TO(next)                                                                                \
  pc = (next);                                                                                     \
  VM_DISPATCH();
#define VM_HANDLER(name, variant, operands, action)                                                \
  VM_LABEL(name, variant) {                                                                        \
    enum { cells = VM_HEAD_CELLS + sizeof(operands) - 1 };                                         \
    action                                                                                         \
  }
#define VM_PLAIN(name, operands, action) VM_HANDLER(name, 0, operands, action)
#define VM_UNARY(name, operands, action)                                                           \
  VM_HANDLER(name, 0, operands, a = R(1); action)                                                  \
  VM_HANDLER(name, 1, operands, a = latest; action)
#define VM_BINARY(name, operands, action)                                                          \
  VM_UNARY(name, operands, b = R(2); action)                                                       \
  VM_HANDLER(name, 2, operands, a = R(1); b = K(2); action)                                        \
  VM_HANDLER(name, 3, operands, a = latest; b = K(2); action)

#ifdef HAS_COMPUTED_GOTO

/* Only this function can name its labels. So if `lookup` is given, it runs nothing, and turns the
 * number of a handler there into what the code is to hold. */
/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
static NEVER_INLINE bool vm_execute(rt_context *c, const vm_cell *pc, rt_int *frame,
                                    vm_cell *lookup) {
  rt_int latest = 0, a, b;
  static const void *const HANDLERS[][VM_VARIANTS] = {
      VM_INSTRUCTIONS(VM_PLAIN_ADDRESSES, VM_UNARY_ADDRESSES, VM_BINARY_ADDRESSES)};
  if (lookup) {
    const void *handler = HANDLERS[lookup->word / VM_VARIANTS][lookup->word % VM_VARIANTS];
    lookup->handler = handler;
    return true;
  }
  VM_DISPATCH();
  VM_INSTRUCTIONS(VM_PLAIN, VM_UNARY, VM_BINARY)
}

#else

typedef struct vm_place {
  const vm_cell *pc;
  rt_int latest;
} vm_place;

/* Runs up to the next instruction that calls a function. In a loop that has a call, a WebAssembly
 * compiler keeps the variables in memory, which halves the speed of every instruction. */
/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
static NEVER_INLINE bool vm_execute_simple(rt_int *frame, vm_place *place) {
  const vm_cell *pc = place->pc;
  rt_int latest = place->latest, a, b;
  for (;;) switch ((unsigned)pc->word) {
      VM_SIMPLE(VM_PLAIN, VM_UNARY, VM_BINARY)
    default: *place = (vm_place){pc, latest}; return true;
    }
}

/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
static bool vm_execute(rt_context *c, const vm_cell *pc, rt_int *frame, vm_cell *lookup) {
  if (lookup) return true;
  for (rt_int latest = 0;;) {
    vm_place place = {pc, latest};
    if (!vm_execute_simple(frame, &place)) return false;
    pc = place.pc;
    latest = place.latest;
    switch ((unsigned)pc->word) {
      VM_CONTROL(VM_PLAIN)
      VM_RUNTIME(VM_PLAIN)
    default: return false;
    }
  }
}

#endif

#undef K
#undef R
#undef ITEM
#undef DO
#undef GIVE
#undef GIVE_AND_STORE
#undef GIVE_ADDRESS
#undef REQUIRE
#undef JUMP_IF
#undef CALL
#undef LEAVE
#undef GO_TO

vm_cell vm_handler(vm_opcode opcode, int variant) {
  vm_cell cell = {.word = (rt_int)opcode * VM_VARIANTS + variant};
  vm_execute(NULL, NULL, NULL, &cell);
  return cell;
}

bool vm_run(rt_context *c, const rt_code *code, bool quickly) {
  (void)quickly;
  const vm_function *hook = code->program;
  rt_int small[VM_SMALL_FRAME];
  bool is_small = vm_frame_size(hook) <= (rt_int)sizeof small;
  rt_int *frame = is_small ? small + sizeof(vm_link) / sizeof *small : vm_push_frame(c, hook);
  if (!frame) return false;
  vm_link_of(frame)->depth = 0;
  vm_set_constants(frame, hook);
  frame[0] = RT_ADDRESS(c);
  return vm_execute(c, hook->code, frame, NULL);
}
