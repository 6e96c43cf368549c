/* The inner loops of the built-in readers. Each scans well-formed text and stops at anything else;
 * the Lua that calls it words the error. Positions count from 1, as in Lua. */
#include "bridge/library_helpers.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_TILES = 1024, CHUNK = 512 };

/* A table of classes has one of these for each byte. A zero byte must be STOP. */
enum { STOP, SKIP, KEEP };

/* Lua ends every string with a zero byte, which stops each loop here. */
typedef struct scanner {
  const unsigned char *text, *at;
} scanner;

static scanner check_scanner(lua_State *lua) {
  size_t length;
  const unsigned char *text = (const unsigned char *)luaL_checklstring(lua, 1, &length);
  lua_Integer position = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, position >= 1 && (size_t)position - 1 <= length, 2, "outside the text");
  return (scanner){text, text + position - 1};
}

static const unsigned char *check_classes(lua_State *lua, int index) {
  size_t length;
  const unsigned char *classes = (const unsigned char *)luaL_checklstring(lua, index, &length);
  luaL_argcheck(lua, length == 256 && classes[0] == STOP, index, "not a table of classes");
  return classes;
}

static void push_position(lua_State *lua, scanner scan) {
  lua_pushinteger(lua, scan.at - scan.text + 1);
}

static bool is_space(unsigned char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_digit(unsigned char byte) {
  return byte >= '0' && byte <= '9';
}

static const unsigned char *past_spaces(const unsigned char *at) {
  while (is_space(*at)) at++;
  return at;
}

/* skip_spaces(text, position) returns the next position that holds no white space. */
static int skip_spaces(lua_State *lua) {
  scanner scan = check_scanner(lua);
  scan.at = past_spaces(scan.at);
  push_position(lua, scan);
  return 1;
}

/* Copies up to `room` symbols, moves past them, and returns how many there were. */
typedef size_t copier(const unsigned char **from, const unsigned char *classes, char *to,
                      size_t room);

static size_t copy_loose(const unsigned char **from, const unsigned char *classes, char *to,
                         size_t room) {
  const unsigned char *at = *from;
  size_t count = 0;
  for (; count < room && classes[*at] != STOP; at++) {
    to[count] = (char)*at;
    count += classes[*at] == KEEP;
  }
  *from = at;
  return count;
}

static bool is_listed(const unsigned char *at, const unsigned char *classes) {
  return classes[at[0]] == KEEP && at[1] == ',';
}

static size_t copy_listed(const unsigned char **from, const unsigned char *classes, char *to,
                          size_t room) {
  const unsigned char *at = *from;
  size_t count = 0;
  for (;;) {
    size_t run = 0;
#pragma GCC unroll 8
    for (size_t most = room - count; run < most; run++) {
      if (!is_listed(at + 2 * run, classes)) break;
      to[count + run] = (char)at[2 * run];
    }
    count += run;
    at += 2 * run;
    at = past_spaces(at);
    if (count == room || classes[at[0]] != KEEP || classes[at[1]] == KEEP) break;
    to[count++] = (char)*at;
    at = past_spaces(at + 1);
    at += *at == ',';
  }
  *from = at;
  return count;
}

static int collect(lua_State *lua, copier *copy) {
  scanner scan = check_scanner(lua);
  const unsigned char *classes = check_classes(lua, 3);
  lua_Integer left = luaL_checkinteger(lua, 4);
  luaL_Buffer symbols;
  luaL_buffinit(lua, &symbols);
  while (left > 0) {
    size_t room = left < CHUNK ? (size_t)left : CHUNK;
    size_t count = copy(&scan.at, classes, luaL_prepbuffsize(&symbols, room), room);
    luaL_addsize(&symbols, count);
    left = count < room ? 0 : left - (lua_Integer)count;
  }
  luaL_pushresult(&symbols);
  push_position(lua, scan);
  return 2;
}

/* loose_symbols(text, position, classes, most) returns up to `most` symbols as one string, without
 * the bytes to SKIP, and the position where it stopped. */
static int loose_symbols(lua_State *lua) {
  return collect(lua, copy_loose);
}

/* The same for symbols that have a comma or white space between them, as in "0, 1, 1". */
static int listed_symbols(lua_State *lua) {
  return collect(lua, copy_listed);
}

static bool is_punctuation(unsigned char byte) {
  return byte == ',' || byte == ';' || byte == '[' || byte == ']';
}

/* The tile that starts here, or -1. Where all tiles have one digit, they may touch. */
static lua_Integer scan_tile(scanner *scan, lua_Integer highest, const char *blanks) {
  if (!is_digit(*scan->at)) {
    if (!*scan->at || !strchr(blanks, *scan->at)) return -1;
    scan->at++;
    return 0;
  }
  lua_Integer tile = *scan->at++ - '0';
  while (highest > 9 && is_digit(*scan->at) && tile <= highest)
    tile = tile * 10 + (*scan->at++ - '0');
  return tile;
}

/* permutation(text, position, count, lowest, blanks) returns a position and a list of distinct
 * tiles. If the list is short, the position is that of what is not the next tile. */
static int permutation(lua_State *lua) {
  scanner scan = check_scanner(lua);
  lua_Integer count = luaL_checkinteger(lua, 3), lowest = luaL_checkinteger(lua, 4);
  const char *blanks = luaL_checkstring(lua, 5);
  luaL_argcheck(lua, count >= 1 && count <= MAX_TILES, 3, "from 1 to 1024 tiles");
  luaL_argcheck(lua, lowest >= 0 && lowest <= INT32_MAX, 4, "out of range");
  uint64_t seen[MAX_TILES / 64] = {0};
  lua_createtable(lua, (int)count, 0);
  lua_Integer found = 0;
  while (found < count) {
    while (is_space(*scan.at) || is_punctuation(*scan.at)) scan.at++;
    scanner after = scan;
    lua_Integer tile = scan_tile(&after, lowest + count - 1, blanks), rank = tile - lowest;
    if (rank < 0 || rank >= count || seen[rank / 64] >> rank % 64 & 1) break;
    seen[rank / 64] |= UINT64_C(1) << rank % 64;
    lua_pushinteger(lua, tile);
    lua_rawseti(lua, -2, ++found);
    scan = after;
  }
  for (const unsigned char *at = scan.at; found == count; at++) {
    if (is_punctuation(*at) && *at != '[')
      scan.at = at + 1;
    else if (!is_space(*at))
      break;
  }
  push_position(lua, scan);
  lua_insert(lua, -2);
  return 2;
}

int open_library_helpers(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"skip_spaces", skip_spaces},
                                       {"loose_symbols", loose_symbols},
                                       {"listed_symbols", listed_symbols},
                                       {"permutation", permutation},
                                       {NULL, NULL}};
  luaL_newlib(lua, FUNCTIONS);
  return 1;
}
