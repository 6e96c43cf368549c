/* The structs behind the public handles, and the calls that the library's own parts share.
 * Whatever fails here leaves its message in the engine, as a public function does. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "bridge/binding.h"
#include "search/monitor.h"

#define PROGRESS_INTERVAL 0.1 /* Seconds between calls of a host's `progress`. */

/* A place in a parent's list. It is the first member of each handle. */
typedef struct child {
  struct child *next, **back;
} child;

static inline void child_adopt(child **first, child *added) {
  *added = (child){*first, first};
  if (*first) (*first)->back = &added->next;
  *first = added;
}

static inline void child_leave(child *leaving) {
  *leaving->back = leaving->next;
  if (leaving->next) leaving->next->back = leaving->back;
}

/* Something that another part of the library keeps with a handle. `release` is called before the
 * handle, or anything below it, is freed. */
typedef struct attachment {
  void *data;
  void (*release)(void *data);
} attachment;

static inline void attachment_release(attachment *attachment) {
  if (attachment->release) attachment->release(attachment->data);
  *attachment = (struct attachment){0};
}

/* What an engine has in common with the engines of its replicas. */
typedef struct engine_core {
  memory memory;
  cancellation cancellation;
  pz_engine_options options; /* Its strings are copies. */
  registered_rules registered;
  void **shared_objects;
  size_t shared_object_count;
  mutex lock;         /* Around notices. */
  uint64_t heard[64]; /* Hashes of the latest notices that are given once. */
  size_t heard_count;
} engine_core;

struct pz_engine {
  engine_core *core;
  memory *memory;
  uint32_t threads; /* That its searches may use. */
  bool is_replica;
  bool leaves_cancellation; /* Pending, since other threads have yet to see it. */
  fault fault;
  child *puzzles;
};

enum { SHARED_SETUPS = 8 };

struct pz_puzzle {
  child child;
  pz_engine *engine;
  script script;         /* Has the name, path and examples. */
  struct builds *builds; /* A replica borrows its original's. */
  workspace *workspace;
  runner runner; /* For single positions. Attach it before each use. */
  struct option_setting {
    text value, file;             /* `bytes` is NULL in one that is not given. */
  } * settings;                   /* One for each option. */
  event_names forbidden;          /* From pz_puzzle_set_without(). */
  text compiled;                  /* From pz_puzzle_compile(). */
  struct profile_report *profile; /* From pz_puzzle_finish_profile(). */
  const example *example;         /* Whose options are set in place of those; or NULL. */
  child *readers, *cases;
  /* For quick cases, allocating these would be much of the work. */
  pz_search *spare_search;
  pz_case *spare_case;
  attachment attachment;

  /* Setups that cases share, the latest used first. */
  struct shared_setup {
    setup *setup;
    int key; /* A reference. */
    uint64_t generation;
  } shared[SHARED_SETUPS];
};

/* How far a reader has read. */
typedef struct reader_place {
  uint64_t read;    /* Cases so far. */
  int64_t position; /* Where the next is looked for, from 1. */
  bool is_lost;     /* A bad case begins there instead, and its end cannot be told. */
} reader_place;

struct pz_reader {
  child child;
  pz_puzzle *puzzle;
  origin origin;
  int kept, next_case, options; /* References. */
  uint64_t generation;          /* Of the options. */
  bool is_counted;              /* The first line holds only the number of cases. */
  reader_place place;
  uint64_t number;     /* Of the case that it gives next. Any before that are read first. */
  pz_case *given_back; /* A case that was read and has to be given again; or NULL. */
  bool is_rewound;     /* It went back or was cut short, so the script may remember too much. */
  bool keeps_going;    /* It gives a case that it refuses like any other, with a `refusal`. */
  pz_reader *scout;    /* In a replica, for finding where such a case ends; NULL until then. */
  attachment entry, pack;
};

/* A copy of a solution's path, in one block. */
typedef struct kept_solution {
  struct kept_solution *next;
  bool optimal;
  size_t move_count;
  uint32_t *choices; /* As in solution_move. */
  pz_word states[];
} kept_solution;

struct pz_case {
  child child;
  pz_puzzle *puzzle;
  setup *setup;
  const problem *problem; /* The setup's. */
  pz_word *start;         /* Sorted and derived, but not settled. */
  bool is_prepared;       /* It has all three. */
  uint64_t number;
  int value;           /* A reference to what `setup` takes. */
  char *title;         /* NULL if it has none. */
  fault *refusal;      /* Why the reader gave it no value; or NULL. */
  int64_t begin, end;  /* Its place in the reader's text, and the place after it. */
  reader_place before; /* Where that reader stood before it. */
  child *states, *searches;
  struct case_census *census;
  kept_solution *solutions; /* The latest first. Hints take them over. */
  attachment hints, attachment;
};

/* Names, one after another, each with its zero byte; and a list of them once all are there. */
typedef struct names {
  text text;
  const char **list;
} names;

struct pz_state {
  child child;
  pz_case *level;
  text drawing, saved;
  bool drawn;
  /* The legal moves, once they are asked for, and the state that each leads to. */
  bool listed;
  size_t move_count;
  pz_move_info *moves;
  pz_word *successors;
  names names;
  int events;       /* A reference to those of all the moves; 0 until they are asked for. */
  pz_value *values; /* What pz_state_value() gave last. */
  pz_word *ordered; /* With unordered fields: room for a copy, after the words. */
  pz_word words[];
};

