/* Several threads on one job. They last for one spell of work, so a search that is not running
 * has none, and all that they leave half done is in plain data. */
#include "search/job.h"

enum { MAX_WORKERS = 256 };

static bool runs_on_any_thread(const problem *problem) {
  static const hook INNER[] = {HOOK_MOVES, HOOK_GOAL,   HOOK_HEURISTIC,
                               HOOK_PRUNE, HOOK_DERIVE, HOOK_SETTLE};
  for (size_t i = 0; i < sizeof INNER / sizeof *INNER; i++)
    if (problem->defined[INNER[i]] && !problem_is_native(problem, INNER[i])) return false;
  return true;
}

bool crew_enlarge(job *job, size_t workers) {
  while (job->worker_count < workers) {
    if (!RESERVE(job->memory, job->workers, job->worker_count + 1)) return false;
    worker *hired = memory_new(job->memory, sizeof *hired);
    if (!hired) return false;
    hired->job = job;
    hired->number = job->worker_count;
    runner_attach(&hired->runner, job->problem);
    job->workers[job->worker_count++] = hired;
  }
  return true;
}

size_t crew_hire(job *job, const problem *problem, size_t wanted) {
  bool counted_singly = !job->aside && (job->options.trace || job->allowance.node_limit);
  if (wanted < 2 || counted_singly || !runs_on_any_thread(problem)) return 1;
  wanted = smaller(wanted, MAX_WORKERS);
  return crew_enlarge(job, wanted) ? wanted : job->worker_count;
}

static void *work_shift(void *argument) {
  worker *worker = argument;
  worker->halt = worker->job->crew_work(worker->job->crew_context, worker);
  if (worker->halt) atomic_store(&worker->job->recalled, true);
  return NULL;
}

static void work_together(job *job, size_t threads) {
  mutex interpreter_lock;
  mutex_init(&interpreter_lock);
  for (size_t i = 0; i < threads; i++) {
    worker_brief(job->workers[i], threads);
    job->workers[i]->runner.interpreter_lock = &interpreter_lock;
  }
  size_t started = 1;
  while (started < threads &&
         thread_start(&job->workers[started]->thread, work_shift, job->workers[started]))
    started++;
  work_shift(job->workers[0]);
  for (size_t i = 1; i < started; i++) thread_join(job->workers[i]->thread);
  for (size_t i = started; i < threads; i++) work_shift(job->workers[i]);
  for (size_t i = 0; i < threads; i++) {
    worker_brief(job->workers[i], 1);
    job->workers[i]->runner.interpreter_lock = NULL;
  }
  mutex_destroy(&interpreter_lock);
}

halt crew_run(job *job, size_t threads, halt (*work)(void *context, worker *worker),
              void *context) {
  job->crew_work = work;
  job->crew_context = context;
  worker *first = job->workers[0], *gravest = first;
  worker_brief(first, 1);
  size_t served = threads > 1 ? threads : 0;
  if (served) work_together(job, threads);
  for (size_t i = 1; i < served; i++)
    if (job->workers[i]->halt > gravest->halt) gravest = job->workers[i];
  atomic_store(&job->recalled, false);

  /* The rest may hold work from a spell with more threads. */
  for (size_t i = served; i < job->worker_count && (!i || !gravest->halt); i++) {
    gravest = job->workers[i];
    worker_brief(gravest, 1);
    gravest->halt = work(context, gravest);
    worker_brief(gravest, 1);
  }
  if (gravest != first && gravest->halt == FAILED) first->runner.fault = gravest->runner.fault;
  worker_brief(first, 1);
  return gravest->halt;
}
