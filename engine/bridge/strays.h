/* Notices where a script reads a global that nothing defines. The read still gives nil. */
#ifndef BRIDGE_STRAYS_H
#define BRIDGE_STRAYS_H

#include "bridge/script.h"

/* No rules may be compiled until the watch ends: the compiler would see it in the globals. */
pz_status strays_begin_watch(script *script, fault *fault);
/* Appends a message on the first such read, if there was one. */
pz_status strays_end_watch(script *script, text *out, fault *fault);

#endif
