/* Readers: split a text into cases, with the puzzle's `case`. That may remember things from case to
 * case, so each is read once and in order, even one that is passed over.
 *
 * A reader that keeps going makes a case even of text that it refuses, so that shards, threads and
 * numbers treat that like any other. The refusal comes again when the case is set up. */
#include "api/internal.h"

#include "api/batch.h"
#include "bridge/file_state.h"
#include "bridge/input.h"
#include "bridge/messages.h"
#include "sandbox/sandbox.h"

/* Bad input that work raises is placed in the reader's text. */
static pz_status reader_call(pz_reader *reader, runtime_work *work, void *argument) {
  runtime *runtime = &reader->puzzle->script.runtime;
  script_of(runtime->lua)->origin = &reader->origin;
  pz_status status = puzzle_call(reader->puzzle, work, argument);
  script_of(runtime->lua)->origin = NULL;
  return status;
}

/* What a reader keeps in a table. The last two are only there if the first line may be a count. */
enum { KEPT_NAME = 1, KEPT_TEXT, KEPT_PASS_OVER, KEPT_PARTS, KEPT_COUNTED_CASES, KEPT_IS_COUNTED };

typedef struct opening {
  pz_reader *reader;
  const char *name, *text;
  size_t length;
  bool may_be_counted;
} opening;

static void open_text(lua_State *lua, void *argument) {
  enum { KEPT = 1, OPTIONS };
  opening *opening = argument;
  pz_reader *reader = opening->reader;
  origin *origin = &reader->origin;
  lua_createtable(lua, 4, 0);
  lua_pushvalue(lua, KEPT);
  reader->kept = luaL_ref(lua, LUA_REGISTRYINDEX);
  origin->name = lua_pushstring(lua, opening->name);
  lua_rawseti(lua, KEPT, KEPT_NAME);
  origin->text = push_normalized(lua, opening->text, opening->length, &origin->length);
  lua_rawseti(lua, KEPT, KEPT_TEXT);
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
  lua_rawgeti(lua, KEPT, KEPT_TEXT);
  lua_call(lua, 2, 5);
  opening->may_be_counted = !lua_isnil(lua, -1);
  lua_rawseti(lua, KEPT, KEPT_IS_COUNTED);
  lua_rawseti(lua, KEPT, KEPT_COUNTED_CASES);
  lua_rawseti(lua, KEPT, KEPT_PARTS);
  lua_rawseti(lua, KEPT, KEPT_PASS_OVER);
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

/* Opens opening->reader, which takes the first line for a case. The caller frees it, even after a
 * failure. */
static pz_status open_reader(pz_puzzle *puzzle, opening *opening) {
  pz_reader *reader = opening->reader = memory_new(puzzle->engine->memory, sizeof *reader);
  if (!reader) return fail_for_memory(&puzzle->engine->fault);
  *reader = (pz_reader){.puzzle = puzzle,
                        .origin = {"", "", 0, 1},
                        .generation = puzzle->script.generation,
                        .place.position = 1,
                        .number = 1};
  child_adopt(&puzzle->readers, &reader->child);
  pz_status status = reader_call(reader, open_text, opening);
  if (status != PZ_ERROR_MEMORY || !engine_make_room(puzzle->engine)) return status;
  release_text(reader);
  return reader_call(reader, open_text, opening);
}

/* ---- A first line that may be the number of cases ---- */

static void ask_if_counted(lua_State *lua, void *argument) {
  pz_reader *reader = argument;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reader->kept);
  lua_rawgeti(lua, 1, KEPT_IS_COUNTED);
  lua_call(lua, 0, 1);
  reader->is_counted = lua_toboolean(lua, -1);
}

/* Telling takes trial readings. A replica makes them, so that the puzzle itself sees none. */
static pz_status decide_if_counted(pz_reader *reader) {
  pz_engine *engine = reader->puzzle->engine;
  pz_puzzle *replica;
  pz_status status = puzzle_replicate(reader->puzzle, &replica, &engine->fault);
  if (status) return status;
  replica->script.runtime.muted = true;
  opening trial = {NULL, reader->origin.name, reader->origin.text, reader->origin.length, false};
  status = open_reader(replica, &trial);
  if (!status && trial.may_be_counted)
    status = reader_call(trial.reader, ask_if_counted, trial.reader);
  if (status)
    engine->fault = replica->engine->fault;
  else
    reader->is_counted = trial.reader->is_counted;
  pz_puzzle_free(replica);
  return status;
}

static void use_counted_cases(lua_State *lua, void *argument) {
  const pz_reader *reader = argument;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reader->kept);
  lua_rawgeti(lua, 1, KEPT_COUNTED_CASES);
  lua_rawseti(lua, LUA_REGISTRYINDEX, reader->next_case);
}

