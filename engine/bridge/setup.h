/* What one call of a puzzle's `setup` made: checked, and turned into a problem for the searches. */
#ifndef BRIDGE_SETUP_H
#define BRIDGE_SETUP_H

#include "bridge/script.h"
#include "compiled/warmup.h"
#include "search/solver.h"

/* Places in a setup's anchor, the table that keeps its Lua values. Hook h is at h + 1. */
typedef enum slot {
  SLOT_START = HOOK_COUNT + 1,
  SLOT_SPELL,
  SLOT_SHOW,
  SLOT_WRITE,
  SLOT_BACKWARD,
  SLOT_RULES,
  SLOT_CASE,
  SLOT_OPTIONS,
  SLOT_NAMES, /* Of the fields, their members and their enums. */
  SLOT_MOVE,
  SLOT_KEPT,       /* A list of whatever bound rules need kept. */
  SLOT_COPY,       /* What compiled rules copied of the values that the hooks captured. */
  SLOT_OLD_COPIES, /* A list of those that an open case may still point into. */
  SLOT_VIEWS       /* And those after it. */
} slot;

typedef struct setup {
  problem problem; /* First, so that a problem leads to its setup. */
  hook_table hooks;
  shared_tables tables;
  script *script;
  int anchor;
  size_t users;
  const pz_field_info *infos; /* Of each field, for a host. */
  bool has_spell, has_show, has_write;
  event_names incidental; /* Events that make no solution a different one. */
  struct views *views;    /* NULL until Lua first sees a position. */

  /* How C rules are bound: see bridge/binding.h. */
  struct builds *builds;
  pz_rules_mode mode;
  setup_warmup warmup;
  bool compile_pending;
  bool misfits;                      /* The host's compiled rules do not fit it. */
  const char *served_by[HOOK_COUNT]; /* "c", "compiled" or "vm"; NULL for Lua. */
  const char *not_compiled;          /* Why a hook stays in Lua; may be NULL. */
  bool has_copy, was_stale;
  bool copy_is_private; /* Only a rare call can reach what was copied. */
  bool label_escaped;   /* `moves` has handed out a table or a function as a label. */
  uint64_t checked_call,
      checked_rare_call; /* The script's counts when the copy was last current. */

  /* Setups that serve this one's searches, and so are compiled and kept current with it. */
  struct setup *companion;     /* The first; each has the next. */
  struct setup *widened;       /* One of them, or NULL. */
  const struct setup *forward; /* If this is a companion that goes backward: its owner. */
  void **blocks;               /* Freed with the setup. */
  size_t block_count;
} setup;

/* Gives up one use. The last frees the setup; no search of it may then be open. */
void setup_release(setup *setup);

/* The owner takes over the caller's use of the companion. */
void setup_add_companion(setup *owner, setup *companion);
void setup_drop_companion(setup *owner, setup *companion);

/* "lua", "vm", "compiled" or "c". */
static inline const char *setup_rules_name(const setup *setup, hook hook) {
  return setup->served_by[hook] ? setup->served_by[hook] : "lua";
}

/* The hook whose moves a player makes. */
static inline hook setup_player_hook(const setup *setup) {
  return setup->problem.defined[HOOK_STEPS] ? HOOK_STEPS : HOOK_MOVES;
}

/* ---- Words for people. Each appends to `out`. ---- */

/* The name of the move that `hook`, HOOK_MOVES or HOOK_STEPS, makes from `here` to `there`. */
pz_status setup_name_move(setup *setup, hook hook, const pz_word *here, solution_move move,
                          const pz_word *there, text *out, fault *fault);
/* The puzzle's drawing, or else the fields. */
pz_status setup_show(setup *setup, const pz_word *state, text *out, fault *fault);
/* The text of a case that starts here, if there is one; PZ_ERROR_USAGE without `write`. */
pz_status setup_write(setup *setup, const pz_word *state, text *out, fault *fault);
/* One line, such as "cell=4 pegs=[1,3] boxes={7,9}". */
void describe_state(const layout *layout, const pz_word *state, text *out);
void describe_part(const pz_word *state, pz_spot spot, text *out);

/* ---- For work in a protected call ---- */

/* Runs `setup` on the case and options at these absolute indexes. *made is set, with one user,
 * as soon as there is something to release, even if an error follows. */
void setup_create(lua_State *lua, int level, int options, setup **made);

/* Fills `state` from the rules' `start`, for the case at this index: sorted, but not derived. */
void setup_read_start(lua_State *lua, setup *setup, int level, pz_word *state);

/* Pops a table of other rules for the same case and options. */
void setup_from_rules(lua_State *lua, const setup *original, setup **made);

/* The same rules over a layout whose `pieces` field also takes `absent`. */
void setup_widen(lua_State *lua, const setup *original, setup **made);

/* Zeroed memory that lives as long as the setup; NULL if there is none. Never raises. */
void *setup_allocate(setup *setup, size_t size);

/* Appends the names of `count` moves, each with its zero byte. Move i leads from states[i] to
 * states[i + 1]. */
void name_path(lua_State *lua, setup *setup, const pz_word *states, const solution_move *moves,
               size_t count, text *out);
/* The same for all that the player's hook makes of `here`. */
void name_successors(lua_State *lua, setup *setup, const pz_word *here, const pz_successors *next,
                     text *out);

/* Returns the value's type. */
int setup_push(lua_State *lua, const setup *setup, int slot);

/* Whether the table that `setup` returns may have this key. */
bool is_key_of_rules(const char *name);

#endif
