/* Cases: each has a value, a setup that it may share with others, and a start. */
#include "api/internal.h"

#include "bridge/events.h"
#include "bridge/messages.h"

/* ---- Setups that cases share ---- */

static void forget(pz_puzzle *puzzle, struct shared_setup *entry) {
  setup_release(entry->setup);
  runtime_unref(&puzzle->script.runtime, &entry->key);
  entry->setup = NULL;
}

void puzzle_forget_shared(pz_puzzle *puzzle) {
  /* One that a case is using would stay in memory anyway. */
  size_t kept = 0;
  for (size_t i = 0; i < SHARED_SETUPS; i++) {
    struct shared_setup entry = puzzle->shared[i];
    puzzle->shared[i] = (struct shared_setup){0};
    if (entry.setup && entry.setup->users > 1)
      puzzle->shared[kept++] = entry;
    else
      forget(puzzle, &entry);
  }
}

void puzzle_forget_all_shared(pz_puzzle *puzzle) {
  for (size_t i = 0; i < SHARED_SETUPS; i++) forget(puzzle, &puzzle->shared[i]);
}

static void put_first(pz_puzzle *puzzle, size_t place, struct shared_setup entry) {
  if (place) memmove(puzzle->shared + 1, puzzle->shared, place * sizeof entry);
  puzzle->shared[0] = entry;
}

typedef struct preparation {
  pz_case *level;
  pz_rules_mode rules;
  int options; /* A reference; 0 for those now set. */
  uint64_t generation;
  const setup *model;           /* If set, it has the options, and nothing is shared. */
  const event_names *forbidden; /* Besides the model's; may be NULL. */
} preparation;

/* The stack during a preparation. */
enum { CASE_VALUE = 1, CASE_KEY, OPTIONS };

static void push_key(lua_State *lua, const script *script) {
  if (script->shares_all) {
    lua_pushboolean(lua, true);
    return;
  }
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script->definition);
  lua_getfield(lua, -1, "shared");
  lua_pushvalue(lua, CASE_VALUE);
  lua_call(lua, 1, 1);
  lua_remove(lua, -2);
  if (!lua_isstring(lua, -1))
    complain(lua, false, "shared", NULL,
             lua_pushfstring(lua, "`shared` must return a string or a number, not %s",
                             push_description(lua, -1)));
}

static setup *find_shared(lua_State *lua, pz_puzzle *puzzle, const preparation *job) {
  for (size_t i = 0; i < SHARED_SETUPS && puzzle->shared[i].setup; i++) {
    struct shared_setup entry = puzzle->shared[i];
    lua_rawgeti(lua, LUA_REGISTRYINDEX, entry.key);
    bool same = lua_rawequal(lua, -1, CASE_KEY);
    lua_pop(lua, 1);
    if (!same || entry.generation != job->generation || entry.setup->mode != job->rules) continue;
    put_first(puzzle, i, entry);
    entry.setup->users++;
    return entry.setup;
  }
  return NULL;
}

static void share(lua_State *lua, pz_puzzle *puzzle, const preparation *job) {
  lua_pushvalue(lua, CASE_KEY);
  struct shared_setup entry = {job->level->setup, luaL_ref(lua, LUA_REGISTRYINDEX),
                               job->generation};
  entry.setup->users++;
  forget(puzzle, &puzzle->shared[SHARED_SETUPS - 1]);
  put_first(puzzle, SHARED_SETUPS - 1, entry);
}

/* ---- Making cases ---- */

pz_case *case_new(pz_puzzle *puzzle, uint64_t number) {
  pz_case *level = puzzle->spare_case;
  puzzle->spare_case = NULL;
  if (!level) level = memory_new(puzzle->engine->memory, sizeof *level);
  if (!level) return NULL;
  *level = (pz_case){.puzzle = puzzle, .start = level->start, .number = number};
  child_adopt(&puzzle->cases, &level->child);
  return level;
}

