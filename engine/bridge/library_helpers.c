/* What the built-in modules need of C: ways to catch and word errors, and the inner loops of the
 * readers. Each of those scans well-formed text and stops at anything else;
 * the Lua that calls it words the error. Positions count from 1, as in Lua. */
#include "bridge/library_helpers.h"

#include "base/text.h"
#include "bridge/interpreter.h"
#include "bridge/sets.h"
#include "sandbox/errors.h"
#include "sandbox/sandbox.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_TILES = 1024, HELPER_CHUNK = 512 };

/* A table of classes has one of these for each byte. A zero byte must be STOP. */
enum { STOP, SKIP, KEEP };

/* Lua ends every string with a zero byte, which stops each loop here. */
typedef struct text_cursor {
  const unsigned char *text, *at;
} text_cursor;

static text_cursor check_scanner(lua_State *lua) {
  size_t length;
  const unsigned char *text = (const unsigned char *)luaL_checklstring(lua, 1, &length);
  lua_Integer position = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, position >= 1 && (size_t)position - 1 <= length, 2, "outside the text");
  return (text_cursor){text, text + position - 1};
}

static const unsigned char *check_classes(lua_State *lua, int index) {
  size_t length;
  const unsigned char *classes = (const unsigned char *)luaL_checklstring(lua, index, &length);
  luaL_argcheck(lua, length == 256 && classes[0] == STOP, index, "not a table of classes");
  return classes;
}

static void push_position(lua_State *lua, text_cursor scan) {
  lua_pushinteger(lua, scan.at - scan.text + 1);
}

static const unsigned char *past_spaces(const unsigned char *at) {
  while (is_space_byte(*at)) at++;
  return at;
}

