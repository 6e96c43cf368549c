/* Profiles: starts a puzzle's profiler, and adds up its samples. */
#include "api/internal.h"

#include <stdlib.h>
#include <string.h>

/* A slow construct gets a note if it runs at least once for this many states. */
enum { STATES_PER_NOTED_RUN = 10 };

typedef struct profile_report {
  pz_profile profile;
  pz_profile_hook hooks[HOOK_COUNT];
  pz_profile_line lines[];
} profile_report;

pz_status pz_puzzle_start_profile(pz_puzzle *puzzle) {
  if (!puzzle) return engine_refuse_null(NULL, __func__);
  fault *fault = &puzzle->engine->fault;
  if (puzzle->builds->profiler || puzzle->script.rare_calls)
    return fail(fault, PZ_ERROR_USAGE, "a profile is started once, before any case is read");
  return profiler_start(puzzle->engine->memory, &puzzle->builds->profiler, fault);
}

static double profile_share(const profiler *profiler, const profile_spot *spot) {
  return (double)spot->samples / (double)profiler->samples;
}

static pz_profile_hook sum_hook(const profiler *profiler, hook hook) {
  const profiled_hook *it = &profiler->hooks[hook];
  pz_profile_hook sum = {HOOK_NAMES[hook],
                         it->rules,
                         profile_share(profiler, &it->native) +
                             profile_share(profiler, &it->interpreted),
                         it->native.runs + it->interpreted.runs,
                         it->native.handed_back,
                         it->reason};
  for (const profile_spot *spot = profiler->lines; spot; spot = spot->next) {
    if (spot->hook != hook) continue;
    sum.share += profile_share(profiler, spot);
    sum.handed_back += spot->handed_back;
  }
  return sum;
}

static bool is_same_line(const profile_spot *a, const profile_spot *b) {
  return a->line == b->line && a->hook == b->hook && strcmp(a->file, b->file) == 0;
}

/* Adds up the spots of one line. False unless it has run, and `first` is the first of them. */
static bool sum_line(const profiler *profiler, const profile_spot *first, pz_profile_line *sum) {
  *sum = (pz_profile_line){HOOK_NAMES[first->hook], first->file, .line = first->line};
  uint64_t runs = 0, noted_runs = profiler->hooks[first->hook].native.runs / STATES_PER_NOTED_RUN;
  bool is_after_first = false;
  for (const profile_spot *spot = profiler->lines; spot; spot = spot->next) {
    if (!is_same_line(spot, first)) continue;
    is_after_first |= spot == first;
    if (!is_after_first) return false;
    sum->share += profile_share(profiler, spot);
    sum->handed_back += spot->handed_back;
    runs += spot->runs;
    if (!spot->note || spot->runs <= noted_runs) continue;
    sum->note = spot->note;
    noted_runs = spot->runs;
  }
  return runs > 0;
}

static int compare_profiled_hooks(const void *left, const void *right) {
  const pz_profile_hook *a = left, *b = right;
  return a->share > b->share ? -1 : a->share < b->share ? 1 : strcmp(a->name, b->name);
}

static int compare_profiled_lines(const void *left, const void *right) {
  const pz_profile_line *a = left, *b = right;
  if (a->share != b->share) return a->share > b->share ? -1 : 1;
  return a->line != b->line ? (a->line < b->line ? -1 : 1) : strcmp(a->hook, b->hook);
}

static profile_report *report_profile(const profiler *profiler) {
  size_t spots = 0;
  for (const profile_spot *spot = profiler->lines; spot; spot = spot->next) spots++;
  profile_report *report =
      memory_new(profiler->memory, sizeof *report + spots * sizeof *report->lines);
  if (!report) return NULL;
  pz_profile *profile = &report->profile;
  *profile = (pz_profile){profiler->seconds, profile_share(profiler, &profiler->searching),
                          profile_share(profiler, &profiler->preparing), report->hooks,
                          .lines = report->lines};
  for (hook hook = 0; hook < HOOK_COUNT; hook++)
    if (profiler->hooks[hook].rules)
      report->hooks[profile->hook_count++] = sum_hook(profiler, hook);
  for (const profile_spot *spot = profiler->lines; spot; spot = spot->next)
    profile->line_count += sum_line(profiler, spot, &report->lines[profile->line_count]);
  qsort(report->hooks, profile->hook_count, sizeof *report->hooks, compare_profiled_hooks);
  qsort(report->lines, profile->line_count, sizeof *report->lines, compare_profiled_lines);
  return report;
}

pz_status pz_puzzle_finish_profile(pz_puzzle *puzzle, const pz_profile **profile) {
  if (profile) *profile = NULL;
  if (!puzzle || !profile) return engine_refuse_null(puzzle ? puzzle->engine : NULL, __func__);
  profiler *profiler = puzzle->builds->profiler;
  if (!profiler) return fail(&puzzle->engine->fault, PZ_ERROR_USAGE, "no profile was started");
  profiler_stop(profiler);
  if (!puzzle->profile) puzzle->profile = report_profile(profiler);
  if (!puzzle->profile) return fail_for_memory(&puzzle->engine->fault);
  *profile = &puzzle->profile->profile;
  return PZ_OK;
}
