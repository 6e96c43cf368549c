/* Makes builds. Each Lua state has at most one translation under way, which its registry holds, and
 * each puzzle at most one run of the C compiler. */
#include "compiled/build.h"

#include <math.h>

enum { MAX_TASKS_LOST = 3 };

/* Another state takes over a translation that has made no progress for so long. */
static const double IDLE_SECONDS = 0.25;
static const double SLICE_SECONDS = 0.02, FINISH_SECONDS = 5;

/* Its user value is the translator. */
typedef struct build_job {
  build_order order;
  translator *translator;
  bool lasting; /* It is to be finished, even if this run no longer needs it. */
} build_job;

/* ---- Under the lock ---- */

/* One message serves rules and tables, so that it is given once. */
void fail_for_cache(const native *native, fault *fault) {
  fail(fault, PZ_ERROR_SYSTEM,
       "the cache folder %s cannot be written, or is open to other users, so rules are not "
       "compiled and pattern databases are not kept",
       native->cache.directory);
}

static void build_give_up(native *native, native_tier tier, const fault *cause) {
  if (!native->failures[tier].status)
    fail(&native->failures[tier], cause->status, "the rules are not compiled: %s", cause->message);
}

void build_free(memory *memory, native_build *build) {
  for (hook hook = 0; hook < HOOK_STEPS; hook++) text_free(&build->reasons[hook]);
  shared_object_close(build->loaded.object);
  plan_free(&build->plan);
  vm_free(build->program);
  memory_free(memory, build);
}

build_name build_next_name(const native *native, uint64_t key) {
  build_name name = {key, 0};
  for (size_t i = 0; i < native->build_count; i++)
    name.number += native->builds[i]->order.name.key == key;
  return name;
}

static bool is_needed(const native *native, build_name name) {
  return native->build_count < MAX_BUILDS &&
         build_next_name(native, name.key).number == name.number;
}

/* Takes the build over, even if it fails. */
static bool build_add(native *native, lua_State *lua, native_build *build, const text *refusals) {
  memory *memory = native->cache.memory;
  bool whole = true;
  for (const char *line = text_string(refusals); whole && *line;) {
    hook hook = HOOK_MOVES;
    text reason = {.memory = memory};
    line = explain_refusal(lua, line, &hook, &reason);
    build->reasons[hook] = reason;
    whole = !reason.failed;
  }
  if (whole) {
    native->builds[native->build_count] = build;
    native->build_count++;
  } else {
    build_free(memory, build);
  }
  return whole;
}

static bool load_or_explain(native *native, lua_State *lua, build_order order, fault *fault) {
  memory *memory = native->cache.memory;
  text refusals = {.memory = memory};
  native_build found = {.order = order};
  bool added = cache_load(&native->cache, order.name, &found.loaded, &refusals, fault);
  if (added) {
    native_build *build = memory_new(memory, sizeof found);
    if (build)
      *build = found;
    else
      shared_object_close(found.loaded.object);
    added = build && build_add(native, lua, build, &refusals);
    if (!added) fail_for_memory(fault);
  }
  text_free(&refusals);
  return added;
}

bool build_load(native *native, lua_State *lua, build_order order) {
  fault ignored;
  order.sample = 0;
  return is_needed(native, order.name) && (load_or_explain(native, lua, order, &ignored) ||
                                           (cache_adopt(&native->cache, order.name) &&
                                            load_or_explain(native, lua, order, &ignored)));
}

void build_poll(native *native, lua_State *lua) {
  if (!native->building || process_poll(native->task.compiler) == PROCESS_RUNNING) return;
  build_order order = native->task_order;
  fault fault;
  pz_status status = task_finish(&native->cache, &native->task, &fault);
  file_unlock(native->task.lock);
  native->building = false;
  if (status == PZ_ERROR_CANCELLED && ++native->tasks_lost < MAX_TASKS_LOST) return;
  if (status ||
      (lua && is_needed(native, order.name) && !load_or_explain(native, lua, order, &fault)))
    build_give_up(native, order.tier, &fault);
}

