#include "waits/vital_signs.h"

#include "analysis/activity.h"
#include "base/text.h"
#include "model/labels.h"
#include "waits/descriptor_signs.h"

#define LEAST_PERIODS 3

static hs_resource *add_sign(hs_dump *dump, hs_resource_kind kind, int64_t used, int64_t limit)
{
    hs_resource sign = hs_blank_resource(kind);
    sign.used = used;
    sign.limit = limit;
    return used >= 0 && HS_PUSH(&dump->arena, dump->vital_signs, sign)
               ? &dump->vital_signs.items[dump->vital_signs.count - 1]
               : NULL;
}

/* Of the CPU that the JVM has got, the part of the VM's own threads; or HS_UNKNOWN. */
static double collectors_part(const hs_dump *dump)
{
    double all = 0, collecting = 0;
    bool wants_cpu = false;
    HS_EACH (thread, dump->threads) {
        double percent = (*thread)->cpu_percent > 0 ? (*thread)->cpu_percent : 0;
        all += percent;
        collecting += (*thread)->is_java ? 0 : percent;
        wants_cpu |= !(*thread)->is_java && (*thread)->wants_cpu;
    }
    if (all <= 0)
        return HS_UNKNOWN;
    return wants_cpu || all > 10 ? collecting / all : 0;
}

/* Pauses count by the clock, so their share is the same whatever CPU the JVM is given. A
 * concurrent collector may always be at work, and is a burden only if little else is. */
static double collectors_share(const hs_dump *dump, const hs_vitals *vitals)
{
    double part = collectors_part(dump);
    if (vitals->recent_share < 0)
        return part;
    return vitals->is_concurrent && part >= 0 && part < vitals->recent_share ? part
                                                                             : vitals->recent_share;
}

static void add_heap(hs_dump *dump, const hs_report *report)
{
    const hs_vitals *vitals = &report->vitals;
    hs_resource *sign = add_sign(dump, HS_HEAP, vitals->heap.used, vitals->heap.max);
    if (!sign)
        return;
    sign->name = hs_arena_string(&dump->arena, hs_or_unknown(vitals->collector));
    sign->state = vitals->last_cause ? hs_arena_string(&dump->arena, vitals->last_cause) : NULL;
    sign->share = collectors_share(dump, vitals);
    sign->failures = report->heap_errors;
}

static void add_metaspace(hs_dump *dump, const hs_report *report)
{
    const hs_usage *all = &report->vitals.metaspace, *classes = &report->vitals.class_space;
    bool are_classes_tighter =
        classes->max > 0 && (all->max <= 0 || (double)classes->committed / (double)classes->max >
                                                  (double)all->committed / (double)all->max);
    const hs_usage *usage = are_classes_tighter ? classes : all;
    hs_resource *sign = add_sign(dump, HS_METASPACE, usage->committed, usage->max);
    if (!sign)
        return;
    sign->name = are_classes_tighter ? "-XX:CompressedClassSpaceSize" : "-XX:MaxMetaspaceSize";
    sign->failures = report->metaspace_errors;
}

/* The JDK sleeps only after a collection has not freed enough. */
static void add_direct_memory(hs_dump *dump, const hs_vitals *vitals)
{
    hs_resource *sign =
        add_sign(dump, HS_DIRECT_MEMORY, vitals->direct_memory.used, vitals->direct_memory.max);
    HS_EACH (thread, dump->threads)
        if (sign && hs_activity_of(*thread) == HS_SLEEPING &&
            hs_is_near_top(*thread, HS_ROLE_RESERVES_DIRECT_MEMORY))
            sign->queued = sign->queued > 0 ? sign->queued + 1 : 1;
}

static void add_threads(hs_dump *dump, const hs_vitals *vitals)
{
    const hs_usage *own = &vitals->threads, *group = &vitals->cgroup_tasks;
    bool is_group =
        group->max > 0 && (own->max <= 0 || group->max - group->used < own->max - own->used);
    const hs_usage *usage = is_group ? group : own;
    hs_resource *sign = add_sign(dump, HS_THREADS, usage->used, usage->max);
    if (sign)
        sign->name = is_group ? "its cgroup's pids.max" : "ulimit -u";
}

static void add_processors(hs_dump *dump, const hs_vitals *vitals, const hs_vitals *earlier)
{
    int64_t periods = earlier ? vitals->cpu_periods - earlier->cpu_periods : 0;
    hs_resource *sign =
        vitals->cpu_quota > 0
            ? add_sign(dump, HS_PROCESSORS, vitals->throttled_periods, vitals->cpu_periods)
            : NULL;
    if (!sign)
        return;
    sign->name = hs_arena_string(&dump->arena, hs_decimal(vitals->cpu_quota).text);
    if (periods >= LEAST_PERIODS)
        sign->share =
            (double)(vitals->throttled_periods - earlier->throttled_periods) / (double)periods;
}

static const char *reason_for_stop(const hs_vitals *vitals)
{
    if (vitals->is_frozen)
        return "frozen";
    if (vitals->is_stopped)
        return vitals->tracer > 0 ? "traced" : "stopped";
    if (vitals->awaits_debugger)
        return "awaits_debugger";
    return vitals->suspended_threads > 0 ? "suspended" : NULL;
}

void hs_add_vital_signs(hs_dump *dump, const hs_report *report, const hs_vitals *earlier,
                        hs_kernel_look *look)
{
    const hs_vitals *vitals = &report->vitals;
    add_heap(dump, report);
    add_metaspace(dump, report);
    add_direct_memory(dump, vitals);
    add_threads(dump, vitals);
    add_processors(dump, vitals, earlier);
    const char *reason = reason_for_stop(vitals);
    int64_t suspended = vitals->suspended_threads > 0 ? vitals->suspended_threads : 0;
    hs_resource *sign = reason ? add_sign(dump, HS_STOP, suspended, vitals->java_threads) : NULL;
    if (sign) {
        sign->state = reason;
        sign->pid = vitals->tracer > 0 ? vitals->tracer : HS_UNKNOWN;
    }
    if (!look)
        return;
    sign = add_sign(dump, HS_DESCRIPTORS, vitals->descriptors.used, vitals->descriptors.max);
    if (sign && hs_is_near_limit(sign))
        hs_count_descriptors_by_use(look, sign);
    sign = (hs_resource *)hs_vital_sign(dump, HS_DIRECT_MEMORY);
    if (sign && hs_is_at_limit(sign))
        hs_add_slowest_reader(look, sign);
    hs_add_port_signs(look);
}
