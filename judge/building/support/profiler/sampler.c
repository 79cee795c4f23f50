/* Linked into a program, this writes down its calls 200 times a CPU second. It needs Linux.
 *
 * Each line of the file is one stack, from the innermost call outward, as addr2line takes it.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_CALLS = 64, DIGITS = 8, MICROSECONDS = 5000 };

struct stack { char text[MOST_CALLS * (DIGITS + 1) + 1]; int length, calls, is_in_program; };
extern char __executable_start, etext;
static uintptr_t load_address;
static int file;

static _Unwind_Reason_Code add_call(struct _Unwind_Context *context, void *data) {
    struct stack *stack = data;
    int is_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
    address -= !is_interrupted; /* A return address may belong to the line after the call. */
    stack->is_in_program |= is_interrupted; /* The calls before that are the handler's own. */
    int is_own = address >= (uintptr_t)&__executable_start && address < (uintptr_t)&etext;
    if (stack->is_in_program && is_own) {
        for (int digit = DIGITS; digit--;)
            stack->text[stack->length++] = "0123456789abcdef"[(address - load_address) >> 4 * digit & 15];
        stack->text[stack->length++] = ' ';
    }
    return ++stack->calls < MOST_CALLS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void sample(int signal_number) {
    int saved = errno;
    struct stack stack = {.length = 0};
    _Unwind_Backtrace(add_call, &stack);
    stack.text[stack.length++] = '\n';
    if (write(file, stack.text, stack.length) < 0) signal(signal_number, SIG_IGN);
    errno = saved;
}

static int note_load_address(struct dl_phdr_info *program, size_t size, void *data) {
    load_address = program->dlpi_addr;
    return 1;
}

__attribute__((constructor(101))) static void start_sampling(void) {
    char path[4096];
    const char *home = getenv("HOME");
    snprintf(path, sizeof path, "%s/.judge-samples", home ? home : ".");
    if ((file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) < 0) return;
    dl_iterate_phdr(note_load_address, 0);
    struct stack first = {.length = 0};
    _Unwind_Backtrace(add_call, &first); /* Its first call sets things up, which a handler must not. */
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART}, 0);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, MICROSECONDS}, {0, MICROSECONDS}}, 0);
}
