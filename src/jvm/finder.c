#include "jvm/finder.h"

#include "base/clock.h"
#include "base/map.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A program may start a JVM within itself at any time. */
#define LONGEST_REST (60 * HS_SECOND)
#define LINKS_OF_ONE_THREAD 3

typedef struct {
    int64_t met_at, due_at;
} known_process;

struct hs_jvm_finder {
    hs_arena arena, earlier_arena;
    hs_map known, earlier; /* by pid: those with several threads, of this search and the last */
};

hs_error *hs_jvm_finder_create(hs_jvm_finder **finder)
{
    *finder = calloc(1, sizeof **finder);
    return *finder ? NULL : hs_out_of_memory();
}

void hs_begin_search(hs_jvm_finder *finder)
{
    hs_arena spare = finder->earlier_arena;
    hs_arena_reset(&spare);
    *finder = (hs_jvm_finder){spare, finder->arena, .earlier = finder->known};
}

/* The folder of a process's threads has a link for each. This takes one system call. */
static bool has_one_thread(int proc, pid_t pid)
{
    char path[32];
    struct stat status;
    snprintf(path, sizeof path, "%d/task", pid);
    return fstatat(proc, path, &status, 0) == 0 && status.st_nlink == LINKS_OF_ONE_THREAD;
}

bool hs_is_worth_a_look(hs_jvm_finder *finder, int proc, pid_t pid)
{
    const known_process *earlier = hs_map_get(&finder->earlier, (uint64_t)pid);
    if (!earlier && has_one_thread(proc, pid))
        return false;
    int64_t now = hs_now();
    known_process process = earlier ? *earlier : (known_process){now, now};
    bool is_due = process.due_at <= now;
    int64_t rest = (now - process.met_at) / 2;
    if (is_due)
        process.due_at = now + (rest < LONGEST_REST ? rest : LONGEST_REST);
    hs_map_put(&finder->arena, &finder->known, (uint64_t)pid,
               hs_arena_copy(&finder->arena, &process, 1, sizeof process));
    return is_due;
}

void hs_note_found(hs_jvm_finder *finder, pid_t pid)
{
    known_process *process = hs_map_get(&finder->known, (uint64_t)pid);
    if (process)
        process->due_at = INT64_MAX;
}

void hs_jvm_finder_free(hs_jvm_finder *finder)
{
    if (!finder)
        return;
    hs_arena_free(&finder->arena);
    hs_arena_free(&finder->earlier_arena);
    free(finder);
}
