/* The verbs, in the order of --help. */
#include "command.h"

static const flag CENSUS_FLAGS[] = {{"census", NULL, "Count the states at each depth", 0}, {0}};
static const verb CENSUS_VERB = {"analyze", "PUZZLE.lua [INPUT]", "Count states", 1, 2,
                                 true,      CENSUS_FLAGS,         run_census};

const verb *const VERBS[] = {&SOLVE_VERB, &COMPILE_VERB, &CENSUS_VERB, NULL};