bool build_has_tools(native *native, native_tier tier) {
  fault fault;
  if (native->failures[tier].status) return false;
  if (cache_find_compiler(&native->cache, &fault))
    build_give_up(native, tier, &fault);
  else if (!cache_make_folder(&native->cache))
    fail_for_cache(native, &native->failures[tier]);
  return !native->failures[tier].status;
}

/* Whether the C compiler can start on this order now. If so, the caller has a desk to give up. */
static bool claim_desk(native *native, lua_State *lua, build_order order, build_task *task) {
  if (native->building || !build_has_tools(native, order.tier)) return false;
  *task = task_claim(&native->cache, order.name);
  if (task->lock == FILE_LOCK_IMPOSSIBLE) fail_for_cache(native, &native->failures[order.tier]);
  /* Whoever had the desk may just have made this build. */
  if (task->lock >= 0 && !build_load(native, lua, order)) return true;
  file_unlock(task->lock);
  return false;
}

static bool is_built(const native *native, uint64_t key, const text *source) {
  uint64_t hash = hash_of_bytes(source->bytes, source->length, 0);
  for (size_t i = 0; i < native->build_count; i++)
    if (native->builds[i]->order.name.key == key && native->builds[i]->loaded.source_hash == hash)
      return true;
  return false;
}

/* False if it must wait for a desk. */
static bool start_compiler(native *native, lua_State *lua, build_order order, translator *made) {
  build_task task;
  if (is_built(native, order.name.key, &made->source)) {
    fail(&made->fault, PZ_ERROR_SCRIPT, "they capture a value that cannot be copied");
    return true;
  }
  if (!claim_desk(native, lua, order, &task))
    return native->failures[order.tier].status || !is_needed(native, order.name);
  native->building =
      !task_start(&native->cache, &task, &made->source, &made->refusals, &made->fault);
  native->task = task;
  native->task_order = order;
  if (!native->building) file_unlock(task.lock);
  return true;
}

static void add_program(native *native, lua_State *lua, build_order order, translator *made) {
  native_build *build = memory_new(native->cache.memory, sizeof *build);
  if (build) {
    *build = (native_build){.order = order, .plan = made->plan, .program = made->program};
    made->plan = (owned_plan){0};
    made->program = NULL;
  }
  if (!build || !build_add(native, lua, build, &made->refusals)) fail_for_memory(&made->fault);
}

/* Hands on a finished translation. False if that must wait. */
static bool deliver_job(native *native, lua_State *lua, const build_job *job) {
  translator *made = job->translator;
  native->longest_translation = fmax(native->longest_translation, made->seconds);
  if (!made->fault.status && is_needed(native, job->order.name)) {
    if (made->for_vm)
      add_program(native, lua, job->order, made);
    else if (!start_compiler(native, lua, job->order, made))
      return false;
  }
  if (made->fault.status) build_give_up(native, job->order.tier, &made->fault);
  return true;
}

/* Whether a translation for this order would be of use, and nobody else is at it. */
static bool may_translate(native *native, lua_State *lua, build_order order) {
  if (native->translating != lua && native->translating_key == order.name.key &&
      clock_seconds() < native->translated_at + IDLE_SECONDS)
    return false;
  if (!is_needed(native, order.name) || native->failures[order.tier].status) return false;
  build_task task = {.lock = FILE_LOCK_BUSY};
  if (order.tier >= TIER_C && !claim_desk(native, lua, order, &task)) return false;
  file_unlock(task.lock);
  return true;
}

static void note_translating(native *native, lua_State *lua, uint64_t key) {
  native->translating = lua;
  native->translating_key = key;
  native->translated_at = clock_seconds();
}

/* ---- Jobs ---- */

static build_job *job_of(native *native, lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, native);
  build_job *job = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  return job;
}

