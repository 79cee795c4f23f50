// Prints each size at which an unordered_set gets a new number of buckets, and that number.
// The arguments are calls to make on the empty set, such as: reserve 1024 max_load_factor 0.25
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unordered_set>

int main(int argc, char** argv) {
    std::unordered_set<int> table;
    for (int at = 1; at + 1 < argc; at += 2) {
        double value = std::atof(argv[at + 1]);
        if (!std::strcmp(argv[at], "reserve")) table.reserve(value);
        else if (!std::strcmp(argv[at], "rehash")) table.rehash(value);
        else table.max_load_factor(value);
    }
    std::size_t buckets = 0;
    for (int keys = 1; keys <= 500000; keys++) {
        table.insert(keys);
        if (table.bucket_count() != buckets) std::printf("%d %zu\n", keys, table.bucket_count());
        buckets = table.bucket_count();
    }
}
