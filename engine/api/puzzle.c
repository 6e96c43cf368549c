/* Puzzles: loading, replicas for other threads, and options. */
#include "api/internal.h"

#include "bridge/events.h"

#include <stdio.h>

/* ---- Loading ---- */

static host host_of(const pz_engine *engine) {
  engine_core *core = engine->core;
  return (host){.memory = engine->memory,
                .cancellation = &core->cancellation,
                .time_limit = core->options.script_time_limit,
                .cancel_scripts = core->options.cancel_scripts,
                .notice = engine_core_notice,
                .user = core,
                .read_module = core->options.read_module,
                .module_user = core->options.module_user};
}

static void free_setting(struct option_setting *setting) {
  text_free(&setting->value);
  text_free(&setting->file);
}

static pz_puzzle *new_puzzle(pz_engine *engine) {
  pz_puzzle *puzzle = memory_new(engine->memory, sizeof *puzzle);
  if (!puzzle) return NULL;
  puzzle->engine = engine;
  puzzle->script.runtime.host.memory = puzzle->compiled.memory = engine->memory;
  puzzle->runner.memory = puzzle->forbidden.text.memory = engine->memory;
  child_adopt(&engine->puzzles, &puzzle->child);
  return puzzle;
}

static void notice_from_compiler(void *user, const char *message) {
  engine_core_notice(user, message, true);
}

static bool open_builds(pz_puzzle *puzzle) {
  engine_core *core = puzzle->engine->core;
  const pz_engine_options *options = &core->options;
  builds *builds = puzzle->builds = memory_new(&core->memory, sizeof *builds);
  if (!builds) return false;
  builds->registered = &core->registered;
  builds->warmup.has_cache = options->cache_directory != NULL;
  builds->warmup.has_compiler = options->cache_directory && options->compiler;
  native_options native = {options->cache_directory, options->compiler, notice_from_compiler, core,
                           options->skipped_passes};
  builds->warmup.native = native_new(&core->memory, &native);
  return builds->warmup.native != NULL;
}

/* What a puzzle needs besides its script. */
static pz_status equip(pz_puzzle *puzzle) {
  pz_engine *engine = puzzle->engine;
  const pz_engine_options *options = &engine->core->options;
  puzzle->workspace = workspace_new(engine->memory, options->cache_directory, options->threads);
  puzzle->settings =
      memory_new(engine->memory, puzzle->script.option_count * sizeof *puzzle->settings);
  if (!puzzle->workspace || !puzzle->settings || !(puzzle->builds || open_builds(puzzle)))
    return fail_for_memory(&engine->fault);
  return PZ_OK;
}

/* With no `source`, `name` is the path of a file. */
static pz_status puzzle_load(pz_engine *engine, const char *name, const char *source, size_t length,
                             pz_puzzle **made) {
  pz_puzzle *puzzle = new_puzzle(engine);
  if (!puzzle) return fail_for_memory(&engine->fault);
  host host = host_of(engine);
  pz_status status =
      source ? script_load_text(&puzzle->script, &host, name, source, length, &engine->fault)
             : script_load_file(&puzzle->script, &host, name, &engine->fault);
  if (!status) status = equip(puzzle);
  if (status)
    pz_puzzle_free(puzzle);
  else
    *made = puzzle;
  return status;
}

pz_status pz_puzzle_load_file(pz_engine *engine, const char *path, pz_puzzle **puzzle) {
  if (puzzle) *puzzle = NULL;
  if (!engine || !path || !puzzle) return engine_refuse_null(engine, __func__);
  return puzzle_load(engine, path, NULL, 0, puzzle);
}

pz_status pz_puzzle_load_text(pz_engine *engine, const char *name, const char *source,
                              size_t length, pz_puzzle **puzzle) {
  if (puzzle) *puzzle = NULL;
  if (!engine || !name || !source || !puzzle) return engine_refuse_null(engine, __func__);
  return puzzle_load(engine, name, source, length_of(source, length), puzzle);
}

