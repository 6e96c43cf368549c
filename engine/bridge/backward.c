#include "bridge/backward.h"

#include "bridge/binding.h"
#include "bridge/messages.h"
#include "bridge/views.h"

typedef struct reversal {
  setup *forward, *made;
  const pz_word *start;
} reversal;

static void copy_rule_keys(lua_State *lua, int from, int to, const char *const *keys,
                           size_t count) {
  for (size_t i = 0; i < count; i++) {
    lua_getfield(lua, from, keys[i]);
    lua_setfield(lua, to, keys[i]);
  }
}

/* Pushes whole rules: what `backward` returns, and the positions of the forward ones. */
static void push_backward_rules(lua_State *lua, const reversal *job) {
  static const char *const OWN[] = {"goals", "moves", "prune", "guide"};
  static const char *const INHERITED[] = {"state",  "start", "derive",
                                          "settle", "legal", "weighted"};
  static const char *const GOALS[] = {"goal", "goals"};
  int forward = lua_gettop(lua) + 1, given = forward + 1, rules = given + 1;
  setup_push(lua, job->forward, SLOT_RULES);
  setup_push(lua, job->forward, SLOT_BACKWARD);
  view_lend(lua, &job->forward->problem.layout, job->start);
  lua_call(lua, 1, 1);
  if (!lua_istable(lua, given))
    complain(lua, true, "backward", NULL,
             lua_pushfstring(lua, "`backward` must return a table of rules, not %s",
                             push_description(lua, given)));
  check_keys(lua, given, "backward", OWN, sizeof OWN / sizeof *OWN);
  lua_newtable(lua);
  copy_rule_keys(lua, forward, rules, INHERITED, sizeof INHERITED / sizeof *INHERITED);
  copy_rule_keys(lua, given, rules, OWN, sizeof OWN / sizeof *OWN);
  if (lua_getfield(lua, given, "moves") == LUA_TNIL)
    complain(lua, true, "backward", NULL, "the rules that `backward` returns need `moves`");
  if (lua_getfield(lua, given, "goals") == LUA_TNIL)
    copy_rule_keys(lua, forward, rules, GOALS, sizeof GOALS / sizeof *GOALS);
  lua_settop(lua, rules);
}

static void make_backward(lua_State *lua, void *argument) {
  reversal *job = argument;
  const setup *forward = job->forward;
  runtime_of(lua)->random = 0;
  push_backward_rules(lua, job);
  setup_from_rules(lua, forward, &job->made);
  if (!job->made->problem.goal_is_state)
    complain(lua, true, "backward", NULL,
             "`backward` must give `goals`: a list of whole positions to go back from");
  job->made->forward = forward;
  setup_bind(lua, job->made, forward->builds,
             forward->mode == PZ_RULES_C ? PZ_RULES_AUTO : forward->mode);
}

static const problem *open_backward(void *context, const pz_word *start, fault *fault) {
  reversal job = {context, NULL, start};
  if (runtime_call(&job.forward->script->runtime, make_backward, &job, fault)) {
    setup_release(job.made);
    job.made = NULL;
  }
  if (job.made) setup_add_companion(job.forward, job.made);
  setup_refresh(job.forward);
  return job.made ? &job.made->problem : NULL;
}

static void close_backward(void *context, const problem *rules) {
  setup_drop_companion(context, (setup *)rules);
}

backward_rules backward_rules_of(setup *setup) {
  return (backward_rules){open_backward, close_backward, setup};
}
