/* Processes and shared objects on POSIX systems. */
#include "base/platform_process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __GLIBC__
extern char **environ;
#endif

enum { MAX_WORDS = 128 };

static int spawn(process *child, char *const *words, const char *log) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  int error = posix_spawn_file_actions_init(&files);
  if (error) return error;
  error = posix_spawnattr_init(&attributes);
  if (error) {
    posix_spawn_file_actions_destroy(&files);
    return error;
  }
  /* A group of its own lets process_stop() reach the compiler's passes. */
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log,
                                             O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  pid_t id = 0;
  if (!error) error = posix_spawnp(&id, words[0], &files, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  *child = id;
  return error;
}

int process_start(process *child, const char *command, const char *const *arguments,
                  const char *log) {
  char line[PATH_MAX], *words[MAX_WORDS + 1], *rest = NULL;
  size_t count = 0;
  if (snprintf(line, sizeof line, "%s", command) >= (int)sizeof line) return E2BIG;
  for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
    if (count == MAX_WORDS) return E2BIG;
    words[count++] = word;
  }
  if (!count) return ENOENT;
  for (; *arguments; arguments++) {
    if (count == MAX_WORDS) return E2BIG;
    words[count++] = (char *)*arguments;
  }
  words[count] = NULL;
  return spawn(child, words, log);
}

process_state process_poll(process child) {
  int status = 0;
  pid_t ended = waitpid((pid_t)child, &status, WNOHANG);
  if (ended == 0 || (ended < 0 && errno == EINTR)) return PROCESS_RUNNING;
  /* A host that reaps children itself takes the status away. The caller checks the output. */
  if (ended < 0) return PROCESS_SUCCEEDED;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0 ? PROCESS_SUCCEEDED : PROCESS_FAILED;
}

void process_stop(process child) {
  if (process_poll(child) != PROCESS_RUNNING) return;
  kill(-(pid_t)child, SIGKILL);
  while (waitpid((pid_t)child, NULL, 0) < 0 && errno == EINTR) continue;
}

const char *const *processor_flags(void) {
  static const char *const FLAGS[] = {"-mbmi", "-mbmi2", "-mpopcnt", NULL};
#ifdef __x86_64__
  if (__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("popcnt"))
    return FLAGS;
#endif
  return FLAGS + 3;
}

void *shared_object_open(const char *path, char *reason, size_t reason_size) {
  /* Without a slash, the system would search its library folders. */
  char explicit_path[PATH_MAX];
  const char *prefix = strchr(path, '/') ? "" : "./";
  if (snprintf(explicit_path, sizeof explicit_path, "%s%s", prefix, path) >= PATH_MAX) {
    snprintf(reason, reason_size, "the path is too long");
    return NULL;
  }
  void *object = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
  if (!object) snprintf(reason, reason_size, "%s", dlerror());
  return object;
}

const void *shared_object_find(void *object, const char *name) {
  return dlsym(object, name);
}

void shared_object_close(void *object) {
  if (object) dlclose(object);
}
