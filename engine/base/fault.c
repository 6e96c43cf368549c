#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pz_status fail(fault *fault, pz_status status, const char *format, ...) {
  char message[sizeof fault->message];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(fault->message, message, strlen(message) + 1);
  return fault->status = status;
}

pz_status fail_for_memory(fault *fault) {
  return fail(fault, PZ_ERROR_MEMORY, "out of memory");
}