void case_take_title(lua_State *lua, pz_case *level, int index) {
  if (!lua_istable(lua, index)) return;
  lua_pushliteral(lua, "title");
  lua_rawget(lua, index);
  const char *title = lua_tostring(lua, -1);
  if (title && *title && !(level->title && strcmp(level->title, title) == 0)) {
    memory *memory = level->puzzle->engine->memory;
    char *copy = require_memory(lua, memory_copy_text(memory, title, strlen(title)));
    memory_free(memory, level->title);
    level->title = copy;
  }
  lua_pop(lua, 1);
}

static void make_setup(lua_State *lua, const preparation *job) {
  pz_case *level = job->level;
  if (job->model)
    setup_push(lua, job->model, SLOT_OPTIONS);
  else if (job->options)
    lua_rawgeti(lua, LUA_REGISTRYINDEX, job->options);
  else
    script_push_options(lua);
  setup_create(lua, CASE_VALUE, OPTIONS, &level->setup);
  if (job->model) level->setup->problem.shared = false;
  setup_forbid_events(lua, level->setup,
                      job->model ? &job->model->problem.forbidden : &level->puzzle->forbidden);
  if (job->forbidden) setup_forbid_events(lua, level->setup, job->forbidden);
  setup_bind(lua, level->setup, level->puzzle->builds, job->rules);
}

static void prepare(lua_State *lua, void *argument) {
  const preparation *job = argument;
  pz_case *level = job->level;
  pz_puzzle *puzzle = level->puzzle;
  bool shares = puzzle->script.shares && !job->model;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, level->value);
  if (shares) {
    push_key(lua, &puzzle->script);
    level->setup = find_shared(lua, puzzle, job);
  }
  if (!level->setup) {
    lua_settop(lua, CASE_KEY);
    make_setup(lua, job);
    if (shares) share(lua, puzzle, job);
    case_take_title(lua, level, CASE_VALUE); /* `setup` may have named it. */
  }
  level->problem = &level->setup->problem;
  if (!RESERVE(puzzle->engine->memory, level->start, level->problem->layout.words))
    raise_no_memory(lua);
  runtime_of(lua)->random = 0;
  setup_read_start(lua, level->setup, CASE_VALUE, level->start);
  setup_refresh_for_case(lua, level->setup);
}

pz_status case_derive(pz_case *level, pz_word *state) {
  if (!level->problem->defined[HOOK_DERIVE]) return PZ_OK;
  pz_status status = runner_edit(case_runner(level), HOOK_DERIVE, state, 1);
  return case_runner_result(level, status);
}

runner *case_runner(pz_case *level) {
  runner *runner = &level->puzzle->runner;
  const runtime *runtime = &level->puzzle->script.runtime;
  double limit = runtime->host.time_limit;
  setup_refresh(level->setup);
  runner_attach(runner, level->problem);
  runner->alarm = (alarm_clock){limit > 0 ? clock_seconds() + limit : 0, NULL};
  if (runtime->searching) runner->alarm.deadline = runtime->deadline;
  /* A cancellation that is waiting for a search must not stop this. */
  atomic_bool *pending = &runtime->host.cancellation->pending;
  if (runtime->searching || !atomic_load(pending)) runner->alarm.cancelled = pending;
  return runner;
}

pz_status case_runner_result(pz_case *level, pz_status status) {
  pz_puzzle *puzzle = level->puzzle;
  const runtime *runtime = &puzzle->script.runtime;
  if (status) puzzle->engine->fault = puzzle->runner.fault;
  if (status == PZ_ERROR_CANCELLED && !runtime->searching && !runtime->shares_cancellation)
    engine_take_cancellation(puzzle->engine);
  return status;
}

void case_unprepare(pz_case *level) {
  setup_release(level->setup);
  level->setup = NULL;
  level->is_prepared = false;
}

static pz_status run_preparation(preparation job) {
  pz_case *level = job.level;
  pz_status status = puzzle_call(level->puzzle, prepare, &job);
  if (status == PZ_ERROR_MEMORY && engine_make_room(level->puzzle->engine)) {
    case_unprepare(level);
    status = puzzle_call(level->puzzle, prepare, &job);
  }
  if (!status) status = case_derive(level, level->start);
  if (status) case_unprepare(level);
  level->is_prepared = !status;
  return status;
}

