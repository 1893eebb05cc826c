#include "analysis/analysis.h"

#include "analysis/detectors.h"
#include "analysis/graph/graph.h"
#include "analysis/other_threads.h"
#include "analysis/series.h"
#include "analysis/unseen.h"
#include "base/sort.h"

#include <stdlib.h>

#define AS_STRUCT(detect, kind, rank, flags, phrase) {detect, kind, rank, flags, phrase},
static const hs_detector detectors[] = {HS_DETECTORS(AS_STRUCT)};

/* Findings of one kind and severity must stay together, so a rank that is used twice does not
 * compile. */
#define AS_ENUMERATOR(detect, kind, rank, flags, phrase) RANK_##rank##_IS_TAKEN,
enum { HS_DETECTORS(AS_ENUMERATOR) };

static void examine(hs_jvm_analysis *jvm, double stuck_after)
{
    jvm->stuck_after = stuck_after > 0 ? stuck_after : jvm->dump->stuck_after;
    jvm->threads = hs_select_threads(&jvm->arena, jvm->dump, &(hs_view){0});
    hs_find_lifelines(jvm);
    hs_build_wait_graph(jvm);
    for (size_t i = 0; i < HS_COUNT(detectors); i++) {
        jvm->detector = &detectors[i];
        jvm->detector->detect(jvm);
    }
    hs_find_unseen(jvm);
    HS_SORT(jvm->findings, order);
}

static void free_jvm(hs_jvm_analysis *jvm)
{
    hs_buffer_free(&jvm->sentence);
    hs_arena_free(&jvm->arena);
}

static bool has_other_kind(const hs_jvm_analysis *jvm, const hs_jvm_analysis *compared)
{
    bool is_known[HS_COUNT(detectors)] = {false};
    HS_EACH (finding, compared->findings)
        is_known[finding->detector - detectors] = true;
    HS_EACH (finding, jvm->findings)
        if (!is_known[finding->detector - detectors])
            return true;
    return false;
}

/* A partial dump that follows the last whole one gets an entry of its own, if it shows another kind
 * of trouble. */
static void examine_partial_ending(hs_analysis *analysis, size_t index, double stuck_after)
{
    const hs_jvm_analysis *whole = &analysis->jvms.items[index];
    hs_jvm_analysis ending = {.dump = whole->dumps.items[whole->dumps.count - 1],
                              .is_ending = true};
    if (ending.dump == whole->dump || !HS_PUSH(&analysis->arena, ending.dumps, ending.dump))
        return;
    examine(&ending, stuck_after);
    if (!has_other_kind(&ending, whole) || !HS_PUSH(&analysis->arena, analysis->jvms, ending))
        free_jvm(&ending);
    else
        analysis->jvms.items[index].ending = analysis->jvms.count - 1;
}

hs_error *hs_run_analysis(const hs_dump *const *dumps, size_t count, double stuck_after,
                          hs_analysis **result)
{
    *result = NULL;
    if (count == 0)
        return hs_fail(HS_ERROR_ARGUMENT, NULL, "there is no dump to analyze");
    hs_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return hs_out_of_memory();
    hs_sort_into_series(analysis, dumps, count);
    for (size_t i = 0, sorted = analysis->jvms.count; i < sorted && !analysis->arena.failed; i++) {
        examine(&analysis->jvms.items[i], stuck_after);
        examine_partial_ending(analysis, i, stuck_after);
    }
    HS_EACH (jvm, analysis->jvms)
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
    HS_EACH (jvm, analysis->jvms)
        free_jvm(jvm);
    hs_arena_free(&analysis->arena);
    free(analysis);
}
