#include "sandbox/runtime.h"

#include "os/os.h"
#include "sandbox/errors.h"
#include "sandbox/key_queue.h"
#include "sandbox/sandbox.h"

#include <stdarg.h>
#include <string.h>

enum { LARGE_BLOCK = 64 * 1024 };

/* Instructions between two looks at the clock. */
enum { WATCH_INTERVAL = 1000 };

/* ---- Memory ---- */

/* Each block begins with a serial number, which orders tables and functions when they are keys. */
typedef uint64_t serial;

static void *runtime_allocate(void *user, void *block, size_t old_size, size_t new_size) {
  runtime *runtime = user;
  /* One instruction can take long if it builds a large value, so the hook alone is too late. */
  if (new_size >= LARGE_BLOCK && new_size > old_size && runtime->watching &&
      runtime_expired(runtime))
    return NULL;
  serial *head = block ? (serial *)block - 1 : NULL;
  /* Without a block, the old size is a type tag. */
  head = allocator_resize(&runtime->allocator, head, block ? old_size + sizeof *head : 0,
                          new_size ? new_size + sizeof *head : 0);
  if (!head) return NULL;
  *head = ++runtime->allocations;
  return head + 1;
}

uint64_t runtime_serial(lua_State *lua, int index) {
  const void *block = lua_topointer(lua, index);
  if (lua_isthread(lua, index)) {
    block = lua_getextraspace(lua_tothread(lua, index));
  } else if (lua_iscfunction(lua, index)) {
    /* With no upvalue it is a bare address in the program. */
    if (!lua_getupvalue(lua, index, 1)) return 0;
    lua_pop(lua, 1);
  } else if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) {
    return 0;
  }
  return ((const serial *)block)[-1];
}

void runtime_collect(runtime *runtime) {
  lua_gc(runtime->lua, LUA_GCCOLLECT);
  allocator_trim(&runtime->allocator);
}

void runtime_collect_by_generations(runtime *runtime, bool by_generations) {
  if (by_generations)
    lua_gc(runtime->lua, LUA_GCGEN, 0, 0);
  else
    lua_gc(runtime->lua, LUA_GCINC, 0, 0, 0);
}

void *require_memory(lua_State *lua, void *block) {
  if (!block) raise_no_memory(lua);
  return block;
}

/* ---- Limits ---- */

size_t runtime_stack_used(const runtime *runtime) {
  return runtime->stack_base - STACK_ADDRESS();
}

bool runtime_expired(runtime *runtime) {
  cancellation *cancellation = runtime->host.cancellation;
  bool cancelled = runtime->searching
                       ? atomic_load(&cancellation->pending)
                       : atomic_load(&cancellation->requests) != runtime->requests_seen;
  if (cancelled)
    runtime->stop = PZ_ERROR_CANCELLED;
  else if (runtime->deadline > 0 && clock_seconds() >= runtime->deadline)
    runtime->stop = PZ_ERROR_TIME;
  return runtime->stop != PZ_OK;
}

static void on_count(lua_State *lua, lua_Debug *event) {
  (void)event;
  runtime_poll(lua);
}

/* From here on every instruction raises, so no handler or __close can carry on. */
static _Noreturn void raise_limit(lua_State *lua) {
  lua_sethook(lua, on_count, LUA_MASKCOUNT, 1);
  raise_error(lua, "%s", limit_message(runtime_of(lua)->stop));
}

void runtime_poll(lua_State *lua) {
  if (runtime_expired(runtime_of(lua))) raise_limit(lua);
}

void runtime_rethrow_limit(lua_State *lua) {
  runtime *runtime = runtime_of(lua);
  if (runtime->allocator.starved && !runtime->stop) runtime->stop = PZ_ERROR_MEMORY;
  if (runtime->stop) raise_limit(lua);
}

void runtime_watch(runtime *runtime, lua_State *coroutine) {
  lua_sethook(coroutine, on_count, runtime->watching ? LUA_MASKCOUNT : 0, WATCH_INTERVAL);
}

void runtime_begin_search(runtime *runtime, double deadline) {
  runtime->searching = true;
  runtime->deadline = deadline;
}

void runtime_end_search(runtime *runtime) {
  runtime->searching = false;
}

static void start_limits(runtime *runtime) {
  if (!runtime->searching) {
    double limit = runtime->host.time_limit;
    runtime->deadline = limit > 0 ? clock_seconds() + limit : 0;
    runtime->requests_seen = atomic_load(&runtime->host.cancellation->requests);
  }
  bool watching = runtime->deadline > 0 || runtime->host.cancel_scripts;
  if (watching != runtime->watching || runtime->stop) {
    runtime->watching = watching;
    runtime_watch(runtime, runtime->lua);
  }
  runtime->stop = PZ_OK;
  runtime->allocator.starved = false;
  runtime->blame = PZ_ERROR_SCRIPT;
}

