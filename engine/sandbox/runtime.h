/* A Lua state that answers to an engine's limits. All work in it goes through runtime_call(). */
#ifndef SANDBOX_RUNTIME_H
#define SANDBOX_RUNTIME_H

#include "base/fault.h"
#include "sandbox/allocator.h"

#include <lauxlib.h>
#include <lua.h>

/* A search stops for a request made at any time; any other script, for one made while it runs. */
typedef struct cancellation {
  atomic_bool pending;
  atomic_uint requests;
} cancellation;

/* What an engine gives its scripts. */
typedef struct host {
  memory *memory;
  cancellation *cancellation;
  double time_limit; /* For each call outside a search; 0 for none. */
  bool cancel_scripts;
  void (*notice)(void *user, const char *message, bool once);
  void *user;
  bool (*read_module)(void *user, const char *name, pz_writer *write, void *sink); /* Or NULL. */
  void *module_user;
} host;

/* The script's main file, or one that it requires. */
typedef struct source {
  char *module; /* NULL for the main file. */
  char *chunk;  /* "@" and the path. */
  char *text;
  size_t length;
} source;

typedef struct sources {
  source *files; /* The main file is first. */
  size_t count;
  char *folder;                   /* Where `require` looks; NULL for nowhere. */
  const struct sources *original; /* If not NULL, `require` takes its files from these instead. */
  bool complete;                  /* The main file has run, and no more files may be loaded. */
} sources;

typedef enum list_use { LIST_RESIZE, LIST_IPAIRS } list_use;

/* What the code that owns a runtime adds to it. */
typedef struct runtime_owner {
  /* Words an error, argument 1, that is not text. False if it knows no such value. */
  bool (*explain_value)(lua_State *lua);
  /* May raise if argument 1, which is no table, is a userdata that cannot be used in this way. */
  void (*check_list)(lua_State *lua, list_use use);
  /* Runs as every call ends, even after an error. It must not fail. */
  void (*end_call)(lua_State *lua);
  luaL_Reg module; /* One in C, which only the built-in modules can require. */
} runtime_owner;

typedef struct runtime {
  lua_State *lua;
  host host;
  allocator allocator;
  const runtime_owner *owner;
  sources sources;
  /* Other threads obey the same cancellation, so a call that it stops must leave it pending. */
  bool shares_cancellation;
  bool muted;      /* `print` is dropped. */
  pz_status blame; /* What a plain Lua error in the current call counts as. */

  uint64_t allocations;
  bool has_key_queues;
  lua_Integer objects_shown;                   /* By `tostring` and its like. */
  bool warns, collector_stopped, generational; /* As the script has set them. */

  uint64_t calls; /* So far. */
  pz_status stop; /* A limit that the script has met, and may not catch. */
  bool searching, watching;
  double deadline;
  unsigned requests_seen;
  uintptr_t stack_base; /* Where the C stack stood as the current call began. */

  /* Where math.random draws from, if not from its own generator. */
  uint64_t (*draw)(void *user);
  void *draw_user;
  uint64_t random; /* The state of math.random. */
} runtime;

/* `runtime` starts as zeros, and must not move. Closing is safe after a failure. */
pz_status runtime_open(runtime *runtime, const host *host, const runtime_owner *owner,
                       fault *fault);
void runtime_close(runtime *runtime);

static inline runtime *runtime_of(lua_State *lua) {
  return *(runtime **)lua_getextraspace(lua);
}

/* Work finds an empty stack and may raise any error, so it must own nothing that needs freeing.
 * Calls do not nest. */
typedef void runtime_work(lua_State *lua, void *argument);
pz_status runtime_call(runtime *runtime, runtime_work *work, void *argument, fault *fault);

/* Between these, calls share one deadline (0 for none) in place of the host's time limit, and
 * stop for a cancellation that is pending. */
void runtime_begin_search(runtime *runtime, double deadline);
void runtime_end_search(runtime *runtime);

/* Frees garbage, and what was paid for in advance. */
void runtime_collect(runtime *runtime);
/* That is quicker where garbage dies young, and reuses memory that is still in the cache. But each
 * collection is done in one piece, so it does not suit a host's short steps. */
void runtime_collect_by_generations(runtime *runtime, bool by_generations);

/* Drops a reference from luaL_ref(), and sets it to 0, which stands for none. Cannot fail. */
void runtime_unref(runtime *runtime, int *reference);

/* The file whose chunk has this name; NULL if it is none of the script's. */
const source *runtime_source(const runtime *runtime, const char *chunk);

/* ---- For work in a protected call ---- */

/* A number that is greater for a table, closure or coroutine that was made later; else 0. */
uint64_t runtime_serial(lua_State *lua, int index);

/* The bytes of C stack that the current call has taken so far. */
size_t runtime_stack_used(const runtime *runtime);

/* Whether time is up or the host has cancelled. */
bool runtime_expired(runtime *runtime);
/* Raises if so, or if the script has met a limit before. For loops that no hook can reach. */
void runtime_poll(lua_State *lua);
/* After an error was caught: raises again if a limit was behind it. */
void runtime_rethrow_limit(lua_State *lua);
/* Puts a coroutine under the current call's limits, with a whole interval until they are polled. */
void runtime_watch(runtime *runtime, lua_State *coroutine);

_Noreturn void raise_no_memory(lua_State *lua);
/* The formats are lua_pushfstring()'s. The message names the script's line that is running. */
_Noreturn void raise_error(lua_State *lua, const char *format, ...);

/* Raises a message that has its place already, or needs none, as a failure of this kind. */
_Noreturn void raise_as(lua_State *lua, pz_status status, const char *format, ...);

/* Returns `block`, or raises if it is NULL. */
void *require_memory(lua_State *lua, void *block);

#endif
