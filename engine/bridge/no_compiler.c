/* Lets the library link in a tree that has no engine/native. */
#include "native/native.h"

#define WEAK __attribute__((weak))

WEAK native *native_new(memory *memory, const native_options *options) {
  (void)options;
  return (native *)memory;
}

WEAK void native_free(native *native) {
  (void)native;
}

WEAK void native_bind(native *native, const native_setup *setup, const native_request *request,
                      native_result *result) {
  (void)native, (void)request;
  *result = (native_result){.reason = "this build has no rule compiler"};
  lua_pushnil(setup->lua);
}

WEAK const void *native_bind_rules(const pz_rules *rules, const native_setup *setup,
                                   pz_hooks *hooks) {
  (void)rules, (void)hooks;
  lua_pushnil(setup->lua);
  return NULL;
}

WEAK pz_status native_translate(const native_setup *samples, size_t count, const char *puzzle_name,
                                const char *fingerprint, text *source, fault *fault) {
  (void)samples, (void)count, (void)puzzle_name, (void)fingerprint, (void)source;
  return fail(fault, PZ_ERROR_USAGE, "this build has no rule compiler");
}
