/* The callbacks of -fsanitize-coverage=trace-pc,trace-cmp, for gcc, clang and rustc.
 *
 * The counts are in a mapped file, so they outlast any way in which the program ends.
 * judging/profiling/counts.py describes that file. Threads may lose some counts, which is harmless.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_CONSTANTS = 1021, MOST_DIFFERENCES = 4096, MOST_SITES = 1 << 15, TURNS = 32 };
enum { LESS = 1, EQUAL = 2, GREATER = 4 };
enum { ADDRESSES = 1 << 20 };

struct site { uint64_t location, count, sides, turns; };
struct difference { int64_t comparison, value; };
static struct {
    uint64_t site_count, constant_count, difference_count;
    int64_t constants[MOST_CONSTANTS];
    struct difference differences[MOST_DIFFERENCES];
    struct site sites[MOST_SITES];
} *table;
static struct site unrecorded;
static struct site *site_at[ADDRESSES];

static void open_table(void) {
    char path[4096];
    const char *home = getenv("HOME");
    snprintf(path, sizeof path, "%s/.judge-counts", home ? home : ".");
    int file = open(path, O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, sizeof *table)) _exit(1);
    table = mmap(0, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (table == MAP_FAILED) _exit(1);
    close(file);
}

__attribute__((noinline)) static struct site *new_site(uint32_t location) {
    if (!table) open_table();
    uint64_t index = __atomic_fetch_add(&table->site_count, 1, __ATOMIC_RELAXED);
    if (index >= MOST_SITES) return &unrecorded;
    table->sites[index].location = location;
    return &table->sites[index];
}

static inline struct site *site_of(void *caller) {
    /* A distance within the program is the same in each run. A call takes at least 4 bytes. */
    uint32_t location = (uintptr_t)caller - (uintptr_t)open_table;
    struct site **known = &site_at[location / 4 % ADDRESSES];
    return *known ? *known : (*known = new_site(location));
}

#define HERE site_of(__builtin_return_address(0))

static void add_constant(int64_t value) {
    uint64_t index = __atomic_fetch_add(&table->constant_count, 1, __ATOMIC_RELAXED);
    if (index < MOST_CONSTANTS) table->constants[index] = value;
}

__attribute__((noinline)) static void add_difference(struct site *site, int64_t left, int64_t right) {
    struct difference new = {site->location * TURNS + site->turns++};
    if (__builtin_sub_overflow(left, right, &new.value)) return;
    uint64_t index = __atomic_fetch_add(&table->difference_count, 1, __ATOMIC_RELAXED);
    if (index < MOST_DIFFERENCES) table->differences[index] = new;
}

#define SIDE(left, right) (left < right ? LESS : left > right ? GREATER : EQUAL)

void __sanitizer_cov_trace_pc(void) { HERE->count++; }

/* A value of one byte is a letter or a flag, and no number of the input. */
#define COMPARISONS(size, type)                                                 \
    static inline void compare##size(struct site *site, type left, type right) { \
        site->sides |= SIDE(left, right);                                       \
        if (size > 1 && site->turns < TURNS) add_difference(site, left, right); \
    }                                                                           \
    void __sanitizer_cov_trace_cmp##size(type left, type right) {               \
        compare##size(HERE, left, right);                                       \
    }                                                                           \
    void __sanitizer_cov_trace_const_cmp##size(type constant, type other) {     \
        struct site *site = HERE;                                               \
        if (size > 1 && !site->sides) add_constant(constant);                   \
        compare##size(site, other, constant);                                   \
    }

COMPARISONS(1, int8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)

void __sanitizer_cov_trace_cmpf(float left, float right) { HERE->sides |= SIDE(left, right); }
void __sanitizer_cov_trace_cmpd(double left, double right) { HERE->sides |= SIDE(left, right); }

/* `cases` holds their number, their width in bits, and then their values. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    struct site *site = HERE;
    if (site->sides) return;
    for (uint64_t at = 0; at < cases[0] && cases[1] > 8; at++) add_constant(cases[2 + at]);
    site->sides = EQUAL;
}
