#include "bridge/script.h"

#include "bridge/input.h"
#include "bridge/library_helpers.h"
#include "bridge/messages.h"
#include "bridge/part_views.h"
#include "bridge/setup.h"
#include "bridge/tokens.h"
#include "os/os.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <string.h>

/* ---- The definition ---- */

/* complain(message, key, inner) */
static int complain_for_lua(lua_State *lua) {
  complain(lua, false, lua_tostring(lua, 2), lua_tostring(lua, 3), luaL_checkstring(lua, 1));
}

/* is_rule(key) */
static int is_rule_for_lua(lua_State *lua) {
  lua_pushboolean(lua, lua_isstring(lua, 1) && is_key_of_rules(lua_tostring(lua, 1)));
  return 1;
}

/* A string that the table on top of the stack keeps alive; NULL if it has none under this key. */
static const char *text_field(lua_State *lua, const char *key, size_t *length) {
  lua_getfield(lua, -1, key);
  const char *value = lua_tolstring(lua, -1, length);
  lua_pop(lua, 1);
  return value;
}

static int field_type(lua_State *lua, const char *key) {
  int type = lua_getfield(lua, -1, key);
  lua_pop(lua, 1);
  return type;
}

/* Pushes the list under `key` of the table on top, and returns an array of as many items, and one
 * more, that the list keeps alive. */
static void *open_list(lua_State *lua, const char *key, size_t item_size, size_t *count) {
  lua_getfield(lua, -1, key);
  *count = (size_t)lua_rawlen(lua, -1);
  void *items = lua_newuserdatauv(lua, (*count + 1) * item_size, 0);
  memset(items, 0, (*count + 1) * item_size);
  lua_setfield(lua, -2, "items");
  return items;
}

static void list_options(lua_State *lua, script *script) {
  pz_option_info *options = open_list(lua, "options", sizeof *options, &script->option_count);
  for (size_t i = 0; i < script->option_count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    options[i] =
        (pz_option_info){text_field(lua, "name", NULL), text_field(lua, "about", NULL),
                         text_field(lua, "default_text", NULL), text_field(lua, "accepts", NULL)};
    lua_pop(lua, 1);
  }
  script->options = options;
  lua_pop(lua, 1);
}

static void list_legend(lua_State *lua, script *script) {
  pz_legend_entry *legend = open_list(lua, "legend", sizeof *legend, &script->legend_count);
  for (size_t i = 0; i < script->legend_count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    legend[i] = (pz_legend_entry){text_field(lua, "symbol", NULL), text_field(lua, "roles", NULL)};
    lua_pop(lua, 1);
  }
  script->legend = legend;
  lua_pop(lua, 1);
}

static void read_example(lua_State *lua, example *example) {
  example->input = text_field(lua, "input", &example->input_length);
  example->count = text_field(lua, "count", NULL);
  example->answer = text_field(lua, "answer", NULL);
  example->unsolvable = field_type(lua, "unsolvable") != LUA_TNIL;
  lua_getfield(lua, -1, "cost");
  example->cost = luaL_optinteger(lua, -1, -1);
  example->has_score = lua_getfield(lua, -2, "score") != LUA_TNIL;
  example->score = lua_tointeger(lua, -1);
  lua_pop(lua, 2);
  size_t count;
  const char **options = open_list(lua, "options", sizeof *options, &count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    options[i] = lua_tostring(lua, -1);
    lua_pop(lua, 1);
  }
  example->options = options;
  lua_pop(lua, 1);
}

static void list_examples(lua_State *lua, script *script) {
  example *examples = open_list(lua, "examples", sizeof *examples, &script->example_count);
  for (size_t i = 0; i < script->example_count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    read_example(lua, &examples[i]);
    lua_pop(lua, 1);
  }
  script->examples = examples;
  lua_pop(lua, 1);
}

/* Takes what the file returned from the top of the stack. */
static void define(lua_State *lua, script *script) {
  push_module(lua, "engine.definition");
  lua_pushvalue(lua, -2);
  lua_pushcfunction(lua, complain_for_lua);
  lua_pushcfunction(lua, is_rule_for_lua);
  lua_call(lua, 3, 1);
  script->name = text_field(lua, "name", NULL);
  script->about = text_field(lua, "about", NULL);
  script->has_answer = field_type(lua, "answer") != LUA_TNIL;
  script->reads_answers = field_type(lua, "read_answer") != LUA_TNIL;
  script->has_propose = field_type(lua, "propose") != LUA_TNIL;
  script->has_edits = field_type(lua, "edits") != LUA_TNIL;
  script->has_fitness = field_type(lua, "fitness") != LUA_TNIL;
  script->shares = field_type(lua, "shared") != LUA_TNIL;
  script->shares_all = field_type(lua, "shared") == LUA_TBOOLEAN;
  list_options(lua, script);
  list_examples(lua, script);
  list_legend(lua, script);
  lua_getfield(lua, -1, "answer");
  script->answer = luaL_ref(lua, LUA_REGISTRYINDEX);
  script->definition = luaL_ref(lua, LUA_REGISTRYINDEX);
  script->returned = luaL_ref(lua, LUA_REGISTRYINDEX);
}

/* ---- Loading ---- */

typedef struct loading {
  const char *path, *text; /* No text: read the file. */
  size_t length;
} loading;

