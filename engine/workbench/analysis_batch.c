/* pz_analyze_all(): many cases, on all threads.
 *
 * The caller's thread finds where the next cases begin. The team then analyzes those in a wave,
 * after which they are delivered in order. A case that failed or ran short of memory in company is
 * done again alone, so that results do not depend on the threads. */
#include "workbench/memo.h"
#include "workbench/team.h"

enum { CASES_PER_HAND = 256 };
static const double WAVE_SECONDS = 0.5; /* After this no case is begun, so that output flows. */

typedef struct errand {
  int64_t position;
  uint64_t number;
  survey *survey;
} errand;

typedef struct wave {
  pz_reader *reader;
  survey_options options;
  pz_batch_options batch;
  bool (*deliver)(void *user, const pz_analysis *analysis);
  team team;
  graph graph; /* For cases that are done alone. */
  errand *errands;
  size_t count, taken;
  double closes_at;
  bool read_all, ended;
} wave;

static void watch(const wave *wave, uint64_t number, bool working) {
  if (wave->batch.watch) wave->batch.watch(wave->batch.user, number, working);
}

static pz_status run_errand(const wave *wave, pz_reader *reader, graph *graph, errand *errand) {
  reader->position = errand->position;
  reader->number = errand->number;
  pz_case *level;
  watch(wave, errand->number, true);
  pz_status status = pz_reader_next(reader, &level);
  watch(wave, errand->number, true);
  if (level) status = survey_case(level, graph, &wave->options, &errand->survey);
  pz_case_free(level);
  watch(wave, errand->number, false);
  return status;
}

static errand *take_errand(wave *wave) {
  mutex_lock(&wave->team.lock);
  bool is_open = wave->taken < wave->count && (!wave->taken || clock_seconds() < wave->closes_at);
  errand *errand = is_open ? &wave->errands[wave->taken++] : NULL;
  mutex_unlock(&wave->team.lock);
  return errand;
}

static void run_errands(hand *hand, void *user) {
  wave *wave = user;
  fault fault;
  for (errand *errand; (errand = take_errand(wave));) {
    if (hand_prepare(hand, &fault)) return;
    if (!hand->reader && reader_replicate(wave->reader, hand->puzzle, &hand->reader)) return;
    if (run_errand(wave, hand->reader, &hand->graph, errand) || !errand->survey) return;
    if (errand->survey->met_memory || errand->survey->figures.outcome == PZ_CANCELLED) return;
  }
}

/* A case that cannot be read is listed too, and fails in its turn. */
static void list_errands(wave *wave, size_t most) {
  pz_reader *reader = wave->reader;
  while (!wave->read_all && wave->count < most) {
    errand errand = {reader->position, reader->number, NULL};
    bool found = false;
    watch(wave, errand.number, true);
    pz_status status = reader_skip(reader, &found);
    wave->read_all = status || !found;
    bool is_ours = (errand.number - 1) % wave->batch.shards == wave->batch.shard - 1;
    if (status || (found && is_ours)) wave->errands[wave->count++] = errand;
  }
  watch(wave, 0, false);
}

static pz_status run_alone(wave *wave, errand *errand) {
  pz_reader *reader = wave->reader;
  int64_t position = reader->position;
  uint64_t number = reader->number;
  survey_free(errand->survey);
  errand->survey = NULL;
  team_rest(&wave->team);
  pz_status status = run_errand(wave, reader, &wave->graph, errand);
  if (wave->team.size > 1) graph_free(&wave->graph);
  reader->position = position;
  reader->number = number;
  return status;
}

static pz_status deliver_wave(wave *wave) {
  pz_status status = PZ_OK;
  for (errand *errand = wave->errands; errand < wave->errands + wave->taken; errand++) {
    if (!status && !wave->ended && (!errand->survey || errand->survey->met_memory))
      status = run_alone(wave, errand);
    if (!status && !wave->ended && errand->survey) {
      const pz_analysis *figures = &errand->survey->figures;
      wave->ended = !wave->deliver(wave->batch.user, figures) || figures->outcome == PZ_CANCELLED;
      if (figures->outcome == PZ_CANCELLED) engine_take_cancellation(wave->team.puzzle->engine);
    }
    survey_free(errand->survey);
  }
  wave->count -= wave->taken;
  for (size_t i = 0; i < wave->count; i++) wave->errands[i] = wave->errands[wave->taken + i];
  return status;
}

static pz_status run_waves(wave *wave) {
  pz_engine *engine = wave->team.puzzle->engine;
  size_t most = wave->team.size * CASES_PER_HAND;
  if (!RESERVE(engine->memory, wave->errands, most)) return fail_for_memory(&engine->fault);
  pz_status status = PZ_OK;
  while (!status && !wave->ended) {
    list_errands(wave, most);
    if (!wave->count) break;
    bool in_company = wave->team.size > 1 && wave->count > 1;
    wave->taken = in_company ? 0 : 1;
    wave->closes_at = clock_seconds() + WAVE_SECONDS;
    if (in_company) team_run(&wave->team, wave->count, run_errands, wave);
    status = deliver_wave(wave);
  }
  return status;
}

pz_status pz_analyze_all(pz_reader *reader, const pz_analyze_options *options,
                         const pz_batch_options *batch,
                         bool (*deliver)(void *user, const pz_analysis *analysis)) {
  if (!reader) return PZ_ERROR_USAGE;
  pz_engine *engine = reader->puzzle->engine;
  if (!deliver) return engine_refuse_null(engine, __func__);
  wave wave = {.reader = reader, .deliver = deliver};
  pz_batch_options_init(&wave.batch, sizeof wave.batch);
  if (!options_take(&wave.batch, sizeof wave.batch, batch)) return engine_refuse_options(engine);
  pz_status status = take_analyze_options(engine, options, &wave.options);
  if (!status) status = check_shard(engine, wave.batch.shard, wave.batch.shards);
  if (!status) status = team_open(&wave.team, reader->puzzle);
  if (status) return status;
  status = run_waves(&wave);
  team_close(&wave.team);
  graph_free(&wave.graph);
  memory_free(engine->memory, wave.errands);
  return status;
}
