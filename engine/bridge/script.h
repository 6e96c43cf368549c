/* A puzzle's file, loaded into a sandbox of its own: its definition, options and reader. */
#ifndef BRIDGE_SCRIPT_H
#define BRIDGE_SCRIPT_H

#include "base/text.h"
#include "sandbox/runtime.h"

/* The text that a case comes from, to give bad input a line and a column. */
typedef struct origin {
  const char *name, *text;
  size_t length;
  int64_t begin; /* Of the case, from 1. */
} origin;

typedef struct example {
  const char *input;
  size_t input_length;
  int64_t cost;               /* -1 if not given. */
  const char *count, *answer; /* NULL if not given. */
  bool unsolvable, has_score;
  int64_t score;
  const char *const *options; /* Name, value, name, value, ..., NULL. */
} example;

typedef struct script {
  runtime runtime;

  const origin *origin;        /* NULL unless a case is being read or set up. */
  struct expansion *expansion; /* The call of `moves` in progress. */
  struct answering *answering; /* The call of `answer` in progress. */
  struct views *hooked;        /* The positions of the hook in progress. */
  struct view *lent;           /* Positions that end with the current call. */
  int lent_anchor;

  /* These point into Lua values that live as long as the script. */
  const char *path, *name, *about;
  const pz_option_info *options;
  const example *examples;
  const pz_legend_entry *legend;
  size_t option_count, example_count, legend_count;
  char fingerprint[17];
  bool has_answer, reads_answers, has_propose, has_edits, has_fitness, shares, shares_all;

  /* References: what the file returned, the checked copy of it, the values of the options, and
   * the puzzle's `answer`. */
  int returned, definition, values, answer;
  uint64_t generation; /* Goes up whenever an option is set. */
  uint64_t rare_calls; /* Of `setup`, `propose` and `read_answer`, so far. */
} script;

/* `script` starts as zeros, and must not move. Closing is safe after a failure. */
pz_status script_load_file(script *script, const host *host, const char *path, fault *fault);
pz_status script_load_text(script *script, const host *host, const char *name, const char *text,
                           size_t length, fault *fault);
/* The same files again, with no option set. `original` must outlive the replica. */
pz_status script_replicate(script *replica, const host *host, const script *original, fault *fault);
void script_close(script *script);

static inline script *script_of(lua_State *lua) {
  return (script *)runtime_of(lua);
}

/* A `value` of NULL restores the default. `file` is where it came from, or NULL. */
pz_status script_set_option(script *script, const char *name, const char *file, const char *value,
                            size_t length, fault *fault);

/* Appends the text of a random case. Each call of `random` scales one value from `draw`. */
pz_status script_propose(script *script, uint64_t (*draw)(void *user), void *user, text *proposal,
                         fault *fault);

/* ---- For work in a protected call ---- */

/* Pushes the options as `setup` takes them. Raises if a required one is missing. */
void script_push_options(lua_State *lua);

#endif