/* `model`, if given, has read the same text. */
static pz_status new_reader(pz_puzzle *puzzle, opening opening, const pz_reader *model,
                            pz_reader **made) {
  pz_status status = open_reader(puzzle, &opening);
  pz_reader *reader = opening.reader;
  if (!status && opening.may_be_counted) {
    reader->is_counted = model && model->is_counted;
    if (!model) status = decide_if_counted(reader);
    if (status == PZ_ERROR_CANCELLED) engine_take_cancellation(puzzle->engine);
    if (reader->is_counted) status = reader_call(reader, use_counted_cases, reader);
  }
  if (!status) reader->keeps_going = model && model->keeps_going;
  if (status) pz_reader_free(reader);
  *made = status ? NULL : reader;
  return status;
}

pz_status pz_reader_new(pz_puzzle *puzzle, const char *name, const char *text, size_t length,
                        pz_reader **made) {
  if (made) *made = NULL;
  if (!puzzle || !name || (!text && length) || !made)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  return new_reader(puzzle, (opening){NULL, name, text ? text : "", length_of(text, length), false},
                    NULL, made);
}

pz_status reader_replicate(const pz_reader *original, pz_puzzle *replica, pz_reader **reader) {
  const origin *origin = &original->origin;
  return new_reader(replica, (opening){NULL, origin->name, origin->text, origin->length, false},
                    original, reader);
}

pz_status reader_open_replica(const pz_reader *original, pz_reader **reader, fault *fault) {
  pz_puzzle *replica;
  pz_status status = puzzle_replicate(original->puzzle, &replica, fault);
  if (status) return status;
  status = reader_replicate(original, replica, reader);
  if (!status) return PZ_OK;
  *fault = replica->engine->fault;
  pz_puzzle_free(replica);
  return status;
}

void pz_reader_free(pz_reader *reader) {
  if (!reader) return;
  attachment_release(&reader->entry);
  attachment_release(&reader->pack);
  if (reader->scout) pz_puzzle_free(reader->scout->puzzle);
  pz_case_free(reader->given_back);
  release_text(reader);
  child_leave(&reader->child);
  memory_free(reader->puzzle->engine->memory, reader);
}

/* ---- Reading ---- */

static pz_status refuse_at(const pz_reader *reader, int64_t position, const char *message) {
  int64_t line, column;
  origin_locate(&reader->origin, position, &line, &column);
  return fail(&reader->puzzle->engine->fault, PZ_ERROR_INPUT, "%s:%lld:%lld: %s",
              reader->origin.name, (long long)line, (long long)column, message);
}

typedef struct taking {
  pz_reader *reader;
  pz_case *level; /* Made beforehand, so that no case is read and then lost for lack of memory. */
  bool found;
} taking;

static void take(lua_State *lua, void *argument) {
  taking *taking = argument;
  pz_reader *reader = taking->reader;
  reader->origin.begin = reader->place.position;
  runtime_of(lua)->random = 0;
  runtime_watch(runtime_of(lua), lua); /* So that no limit cuts a short reading in two. */
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reader->next_case);
  lua_pushinteger(lua, reader->place.position);
  lua_pushinteger(lua, (lua_Integer)reader->place.read + 1);
  lua_call(lua, 2, 3);
  if (lua_isnil(lua, 2)) return;
  if (taking->level) {
    case_take_title(lua, taking->level, 1);
    lua_pushvalue(lua, 1);
    taking->level->value = luaL_ref(lua, LUA_REGISTRYINDEX);
    taking->level->before = reader->place;
    taking->level->begin = lua_tointeger(lua, 3);
    taking->level->end = lua_tointeger(lua, 2);
  }
  reader->place = (reader_place){reader->place.read + 1, lua_tointeger(lua, 2), false};
  taking->found = true;
}

typedef struct scouting {
  const pz_reader *reader;
  pz_case *level;     /* Gets the title; may be NULL. */
  int64_t begin, end; /* Each is 0 if it cannot be told. */
} scouting;

static void scout_bad_case(lua_State *lua, void *argument) {
  enum { KEPT = 1, BEGIN, END, FACTS };
  scouting *scouting = argument;
  const pz_reader *reader = scouting->reader;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reader->scout->kept);
  lua_rawgeti(lua, KEPT, KEPT_PASS_OVER);
  lua_pushinteger(lua, reader->place.position);
  lua_pushinteger(lua, (lua_Integer)reader->place.read + 1);
  lua_pushboolean(lua, reader->is_counted);
  lua_call(lua, 3, 3);
  scouting->begin = lua_tointeger(lua, BEGIN);
  scouting->end = lua_tointeger(lua, END);
  if (scouting->level) case_take_title(lua, scouting->level, FACTS);
}

