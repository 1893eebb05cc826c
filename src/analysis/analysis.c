/* Runs the detectors on each JVM. */
#include "analysis/analysis.h"

#include "analysis/activity.h"
#include "base/sort.h"

#include <stdlib.h>

static void examine(hs_case *jvm)
{
    jvm->threads = hs_select_threads(&jvm->arena, jvm->dump, &(hs_view){0});
    HS_EACH (thread, jvm->threads)
        if ((*thread)->wait.owner && !hs_awaits_work(*thread))
            hs_mark(jvm, &jvm->holders, (*thread)->wait.owner);
    hs_find_unseen(jvm);
    hs_find_vm_trouble(jvm);
    hs_find_lock_trouble(jvm);
    hs_find_initialization_trouble(jvm);
    hs_find_stalled_pools(jvm);
    hs_find_pinned_threads(jvm);
    hs_find_busy_threads(jvm);
    hs_find_runaway_counts(jvm);
    hs_find_standstills(jvm);
    HS_SORT(jvm->findings, rank);
}

static void free_case(hs_case *jvm)
{
    hs_buffer_free(&jvm->sentence);
    hs_arena_free(&jvm->arena);
}

static unsigned kinds_found(const hs_case *jvm)
{
    unsigned kinds = 0;
    HS_EACH (finding, jvm->findings)
        kinds |= 1U << finding->type;
    return kinds;
}

/* A partial dump that follows the last whole one gets a case of its own, if it has news. */
static void examine_partial_ending(hs_analysis *analysis, size_t index)
{
    const hs_case *whole = &analysis->cases.items[index];
    hs_case ending = {.dump = whole->dumps.items[whole->dumps.count - 1]};
    if (ending.dump == whole->dump || !HS_PUSH(&analysis->arena, ending.dumps, ending.dump))
        return;
    examine(&ending);
    if (!(kinds_found(&ending) & ~kinds_found(whole)) ||
        !HS_PUSH(&analysis->arena, analysis->cases, ending))
        free_case(&ending);
}

hs_error *hs_analyze(const hs_dump *const *dumps, size_t count, hs_analysis **result)
{
    *result = NULL;
    if (count == 0)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "there is no dump to analyze");
    hs_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return hs_out_of_memory();
    hs_sort_into_cases(analysis, dumps, count);
    for (size_t i = 0, jvms = analysis->cases.count; i < jvms && !analysis->arena.failed; i++) {
        examine(&analysis->cases.items[i]);
        examine_partial_ending(analysis, i);
    }
    HS_EACH (jvm, analysis->cases)
        analysis->arena.failed |= jvm->arena.failed || jvm->sentence.failed;
    if (analysis->arena.failed) {
        hs_analysis_free(analysis);
        return hs_out_of_memory();
    }
    *result = analysis;
    return NULL;
}

void hs_analysis_free(hs_analysis *analysis)
{
    if (!analysis)
        return;
    HS_EACH (jvm, analysis->cases)
        free_case(jvm);
    hs_arena_free(&analysis->arena);
    free(analysis);
}
