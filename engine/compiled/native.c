/* Finds a build that fits a setup: among those that are loaded, in the cache, or by making one. */
#include "compiled/native.h"

#include "compiled/build.h"
#include "compiled/capture.h"

/* Once there are so many builds for a layout's shape, or for all shapes together, the next is made
 * for any layout. */
enum { MAX_BUILDS_PER_SHAPE = 2, MAX_SHAPED_BUILDS = 3, MAX_BUILDS_PER_KEY = 8 };

/* Rules that take so many seconds go to any layout at their second shape, since each further build
 * would leave cases waiting in a slower tier. */
static const double SLOW_TRANSLATION = 0.4;

static const double POLL_SECONDS = 0.001;

native *native_new(memory *memory, const native_options *options) {
  native *made = memory_new(memory, sizeof *made);
  if (!made) return NULL;
  made->cache = (cache){memory, options->cache_directory, options->compiler};
  made->options = *options;
  mutex_init(&made->lock);
  return made;
}

void native_free(native *native) {
  build_poll(native, NULL);
  if (native->building) file_unlock(native->task.lock);
  for (size_t i = 0; i < native->build_count; i++)
    build_free(native->cache.memory, native->builds[i]);
  mutex_destroy(&native->lock);
  memory_free(native->cache.memory, native);
}

void native_warn_of_cache(const native *native) {
  fault fault;
  fail_for_cache(native, &fault);
  if (native->options.notice) native->options.notice(native->options.notice_user, fault.message);
}

double native_recall_work(const native *native, uint64_t sizes) {
  return cache_recall_work(&native->cache, native->rules_key + sizes);
}

void native_remember_work(const native *native, uint64_t sizes, double seconds) {
  cache_remember_work(&native->cache, native->rules_key + sizes, seconds);
}

/* ---- Binding ---- */

typedef struct binding {
  pz_binding public;
  const native_setup *setup;
  const char **misfit;
} binding;

static const void *capture_for(pz_binding *public, const void *plan) {
  const binding *own = (binding *)public;
  lua_pop(own->setup->lua, 1);
  return capture_values(plan, own->setup, own->misfit);
}

const void *native_bind_rules(const pz_rules *rules, const native_setup *setup, pz_hooks *hooks,
                              const char **misfit) {
  binding binding = {{.words = setup->layout->words, .capture = capture_for}, setup, misfit};
  *misfit = NULL;
  snapshot_prepare(setup->lua);
  lua_pushnil(setup->lua);
  return rules->bind(&binding.public, hooks);
}

static const void *bind_build(const native_build *build, const native_setup *setup,
                              pz_hooks *hooks) {
  const char *misfit;
  if (!build->program) return native_bind_rules(build->loaded.rules, setup, hooks, &misfit);
  rt_header *data = capture_values(&build->plan.plan, setup, &misfit);
  if (data) data->program = RT_ADDRESS(build->program);
  vm_hooks(build->program, hooks);
  return data;
}

static void announce(native *native, const native_request *request, const char *reason) {
  if (request->quiet || !native->options.notice) return;
  mutex_lock(&native->lock);
  bool is_news = native->said_count < sizeof native->said / sizeof *native->said;
  for (size_t i = 0; i < native->said_count; i++) is_news &= strcmp(native->said[i], reason) != 0;
  if (is_news) native->said[native->said_count++] = reason;
  mutex_unlock(&native->lock);
  if (is_news) native->options.notice(native->options.notice_user, reason);
}

/* Pushes one value if the build fits. */
static bool try_build(native *native, const native_build *build, const native_setup *setup,
                      const native_request *request, native_result *result) {
  pz_hooks hooks = {0};
  double began = clock_seconds();
  const void *data = bind_build(build, setup, &hooks);
  if (!data) {
    lua_pop(setup->lua, 1);
    return false;
  }
  *result = (native_result){hooks, data, clock_seconds() - began, NULL, false};
  for (hook hook = 0; hook < HOOK_STEPS; hook++) {
    const char *reason = build->reasons[hook].bytes;
    if (!reason || !(request->wanted >> hook & 1)) continue;
    if (!result->reason) result->reason = reason;
    if (setup->profiler) profiler_describe_hook(setup->profiler, hook, "lua", reason);
    announce(native, request, reason);
  }
  return true;
}

/* ---- Seeking ---- */

typedef struct seeker {
  native *native;
  const native_setup *setup;
  native_trials *trials;
  const native_request *request;
  /* The builds that may serve: the first is the better. For sizes, they are the same. */
  build_order wanted[2];
} seeker;

/* The key says all that the code may take as constant, so no build stands in for a better one. */
static build_order order_for(const seeker *s, fit fit) {
  native *native = s->native;
  const char *without = native->options.without ? native->options.without : "";
  if (!native->rules_key)
    native->rules_key = hash_of_bytes(
        without, strlen(without), cache_context(&native->cache) + hash_of_sources(s->setup->lua));
  if (fit == FIT_SIZES && !s->trials->sizes) s->trials->sizes = hash_of_sizes(s->setup);
  uint64_t constants[] = {0, s->setup->layout->words, s->trials->sizes};
  uint64_t facts[] = {s->request->tier, fit, constants[fit], s->setup->gives_events,
                      s->setup->is_backward};
  return (build_order){{hash_of_bytes(facts, sizeof facts, native->rules_key), 0},
                       s->request->tier,
                       fit,
                       s->trials->serial};
}