static void close_scout(pz_reader *reader) {
  if (reader->scout) pz_puzzle_free(reader->scout->puzzle);
  reader->scout = NULL;
}

/* It reads the first case, so that what a reader only loads on first use is there already. */
static pz_status open_scout(pz_reader *reader, fault *fault) {
  pz_status status = reader_open_replica(reader, &reader->scout, fault);
  pz_reader *scout = reader->scout;
  if (!scout) return status;
  scout->puzzle->script.runtime.muted = true;
  status = reader_call(scout, take, &(taking){.reader = scout});
  if (!status || is_case_error(status)) return PZ_OK;
  *fault = scout->puzzle->engine->fault;
  close_scout(reader);
  return status;
}

/* This takes trial readings, which a replica makes so that the puzzle itself sees none. They prove
 * nothing if the puzzle's `case` remembers what it has read. */
static pz_status find_bad_case(pz_reader *reader, scouting *scouting) {
  fault *fault = &reader->puzzle->engine->fault;
  if (reader->generation != reader->puzzle->script.generation) return PZ_OK;
  pz_status status = reader->scout ? PZ_OK : open_scout(reader, fault);
  if (!reader->scout) return status;
  pz_puzzle *replica = reader->scout->puzzle;
  uint64_t file_state = file_state_hash_with(&replica->script, reader->scout->kept);
  status = reader_call(reader->scout, scout_bad_case, scouting);
  if (status) *fault = replica->engine->fault;
  if (status || file_state_hash_with(&replica->script, reader->scout->kept) != file_state) {
    scouting->end = 0;
    close_scout(reader);
  }
  return status;
}

/* Moves past the case that has just been refused, and makes `level` stand for it. */
static pz_status take_bad_case(pz_reader *reader, pz_case *level) {
  pz_engine *engine = reader->puzzle->engine;
  fault refusal = engine->fault;
  scouting found = {reader, level, 0, 0};
  pz_status status = find_bad_case(reader, &found);
  if (status == PZ_ERROR_CANCELLED && !reader->puzzle->script.runtime.shares_cancellation)
    engine_take_cancellation(engine);
  if (status) return status;
  if (!found.begin)
    return fail(&engine->fault, refusal.status, "%s; nothing after this is read", refusal.message);
  if (level) {
    level->refusal = memory_new(engine->memory, sizeof refusal);
    if (!level->refusal) return fail_for_memory(&engine->fault);
    *level->refusal = refusal;
    level->before = reader->place;
    level->begin = found.begin;
    level->end = found.end ? found.end : (int64_t)reader->origin.length + 1;
  }
  reader->place =
      (reader_place){reader->place.read + 1, found.end ? found.end : found.begin, !found.end};
  return PZ_OK;
}

/* Reads one case into `level`. With none, it is another thread's or shard's, and prints nothing. */
static pz_status read_one(pz_reader *reader, pz_case *level, bool *found) {
  runtime *runtime = &reader->puzzle->script.runtime;
  taking taking = {reader, level, false};
  *found = false;
  if (reader->place.is_lost)
    return refuse_at(reader, reader->place.position,
                     "cannot tell where this bad case ends, so no later case is read");
  runtime->muted = !level;
  pz_status status = reader_call(reader, take, &taking);
  if (status == PZ_ERROR_MEMORY && engine_make_room(reader->puzzle->engine))
    status = reader_call(reader, take, &taking);
  runtime->muted = false;
  *found = taking.found;
  /* The script may remember the part of the case that it has read. */
  reader->is_rewound |= status == PZ_ERROR_CANCELLED || status == PZ_ERROR_TIME;
  if (!reader->keeps_going || !is_case_error(status)) return status;
  status = take_bad_case(reader, level);
  *found = !status;
  return status;
}

/* Reads on through case reader->number, and puts that in `level` if it is given. */
static pz_status read_through(pz_reader *reader, pz_case *level, bool *found) {
  pz_status status = PZ_OK;
  pz_case_free(reader->given_back);
  reader->given_back = NULL;
  for (*found = true; !status && *found && reader->place.read < reader->number;)
    status = read_one(reader, reader->place.read + 1 == reader->number ? level : NULL, found);
  reader->number += *found;
  return status;
}

pz_status reader_take(pz_reader *reader, pz_case **level) {
  *level = reader->given_back;
  if (*level && (*level)->number == reader->number) {
    reader->given_back = NULL;
    reader->number++;
    return PZ_OK;
  }
  *level = case_new(reader->puzzle, reader->number);
  if (!*level) return fail_for_memory(&reader->puzzle->engine->fault);
  bool found;
  pz_status status = read_through(reader, *level, &found);
  if (found) return status;
  pz_case_free(*level);
  *level = NULL;
  return status;
}

