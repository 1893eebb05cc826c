#include "render/reports/pool_table.h"

#include "analysis/activity.h"
#include "base/text.h"
#include "model/labels.h"
#include "render/reports/screen_line.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define NAME_LIMIT 100
/* Below this, a pool's use of CPU says less than its count of threads that are held up. */
#define BUSY_PERCENT 1.0

typedef struct {
    hs_thread_set members;
    double cpu_percent; /* HS_UNKNOWN for virtual threads: it is their carriers that are measured */
    size_t running, blocked, at_work;
} pool;

static uint64_t key_of(const hs_thread *thread)
{
    return hs_mix(hs_key_of_family(thread), thread->is_virtual) | 1;
}

/* RUNNABLE would not do: so is a thread that reads from a socket, and the VM's have no state. */
static bool is_running(const hs_thread *thread, hs_activity activity)
{
    if (!hs_top_java_frame(hs_working_part(thread)))
        return thread->wants_cpu;
    if (activity == HS_RUNNING)
        return thread->still_seconds <= 0 && !hs_awaits_carrier(thread);
    return activity == HS_IN_NATIVE && thread->cpu_percent > 0 && !hs_awaits_work(thread);
}

static pool sum_up(const hs_thread_set *members)
{
    pool sum = {.members = *members, .cpu_percent = HS_UNKNOWN};
    HS_EACH (item, *members) {
        const hs_thread *thread = *item;
        if (thread->cpu_percent >= 0)
            sum.cpu_percent = (sum.cpu_percent > 0 ? sum.cpu_percent : 0) + thread->cpu_percent;
        hs_activity activity = hs_activity_of(thread);
        sum.blocked += activity == HS_LOCKING;
        sum.running += activity != HS_LOCKING && is_running(thread, activity);
        sum.at_work += !hs_is_idle(thread);
    }
    return sum;
}

static int compare_pools(const void *left, const void *right)
{
    const pool *a = left, *b = right;
    if (a->cpu_percent < BUSY_PERCENT && b->cpu_percent < BUSY_PERCENT) {
        if (a->blocked != b->blocked)
            return a->blocked < b->blocked ? 1 : -1;
        if (a->at_work != b->at_work)
            return a->at_work < b->at_work ? 1 : -1;
    }
    if (a->cpu_percent != b->cpu_percent)
        return a->cpu_percent < b->cpu_percent ? 1 : -1;
    return (a->members.count < b->members.count) - (a->members.count > b->members.count);
}

/* Steps each name past the number that it stands at, if any. Returns whether all had the same. */
static bool skip_numbers(const char **names, size_t count)
{
    const char *first = names[0];
    size_t first_length = strspn(first, DIGITS);
    bool is_same = true;
    for (size_t i = 0; i < count; i++) {
        size_t length = strspn(names[i], DIGITS);
        is_same &= length == first_length && memcmp(names[i], first, length) == 0;
        names[i] += length;
    }
    return is_same;
}

/* With a star for each number in which the names differ: "http-nio-8080-exec-*". */
static void add_name(hs_writer *writer, const hs_thread_set *members)
{
    hs_buffer *out = &writer->text;
    const char **names = hs_arena_array(&writer->arena, members->count, sizeof *names);
    if (!names)
        return;
    for (size_t i = 0; i < members->count; i++)
        names[i] = members->items[i]->name ? members->items[i]->name : "";
    size_t start = out->length;
    for (size_t length = 0;; length++) {
        const char *number = names[0];
        if (skip_numbers(names, members->count))
            hs_buffer_add(out, number, (size_t)(names[0] - number));
        else
            hs_buffer_add_char(out, '*');
        if (!*names[0])
            break;
        if (length >= NAME_LIMIT && (*names[0] & 0xc0) != 0x80) {
            hs_buffer_add_string(out, "...");
            break;
        }
        hs_buffer_add_char(out, *names[0]);
        for (size_t i = 0; i < members->count; i++)
            names[i] += *names[i] != '\0';
    }
    hs_buffer_add_string(out, out->length == start ? "<unnamed>" : "");
    hs_buffer_add_string(out, members->items[0]->is_virtual ? " (virtual)" : "");
}

static void add_pool(hs_writer *writer, const pool *sum, bool is_narrow)
{
    hs_buffer *out = &writer->text;
    size_t count = sum->members.count;
    if (sum->cpu_percent >= 0)
        hs_buffer_format(out, "%6s%% %6zu ", hs_decimal(sum->cpu_percent).text, count);
    else
        hs_buffer_format(out, "%7s %6zu ", "-", count);
    if (!is_narrow)
        hs_buffer_format(out, "%4zu %5zu %7zu ", sum->running, count - sum->running - sum->blocked,
                         sum->blocked);
    hs_buffer_add_char(out, ' ');
    add_name(writer, &sum->members);
}

size_t hs_render_pools(hs_writer *writer, const hs_thread_set *threads, size_t limit,
                       size_t columns, bool is_narrow)
{
    HS_LIST(pool) pools = {0};
    hs_groups groups = hs_group_threads(&writer->arena, threads, key_of);
    HS_EACH (group, groups)
        if (group->members.count > 1)
            HS_PUSH(&writer->arena, pools, sum_up(&group->members));
    if (!pools.count || !limit)
        return 0;
    qsort(pools.items, pools.count, sizeof *pools.items, compare_pools);
    pools.count = pools.count < limit ? pools.count : limit;

    hs_buffer *out = &writer->text;
    size_t start = out->length;
    hs_buffer_format(out, "    CPU  COUNT %s POOL", is_narrow ? "" : " RUN  WAIT BLOCKED ");
    hs_fit_line(out, start, columns);
    HS_EACH (sum, pools) {
        start = out->length;
        add_pool(writer, sum, is_narrow);
        hs_fit_line(out, start, columns);
    }
    return 1 + pools.count;
}
