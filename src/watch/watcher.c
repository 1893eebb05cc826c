/* The public ways to watch a JVM: when to look more closely, and at what cost. */
#include "analysis/analysis.h"
#include "jvm/options.h"
#include "render/dump_json.h"
#include "snapshot/live_snapshot.h"
#include "watch/allowance.h"
#include "watch/signs.h"
#include "watch/standing_threads.h"
#include "watch/unpaused_dump.h"

#include <stdlib.h>

/* Parts in a thousand of the JVM's time. With the reserve, any half minute stays under 1%. */
#define PAUSE_SHARE 5
#define PAUSE_RESERVE (50 * HS_MILLISECOND)
/* Parts in a thousand of a processor: for unpaused analyses while nothing suggests one; for what a
 * new sign or a restless thread asks for; and for analyses of signs that are often harmless, or
 * already known. */
#define ROUTINE_SHARE 4
#define URGENT_SHARE 20
#define PATIENT_SHARE 2
/* The same for all true analyses: a million virtual threads take no long pause, but seconds to
 * read. */
#define SURVEY_SHARE 50
#define SURVEY_RESERVE (5 * HS_SECOND)
#define BURST 6 /* looks that may follow each other at once */
#define LEAST_ROUTINE_INTERVAL (2 * HS_SECOND)
#define RESTLESS_INTERVAL (3 * HS_SECOND) /* leaves time for a second look and an analysis */

#define CACHE_PAGES 3072
#define LONGEST_SNAPSHOT_LIFE (60 * HS_SECOND)
#define BLIND_INTERVAL (3500 * HS_MILLISECOND)
#define SURVEY_SECONDS 0.25
#define FULL_MEMORY_SIGN 1

struct hs_watcher {
    hs_jvm *jvm;
    int64_t stuck_after;
    hs_thread_table table;
    hs_snapshot snapshot;
    int64_t snapshot_ends_at;
    hs_arena results;
    hs_error *obstacle;
    hs_signs findings, spinners;
    bool wants_look;
    int64_t probes_since_look;
    int64_t look_cost, analysis_cost; /* the CPU time of the last of each */
    int64_t analyzed_at;
    hs_allowance pauses, surveys, urgent_looks, urgent_analyses, patient_analyses;
};

