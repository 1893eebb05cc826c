#include "render/reports/vitals_line.h"

#include "base/quantities.h"
#include "base/text.h"
#include "render/reports/screen_line.h"

/* Fewer periods of a CPU quota say little, and a JVM is throttled in one now and then. */
#define LEAST_PERIODS 3
#define LEAST_THROTTLED_SHARE 0.05

typedef struct {
    hs_buffer *out;
    size_t start, columns;
} line;

/* The parts come in order of importance. One that does not fit is left out, unless it is first. */
static void add_part(line *signs, const char *name, const char *value)
{
    size_t end = signs->out->length;
    hs_buffer_format(signs->out, "%s%s%s", end > signs->start ? ", " : "", name, value);
    if (end > signs->start && hs_line_width(signs->out, signs->start) > signs->columns)
        hs_buffer_truncate(signs->out, end);
}

static bool is_safepoint(const hs_vitals *vitals, const char *state)
{
    return vitals && vitals->safepoint && hs_equal(vitals->safepoint, state);
}

static void add_standstill(line *signs, const hs_vitals *vitals, const hs_vitals *earlier)
{
    if (vitals->is_frozen)
        add_part(signs, "FROZEN", "");
    else if (vitals->is_stopped)
        add_part(signs, "STOPPED", "");
    else if (vitals->awaits_debugger)
        add_part(signs, "AWAITS A DEBUGGER", "");
    else if (vitals->suspended_threads > 0)
        add_part(signs, hs_count_text(vitals->suspended_threads).text, " SUSPENDED");
    if (is_safepoint(vitals, "synchronizing"))
        add_part(signs, "SAFEPOINT PENDING", "");
    /* Any JVM is at one now and then. */
    if (is_safepoint(vitals, "reached") && is_safepoint(earlier, "reached"))
        add_part(signs, "AT A SAFEPOINT", "");
    if (vitals->is_shutting_down)
        add_part(signs, "SHUTTING DOWN", "");
}

/* The cgroup's counts run from its start, so only their growth tells of the present. */
static void add_throttling(line *signs, const hs_vitals *vitals, const hs_vitals *earlier)
{
    if (!earlier || earlier->cpu_periods < 0 || earlier->throttled_periods < 0)
        return;
    double periods = (double)(vitals->cpu_periods - earlier->cpu_periods),
           throttled = (double)(vitals->throttled_periods - earlier->throttled_periods);
    if (periods >= LEAST_PERIODS && throttled >= LEAST_THROTTLED_SHARE * periods)
        add_part(signs, "THROTTLED ", hs_share_text(throttled, periods).text);
}

static void add_if_near_limit(line *signs, const char *name, int64_t used, int64_t limit)
{
    if (hs_is_near_limit(&(hs_resource){.used = used, .limit = limit}))
        add_part(signs, name, hs_share_text((double)used, (double)limit).text);
}

static void add_limits(line *signs, const hs_vitals *vitals)
{
    if (vitals->cgroup_inactive_files >= 0)
        add_if_near_limit(signs, "CGROUP MEMORY ",
                          vitals->cgroup_memory.used - vitals->cgroup_inactive_files,
                          vitals->cgroup_memory.max);
    add_if_near_limit(signs, "CGROUP TASKS ", vitals->cgroup_tasks.used, vitals->cgroup_tasks.max);
    add_if_near_limit(signs, "USER TASKS ", vitals->threads.used, vitals->threads.max);
    add_if_near_limit(signs, "DESCRIPTORS ", vitals->descriptors.used, vitals->descriptors.max);
    add_if_near_limit(signs, "METASPACE ", vitals->metaspace.committed, vitals->metaspace.max);
    add_if_near_limit(signs, "CLASS SPACE ", vitals->class_space.committed,
                      vitals->class_space.max);
    add_if_near_limit(signs, "CODE CACHE ", vitals->code_cache.used, vitals->code_cache.max);
    add_if_near_limit(signs, "DIRECT MEMORY ", vitals->direct_memory.used,
                      vitals->direct_memory.max);
}

static void add_heap(line *signs, hs_usage heap)
{
    if (heap.used < 0)
        return;
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_buffer_add_string(&text, hs_size_text(heap.used).text);
    if (heap.max >= 0)
        hs_buffer_format(&text, " of %s", hs_size_text(heap.max).text);
    add_part(signs, "heap ", hs_buffer_text(&text));
    signs->out->failed |= text.failed;
}

static void add_usual_signs(line *signs, const hs_vitals *vitals)
{
    add_heap(signs, vitals->heap);
    if (vitals->recent_share >= 0)
        add_part(signs, vitals->is_concurrent ? "concurrent GC " : "GC ",
                 hs_share_text(vitals->recent_share, 1).text);
    if (vitals->resident_memory >= 0)
        add_part(signs, "resident ", hs_size_text(vitals->resident_memory).text);
    if (vitals->java_threads >= 0)
        add_part(signs, hs_count_text(vitals->java_threads).text, " Java threads");
}

bool hs_add_vitals_line(hs_buffer *out, const hs_dump *dump, const hs_report *report,
                        const hs_report *earlier, size_t columns)
{
    line signs = {out, out->length, columns};
    const hs_vitals *vitals = report ? hs_report_vitals(report) : NULL,
                    *before = earlier ? hs_report_vitals(earlier) : NULL;
    if (dump->deadlocks.count)
        add_part(&signs, "DEADLOCK", "");
    if (!hs_dump_is_complete(dump))
        add_part(&signs, "INCOMPLETE DUMP", "");
    if (vitals) {
        add_standstill(&signs, vitals, before);
        add_throttling(&signs, vitals, before);
        if (report->heap_errors > 0 || report->metaspace_errors > 0)
            add_part(&signs, "RAN OUT OF MEMORY", "");
        add_limits(&signs, vitals);
        add_usual_signs(&signs, vitals);
    }
    if (out->length == signs.start)
        return false;
    hs_fit_line(out, signs.start, columns);
    return true;
}
