/* What the tests of the public API share. They use it as a host does. */
#ifndef HOST_FIXTURE_H
#define HOST_FIXTURE_H

#include "puzzle_engine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define OK(call) assert_int_equal((call), PZ_OK)
#define REFUSED(engine, call, words)                                                               \
  do {                                                                                             \
    assert_int_equal((call), PZ_ERROR_USAGE);                                                      \
    assert_non_null(strstr(pz_engine_error(engine), words));                                       \
  } while (0)

/* A case of WALK that takes more than a moment. */
#ifdef HASH_ALWAYS_COLLIDES
#define WIDE "60"
enum { WIDE_COST = 118 };
#else
#define WIDE "300"
enum { WIDE_COST = 598 };
#endif

#define WALK "tests/puzzles/walk.lua"

typedef struct fixture {
  pz_engine *engine;
  pz_puzzle *puzzle;
  pz_case *level;
} fixture;

static inline fixture open_case(const pz_engine_options *options, const char *path,
                                const char *text) {
  fixture made;
  OK(pz_engine_new(options, &made.engine));
  OK(pz_puzzle_load_file(made.engine, path, &made.puzzle));
  OK(pz_case_from_text(made.puzzle, text, PZ_WHOLE_STRING, &made.level));
  return made;
}

static inline pz_engine_options engine_defaults(void) {
  pz_engine_options options;
  pz_engine_options_init(&options, sizeof options);
  return options;
}

static inline pz_solve_options solve_with(pz_algorithm algorithm) {
  pz_solve_options options;
  pz_solve_options_init(&options, sizeof options);
  options.algorithm = algorithm;
  return options;
}

#endif
