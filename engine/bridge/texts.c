#include "bridge/texts.h"

#include "bridge/input.h"
#include "bridge/messages.h"
#include "sandbox/sandbox.h"

typedef struct text_request {
  text *out;
  int level;
  uint64_t number;
  bool counting;
} text_request;

static void add_text_at(lua_State *lua, int index, text *out) {
  if (lua_isstring(lua, index)) text_add_string(out, lua_tostring(lua, index));
  if (out->failed) raise_no_memory(lua);
}

/* Calls `answer` on the result on top of the stack, which gets the case's number. */
static void answer_result(lua_State *lua, int level, uint64_t number, bool solved) {
  lua_pushinteger(lua, (lua_Integer)number);
  lua_setfield(lua, -2, "number");
  lua_pushboolean(lua, solved);
  lua_setfield(lua, -2, "solved");
  lua_pushboolean(lua, solved);
  lua_setfield(lua, -2, "optimal");
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script_of(lua)->answer);
  lua_insert(lua, -2);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, level);
  lua_call(lua, 2, 1);
}

typedef struct scale_request {
  int level;
  uint64_t number;
  double *scale;
} scale_request;

static void find_cost_scale(lua_State *lua, void *argument) {
  /* So great that the digits which an answer rounds away do not matter. */
  static const lua_Integer GREAT_COST = 1000000000000000000;
  const scale_request *request = argument;
  lua_createtable(lua, 0, 5);
  lua_pushinteger(lua, GREAT_COST);
  lua_setfield(lua, -2, "cost");
  lua_pushinteger(lua, GREAT_COST);
  lua_setfield(lua, -2, "score");
  answer_result(lua, request->level, request->number, true);
  *request->scale = lua_tonumber(lua, -1) / (double)GREAT_COST;
}

pz_status script_cost_scale(script *script, int level, uint64_t number, double *scale,
                            fault *fault) {
  *scale = 0;
  if (!script->has_answer) return PZ_OK;
  scale_request request = {level, number, scale};
  pz_status status = runtime_call(&script->runtime, find_cost_scale, &request, fault);
  return status == PZ_ERROR_SCRIPT ? PZ_OK : status;
}

static void add_unsolvable(lua_State *lua, void *argument) {
  const text_request *request = argument;
  lua_createtable(lua, 0, 4);
  if (request->counting) {
    lua_pushinteger(lua, 0);
    lua_setfield(lua, -2, "count");
  }
  answer_result(lua, request->level, request->number, false);
  add_text_at(lua, -1, request->out);
}

pz_status script_unsolvable_answer(script *script, int level, uint64_t number, bool counting,
                                   text *out, fault *fault) {
  if (!script->has_answer) return PZ_OK;
  text_request request = {out, level, number, counting};
  pz_status status = runtime_call(&script->runtime, add_unsolvable, &request, fault);
  return status == PZ_ERROR_SCRIPT ? PZ_OK : status;
}

typedef struct answer_request {
  text *out;
  int level;
  const char *answer;
  size_t length;
  answer_reading *result;
} answer_request;

static void add_answer_moves(lua_State *lua, void *argument) {
  const answer_request *request = argument;
  script_of(lua)->rare_calls++;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, script_of(lua)->definition);
  push_module(lua, "engine.answer");
  lua_getfield(lua, 1, "read_answer");
  push_normalized(lua, request->answer, request->length, &(size_t){0});
  lua_rawgeti(lua, LUA_REGISTRYINDEX, request->level);
  script_push_options(lua);
  lua_call(lua, 4, 2);
  if (lua_isboolean(lua, -2))
    complain(lua, false, "read_answer", NULL, "`read_answer` must return a list of names, or nil");
  if (lua_isstring(lua, -2)) *request->result = ANSWER_READ;
  if (lua_isstring(lua, -1)) *request->result = ANSWER_REFUSED;
  add_text_at(lua, *request->result == ANSWER_READ ? -2 : -1, request->out);
}

pz_status script_read_answer(script *script, int level, const char *answer, size_t length,
                             answer_reading *result, text *out, fault *fault) {
  *result = ANSWER_UNREAD;
  if (!script->reads_answers) return PZ_OK;
  answer_request request = {out, level, answer, length, result};
  return runtime_call(&script->runtime, add_answer_moves, &request, fault);
}