pz_status pz_reader_skip(pz_reader *reader, bool *found) {
  if (found) *found = false;
  if (!reader || !found)
    return engine_refuse_null(reader ? reader->puzzle->engine : NULL, __func__);
  return read_through(reader, NULL, found);
}

pz_status reader_pass_over(pz_reader *reader, const pz_batch_options *options, uint64_t count) {
  pz_status status = PZ_OK;
  for (bool found = true; !status && found && reader->place.read < count;) {
    uint64_t number = reader->number = reader->place.read + 1;
    if (options->watch) options->watch(options->user, number, true);
    status = engine_check_cancellation(reader->puzzle->engine);
    if (!status) status = read_through(reader, NULL, &found);
    if (options->watch) options->watch(options->user, number, false);
  }
  return status;
}

pz_status pz_reader_count(const pz_reader *reader, const pz_batch_options *batch, uint64_t *count) {
  if (count) *count = 0;
  if (!reader || !count)
    return engine_refuse_null(reader ? reader->puzzle->engine : NULL, __func__);
  pz_engine *engine = reader->puzzle->engine;
  pz_batch_options options;
  pz_reader *copy = NULL;
  pz_status status = batch_options_take(engine, batch, &options);
  if (!status) status = reader_open_replica(reader, &copy, &engine->fault);
  if (copy) {
    copy->keeps_going = options.keep_going;
    status = reader_pass_over(copy, &options, options.last_case ? options.last_case : UINT64_MAX);
    if (status) engine->fault = copy->puzzle->engine->fault;
    *count = status ? 0 : copy->place.read;
    pz_puzzle_free(copy->puzzle);
  }
  if (status == PZ_ERROR_CANCELLED) engine_take_cancellation(engine);
  return status;
}

/* After any failure the same case is next, so that a host can raise a limit and ask again. */
pz_status pz_reader_next(pz_reader *reader, pz_case **level) {
  if (level) *level = NULL;
  if (!reader || !level)
    return engine_refuse_null(reader ? reader->puzzle->engine : NULL, __func__);
  pz_status status = reader_take(reader, level);
  if (*level) status = case_prepare(*level, reader);
  if (!status || !*level) return status;
  reader_give_back(reader, *level);
  *level = NULL;
  return status;
}

const char *reader_text_of(const pz_reader *reader, const pz_case *level, size_t *length) {
  const origin *origin = &reader->origin;
  size_t end = (size_t)level->end - 1 < origin->length ? (size_t)level->end - 1 : origin->length;
  const char *text = origin->text + level->begin - 1;
  *length = (size_t)(origin->text + end - text);
  while (*length && is_space_byte(text[*length - 1])) --*length;
  return text;
}

bool reader_has_text_left(const pz_reader *reader) {
  const origin *origin = &reader->origin;
  size_t at = (size_t)reader->place.position - 1;
  return at < origin->length && at + strspn(origin->text + at, " \t\n") < origin->length;
}

/* ---- Going back ---- */

void reader_give_back(pz_reader *reader, pz_case *level) {
  reader->given_back = level;
  reader->number = level->number;
}

static void rewind_to(pz_reader *reader, reader_place place) {
  pz_case_free(reader->given_back);
  reader->given_back = NULL;
  reader->place = place;
  reader->is_rewound = true;
}

void reader_go_back(pz_reader *reader, uint64_t number, reader_place place) {
  bool is_at_hand = reader->given_back && reader->given_back->number == number;
  if (reader->place.read >= number && !is_at_hand) rewind_to(reader, place);
  reader->number = number;
}

void reader_forget_given_back(pz_reader *reader) {
  if (reader->given_back) rewind_to(reader, reader->given_back->before);
}

/* ---- One case ---- */

pz_status pz_case_from_text(pz_puzzle *puzzle, const char *text, size_t length, pz_case **level) {
  if (level) *level = NULL;
  if (!puzzle || !text || !level)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  pz_reader *reader;
  pz_case *another = NULL;
  pz_status status = pz_reader_new(puzzle, "text", text, length, &reader);
  if (!reader) return status;
  status = pz_reader_next(reader, level);
  if (!status && !*level) status = refuse_at(reader, 1, "expected a case, found none");
  if (!status) status = reader_take(reader, &another);
  if (another) status = refuse_at(reader, another->begin, "expected one case, found another");
  pz_case_free(another);
  pz_reader_free(reader);
  if (!status) return PZ_OK;
  pz_case_free(*level);
  *level = NULL;
  return status;
}
