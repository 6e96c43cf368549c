/* Calls among the files of engine/api. */
#ifndef API_INTERNAL_H
#define API_INTERNAL_H

#include "api/handles.h"

#include <string.h>

/* Calls the host's `notice`, from any thread; the user is the engine's core. With `once`, a remark
 * that the host has lately had is not repeated. */
void engine_core_notice(void *user, const char *message, bool once);

static inline pz_status puzzle_call(pz_puzzle *puzzle, runtime_work *work, void *argument) {
  return runtime_call(&puzzle->script.runtime, work, argument, &puzzle->engine->fault);
}

/* Frees the idle memory of every puzzle's searches. Returns whether that was enough to try again
 * what failed for lack of memory. */
bool engine_make_room(pz_engine *engine);

/* Pushes a host's value, in a protected call. */
void push_host_value(lua_State *lua, const pz_value *value);

/* ---- Cases ---- */

/* The next case, which case_prepare() has yet to set up; NULL at the end. */
pz_status reader_take(pz_reader *reader, pz_case **level);
/* Reads on until `count` cases are read, or the input ends, and keeps none. Only `watch` applies.
 */
pz_status reader_pass_over(pz_reader *reader, const pz_batch_options *options, uint64_t count);
/* A reader of the same text, from its start, in a new replica. Free that with the reader's puzzle.
 */
pz_status reader_open_replica(const pz_reader *original, pz_reader **reader, fault *fault);
/* Whether a failure is one case's own, so that the next may still be good. */
static inline bool is_case_error(pz_status status) {
  return status == PZ_ERROR_INPUT || status == PZ_ERROR_SCRIPT;
}
/* Whether there may be another case. */
bool reader_has_text_left(const pz_reader *reader);
/* Takes back the case that was taken last, to give it again without reading it twice. */
void reader_give_back(pz_reader *reader, pz_case *level);
/* Makes case `number` the next. `place` is where some reader of this text stood before it. */
void reader_go_back(pz_reader *reader, uint64_t number, reader_place place);
/* Frees a case that was given back, and goes back to the place before it. */
void reader_forget_given_back(pz_reader *reader);

/* case_prepare(), with other rules than the engine's. */
pz_status case_prepare_with(pz_case *level, pz_reader *reader, pz_rules_mode rules);
/* Leaves the case as it was read. It must have no search or position. */
void case_unprepare(pz_case *level);
/* With no value and no setup; NULL if there is no memory. */
pz_case *case_new(pz_puzzle *puzzle, uint64_t number);
/* Frees the spare one. */
void case_destroy(pz_case *level);
/* In a protected call: copies the `title` of the value at `index`, if it has one. */
void case_take_title(lua_State *lua, pz_case *level, int index);
/* Sets the carried fields. */
pz_status case_derive(pz_case *level, pz_word *state);
void case_forget_solutions(pz_case *level);
/* The first keeps those that a case is using. */
void puzzle_forget_shared(pz_puzzle *puzzle);
void puzzle_forget_all_shared(pz_puzzle *puzzle);

/* ---- Positions ---- */

typedef struct state_source {
  pz_state *state;
  const void *given;
} state_source;

/* Makes a position whose fields `fill` writes, in a protected call with a state_source. */
pz_status state_from_source(pz_case *level, runtime_work *fill, const void *given,
                            pz_state **state);

/* ---- Searches ---- */

/* Called before each slice of a search. It may change the allowance's threads, `crowded` and
 * `pause_at`; false ends the step with the search still running. */
typedef bool pacer(void *user, allowance *allowance, double now);

typedef enum search_aim {
  AIM_AS_ASKED, /* By the options and the rules. */
  AIM_EXACT,    /* The same, but not content with any solution. */
  AIM_CENSUS,
  AIM_LISTING
} search_aim;

pz_status search_begin(pz_case *level, const pz_word *start, const pz_solve_options *options,
                       search_aim aim, pz_search **made);
/* For one that has left its case. */
void search_destroy(pz_search *search);
/* Runs the solver and sets the result's figures. Leaves a cancellation pending. `pace` may be
 * NULL. */
pz_status search_advance(pz_search *search, double seconds, pacer *pace, void *user);
/* In answer.c: sets the result's words. */
pz_status search_conclude(pz_search *search);
const pz_word *search_final_state(const pz_search *search); /* NULL without a path. */
const char *limit_answer(pz_limit limit);
/* In trace.c; the user is the search. */
void search_trace(void *user, const trace_step *step);

#endif
