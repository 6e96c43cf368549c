/* Readers: split a text into cases, with the puzzle's `case`. */
#include "api/internal.h"

#include "bridge/input.h"
#include "bridge/messages.h"
#include "bridge/sandbox.h"

/* Bad input that work raises is placed in the reader's text. */
static pz_status reader_call(pz_reader *reader, runtime_work *work, void *argument) {
  runtime *runtime = &reader->puzzle->script.runtime;
  runtime->origin = &reader->origin;
  pz_status status = puzzle_call(reader->puzzle, work, argument);
  runtime->origin = NULL;
  return status;
}

typedef struct opening {
  pz_reader *reader;
  const char *name, *text;
  size_t length;
} opening;

static void open_text(lua_State *lua, void *argument) {
  enum { KEPT = 1, OPTIONS };
  const opening *opening = argument;
  pz_reader *reader = opening->reader;
  origin *origin = &reader->origin;
  lua_createtable(lua, 2, 0);
  lua_pushvalue(lua, KEPT);
  reader->kept = luaL_ref(lua, LUA_REGISTRYINDEX);
  origin->name = lua_pushstring(lua, opening->name);
  lua_rawseti(lua, KEPT, 1);
  origin->text = push_normalized(lua, opening->text, opening->length, &origin->length);
  lua_rawseti(lua, KEPT, 2);
  script_push_options(lua);

  push_module(lua, "engine.input");
  lua_getfield(lua, -1, "open");
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script_of(lua)->definition);
  if (lua_getfield(lua, -1, "case") == LUA_TFUNCTION) {
    lua_pushvalue(lua, OPTIONS);
    lua_call(lua, 1, 1);
  }
  if (!luaL_testudata(lua, -1, "lpeg-pattern"))
    complain(lua, false, "case", NULL,
             lua_pushfstring(lua, "`case` must be a reader or an LPeg pattern, not %s",
                             push_description(lua, -1)));
  lua_remove(lua, -2);
  lua_rawgeti(lua, KEPT, 2);
  lua_call(lua, 2, 1);
  reader->next_case = luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_pushvalue(lua, OPTIONS);
  reader->options = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void release_text(pz_reader *reader) {
  runtime *runtime = &reader->puzzle->script.runtime;
  reader->origin = (origin){"", "", 0, 1};
  runtime_unref(runtime, &reader->kept);
  runtime_unref(runtime, &reader->next_case);
  runtime_unref(runtime, &reader->options);
}

pz_status pz_reader_new(pz_puzzle *puzzle, const char *name, const char *text, size_t length,
                        pz_reader **made) {
  if (made) *made = NULL;
  if (!puzzle || !name || (!text && length) || !made)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  pz_reader *reader = memory_new(puzzle->engine->memory, sizeof *reader);
  if (!reader) return fail_for_memory(&puzzle->engine->fault);
  *reader = (pz_reader){.puzzle = puzzle,
                        .origin = {"", "", 0, 1},
                        .generation = puzzle->script.generation,
                        .position = 1,
                        .number = 1};
  child_adopt(&puzzle->readers, &reader->child);
  opening opening = {reader, name, text ? text : "", length_of(text, length)};
  pz_status status = reader_call(reader, open_text, &opening);
  if (status == PZ_ERROR_MEMORY && engine_make_room(puzzle->engine)) {
    release_text(reader);
    status = reader_call(reader, open_text, &opening);
  }
  if (status)
    pz_reader_free(reader);
  else
    *made = reader;
  return status;
}

pz_status reader_replicate(const pz_reader *original, pz_puzzle *replica, pz_reader **reader) {
  const origin *origin = &original->origin;
  return pz_reader_new(replica, origin->name, origin->text, origin->length, reader);
}

void pz_reader_free(pz_reader *reader) {
  if (!reader) return;
  release_text(reader);
  child_leave(&reader->child);
  memory_free(reader->puzzle->engine->memory, reader);
}

typedef struct taking {
  pz_reader *reader;
  pz_case *level;
} taking;

static void take(lua_State *lua, void *argument) {
  taking *taking = argument;
  pz_reader *reader = taking->reader;
  reader->origin.begin = reader->position;
  runtime_of(lua)->random = 0;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reader->next_case);
  lua_pushinteger(lua, reader->position);
  lua_pushinteger(lua, (lua_Integer)reader->number);
  lua_call(lua, 2, 3);
  if (lua_isnil(lua, 2)) return;
  pz_case *level = taking->level = require_memory(lua, case_new(reader->puzzle, reader->number));
  lua_pushvalue(lua, 1);
  level->value = luaL_ref(lua, LUA_REGISTRYINDEX);
  level->begin = lua_tointeger(lua, 3);
  reader->position = lua_tointeger(lua, 2);
  reader->number++;
}

pz_status reader_take(pz_reader *reader, pz_case **level) {
  taking taking = {reader, NULL};
  pz_status status = reader_call(reader, take, &taking);
  if (status == PZ_ERROR_MEMORY && !taking.level && engine_make_room(reader->puzzle->engine))
    status = reader_call(reader, take, &taking);
  if (status) pz_case_free(taking.level);
  *level = status ? NULL : taking.level;
  return status;
}

pz_status reader_skip(pz_reader *reader, bool *found) {
  pz_case *level;
  pz_status status = reader_take(reader, &level);
  *found = level != NULL;
  pz_case_free(level);
  return status;
}

/* After any failure the same case is next, so that a host can raise a limit and ask again. */
pz_status pz_reader_next(pz_reader *reader, pz_case **level) {
  if (level) *level = NULL;
  if (!reader || !level)
    return engine_refuse_null(reader ? reader->puzzle->engine : NULL, __func__);
  int64_t position = reader->position;
  pz_status status = reader_take(reader, level);
  if (!*level) return status;
  status = case_prepare(*level, reader, reader->puzzle->engine->commons->options.rules);
  if (!status) return PZ_OK;
  pz_case_free(*level);
  *level = NULL;
  reader->position = position;
  reader->number--;
  return status;
}

static pz_status refuse_count(const pz_reader *reader, int64_t position, const char *message) {
  int64_t line, column;
  origin_locate(&reader->origin, position, &line, &column);
  return fail(&reader->puzzle->engine->fault, PZ_ERROR_INPUT, "%s:%lld:%lld: %s",
              reader->origin.name, (long long)line, (long long)column, message);
}

pz_status pz_case_from_text(pz_puzzle *puzzle, const char *text, size_t length, pz_case **level) {
  if (level) *level = NULL;
  if (!puzzle || !text || !level)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  pz_reader *reader;
  pz_case *another = NULL;
  pz_status status = pz_reader_new(puzzle, "text", text, length, &reader);
  if (!reader) return status;
  status = pz_reader_next(reader, level);
  if (!status && !*level) status = refuse_count(reader, 1, "expected a case, found none");
  if (!status) status = reader_take(reader, &another);
  if (another) status = refuse_count(reader, another->begin, "expected one case, found another");
  pz_case_free(another);
  pz_reader_free(reader);
  if (!status) return PZ_OK;
  pz_case_free(*level);
  *level = NULL;
  return status;
}
