#include "workbench/team.h"

pz_status team_open(team *team, pz_puzzle *puzzle) {
  pz_engine *engine = puzzle->engine;
  *team = (struct team){.puzzle = puzzle, .size = engine->threads};
  team->hands = memory_new(engine->memory, team->size * sizeof *team->hands);
  if (!team->hands) return fail_for_memory(&engine->fault);
  for (size_t i = 0; i < team->size; i++) team->hands[i].team = team;
  mutex_init(&team->lock);
  return PZ_OK;
}

void team_rest(team *team) {
  for (hand *hand = team->hands; hand < team->hands + team->size; hand++) {
    graph_free(&hand->graph);
    if (hand->puzzle != team->puzzle) pz_puzzle_free(hand->puzzle);
    *hand = (struct hand){.team = team};
  }
}

void team_close(team *team) {
  team_rest(team);
  mutex_destroy(&team->lock);
  memory_free(team->puzzle->engine->memory, team->hands);
}

static void *do_work(void *argument) {
  hand *hand = argument;
  hand->team->work(hand, hand->team->user);
  return NULL;
}

void team_run(team *team, size_t most, void (*work)(hand *hand, void *user), void *user) {
  team->work = work;
  team->user = user;
  hand *end = team->hands + (most < team->size ? most : team->size);
  /* The others take the share of a thread that cannot be had. */
  for (hand *hand = team->hands + 1; hand < end; hand++)
    hand->started = thread_start(&hand->thread, do_work, hand);
  do_work(team->hands);
  for (hand *hand = team->hands + 1; hand < end; hand++)
    if (hand->started) thread_join(hand->thread);
}

pz_status hand_prepare(hand *hand, fault *fault) {
  if (hand->team->size == 1) hand->puzzle = hand->team->puzzle;
  return hand->puzzle ? PZ_OK : puzzle_replicate(hand->team->puzzle, &hand->puzzle, fault);
}