/* skip_spaces(text, position) returns the next position that holds no white space. */
static int skip_spaces(lua_State *lua) {
  text_cursor scan = check_scanner(lua);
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
    UNROLL(8)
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
  text_cursor scan = check_scanner(lua);
  const unsigned char *classes = check_classes(lua, 3);
  lua_Integer left = luaL_checkinteger(lua, 4);
  luaL_Buffer symbols;
  luaL_buffinit(lua, &symbols);
  while (left > 0) {
    size_t room = left < HELPER_CHUNK ? (size_t)left : HELPER_CHUNK;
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

/* odd_cell(text, position, classes), for a row whose cells are set apart, returns the position of
 * the first two that touch, or of a comma or semicolon that stands for none. Nothing if all is
 * well. */
static int odd_cell(lua_State *lua) {
  text_cursor scan = check_scanner(lua);
  const unsigned char *classes = check_classes(lua, 3), *odd = NULL;
  if (classes[*scan.at] == SKIP) odd = scan.at;
  while (!odd && classes[*scan.at] == KEEP) {
    if (classes[scan.at[1]] == KEEP) odd = scan.at;
    const unsigned char *mark = NULL, *doubled = NULL;
    while (classes[*++scan.at] == SKIP) {
      if (is_space_byte(*scan.at)) continue;
      doubled = doubled ? doubled : mark;
      mark = scan.at;
    }
    if (doubled && classes[*scan.at] == KEEP) odd = doubled;
  }
  if (odd) push_position(lua, (text_cursor){scan.text, odd});
  return odd != NULL;
}

static bool is_punctuation(unsigned char byte) {
  return byte == ',' || byte == ';' || byte == '[' || byte == ']';
}

/* The length of the mark that starts here, of those in a list that ends in NULL; or 0. */
static size_t mark_length(const unsigned char *at, const char *const *marks) {
  for (; *marks; marks++)
    if (strncmp((const char *)at, *marks, strlen(*marks)) == 0) return strlen(*marks);
  return 0;
}

/* What may stand around tiles besides square brackets. The first mark of each list is the
 * full-width comma. */
static const char *const OPENINGS[] = {"，", "(", "{", "<", "（", "【", "⟨", "'", "\"", NULL};
static const char *const CLOSINGS[] = {"，", ")", "}", ">", "）", "】", "⟩", NULL};

static bool is_quote(unsigned char byte) {
  return byte == '\'' || byte == '"';
}

/* Passes over what comes before a tile. A closing mark that the tiles did not open belongs to a
 * larger pattern, so those count only once `opened` is set. */
static void skip_to_tile(text_cursor *scan, const char *blanks, bool *opened) {
  for (size_t length = 1; length; scan->at += length) {
    while (is_space_byte(*scan->at) || is_punctuation(*scan->at)) scan->at++;
    if (is_digit_byte(*scan->at) || strchr(blanks, *scan->at)) return;
    length = mark_length(scan->at, OPENINGS);
    *opened = *opened || length;
    if (!length && *opened) length = mark_length(scan->at, CLOSINGS);
  }
}

/* Passes over the marks after the last tile, up to any that opens the next case. */
static void skip_closings(text_cursor *scan, bool opened) {
  for (const unsigned char *at = scan->at;;) {
    size_t length = is_punctuation(*at) && *at != '[';
    if (opened && !length) length = mark_length(at, CLOSINGS);
    if (opened && !length) length = is_quote(*at) && at == scan->at && at[-1] != ',';
    if (!length && !is_space_byte(*at)) return;
    at += length ? length : 1;
    if (length) scan->at = at;
  }
}

/* The tile that starts here, or -1. Where all tiles have one digit, they may touch. */
static lua_Integer scan_tile(text_cursor *scan, lua_Integer highest, const char *blanks) {
  if (!is_digit_byte(*scan->at)) {
    if (!*scan->at || !strchr(blanks, *scan->at)) return -1;
    scan->at++;
    return 0;
  }
  lua_Integer tile = *scan->at++ - '0';
  while (highest > 9 && is_digit_byte(*scan->at) && tile <= highest)
    tile = tile * 10 + (*scan->at++ - '0');
  return tile;
}

/* permutation(text, position, count, lowest, blanks) returns a position and a list of distinct
 * tiles. If the list is short, the position is that of what is not the next tile. */
static int permutation(lua_State *lua) {
  text_cursor scan = check_scanner(lua);
  lua_Integer count = luaL_checkinteger(lua, 3), lowest = luaL_checkinteger(lua, 4);
  const char *blanks = luaL_checkstring(lua, 5);
  luaL_argcheck(lua, count >= 1 && count <= MAX_TILES, 3, "the count must be from 1 to 1024");
  luaL_argcheck(lua, lowest >= 0 && lowest <= INT32_MAX, 4, "out of range");
  uint64_t seen[MAX_TILES / 64];
  for (lua_Integer word = 0; word * 64 < count; word++) seen[word] = 0;
  lua_createtable(lua, (int)count, 0);
  lua_Integer found = 0;
  bool opened = false;
  while (found < count) {
    skip_to_tile(&scan, blanks, &opened);
    text_cursor after = scan;
    lua_Integer tile = scan_tile(&after, lowest + count - 1, blanks), rank = tile - lowest;
    if (rank < 0 || rank >= count || seen[rank / 64] >> rank % 64 & 1) break;
    seen[rank / 64] |= UINT64_C(1) << rank % 64;
    lua_pushinteger(lua, tile);
    lua_rawseti(lua, -2, ++found);
    scan = after;
  }
  if (found == count) skip_closings(&scan, opened);
  push_position(lua, scan);
  lua_insert(lua, -2);
  return 2;
}

/* ---- Errors ---- */

static int place_if_text(lua_State *lua) {
  if (lua_isstring(lua, 1) && !runtime_of(lua)->stop) place_in_script(lua, lua_tostring(lua, 1));
  return 1;
}

/* try(action, ...) is `pcall`, but a message gets its place while the stack still shows it. */
static int try(lua_State *lua) {
  lua_pushcfunction(lua, place_if_text);
  lua_insert(lua, 1);
  bool finished = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1) == LUA_OK;
  if (!finished) runtime_rethrow_limit(lua);
  luaL_checkstack(lua, 1, NULL);
  lua_pushboolean(lua, finished);
  lua_replace(lua, 1);
  return lua_gettop(lua);
}

/* unknown(what, key, known) words a key that the table `known` lacks. Its own keys are strings. */
static int unknown(lua_State *lua) {
  size_t count = (size_t)push_ordered_keys(lua, 3);
  const char **names = lua_newuserdatauv(lua, count * sizeof *names, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(lua, -2, (lua_Integer)i + 1);
    names[i] = lua_tostring(lua, -1);
    lua_pop(lua, 1);
  }
  push_unknown(lua, lua_tostring(lua, 1), 2, names, count, sizeof *names);
  return 1;
}

/* The stack of check_options(). */
enum { GIVEN_OPTIONS = 1, OPTION_TYPES };

static bool is_valid_option(lua_State *lua, const void *unused) {
  (void)unused;
  lua_pushvalue(lua, -2);
  lua_rawget(lua, OPTION_TYPES);
  const char *type = lua_tostring(lua, -1);
  lua_pop(lua, 1);
  return type && (strcmp(type, luaL_typename(lua, -1)) == 0 || strcmp(type, "any") == 0 ||
                  !lua_toboolean(lua, -1));
}

/* check_options(given, types) raises unless `given` is a table whose keys are among those of
 * `types`, each with a value of the type named there, or false. "any" names all types. */
static int check_options(lua_State *lua) {
  if (!lua_istable(lua, GIVEN_OPTIONS))
    raise_error(lua, "expected a table of options, found %s", push_description(lua, GIVEN_OPTIONS));
  if (!push_first_failure(lua, GIVEN_OPTIONS, is_valid_option, NULL)) return 0;
  int value = lua_gettop(lua), key = value - 1;
  lua_pushvalue(lua, key);
  if (lua_rawget(lua, OPTION_TYPES) != LUA_TNIL)
    raise_error(lua, "`%s` must be a %s, not %s", lua_tostring(lua, key),
                lua_tostring(lua, value + 1), push_description(lua, value));
  lua_pushcfunction(lua, unknown);
  lua_pushliteral(lua, "key");
  lua_pushvalue(lua, key);
  lua_pushvalue(lua, OPTION_TYPES);
  lua_call(lua, 3, 1);
  return lua_error(lua);
}

int open_library_helpers(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"skip_spaces", skip_spaces},
                                       {"loose_symbols", loose_symbols},
                                       {"listed_symbols", listed_symbols},
                                       {"odd_cell", odd_cell},
                                       {"permutation", permutation},
                                       {"try", try},
                                       {"unknown", unknown},
                                       {"check_options", check_options},
                                       {NULL, NULL}};
  luaL_newlib(lua, FUNCTIONS);
  add_set_functions(lua);
  add_event_function(lua);
  return 1;
}
