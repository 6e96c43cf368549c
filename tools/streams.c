/* Lets Debian's archive of Lua be linked into a shared library.
 *
 * That archive is compiled for programs, so it expects to find all data at a fixed distance from
 * its code. Once tools/seal has made its own names local, that is true of everything but the C
 * library's three streams. The linker's --wrap gives it these copies of them instead. */
#include <stdio.h>

#ifdef __ELF__
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern FILE *__real_stdin, *__real_stdout, *__real_stderr;
FILE *__wrap_stdin, *__wrap_stdout, *__wrap_stderr;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

__attribute__((constructor)) static void copy_streams(void) {
  __wrap_stdin = __real_stdin;
  __wrap_stdout = __real_stdout;
  __wrap_stderr = __real_stderr;
}
#endif