static int64_t own_cpu_time(void)
{
    return hs_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* What a JVM tells of itself changes most while it starts. */
static hs_error *renew_snapshot(hs_watcher *watcher)
{
    const hs_process *process = &watcher->jvm->peer.process;
    if (hs_now() < watcher->snapshot_ends_at)
        return NULL;
    hs_snapshot_close(&watcher->snapshot);
    watcher->snapshot = (hs_snapshot){0};
    if (!watcher->table.has_schedules)
        return hs_fail(HS_ERROR_UNSUPPORTED, NULL, "the kernel does not tell when threads run");
    HS_TRY(hs_open_live_snapshot(process, &watcher->snapshot));
    watcher->snapshot.vm->memory.page_limit = CACHE_PAGES;
    int64_t life = 4 * hs_process_age(process);
    watcher->snapshot_ends_at =
        hs_now() + (life >= 0 && life < LONGEST_SNAPSHOT_LIFE ? life : LONGEST_SNAPSHOT_LIFE);
    return NULL;
}

static hs_error *analyze_unpaused(hs_watcher *watcher)
{
    HS_AUTO_DUMP hs_dump *dump = NULL;
    watcher->jvm->probed = &watcher->snapshot;
    hs_error *error = hs_take_unpaused_dump(watcher->jvm, &watcher->table, &dump);
    watcher->jvm->probed = NULL;
    hs_snapshot_discard(&watcher->snapshot, &watcher->results); /* it points into what is freed */
    HS_TRY(error);
    hs_analysis *analysis;
    HS_TRY(
        hs_run_analysis((const hs_dump *[]){dump}, 1, hs_seconds(watcher->stuck_after), &analysis));
    if (dump->may_have_full_memory)
        hs_note_sign(&watcher->findings, FULL_MEMORY_SIGN);
    const hs_finding *finding;
    for (size_t i = 0; i < HS_SIGN_LIMIT && (finding = hs_analysis_finding(analysis, i)); i++)
        hs_note_sign(&watcher->findings, hs_hash_text(finding->severity, finding->key));
    hs_end_look(&watcher->findings);
    hs_analysis_free(analysis);
    return NULL;
}

/* Whoever probes more often than once a second has chosen to spend more. */
static bool is_routine_look_due(const hs_watcher *watcher)
{
    int64_t interval = watcher->table.elapsed > HS_SECOND ? watcher->table.elapsed : HS_SECOND;
    int64_t passed = watcher->probes_since_look * interval;
    bool is_pressing = passed >= RESTLESS_INTERVAL && hs_has_restless_thread(&watcher->table);
    return !watcher->look_cost ||
           (passed >= LEAST_ROUTINE_INTERVAL &&
            passed / 1000 * (is_pressing ? URGENT_SHARE : ROUTINE_SHARE) >= watcher->look_cost);
}

static hs_error *look_for_signs(hs_watcher *watcher)
{
    hs_thread_table *table = &watcher->table;
    hs_find_spinners(table, &watcher->jvm->peer.process);
    watcher->wants_look |=
        hs_has_wait_come_of_age(table, &watcher->snapshot, &watcher->results, watcher->stuck_after);
    HS_EACH (thread, table->threads)
        if (thread->may_spin && thread->address)
            hs_note_sign(&watcher->spinners, (uint64_t)thread->os.id);
    hs_end_look(&watcher->spinners);

    watcher->probes_since_look++;
    bool is_routine = is_routine_look_due(watcher);
    if (!is_routine &&
        !(watcher->wants_look && hs_can_spend(&watcher->urgent_looks, BURST * watcher->look_cost)))
        return NULL;
    int64_t start = own_cpu_time();
    HS_TRY(analyze_unpaused(watcher));
    watcher->look_cost = own_cpu_time() - start;
    hs_spend(&watcher->urgent_looks, is_routine ? 0 : watcher->look_cost);
    watcher->probes_since_look = 0;
    watcher->wants_look = hs_has_doubtful_sign(&watcher->findings);
    return NULL;
}

/* Many threads compute for a second; few do so for three. */
static bool has_urgent_sign(const hs_watcher *watcher)
{
    return hs_has_fresh_sign(&watcher->findings, 0) ||
           hs_has_fresh_sign(&watcher->spinners, HS_SECOND_ANALYSIS) ||
           hs_has_fresh_sign(&watcher->spinners, watcher->stuck_after);
}

static hs_probe_result judge_signs(const hs_watcher *watcher)
{
    int64_t reserve = BURST * watcher->analysis_cost;
    bool has_due_sign = hs_has_due_sign(&watcher->findings) || hs_has_due_sign(&watcher->spinners);
    if ((has_urgent_sign(watcher) && hs_can_spend(&watcher->urgent_analyses, reserve)) ||
        (has_due_sign && hs_can_spend(&watcher->patient_analyses, reserve)))
        return HS_PROBE_SUSPICIOUS;
    bool has_eased = watcher->findings.has_eased || watcher->spinners.has_eased;
    return has_eased && hs_can_spend(&watcher->urgent_analyses, reserve) ? HS_PROBE_EASED
                                                                         : HS_PROBE_QUIET;
}

hs_error *hs_watcher_open(hs_jvm *jvm, const hs_options *options, hs_watcher **watcher)
{
    *watcher = NULL;
    HS_TRY(hs_require_process(jvm, "watched"));
    if (!(*watcher = malloc(sizeof **watcher)))
        return hs_out_of_memory();
    bool is_chosen = options && options->stuck_after > 0;
    **watcher = (hs_watcher){
        jvm,
        hs_timeout(is_chosen ? options->stuck_after : HS_DEFAULT_STUCK_AFTER),
        .findings = {.least_sightings = 2},
        .spinners = {.least_sightings = 1},
        .pauses = {.per_mille = PAUSE_SHARE},
        .surveys = {.per_mille = SURVEY_SHARE},
        .urgent_looks = {.per_mille = URGENT_SHARE},
        .urgent_analyses = {.per_mille = URGENT_SHARE},
        .patient_analyses = {.per_mille = PATIENT_SHARE},
    };
    return NULL;
}

hs_error *hs_watcher_probe(hs_watcher *watcher, hs_probe_result *result)
{
    hs_process *process = &watcher->jvm->peer.process;
    *result = HS_PROBE_QUIET;
    HS_TRY(hs_process_refresh(process));
    hs_error_free(watcher->obstacle);
    watcher->obstacle = hs_update_thread_table(&watcher->table, process);
    if (!watcher->obstacle)
        watcher->obstacle = renew_snapshot(watcher);
    if (!watcher->obstacle)
        watcher->obstacle = look_for_signs(watcher);
    if (!watcher->obstacle)
        *result = judge_signs(watcher);
    else if (hs_process_is_exiting(process))
        return hs_explain_exit(process);
    else if (hs_now() - watcher->analyzed_at >= BLIND_INTERVAL)
        *result = HS_PROBE_SUSPICIOUS;
    return NULL;
}

const hs_error *hs_watcher_obstacle(const hs_watcher *watcher)
{
    return watcher->obstacle;
}

bool hs_watcher_may_pause(const hs_watcher *watcher)
{
    return hs_can_spend(&watcher->pauses, PAUSE_RESERVE) &&
           hs_can_spend(&watcher->surveys, SURVEY_RESERVE);
}

hs_error *hs_watcher_survey(hs_watcher *watcher, unsigned flags, hs_dump **dump)
{
    int64_t start = own_cpu_time(), paused = watcher->jvm->paused;
    bool is_urgent = has_urgent_sign(watcher) || judge_signs(watcher) == HS_PROBE_EASED;
    watcher->analyzed_at = hs_now();
    /* The two caches need not take memory side by side. */
    hs_snapshot_close(&watcher->snapshot);
    watcher->snapshot = (hs_snapshot){0};
    watcher->snapshot_ends_at = 0;
    hs_error *error = hs_jvm_survey(watcher->jvm, flags, SURVEY_SECONDS, dump);
    hs_spend(&watcher->pauses, watcher->jvm->paused - paused);
    hs_spend(&watcher->surveys, own_cpu_time() - start);
    if (!error) {
        (*dump)->stuck_after = hs_seconds(watcher->stuck_after);
        hs_round_as_stored(*dump);
    }
    if (!(flags & HS_DUMP_VITALS))
        return error;
    watcher->analysis_cost = own_cpu_time() - start;
    hs_spend(is_urgent ? &watcher->urgent_analyses : &watcher->patient_analyses,
             watcher->analysis_cost);
    hs_note_analysis(&watcher->findings, watcher->stuck_after);
    hs_note_analysis(&watcher->spinners, watcher->stuck_after);
    return error;
}

void hs_watcher_close(hs_watcher *watcher)
{
    if (!watcher)
        return;
    hs_snapshot_close(&watcher->snapshot);
    hs_thread_table_free(&watcher->table);
    hs_arena_free(&watcher->results);
    hs_error_free(watcher->obstacle);
    free(watcher);
}
