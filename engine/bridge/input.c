#include "bridge/input.h"

#include <string.h>

enum { BLOCK = 64, REPLACEMENT = 0xFFFD };

/* The length of the whole blocks at the front that hold only ASCII, and no CR. The inner loop has
 * no branch, so that it becomes vector code. */
static size_t plain_prefix(const unsigned char *bytes, size_t size) {
  size_t at = 0;
  for (; at + BLOCK <= size; at += BLOCK) {
    unsigned char marks = 0;
    for (size_t i = 0; i < BLOCK; i++)
      marks |= (unsigned char)(bytes[at + i] | (bytes[at + i] == '\r' ? 0xFF : 0));
    if (marks & 0x80) break;
  }
  while (at < size && bytes[at] < 0x80 && bytes[at] != '\r') at++;
  return at;
}

static bool is_space(uint32_t code) {
  return code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F ||
         code == 0x205F || code == 0x3000;
}

static bool is_line_end(uint32_t code) {
  return code == 0x85 || code == 0x2028 || code == 0x2029;
}

static bool is_invisible(uint32_t code) {
  return code == 0xAD || (code >= 0x200B && code <= 0x200F) || (code >= 0x202A && code <= 0x202E) ||
         code == 0x2060 || code == 0xFEFF;
}

/* The character of two or three bytes at `at`, and its size. Anything else is one unknown byte. */
static size_t decode(const unsigned char *at, size_t left, uint32_t *code) {
  *code = REPLACEMENT;
  if (left < 2 || (at[1] & 0xC0) != 0x80) return 1;
  if ((at[0] & 0xE0) == 0xC0) {
    *code = (at[0] & 0x1FU) << 6 | (at[1] & 0x3FU);
    return 2;
  }
  if (left < 3 || (at[0] & 0xF0) != 0xE0 || (at[2] & 0xC0) != 0x80) return 1;
  *code = (at[0] & 0x0FU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
  return 3;
}

/* Never lengthens the text, so `out` may be `bytes`. Returns the new length. */
static size_t tidy(const unsigned char *bytes, size_t size, unsigned char *out) {
  size_t length = 0;
  for (size_t at = 0; at < size;) {
    size_t kept = plain_prefix(bytes + at, size - at), dropped = 0;
    int added = 0;
    if (!kept && bytes[at] == '\r') {
      dropped = at + 1 < size && bytes[at + 1] == '\n' ? 2 : 1;
      added = '\n';
    } else if (!kept) {
      uint32_t code;
      size_t width = decode(bytes + at, size - at, &code);
      added = is_space(code) ? ' ' : is_line_end(code) ? '\n' : 0;
      *(added || is_invisible(code) ? &dropped : &kept) = width;
    }
    memmove(out + length, bytes + at, kept);
    length += kept;
    at += kept + dropped;
    if (added) out[length++] = (unsigned char)added;
  }
  return length;
}

static size_t encode(uint32_t code, unsigned char *out) {
  static const unsigned char LEADS[] = {0, 0, 0xC0, 0xE0, 0xF0};
  size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i > 0; i--, code >>= 6) out[i] = (unsigned char)(0x80 | (code & 0x3F));
  out[0] = (unsigned char)(LEADS[size] | code);
  return size;
}

/* `high` is the place, 0 or 1, of each unit's high byte. */
static size_t from_utf16(const unsigned char *bytes, size_t size, size_t high, unsigned char *out) {
  size_t length = 0;
  for (size_t at = 0; at + 1 < size; at += 2) {
    uint32_t code = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
    uint32_t next = at + 3 < size ? (uint32_t)bytes[at + 2 + high] << 8 | bytes[at + 3 - high] : 0;
    if (code >> 10 == 0x36 && next >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
      at += 2;
    }
    length += encode(code >> 11 == 0x1B ? REPLACEMENT : code, out + length);
  }
  return size % 2 ? length + encode(REPLACEMENT, out + length) : length;
}

/* UTF-16 shows by its byte-order mark, or by the zero byte of a first character in ASCII. */
static bool is_utf16(const unsigned char *bytes, size_t size, size_t *high) {
  if (size < 2) return false;
  *high = bytes[0] == 0xFF || bytes[1] == 0;
  if (bytes[*high] == 0xFE && bytes[1 - *high] == 0xFF) return true;
  return size % 2 == 0 && bytes[*high] == 0 && bytes[1 - *high] != 0;
}

const char *push_normalized(lua_State *lua, const char *bytes, size_t size, size_t *length) {
  const unsigned char *given = (const unsigned char *)bytes;
  size_t high;
  bool wide = is_utf16(given, size, &high);
  *length = size;
  if (!wide && plain_prefix(given, size) == size) return lua_pushlstring(lua, bytes, size);
  luaL_Buffer buffer;
  size_t room = wide ? size / 2 * 3 + 3 : size;
  unsigned char *out = (unsigned char *)luaL_buffinitsize(lua, &buffer, room);
  *length = wide ? tidy(out, from_utf16(given, size, high, out), out) : tidy(given, size, out);
  luaL_pushresultsize(&buffer, *length);
  return lua_tostring(lua, -1);
}
