/* The native launcher. `launchers.py` has the protocol, and the shell that it stands in for.
 *
 * Its child shares its memory until the program starts, so nothing is copied. CLONE_PARENT makes
 * that child the supervisor's own, so there is no second fork.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COMMANDS = 3, REPLIES = 6, SIZE_DIGITS = 8, MOST_BYTES = 1 << 21, MOST_WORDS = 1 << 16 };

static char stack[1 << 20] __attribute__((aligned(16)));
static char command[MOST_BYTES + 1], folder[PATH_MAX + 4] = "PWD=";
static char *variables[MOST_WORDS + 1], *arguments[MOST_WORDS + 1];
static volatile int got_command;

static void read_exactly(char *into, long size) {
    for (long done = 0, got; done < size; done += got)
        if ((got = read(COMMANDS, into + done, size - done)) <= 0) _exit(0);
    into[size] = '\0';
}

static int become_program(void *unused) {
    (void)unused;
    setpgid(0, 0);
    char reply[32];
    if (write(REPLIES, reply, sprintf(reply, "%ld\n\n", syscall(SYS_getpid))) < 0) _exit(0);
    read_exactly(command, SIZE_DIGITS);
    long size = atol(command);
    if (size > MOST_BYTES) _exit(126);
    read_exactly(command, size);
    got_command = 1;

    /* The words are a folder, a number of variables, those variables, and the arguments. */
    char *word = command + strlen(command) + 1;
    int count = 0;
    for (int own = atoi(word); own > 0; own--) variables[count++] = word += strlen(word) + 1;
    variables[count++] = folder;
    for (char **fixed = environ; *fixed; fixed++) variables[count++] = *fixed;
    variables[count] = NULL;
    for (count = 0; (word += strlen(word) + 1) <= command + size && count < MOST_WORDS;)
        arguments[count++] = word;
    arguments[count] = NULL;

    if (chdir(command) == 0 && getcwd(folder + 4, PATH_MAX))
        execvpe(arguments[0], arguments, variables);
    int error = errno;
    dprintf(2, "cannot start %s: %s\n", arguments[0], error == ENOENT ? "not found" : strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

int main(void) {
    for (int pipe = COMMANDS; pipe <= REPLIES; pipe++) fcntl(pipe, F_SETFD, FD_CLOEXEC);
    signal(SIGINT, SIG_IGN); /* As a shell does for a job in the background. */
    signal(SIGQUIT, SIG_IGN);
    int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD;
    do {
        got_command = 0;
    } while (clone(become_program, stack + sizeof stack, flags, NULL) > 0 && got_command);
    return 0;
}
