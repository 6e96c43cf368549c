/* Long texts for a pz_writer, and quoting what came from a script or an input. */
#ifndef WORKBENCH_OUTPUT_H
#define WORKBENCH_OUTPUT_H

#include "base/fault.h"
#include "base/text.h"

typedef struct output {
  text text; /* What is not yet written. */
  pz_writer *write;
  void *user;
} output;

/* Hands on the text if there is much of it, or in any case if `all`. */
pz_status output_flush(output *output, bool all, fault *fault);

/* Each appends `string` in quotes, with U+FFFD for bytes that are not UTF-8. */

/* Safe inside an HTML script element, too. NULL becomes null. */
void text_add_json(text *out, const char *string);
/* A label whose lines are set flush left, and whose spaces are kept. */
void text_add_dot(text *out, const char *string);

#endif
