/* Takes many forced dumps in one process, and reports what that left behind. Usage: repeat PID
 * COUNT */
#include "model/dump.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_UP 10

static long count_descriptors(void)
{
    long count = 0;
    DIR *directory = opendir("/proc/self/fd");
    while (directory && readdir(directory))
        count++;
    if (directory)
        closedir(directory);
    return count;
}

static long count_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

int main(int argc, char **argv)
{
    hs_jvm *jvm;
    if (argc != 3 || hs_jvm_open((pid_t)strtol(argv[1], NULL, 10), &jvm))
        return 1;
    long descriptors = count_descriptors(), bytes = 0, whole = 0, stacks = 0, complete = 0;
    long copies = 0, retries = 0;
    for (long i = 0; i < strtol(argv[2], NULL, 10); i++) {
        hs_dump *dump;
        /* With locals, sleepers are not read ahead. */
        static const unsigned extras[10] = {
            [0] = HS_DUMP_MIXED, [3] = HS_DUMP_LOCALS, [7] = HS_DUMP_LOCALS};
        hs_error *error = hs_jvm_dump(jvm, HS_DUMP_FORCE | extras[i % 10], &dump);
        if (error) {
            fprintf(stderr, "%s\n", hs_error_message(error));
            return 1;
        }
        whole += hs_dump_is_complete(dump);
        copies += dump->was_read_from_copy;
        retries += dump->pause_count > 1;
        HS_EACH (thread, dump->threads) {
            stacks += (*thread)->is_java;
            complete += (*thread)->is_java && !hs_end_is_failure((*thread)->end);
        }
        hs_dump_free(dump);
        bytes = i <= WARM_UP ? count_bytes() : bytes;
    }
    bytes = count_bytes() - bytes;
    printf("whole dumps: %ld\nstacks: %ld\ncomplete: %ld\nleaked descriptors: %ld\nleaked bytes: "
           "%ld\n",
           whole, stacks, complete, count_descriptors() - descriptors, bytes > 0 ? bytes : 0);
    printf("from the copy: %ld\npaused twice: %ld\n", copies, retries);
    hs_jvm_close(jvm);
    return 0;
}