pz_status case_prepare(pz_case *level, pz_reader *reader) {
  return case_prepare_with(level, reader, level->puzzle->engine->core->options.rules);
}

pz_status case_prepare_with(pz_case *level, pz_reader *reader, pz_rules_mode rules) {
  if (level->is_prepared) return PZ_OK;
  if (level->refusal) return (level->puzzle->engine->fault = *level->refusal).status;
  runtime *runtime = &level->puzzle->script.runtime;
  reader->origin.begin = level->begin;
  script_of(runtime->lua)->origin = &reader->origin;
  pz_status status =
      run_preparation((preparation){level, rules, reader->options, reader->generation, NULL, NULL});
  script_of(runtime->lua)->origin = NULL;
  return status;
}

/* The value comes from the host, or else from another case. */
typedef struct adoption {
  pz_case *level;
  const pz_value *value;
  const pz_case *model;
  const event_names *forbidden;
} adoption;

static void adopt_value(lua_State *lua, void *argument) {
  const adoption *job = argument;
  if (job->value)
    push_host_value(lua, job->value);
  else
    lua_rawgeti(lua, LUA_REGISTRYINDEX, job->model->value);
  case_take_title(lua, job->level, lua_gettop(lua));
  job->level->value = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static pz_status make_case(pz_puzzle *puzzle, adoption job, pz_rules_mode rules, pz_case **made) {
  *made = NULL;
  job.level = case_new(puzzle, job.model ? job.model->number : 1);
  if (!job.level) return fail_for_memory(&puzzle->engine->fault);
  pz_status status = puzzle_call(puzzle, adopt_value, &job);
  if (!status)
    status = run_preparation((preparation){job.level, rules, 0, puzzle->script.generation,
                                           job.model ? job.model->setup : NULL, job.forbidden});
  if (status)
    pz_case_free(job.level);
  else
    *made = job.level;
  return status;
}

pz_status pz_case_from_value(pz_puzzle *puzzle, const pz_value *value, pz_case **level) {
  if (level) *level = NULL;
  if (!puzzle || !value || !level)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  return make_case(puzzle, (adoption){.value = value}, puzzle->engine->core->options.rules, level);
}

pz_status case_remake(pz_case *level, pz_rules_mode rules, pz_case **remade) {
  return make_case(level->puzzle, (adoption){.model = level}, rules, remade);
}

pz_status case_remake_without(pz_case *level, const event_names *events, pz_case **remade) {
  return make_case(level->puzzle, (adoption){.model = level, .forbidden = events},
                   level->setup->mode, remade);
}

void case_destroy(pz_case *level) {
  if (!level) return;
  memory *memory = level->puzzle->engine->memory;
  memory_free(memory, level->start);
  memory_free(memory, level);
}

void pz_case_free(pz_case *level) {
  if (!level) return;
  memory *memory = level->puzzle->engine->memory;
  attachment_release(&level->hints);
  case_forget_solutions(level);
  attachment_release(&level->attachment);
  while (level->searches) pz_search_free((pz_search *)level->searches);
  while (level->states) pz_state_free((pz_state *)level->states);
  setup_release(level->setup);
  runtime_unref(&level->puzzle->script.runtime, &level->value);
  memory_free(memory, level->census);
  memory_free(memory, level->title);
  memory_free(memory, level->refusal);
  child_leave(&level->child);
  case_destroy(level->puzzle->spare_case);
  level->puzzle->spare_case = level;
}

/* ---- Facts and rules ---- */

uint64_t pz_case_number(const pz_case *level) {
  return level ? level->number : 0;
}

const pz_field_info *pz_case_field(const pz_case *level, size_t index) {
  return level && index < level->problem->layout.field_count ? &level->setup->infos[index] : NULL;
}

pz_status case_compile(pz_case *level) {
  return setup_compile(level->setup, &level->puzzle->engine->fault);
}
