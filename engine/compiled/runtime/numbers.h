/* Lua's arithmetic. A float comes and goes as its bits. */
#ifndef RUNTIME_NUMBERS_H
#define RUNTIME_NUMBERS_H

#ifndef RUNTIME_VALUES_H
#include "compiled/runtime/values.h"
#endif

/* <math.h> would take longer to read than most rules take to compile. */
#if defined(RT_GENERATED) && defined(__GNUC__)
double floor(double), ceil(double), fabs(double), sqrt(double), exp(double), log(double);
double log2(double), log10(double), sin(double), cos(double), tan(double), asin(double);
double acos(double), atan2(double, double), fmod(double, double), pow(double, double);
#else
#include <math.h>
#endif

/* Integers wrap. */
#define RT_ADD(a, b) ((rt_int)((rt_nat)(a) + (rt_nat)(b)))
#define RT_SUB(a, b) ((rt_int)((rt_nat)(a) - (rt_nat)(b)))
#define RT_MUL(a, b) ((rt_int)((rt_nat)(a) * (rt_nat)(b)))
/* These take the count modulo 64, as processors do. */
#define RT_SHL(a, count) ((rt_int)((rt_nat)(a) << (63 & (count))))
#define RT_SHR(a, count) ((rt_int)((rt_nat)(a) >> (63 & (count))))

/* Lua's shifts, for any count. */
RT_INLINE rt_int rt_shift_left(rt_int a, rt_int count) {
  if (!RT_RARELY((rt_nat)count >= 64)) return RT_SHL(a, count);
  return count < 0 && count > -64 ? RT_SHR(a, -count) : 0;
}

RT_INLINE rt_int rt_shift_right(rt_int a, rt_int count) {
  if (!RT_RARELY((rt_nat)count >= 64)) return RT_SHR(a, count);
  return count < 0 && count > -64 ? RT_SHL(a, -count) : 0;
}

/* In these, `b` is not 0. Dividing 32 bits is quicker. */
RT_INLINE rt_int rt_divide(rt_int a, rt_int b) {
  if ((rt_nat)(a | b) >> 32 == 0) return (uint32_t)a / (uint32_t)b;
  if (b == -1) return RT_SUB(0, a);
  return a / b - (a % b != 0 && (a ^ b) < 0);
}

RT_INLINE rt_int rt_modulo(rt_int a, rt_int b) {
  if ((rt_nat)(a | b) >> 32 == 0) return (uint32_t)a % (uint32_t)b;
  if (b == -1) return 0;
  return a % b != 0 && (a ^ b) < 0 ? a % b + b : a % b;
}

RT_INLINE rt_int rt_remainder(rt_int a, rt_int b) {
  return b == -1 ? 0 : a % b;
}

RT_INLINE rt_int rt_count_bits(rt_int mask) {
/* Without the instruction, MinGW would call a DLL of its own, which players do not have. */
#if defined(__GNUC__) && (defined(__POPCNT__) || !defined(_WIN32))
  return __builtin_popcountll((rt_nat)mask);
#else
  const rt_nat all = ~(rt_nat)0;
  rt_nat sums = (rt_nat)mask - ((rt_nat)mask >> 1 & all / 3); /* Of 2 bits, then of 4 and 8. */
  sums = (sums & all / 5) + (sums >> 2 & all / 5);
  sums = (sums + (sums >> 4)) & all / 17;
  return (rt_int)(sums * (all / 255) >> 56);
#endif
}

/* 64 if there is none. */
RT_INLINE rt_int rt_lowest_bit(rt_int mask) {
#ifdef __GNUC__
  return mask ? __builtin_ctzll((rt_nat)mask) : 64;
#else
  return rt_count_bits(~mask & RT_SUB(mask, 1));
#endif
}

/* -1 if there is none. */
RT_INLINE rt_int rt_highest_bit(rt_int mask) {
#ifdef __GNUC__
  return mask ? 63 - __builtin_clzll((rt_nat)mask) : -1;
#else
  rt_int bit = -1;
  for (; mask; mask = RT_SHR(mask, 1)) bit++;
  return bit;
#endif
}

RT_INLINE rt_nat rt_swap_bytes(rt_nat word) {
#ifdef __GNUC__
  return __builtin_bswap64(word);
#else
  rt_nat swapped = 0;
  for (int byte = 0; byte < 8; byte++, word >>= 8) swapped = swapped << 8 | (word & 255);
  return swapped;
#endif
}

/* ---- Floats ---- */

RT_INLINE rt_int rt_float_bits(double number) {
  rt_int bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

RT_INLINE double rt_bits_float(rt_int bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

/* Hides a constant from the C compiler, whose results could differ from the library's. */
RT_INLINE double rt_opaque_float(rt_int bits) {
  volatile double copy = rt_bits_float(bits);
  return copy;
}

#define RT_DEFINE_FUNCTION(name, read)                                                             \
  RT_INLINE rt_int rt_##name(rt_int a) {                                                           \
    return rt_float_bits(name(read(a)));                                                           \
  }
RT_DEFINE_FUNCTION(floor, rt_bits_float)
RT_DEFINE_FUNCTION(ceil, rt_bits_float)
RT_DEFINE_FUNCTION(fabs, rt_bits_float)
RT_DEFINE_FUNCTION(sqrt, rt_bits_float)
RT_DEFINE_FUNCTION(exp, rt_opaque_float)
RT_DEFINE_FUNCTION(log, rt_opaque_float)
RT_DEFINE_FUNCTION(sin, rt_opaque_float)
RT_DEFINE_FUNCTION(cos, rt_opaque_float)
RT_DEFINE_FUNCTION(tan, rt_opaque_float)
RT_DEFINE_FUNCTION(asin, rt_opaque_float)
RT_DEFINE_FUNCTION(acos, rt_opaque_float)

RT_INLINE rt_int rt_atan(rt_int y, rt_int x) {
  return rt_float_bits(atan2(rt_opaque_float(y), rt_bits_float(x)));
}

RT_INLINE rt_int rt_fmod(rt_int a, rt_int b) {
  return rt_float_bits(fmod(rt_bits_float(a), rt_bits_float(b)));
}

RT_INLINE rt_int rt_float_modulo(rt_int a_bits, rt_int b_bits) {
  double b = rt_bits_float(b_bits), rest = fmod(rt_bits_float(a_bits), b);
  return rt_float_bits((rest > 0 ? b < 0 : rest < 0 && b != rest && b > 0) ? rest + b : rest);
}

RT_INLINE rt_int rt_power(rt_int a, rt_int b) {
  if (rt_bits_float(b) == 2) return rt_float_bits(rt_bits_float(a) * rt_bits_float(a));
  return rt_float_bits(pow(rt_opaque_float(a), rt_opaque_float(b)));
}

RT_INLINE rt_int rt_logarithm(rt_int a_bits, rt_int base_bits) {
  double a = rt_opaque_float(a_bits), base = rt_opaque_float(base_bits);
  return rt_float_bits(base == 2 ? log2(a) : base == 10 ? log10(a) : log(a) / log(base));
}

/* How an integer stands to a float: -1, 0 or 1; or 2 for a NaN. Converting `a` could round it. */
RT_INLINE rt_int rt_order(rt_int a, rt_int b_bits) {
  double b = rt_bits_float(b_bits);
  if (!(b >= -0x1p63 && b < 0x1p63)) return b != b ? 2 : b > 0 ? -1 : 1;
  rt_int whole = (rt_int)b;
  if (a != whole) return a < whole ? -1 : 1;
  return b > (double)whole ? -1 : b < (double)whole;
}

#endif