void pz_puzzle_free(pz_puzzle *puzzle) {
  if (!puzzle) return;
  pz_engine *engine = puzzle->engine;
  memory *memory = engine->memory;
  attachment_release(&puzzle->attachment);
  while (puzzle->readers) pz_reader_free((pz_reader *)puzzle->readers);
  while (puzzle->cases) pz_case_free((pz_case *)puzzle->cases);
  puzzle_forget_shared(puzzle);
  search_destroy(puzzle->spare_search);
  case_destroy(puzzle->spare_case);
  workspace_free(puzzle->workspace);
  runner_free(&puzzle->runner);
  for (size_t i = 0; puzzle->settings && i < puzzle->script.option_count; i++)
    free_setting(&puzzle->settings[i]);
  memory_free(memory, puzzle->settings);
  text_free(&puzzle->compiled);
  text_free(&puzzle->forbidden.text);
  memory_free(memory, puzzle->profile);
  if (puzzle->builds && puzzle->builds->warmup.native)
    builds_finish(puzzle->builds, &puzzle->script);
  script_close(&puzzle->script);
  if (puzzle->builds && !engine->is_replica) {
    warmup_end(&puzzle->builds->warmup);
    if (puzzle->builds->warmup.native) native_free(puzzle->builds->warmup.native);
    profiler_free(puzzle->builds->profiler);
    memory_free(memory, puzzle->builds);
  }
  child_leave(&puzzle->child);
  memory_free(memory, puzzle);
  if (engine->is_replica) memory_free(memory, engine);
}

/* ---- Replicas ---- */

static pz_status imitate(pz_puzzle *replica, const pz_puzzle *original) {
  host host = host_of(replica->engine);
  replica->builds = original->builds;
  replica->script.runtime.shares_cancellation = true;
  pz_status status =
      script_replicate(&replica->script, &host, &original->script, &replica->engine->fault);
  if (!status) status = equip(replica);
  if (!status && !event_names_add_all(&replica->forbidden, &original->forbidden))
    status = fail_for_memory(&replica->engine->fault);
  for (size_t i = 0; !status && i < original->script.option_count; i++) {
    const struct option_setting *setting = &original->settings[i];
    if (setting->value.bytes)
      status =
          pz_puzzle_set_option_from(replica, original->script.options[i].name, setting->file.bytes,
                                    setting->value.bytes, setting->value.length);
  }
  if (status || !original->example) return status;
  return puzzle_use_example(replica, replica->script.examples +
                                         (original->example - original->script.examples));
}

pz_status puzzle_replicate(const pz_puzzle *original, pz_puzzle **replica, fault *fault) {
  *replica = NULL;
  engine_core *core = original->engine->core;
  pz_engine *engine = memory_new(&core->memory, sizeof *engine);
  if (!engine) return fail_for_memory(fault);
  *engine = (pz_engine){.core = core,
                        .memory = &core->memory,
                        .threads = 1,
                        .is_replica = true,
                        .leaves_cancellation = true};
  pz_puzzle *puzzle = new_puzzle(engine);
  if (!puzzle) {
    memory_free(&core->memory, engine);
    return fail_for_memory(fault);
  }
  pz_status status = imitate(puzzle, original);
  if (status) {
    *fault = engine->fault;
    pz_puzzle_free(puzzle);
    return status;
  }
  *replica = puzzle;
  return PZ_OK;
}

/* ---- Facts and options ---- */

const char *pz_puzzle_name(const pz_puzzle *puzzle) {
  return puzzle ? puzzle->script.name : "";
}

const char *pz_puzzle_about(const pz_puzzle *puzzle) {
  return puzzle ? puzzle->script.about : "";
}

const char *pz_puzzle_fingerprint(const pz_puzzle *puzzle) {
  return puzzle ? puzzle->script.fingerprint : "";
}

const char *pz_puzzle_file(const pz_puzzle *puzzle, size_t index) {
  if (!puzzle || index >= puzzle->script.runtime.sources.count) return NULL;
  return puzzle->script.runtime.sources.files[index].chunk + 1;
}

const pz_legend_entry *pz_puzzle_legend(const pz_puzzle *puzzle, size_t index) {
  return puzzle && index < puzzle->script.legend_count ? &puzzle->script.legend[index] : NULL;
}

const pz_option_info *pz_puzzle_option(const pz_puzzle *puzzle, size_t index) {
  return puzzle && index < puzzle->script.option_count ? &puzzle->script.options[index] : NULL;
}