static void load_file(lua_State *lua, script *script, const char *path) {
  size_t length = (size_t)(path_name(path) - path);
  script->runtime.sources.folder =
      require_memory(lua, memory_copy_text(script->runtime.host.memory, path, length));
  if (!load_source_file(lua, NULL, path))
    raise_as(lua, PZ_ERROR_USAGE, "%s: cannot read the file: %s", path, strerror(errno));
}

static void script_load(lua_State *lua, void *argument) {
  const loading *loading = argument;
  script *script = script_of(lua);
  /* Nearly all that the engine makes here stays alive. */
  lua_gc(lua, LUA_GCSTOP);
  sandbox_open(lua);
  lua_gc(lua, LUA_GCRESTART);
  if (loading->text)
    load_source(lua, NULL, loading->path, loading->text, loading->length);
  else
    load_file(lua, script, loading->path);
  script->path = script->runtime.sources.files[0].chunk + 1;
  lua_call(lua, 0, 1);
  script->runtime.sources.complete = true;
  sandbox_freeze_globals(lua);
  define(lua, script);
  fingerprint_sources(script->runtime.sources.files, script->runtime.sources.count,
                      script->fingerprint);
}

static void end_call(lua_State *lua) {
  script *script = script_of(lua);
  script->expansion = NULL;
  script->answering = NULL;
  if (script->lent || script->hooked) views_invalidate(script);
}

static const runtime_owner OWNER = {
    explain_bad_input, check_list_view, end_call, {"engine.helpers", open_library_helpers}};

static pz_status open_and_load(script *script, const host *host, loading loading, fault *fault) {
  pz_status status = runtime_open(&script->runtime, host, &OWNER, fault);
  return status ? status : runtime_call(&script->runtime, script_load, &loading, fault);
}

pz_status script_load_file(script *script, const host *host, const char *path, fault *fault) {
  return open_and_load(script, host, (loading){.path = path}, fault);
}

pz_status script_load_text(script *script, const host *host, const char *name, const char *text,
                           size_t length, fault *fault) {
  return open_and_load(script, host, (loading){name, text, length}, fault);
}

pz_status script_replicate(script *replica, const host *host, const script *original,
                           fault *fault) {
  const source *source = original->runtime.sources.files;
  replica->runtime.sources.original = &original->runtime.sources;
  replica->runtime.muted = true;
  pz_status status =
      script_load_text(replica, host, original->path, source->text, source->length, fault);
  replica->runtime.muted = false;
  return status;
}

void script_close(script *script) {
  runtime_close(&script->runtime);
}

/* ---- Options ---- */

static void push_member(lua_State *lua, const char *key) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script_of(lua)->definition);
  lua_getfield(lua, -1, key);
  lua_remove(lua, -2);
}

typedef struct setting {
  const char *name, *file, *value;
  size_t length;
} setting;

static void set_option(lua_State *lua, void *argument) {
  const setting *setting = argument;
  script *script = script_of(lua);
  push_member(lua, "set_option");
  lua_pushstring(lua, setting->name);
  if (setting->value) {
    push_normalized(lua, setting->value, setting->length, &(size_t){0});
    lua_pushstring(lua, setting->file);
  }
  lua_call(lua, setting->value ? 3 : 1, 1);
  if (!lua_isnil(lua, -1))
    raise_as(lua, PZ_ERROR_USAGE, "%s: %s", script->path, lua_tostring(lua, -1));
  runtime_unref(&script->runtime, &script->values);
  script->generation++;
}

pz_status script_set_option(script *script, const char *name, const char *file, const char *value,
                            size_t length, fault *fault) {
  return runtime_call(&script->runtime, set_option, &(setting){name, file, value, length}, fault);
}

void script_push_options(lua_State *lua) {
  script *script = script_of(lua);
  if (!script->values) {
    push_member(lua, "option_values");
    lua_call(lua, 0, 2);
    if (lua_isnil(lua, -2))
      raise_as(lua, PZ_ERROR_USAGE, "%s: %s", script->path, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    script->values = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script->values);
}

/* ---- Proposals ---- */

static void propose(lua_State *lua, void *argument) {
  text *proposal = argument;
  script_of(lua)->rare_calls++;
  push_member(lua, "propose");
  lua_getglobal(lua, "math");
  lua_getfield(lua, -1, "random");
  lua_remove(lua, -2);
  script_push_options(lua);
  lua_call(lua, 2, 1);
  if (!lua_isstring(lua, -1))
    complain(lua, false, "propose", NULL,
             lua_pushfstring(lua, "`propose` must return text, not %s", push_description(lua, -1)));
  size_t length;
  const char *bytes = lua_tolstring(lua, -1, &length);
  text_add(proposal, bytes, length);
  if (proposal->failed) raise_no_memory(lua);
}

pz_status script_propose(script *script, uint64_t (*draw)(void *user), void *user, text *proposal,
                         fault *fault) {
  if (!script->has_propose)
    return fail(fault, PZ_ERROR_USAGE, "%s: the puzzle has no `propose`", script->path);
  script->runtime.draw = draw;
  script->runtime.draw_user = user;
  pz_status status = runtime_call(&script->runtime, propose, proposal, fault);
  script->runtime.draw = NULL;
  return status;
}
