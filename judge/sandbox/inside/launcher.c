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
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COMMANDS = 3, REPLIES = 6, SIZE_DIGITS = 8, MOST_BYTES = 1 << 21, MOST_WORDS = 1 << 16 };
enum { STREAMS = 3, LANDLOCK_RESTRICT_SELF = 446 };

static char stack[1 << 20] __attribute__((aligned(16)));
static char command[MOST_BYTES + 1], folder[PATH_MAX + 4] = "PWD=";
static char *variables[MOST_WORDS + 1], *arguments[MOST_WORDS + 1];
static volatile int got_command;
static int is_isolated;

static void read_exactly(char *into, long size) {
    for (long done = 0, got; done < size; done += got)
        if ((got = read(COMMANDS, into + done, size - done)) <= 0) _exit(0);
    into[size] = '\0';
}

/* Reads a command's size, and takes the streams and the Landlock rules that come with it. */
static void read_size_and_descriptors(void) {
    int handed[STREAMS + 1];
    union { struct cmsghdr header; char space[CMSG_SPACE(sizeof handed)]; } control;
    struct iovec size = {command, SIZE_DIGITS};
    struct msghdr message = {
        .msg_iov = &size, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (recvmsg(COMMANDS, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != SIZE_DIGITS) _exit(0);
    if (message.msg_flags & MSG_CTRUNC || !message.msg_controllen) _exit(126);
    command[SIZE_DIGITS] = '\0';
    size_t bytes = control.header.cmsg_len - CMSG_LEN(0);
    memcpy(handed, CMSG_DATA(&control.header), bytes);
    if (bytes == sizeof handed && syscall(LANDLOCK_RESTRICT_SELF, handed[STREAMS], 0)) _exit(126);
    for (int stream = 0; stream < STREAMS; stream++) dup2(handed[stream], stream);
}

static int become_program(void *unused) {
    (void)unused;
    setpgid(0, 0);
    char reply[32];
    if (write(REPLIES, reply, sprintf(reply, "%ld\n\n", syscall(SYS_getpid))) < 0) _exit(0);
    if (is_isolated) read_size_and_descriptors();
    else read_exactly(command, SIZE_DIGITS);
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

int main(int count, char **words) {
    (void)words;
    is_isolated = count > 1;
    if (is_isolated) prctl(PR_SET_DUMPABLE, 0); /* Its memory holds other solutions' commands. */
    for (int pipe = COMMANDS; pipe <= REPLIES; pipe++) fcntl(pipe, F_SETFD, FD_CLOEXEC);
    signal(SIGINT, SIG_IGN); /* As a shell does for a job in the background. */
    signal(SIGQUIT, SIG_IGN);
    int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD;
    do {
        got_command = 0;
    } while (clone(become_program, stack + sizeof stack, flags, NULL) > 0 && got_command);
    return 0;
}