struct pz_search {
  child child;
  pz_case *level;
  solver *solver; /* Its solution has the path's states. */
  pz_solve_options options;
  pz_result result;
  pz_stats stats;
  names names;
  text answer, best, trace;
  bool wants_moves, named, concluded;
  uint64_t named_solution; /* Of those that the solver has listed. */
  uint64_t work_counted;
  double next_progress; /* By clock_seconds(); 0 before the first step. */
};

/* ---- Engines ---- */

/* Whether a cancellation is pending. It then counts as reported, unless other threads are at
 * work: the calling thread asks again once they have ended. */
bool engine_take_cancellation(pz_engine *engine);
/* Fails if a cancellation is pending, and leaves it so. */
pz_status engine_check_cancellation(pz_engine *engine);

/* Refuses a call that lacks an argument. `engine` may be NULL. */
pz_status engine_refuse_null(pz_engine *engine, const char *function);

/* Fills a host's options struct of any size. */
void options_give(void *options, size_t size, const void *defaults);
/* Copies as much of a host's options struct as it has over `defaults`. `given` may be NULL.
 * False if the host never initialised it: going on would silently drop its limits. */
bool options_take(void *defaults, size_t size, const void *given);
pz_status engine_refuse_options(pz_engine *engine);

/* ---- Puzzles ---- */

/* The same puzzle with the same options, for another thread: it has an engine of its own, with one
 * thread, that shares the original's memory limit, cancellation, rules and builds. Every function
 * works on it. Any thread may make one, while no option or rules are being set. A failure is
 * described in `fault`. Free it with pz_puzzle_free(), before the original. */
pz_status puzzle_replicate(const pz_puzzle *original, pz_puzzle **replica, fault *fault);

/* Sets the options as an example has them, and the others to their defaults; NULL goes back to
 * those that the host set. */
pz_status puzzle_use_example(pz_puzzle *puzzle, const example *example);

/* Frees what only saves time: garbage, idle search memory, and shared setups. */
void puzzle_trim(pz_puzzle *puzzle);

/* Between these, the puzzle's Lua stops at `deadline` (0 for none) or on a cancellation, with
 * PZ_ERROR_TIME or PZ_ERROR_CANCELLED. The alarm is for a runner or an allowance. Outside them,
 * each call into Lua has the engine's script_time_limit. They do not nest. */
alarm_clock puzzle_begin_work(pz_puzzle *puzzle, double deadline);
void puzzle_end_work(pz_puzzle *puzzle);
/* The deadline for work that is to pause at `pause_at` (0 for never): a hook that does not return
 * may overrun that by the engine's script_time_limit. */
double puzzle_step_deadline(const pz_puzzle *puzzle, double deadline, double pause_at);

/* ---- Cases and positions ---- */

/* A reader for a replica, over the same text as `original`. */
pz_status reader_replicate(const pz_reader *original, pz_puzzle *replica, pz_reader **reader);
/* The case's own text, which is not ended by a zero byte. */
const char *reader_text_of(const pz_reader *reader, const pz_case *level, size_t *length);
/* Gives a case that was only read its setup and start, unless it has them. */
pz_status case_prepare(pz_case *level, pz_reader *reader);

/* The same case from a `setup` of its own, which shares nothing and is served by `rules`. */
pz_status case_remake(pz_case *level, pz_rules_mode rules, pz_case **remade);

/* The same, served as the case is, and without the moves that have one of these events. */
pz_status case_remake_without(pz_case *level, const event_names *events, pz_case **remade);

/* Has every hook compiled that can be, and waits for that. It gives no notice: the setup's
 * `served_by` and `not_compiled` tell the result. For a case of PZ_RULES_AUTO or PZ_RULES_LUA. */
pz_status case_compile(pz_case *level);

/* The puzzle's runner, attached to this case and under the engine's limits. Pass what it returns
 * through case_runner_result(), which gives the engine the message. */
runner *case_runner(pz_case *level);
pz_status case_runner_result(pz_case *level, pz_status status);

/* Begins work on the case under the host's limits. `options` is borrowed, and may be NULL.
 * `deadline` is by clock_seconds(); 0 for none. */
void monitor_begin(monitor *monitor, pz_case *level, const pz_solve_options *options,
                   double deadline);
/* Gives the engine a failure's message, and returns `status`. */
pz_status monitor_end(monitor *monitor, pz_status status);

/* Fills `options` from the host's, which may be NULL, and checks them. */
pz_status solve_options_take(pz_engine *engine, const pz_solve_options *given,
                             pz_solve_options *options);

/* As pz_solve() from the start, but for the cheapest path or the count, even where the options or
 * the rules would take any solution. The options are from solve_options_take(). */
pz_status solve_exactly(pz_case *level, const pz_solve_options *options, pz_search **search);

/* Keeps a solution that has a path. False if memory ran out. */
bool case_keep_solution(pz_case *level, const solution *solution);

/* `words` is a whole state of the case's layout. */
pz_status state_from_words(pz_case *level, const pz_word *words, pz_state **made);

/* Lists the names that `names->text` holds. False if memory ran out, now or before. */
bool names_finish(names *names, size_t count);
void names_free(names *names);

static inline bool is_one_character(const char *name) {
  if (!*name++) return false;
  while ((*name & 0xc0) == 0x80) name++;
  return !*name;
}

/* Whether moves with this name are printed apart. Digits that touch would read as one number. */
static inline bool needs_spaces(const char *name) {
  return is_digit_byte(*name) || !is_one_character(name);
}

#endif
