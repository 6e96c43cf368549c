/* What generated C is written in terms of. */
#ifndef RUNTIME_GENERATED_H
#define RUNTIME_GENERATED_H

#ifndef RUNTIME_HOOKS_H
#include "compiled/runtime/hooks.h"
#endif

/* Lua rounds after each operation. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#ifdef __GNUC__
#define RT_ANY_TYPE __attribute__((may_alias))
#else
#define RT_ANY_TYPE
#endif

typedef uint8_t rt_bits8;
typedef uint16_t RT_ANY_TYPE rt_bits16;
typedef uint32_t RT_ANY_TYPE rt_bits32;
typedef uint64_t RT_ANY_TYPE rt_bits64;

#define RT_AT(bits, base, index, offset)                                                           \
  (*(rt_bits##bits *)(RT_POINTER(char, base) + (RT_ADD(index, offset))))

#define RT_CHECK(condition)                                                                        \
  if (RT_RARELY(!(condition))) goto failed

RT_INLINE rt_int rt_opaque(rt_int word) {
#ifdef __GNUC__
  __asm__ __volatile__("" : "+r"(word));
#endif
  return word;
}

/* A recursion that needs more of the C stack is left to Lua. */
enum { RT_MAX_STACK = 200 << 10 };

RT_INLINE bool rt_has_stack(rt_int context, const void *local) {
#ifdef __GNUC__
  local = __builtin_frame_address(0); /* A sanitizer may keep locals elsewhere. */
#endif
  return (rt_nat)(RT_CONTEXT(context)->stack - RT_ADDRESS(local) + RT_MAX_STACK) < 2 * RT_MAX_STACK;
}

#define RT_DEFINE_CODE(name, function, quick_function, has_quick, stateful, interns)               \
  static bool name##_run(rt_context *c, const rt_code *code, bool quickly) {                       \
    return (has_quick && quickly ? quick_function : function)(RT_ADDRESS(c), NULL);                \
  }                                                                                                \
  static const rt_code name##_code = {name##_run, has_quick, stateful, interns, NULL};

#define RT_DEFINE_MOVES(name, ...)                                                                 \
  RT_DEFINE_CODE(name, __VA_ARGS__)                                                                \
  static size_t name(pz_call *call, const pz_word *states, size_t count, pz_successors *out) {     \
    return rt_moves(call, &name##_code, states, count, out);                                       \
  }

#define RT_DEFINE_QUESTION(name, ...)                                                              \
  RT_DEFINE_CODE(name, __VA_ARGS__)                                                                \
  static size_t name(pz_call *call, const pz_word *states, size_t count, int64_t *answers) {       \
    return rt_question(call, &name##_code, states, count, answers);                                \
  }

#define RT_DEFINE_GUIDE(name, ...)                                                                 \
  RT_DEFINE_CODE(name, __VA_ARGS__)                                                                \
  static size_t name(pz_call *call, const pz_word *states, size_t count, double *numbers) {        \
    return rt_question(call, &name##_code, states, count, numbers);                                \
  }

#define RT_DEFINE_EDIT(name, ...)                                                                  \
  RT_DEFINE_CODE(name, __VA_ARGS__)                                                                \
  static size_t name(pz_call *call, pz_word *states, size_t count) {                               \
    return rt_edit(call, &name##_code, states, count);                                             \
  }

#endif