pz_status pz_puzzle_set_option_from(pz_puzzle *puzzle, const char *name, const char *file,
                                    const char *value, size_t length) {
  if (!puzzle || !name || !value)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  fault *fault = &puzzle->engine->fault;
  memory *memory = puzzle->engine->memory;
  struct option_setting setting = {{.memory = memory}, {.memory = memory}};
  text_add(&setting.value, value, length_of(value, length));
  if (file) text_add_string(&setting.file, file);
  pz_status status =
      setting.value.failed || setting.file.failed
          ? fail_for_memory(fault)
          : script_set_option(&puzzle->script, name, file, value, setting.value.length, fault);
  for (size_t i = 0; !status && i < puzzle->script.option_count; i++) {
    if (strcmp(puzzle->script.options[i].name, name) != 0) continue;
    free_setting(&puzzle->settings[i]);
    puzzle->settings[i] = setting;
    return PZ_OK;
  }
  free_setting(&setting);
  return status;
}

pz_status pz_puzzle_set_option(pz_puzzle *puzzle, const char *name, const char *value,
                               size_t length) {
  if (!puzzle || !name || !value)
    return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  return pz_puzzle_set_option_from(puzzle, name, NULL, value, length);
}

/* Events are not declared, and a name may be built from parts, so this cannot be an error. */
static void warn_if_misspelt(pz_puzzle *puzzle, const char *event) {
  if (script_spells_event(&puzzle->script, event)) return;
  char message[512];
  snprintf(
      message, sizeof message,
      "%.300s: the puzzle nowhere names an event `%.60s`, so leaving it out may change nothing",
      puzzle->script.path, event);
  engine_core_notice(puzzle->engine->core, message, true);
}

pz_status pz_puzzle_set_without(pz_puzzle *puzzle, const char *const *events, size_t count) {
  if (!puzzle) return PZ_ERROR_USAGE;
  for (size_t i = 0; i < count; i++) {
    if (!events || !events[i]) return engine_refuse_null(puzzle->engine, __func__);
    if (!*events[i])
      return fail(&puzzle->engine->fault, PZ_ERROR_USAGE, "an event's name cannot be empty");
  }
  event_names names = {.text.memory = puzzle->engine->memory};
  for (size_t i = 0; i < count; i++) {
    warn_if_misspelt(puzzle, events[i]);
    if (event_names_add(&names, events[i], strlen(events[i])) < names.count) continue;
    text_free(&names.text);
    return fail_for_memory(&puzzle->engine->fault);
  }
  if (names.count || puzzle->forbidden.count) puzzle_forget_all_shared(puzzle);
  text_free(&puzzle->forbidden.text);
  puzzle->forbidden = names;
  return PZ_OK;
}

pz_status puzzle_use_example(pz_puzzle *puzzle, const example *example) {
  script *script = &puzzle->script;
  fault *fault = &puzzle->engine->fault;
  pz_status status = PZ_OK;
  puzzle->example = example;
  for (size_t i = 0; !status && i < script->option_count; i++) {
    const struct option_setting *setting = &puzzle->settings[i];
    status = script_set_option(script, script->options[i].name, setting->file.bytes,
                               example ? NULL : setting->value.bytes, setting->value.length, fault);
  }
  for (const char *const *pair = example ? example->options : NULL; !status && pair && *pair;
       pair += 2)
    status = script_set_option(script, pair[0], NULL, pair[1], strlen(pair[1]), fault);
  return status;
}

/* ---- Work ---- */

void puzzle_trim(pz_puzzle *puzzle) {
  puzzle_forget_shared(puzzle);
  workspace_trim(puzzle->workspace);
  runtime_collect(&puzzle->script.runtime);
}

bool engine_make_room(pz_engine *engine) {
  enum { WORTH_A_RETRY = 64 * 1024 };
  size_t before = memory_available(engine->memory);
  for (child *each = engine->puzzles; each; each = each->next) {
    pz_puzzle *puzzle = (pz_puzzle *)each;
    puzzle_forget_shared(puzzle);
    workspace_trim(puzzle->workspace);
  }
  size_t after = memory_available(engine->memory);
  return after > before && after - before >= WORTH_A_RETRY;
}

double puzzle_step_deadline(const pz_puzzle *puzzle, double deadline, double pause_at) {
  double patience = puzzle->engine->core->options.script_time_limit;
  if (pause_at <= 0 || patience <= 0) return deadline;
  return deadline > 0 && deadline < pause_at + patience ? deadline : pause_at + patience;
}

alarm_clock puzzle_begin_work(pz_puzzle *puzzle, double deadline) {
  runtime_begin_search(&puzzle->script.runtime, deadline);
  return (alarm_clock){deadline, &puzzle->engine->core->cancellation.pending};
}

void puzzle_end_work(pz_puzzle *puzzle) {
  runtime_end_search(&puzzle->script.runtime);
}
