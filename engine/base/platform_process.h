/* The platform layer's other programs and shared objects. */
#ifndef BASE_PLATFORM_PROCESS_H
#define BASE_PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* ---- Processes ---- */

typedef long process;

/* Runs `command`, split at spaces and never seen by a shell, with `arguments` added, which end
 * with NULL. It reads nothing, and what it prints goes to the file `log`. Returns 0 or an errno. */
int process_start(process *child, const char *command, const char *const *arguments,
                  const char *log);

typedef enum process_state { PROCESS_RUNNING, PROCESS_SUCCEEDED, PROCESS_FAILED } process_state;

/* Never waits. Once it has returned anything but PROCESS_RUNNING, the process is gone. */
process_state process_poll(process child);

/* Ends a running process and those that it started. */
void process_stop(process child);

/* Flags that let a C compiler use this processor's bit instructions, up to a NULL. */
const char *const *processor_flags(void);

/* ---- Shared objects ---- */

/* NULL on failure, with the system's reason in `reason`. */
void *shared_object_open(const char *path, char *reason, size_t reason_size);
const void *shared_object_find(void *object, const char *name);
void shared_object_close(void *object);

#endif
