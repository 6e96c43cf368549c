/* A level editor's loop: after each edit it asks whether the level can still be solved, and never
 * waits longer than a frame can spare. Each line of input, "ROW COLUMN", adds or removes a rock.
 *
 *   cc editor.c $(pkg-config --cflags --libs puzzle-engine) -o editor && ./editor ice.lua */
#include <puzzle_engine.h>
#include <puzzle_rules.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The override: ice.lua's `moves`, in C ---- */

typedef struct rink {
  const pz_field *row, *column;
  const char *ice;
  int64_t height, width;
} rink;

static bool is_open(const rink *rink, int64_t row, int64_t column) {
  return row >= 0 && row < rink->height && column >= 0 && column < rink->width &&
         rink->ice[row * rink->width + column] != '#';
}

static size_t slide(pz_call *call, const pz_word *states, size_t count, pz_successors *out) {
  static const char *const NAMES[] = {"u", "d", "l", "r"};
  static const int DOWN[] = {-1, 1, 0, 0}, RIGHT[] = {0, 0, -1, 1};
  const rink *rink = call->data;
  size_t done = 0;
  for (; done < count && pz_has_room(out, 4); done++) {
    const pz_word *here = states + done * call->words;
    for (int way = 0; way < 4; way++) {
      int64_t row = pz_get(here, rink->row, 0), column = pz_get(here, rink->column, 0);
      if (!is_open(rink, row + DOWN[way], column + RIGHT[way])) continue;
      do {
        row += DOWN[way];
        column += RIGHT[way];
      } while (is_open(rink, row + DOWN[way], column + RIGHT[way]));
      pz_word *there = pz_move(out, states, done, call->words, NAMES[way], 1);
      pz_put(there, rink->row, 0, row);
      pz_put(there, rink->column, 0, column);
    }
  }
  return done;
}

static const void *bind_rink(pz_binding *binding, pz_hooks *hooks) {
  size_t length;
  rink *rink = binding->allocate(binding, sizeof *rink);
  if (!rink) return NULL;
  rink->row = binding->field(binding, "row");
  rink->column = binding->field(binding, "column");
  rink->ice = binding->text(binding, "ice", &length);
  hooks->moves = slide;
  bool bound = rink->row && rink->column && rink->ice &&
               binding->integer(binding, "height", &rink->height) &&
               binding->integer(binding, "width", &rink->width);
  return bound ? rink : NULL;
}

static const pz_rules ICE_RULES = {.version = PZ_RULES_VERSION,
                                   .puzzle = "ice",
                                   .fingerprint = "1d5e42c62929dd14",
                                   .bind = bind_rink};

/* ---- The editor ---- */

enum { SIDE = 6 };
static const double SECONDS_A_FRAME = 0.002;

static pz_status make_case(pz_puzzle *puzzle, char map[SIDE][SIDE], pz_case **level) {
  pz_value rows[SIDE], value = {.type = PZ_VALUE_TABLE, .items = rows, .length = SIDE};
  for (int row = 0; row < SIDE; row++)
    rows[row] = (pz_value){.type = PZ_VALUE_TEXT, .text = map[row], .length = SIDE};
  return pz_case_from_value(puzzle, &value, level);
}

static pz_status judge(pz_case *level) {
  pz_search *search;
  pz_status status = pz_search_new(level, NULL, NULL, &search);
  while (!status && pz_search_result(search)->outcome == PZ_RUNNING)
    status = pz_search_step(search, SECONDS_A_FRAME); /* A real editor draws a frame here. */
  if (status) return status;
  const pz_result *result = pz_search_result(search);
  printf("%s (rules: %s)\n", result->answer, result->stats->rules);
  return PZ_OK;
}

static bool edit(char map[SIDE][SIDE]) {
  char line[64], *rest;
  if (!fgets(line, sizeof line, stdin)) return false;
  unsigned long row = strtoul(line, &rest, 10) - 1, column = strtoul(rest, NULL, 10) - 1;
  if (row < SIDE && column < SIDE) map[row][column] = map[row][column] == '#' ? '.' : '#';
  return true;
}

static void print_notice(void *user, const char *message) {
  (void)user;
  fprintf(stderr, "%s\n", message);
}

int main(int count, char **words) {
  pz_engine_options options;
  pz_engine_options_init(&options, sizeof options);
  options.memory_limit = 64 << 20;
  options.script_time_limit = 5;
  options.notice = print_notice;

  pz_engine *engine;
  pz_puzzle *puzzle = NULL;
  if (pz_engine_new(&options, &engine)) return 1;
  pz_status status = pz_engine_add_rules(engine, &ICE_RULES);
  if (!status) status = pz_puzzle_load_file(engine, count > 1 ? words[1] : "ice.lua", &puzzle);

  char map[SIDE][SIDE];
  memset(map, '.', sizeof map);
  while (!status) {
    pz_case *level;
    status = make_case(puzzle, map, &level);
    if (!status) status = judge(level);
    pz_case_free(level); /* With its search. */
    if (!status && !edit(map)) break;
  }
  if (status) fprintf(stderr, "%s\n", pz_engine_error(engine));
  pz_engine_free(engine);
  return status ? 1 : 0;
}