static void drop_job(native *native, lua_State *lua, build_job *job) {
  translator_close(job->translator);
  lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, native);
}

static build_job *begin_job(native *native, const native_setup *setup, build_order order) {
  lua_State *lua = setup->lua;
  mutex_lock(&native->lock);
  bool may_begin = may_translate(native, lua, order);
  if (may_begin) note_translating(native, lua, order.name.key);
  mutex_unlock(&native->lock);
  if (!may_begin) return NULL;
  translation request = {setup, 1, "", "", .fit = order.fit, .without = native->options.without};
  request.for_vm = order.tier < TIER_C;
  request.loose = order.name.number > 0 || order.fit == FIT_ANY;
  build_job *job = lua_newuserdatauv(lua, sizeof *job, 1);
  *job = (build_job){order, translator_push(&request, native->cache.memory), false};
  lua_setiuservalue(lua, -2, 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, native);
  return job;
}

/* Works in slices, between which other states can see that the translation goes on. Returns
 * whether the job is over. */
static bool run_job(native *native, lua_State *lua, build_job *job, native_pace pace) {
  double end = pace.pause_at;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, native);
  lua_getiuservalue(lua, -1, 1);
  bool is_over = false;
  for (bool goes_on = true; goes_on;) {
    pace.pause_at = fmin(end, clock_seconds() + SLICE_SECONDS);
    bool translated = translator_run(lua, &pace);
    mutex_lock(&native->lock);
    is_over = translated ? deliver_job(native, lua, job) : !is_needed(native, job->order.name);
    note_translating(native, lua, is_over ? 0 : job->order.name.key);
    mutex_unlock(&native->lock);
    goes_on = !translated && !is_over && clock_seconds() < end &&
              !(pace.must_stop && pace.must_stop(pace.user));
  }
  lua_pop(lua, 2);
  if (is_over) drop_job(native, lua, job);
  return is_over;
}

/* A translation for the sizes of another setup is seldom of use any more, and one without sizes
 * gains far more. */
static bool is_in_the_way(const build_job *job, build_order order, native_effort effort) {
  if (job->order.name.key == order.name.key) return false;
  bool yields = job->order.sample != order.sample || !tier_has_sizes(order.tier);
  return effort == NATIVE_WAIT || (tier_has_sizes(job->order.tier) && !job->lasting && yields);
}

bool build_advance(native *native, const native_setup *setup, build_order order,
                   const native_request *request) {
  lua_State *lua = setup->lua;
  native_pace pace = request->pace;
  double now = clock_seconds(), end = pace.pause_at > 0 ? pace.pause_at : INFINITY;
  build_job *job = job_of(native, lua);
  if (job && is_in_the_way(job, order, request->effort)) {
    drop_job(native, lua, job);
    job = NULL;
  }
  pace.pause_at = fmin(end, now + request->budget - (job ? job->translator->seconds : 0));
  if (pace.pause_at <= now) return false;
  if (!job) job = begin_job(native, setup, order);
  if (!job) return false;
  job->lasting |= request->effort == NATIVE_START && isinf(request->budget) &&
                  job->order.tier >= TIER_C && job->order.tier == order.tier;
  return run_job(native, lua, job, pace);
}

void native_finish(native *native, lua_State *lua, bool cancelled) {
  build_job *job = job_of(native, lua);
  bool goes_on = job && job->lasting && !cancelled;
  mutex_lock(&native->lock);
  build_poll(native, NULL);
  if (native->building && cancelled) process_stop(native->task.compiler);
  if (native->building && (cancelled || goes_on)) {
    if (cancelled) task_finish(&native->cache, &native->task, &(fault){0});
    file_unlock(native->task.lock);
    native->building = false;
  }
  mutex_unlock(&native->lock);
  if (goes_on)
    run_job(native, lua, job, (native_pace){.pause_at = clock_seconds() + FINISH_SECONDS});
}