static bool try_loaded(const seeker *s, native_result *result) {
  native *native = s->native;
  native_tier tier = s->request->tier;
  for (size_t *tried = &s->trials->builds[tier]; *tried < native->build_count; ++*tried) {
    const native_build *build = native->builds[*tried];
    const build_order *order = &build->order;
    if (order->name.key != s->wanted[0].name.key && order->name.key != s->wanted[1].name.key)
      continue;
    if (try_build(native, build, s->setup, s->request, result)) return true;
    if (order->sample == s->trials->serial && order->name.number > 0)
      s->trials->hopeless[tier] =
          "the rules are not compiled: they capture a value that cannot be copied";
  }
  return false;
}

/* Under the lock. A mere look asks the cache only once for a key. */
static bool load_cached(const seeker *s, build_order order) {
  native *native = s->native;
  bool has_missed = false;
  for (size_t i = 0; i < MISSES_KEPT; i++) has_missed |= native->misses[i] == order.name.key;
  if (has_missed && (s->request->effort == NATIVE_LOOK || native->building)) return false;
  if (build_load(native, s->setup->lua, order)) return true;
  if (!has_missed) native->misses[native->miss_count++ % MISSES_KEPT] = order.name.key;
  return false;
}

/* Under the lock. */
static build_order choose_order(const seeker *s) {
  const native *native = s->native;
  size_t shaped = 0;
  for (size_t i = 0; i < native->build_count; i++)
    shaped += native->builds[i]->order.tier == s->request->tier;
  uint64_t own = s->wanted[0].name.number;
  bool has_waited = native->longest_translation > SLOW_TRANSLATION && shaped > own;
  return s->wanted[own >= MAX_BUILDS_PER_SHAPE || shaped >= MAX_SHAPED_BUILDS || has_waited];
}

/* Under the lock. Returns why no build of this order can come, or NULL. */
static const char *find_obstacle(const native *native, build_order order) {
  if (native->failures[order.tier].status) return native->failures[order.tier].message;
  /* Builds for sizes leave room for those that serve more setups. */
  size_t most = tier_has_sizes(order.tier) ? MAX_BUILDS - 8 * MAX_BUILDS_PER_KEY : MAX_BUILDS;
  if (order.name.number < MAX_BUILDS_PER_KEY && native->build_count < most) return NULL;
  return "the rules are not compiled: the types of their captured values keep changing from case "
         "to case";
}

/* Takes one step towards another build than those that have been tried. False if it could not. */
static bool seek_further(seeker *s) {
  native *native = s->native;
  const native_request *request = s->request;
  size_t tried = s->trials->builds[request->tier];
  mutex_lock(&native->lock);
  if (request->tier >= TIER_C) build_poll(native, s->setup->lua);
  for (size_t i = 0; i < 2; i++) {
    s->wanted[i].name = build_next_name(native, s->wanted[i].name.key);
    if (request->tier >= TIER_C && native->build_count == tried) load_cached(s, s->wanted[i]);
  }
  build_order order = choose_order(s);
  bool has_news = native->build_count > tried, makes = !has_news && request->effort >= NATIVE_START;
  const char *obstacle = makes ? find_obstacle(native, order) : NULL;
  mutex_unlock(&native->lock);
  s->trials->hopeless[request->tier] = obstacle;
  return has_news || (makes && !obstacle && build_advance(native, s->setup, order, request));
}

/* A run that is worth the machine tells why C cannot follow, since it may end before it would try.
 */
static void check_tools(native *native, const native_request *request) {
  if (request->tier >= TIER_C || request->quiet) return;
  if (!native->cache.directory || !native->cache.compiler) return;
  mutex_lock(&native->lock);
  bool lacks_tools = !native->has_checked_tools && !build_has_tools(native, TIER_C);
  native->has_checked_tools = true;
  mutex_unlock(&native->lock);
  if (lacks_tools) announce(native, request, native->failures[TIER_C].message);
}

void native_bind(native *native, const native_setup *setup, native_trials *trials,
                 const native_request *request, native_result *result) {
  const native_pace *pace = &request->pace;
  bool has_sizes = tier_has_sizes(request->tier);
  *result = (native_result){0};
  if (request->effort == NATIVE_START) check_tools(native, request);
  snapshot_prepare(setup->lua);
  seeker s = {native, setup, trials, request, {{.sample = 0}}};
  s.wanted[0] = order_for(&s, has_sizes ? FIT_SIZES : FIT_SHAPE);
  s.wanted[1] = order_for(&s, has_sizes ? FIT_SIZES : FIT_ANY);
  for (;;) {
    if (try_loaded(&s, result)) return;
    if (request->effort == NATIVE_LOADED || trials->hopeless[request->tier]) break;
    if (seek_further(&s) || trials->hopeless[request->tier]) continue;
    if (request->effort != NATIVE_WAIT || (pace->must_stop && pace->must_stop(pace->user))) break;
    sleep_seconds(POLL_SECONDS);
  }
  result->reason = trials->hopeless[request->tier];
  const fault *failure = &native->failures[request->tier];
  result->lacks_memory = result->reason == failure->message && failure->status == PZ_ERROR_MEMORY;
  /* Whatever rules out every build is told when one without sizes is sought. */
  if (result->reason && !has_sizes) announce(native, request, result->reason);
  lua_pushnil(setup->lua);
}