/* ---- Errors ---- */

void raise_no_memory(lua_State *lua) {
  runtime_of(lua)->stop = PZ_ERROR_MEMORY;
  raise_limit(lua);
}

static _Noreturn void raise_top(lua_State *lua) {
  lua_error(lua);
  UNREACHABLE();
}

void raise_error(lua_State *lua, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(lua, format, arguments);
  va_end(arguments);
  raise_top(lua);
}

void raise_as(lua_State *lua, pz_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(lua, format, arguments);
  va_end(arguments);
  runtime_of(lua)->blame = status;
  raise_top(lua);
}

/* ---- Calls ---- */

typedef struct protected_call {
  runtime_work *work;
  void *argument;
} protected_call;

static int run_protected(lua_State *lua) {
  const protected_call *protected_call = lua_touserdata(lua, 1);
  lua_settop(lua, 0);
  protected_call->work(lua, protected_call->argument);
  return 0;
}

static pz_status runtime_report(runtime *runtime, int outcome, fault *fault) {
  if (!runtime->stop && (outcome == LUA_ERRMEM || runtime->allocator.starved))
    runtime->stop = PZ_ERROR_MEMORY;
  bool worded = outcome == LUA_ERRRUN && lua_type(runtime->lua, -1) == LUA_TSTRING;
  const char *message = worded ? lua_tostring(runtime->lua, -1) : NULL;
  if (runtime->stop == PZ_ERROR_MEMORY) return fail_for_memory(fault);
  if (runtime->stop == PZ_ERROR_CANCELLED && !runtime->searching && !runtime->shares_cancellation)
    atomic_store(&runtime->host.cancellation->pending, false);
  if (runtime->stop)
    return fail(fault, runtime->stop, "%s", message ? message : limit_message(runtime->stop));
  return fail(fault, runtime->blame, "%s", message ? message : "the script overflowed the stack");
}

pz_status runtime_call(runtime *runtime, runtime_work *work, void *argument, fault *fault) {
  lua_State *lua = runtime->lua;
  start_limits(runtime);
  runtime->calls++;
  runtime->stack_base = STACK_ADDRESS();
  lua_pushcfunction(lua, explain_error);
  lua_pushcfunction(lua, run_protected);
  lua_pushlightuserdata(lua, &(protected_call){work, argument});
  int outcome = lua_pcall(lua, 1, 0, 1);
  pz_status status = outcome == LUA_OK ? PZ_OK : runtime_report(runtime, outcome, fault);
  lua_settop(lua, 0);
  if (runtime->stop) sandbox_recover_lpeg(lua);
  if (runtime->has_key_queues) key_queues_detach(lua);
  runtime->owner->end_call(lua);
  return status;
}

pz_status runtime_open(runtime *runtime, const host *host, const runtime_owner *owner,
                       fault *fault) {
  runtime->owner = owner;
  runtime->host = *host;
  runtime->allocator.memory = host->memory;
  runtime->lua = lua_newstate(runtime_allocate, runtime);
  if (!runtime->lua) return fail_for_memory(fault);
  *(struct runtime **)lua_getextraspace(runtime->lua) = runtime;
  return PZ_OK;
}

void runtime_close(runtime *runtime) {
  if (runtime->lua) lua_close(runtime->lua);
  runtime->lua = NULL;
  if (runtime->allocator.memory) allocator_trim(&runtime->allocator);
  memory *memory = runtime->host.memory;
  sources *sources = &runtime->sources;
  for (size_t i = 0; i < sources->count; i++) {
    memory_free(memory, sources->files[i].module);
    memory_free(memory, sources->files[i].chunk);
    memory_free(memory, sources->files[i].text);
  }
  memory_free(memory, sources->files);
  memory_free(memory, sources->folder);
}

const source *runtime_source(const runtime *runtime, const char *chunk) {
  const sources *sources = &runtime->sources;
  for (size_t i = 0; i < sources->count; i++)
    if (strcmp(sources->files[i].chunk, chunk) == 0) return &sources->files[i];
  return NULL;
}

void runtime_unref(runtime *runtime, int *reference) {
  if (*reference > 0) luaL_unref(runtime->lua, LUA_REGISTRYINDEX, *reference);
  *reference = 0;
}
