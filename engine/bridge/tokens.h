/* Splits Lua that is known to parse into tokens, for fingerprints and for finding lines. */
#ifndef BRIDGE_TOKENS_H
#define BRIDGE_TOKENS_H

#include "bridge/script.h"

/* Sixteen hexadecimal digits that depend on the sources' tokens alone. */
void fingerprint_sources(const source *sources, size_t count, char fingerprint[17]);

/* The line where a table gets `key`: the first such from line `from`, or else the last one. With a
 * `from` of 0, the last. A `key` of NULL stands for the last `return`. 0 if there is none. */
int line_of_key(const source *source, const char *key, int from);

#endif
