#include "model/selection.h"

#include "base/map.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/value.h"

#include <stdlib.h>

static bool has_id(const hs_thread *thread, const char *text, int base)
{
    char *end;
    int64_t id = strtoll(text, &end, base);
    return end != text && !*end && id >= 0 &&
           (id == thread->nid || id == thread->host_nid || (base == 10 && id == thread->number));
}

static bool matches_thread(const char *pattern, const hs_thread *thread)
{
    const char *digits = pattern + (*pattern == '#');
    if (*digits && !digits[strspn(digits, "0123456789")])
        return digits == pattern
                   ? has_id(thread, digits, 10) || (thread->name && hs_equal(thread->name, pattern))
                   : strtoll(digits, NULL, 10) == thread->number;
    return has_id(thread, pattern, 16) || (thread->name && hs_matches(pattern, thread->name));
}

static bool matches_state(const char *states, const char *state)
{
    for (size_t length; state && *states; states += length + (states[length] == ','))
        if ((length = strcspn(states, ",")) == strlen(state) &&
            strncasecmp(states, state, length) == 0)
            return true;
    return false;
}

bool hs_is_selected(const hs_view *view, const hs_thread *thread)
{
    return (!view->state || matches_state(view->state, thread->state)) &&
           (!view->thread || matches_thread(view->thread, thread));
}

size_t hs_dump_count_selected(const hs_dump *dump, const hs_view *view)
{
    size_t count = 0;
    HS_EACH (thread, dump->threads)
        count += hs_is_selected(view, *thread);
    return count;
}

static int compare_use(const void *left, const void *right)
{
    const hs_thread *a = *(const hs_thread *const *)left, *b = *(const hs_thread *const *)right;
    if (a->cpu_percent != b->cpu_percent)
        return a->cpu_percent < b->cpu_percent ? 1 : -1;
    if (!a->waits_on != !b->waits_on) /* of those that use none, these are of most interest */
        return a->waits_on ? -1 : 1;
    return (a->cpu_ms < b->cpu_ms) - (a->cpu_ms > b->cpu_ms);
}

bool hs_is_any_selected(const hs_view *view, const hs_thread_set *threads)
{
    HS_EACH (thread, *threads)
        if (hs_is_selected(view, *thread))
            return true;
    return false;
}

hs_thread_set hs_select_threads(hs_arena *arena, const hs_dump *dump, const hs_view *view)
{
    hs_thread_set set = {hs_arena_array(arena, dump->threads.count, sizeof(const hs_thread *)), 0,
                         dump->threads.count};
    HS_EACH (thread, dump->threads)
        if (set.items && hs_is_selected(view, *thread))
            set.items[set.count++] = *thread;
    if (view->busiest && set.count) {
        qsort(set.items, set.count, sizeof(const hs_thread *), compare_use);
        set.count = set.count < view->busiest ? set.count : view->busiest;
    }
    return set;
}

static uint64_t hash_stack(const hs_thread *thread)
{
    uint64_t hash = thread->mounted ? hash_stack(thread->mounted) : HS_HASH_START;
    HS_EACH (frame, thread->frames)
        hash = hs_mix(hs_mix(hash, hs_routine_hash(frame->routine)), (uint64_t)frame->line);
    return hash;
}

static uint64_t hash_locals(uint64_t hash, const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        hash = hs_hash_values(hash, hs_frame_locals(frame));
    return thread->mounted ? hash_locals(hash, thread->mounted) : hash;
}

uint64_t hs_key_of_stack_and_locals(const hs_thread *thread)
{
    return hash_locals(hs_key_of_stack(thread), thread) | 1;
}

uint64_t hs_key_of_stack(const hs_thread *thread)
{
    _Static_assert(HS_PIN_REASON_COUNT <= 1 << 6, "it has bits 2 to 7");
    uint64_t kind = (uint64_t)thread->is_java | (uint64_t)thread->is_virtual << 1 |
                    (uint64_t)thread->pin.reason << 2 | (uint64_t)thread->end << 8;
    return hs_hash_text(hs_mix(hash_stack(thread), kind), thread->state) | 1;
}

hs_groups hs_group_threads(hs_arena *arena, const hs_thread_set *threads, hs_group_key *key_of)
{
    HS_LIST(hs_thread_set *) found = {0};
    hs_map by_key = {0};
    HS_EACH (thread, *threads) {
        uint64_t key = key_of(*thread);
        hs_thread_set *members = hs_map_get(&by_key, key);
        if (key && !members &&
            (members = hs_map_put(arena, &by_key, key, HS_NEW(arena, hs_thread_set))))
            HS_PUSH(arena, found, members);
        if (members)
            HS_PUSH(arena, *members, *thread);
    }
    hs_groups groups = {0};
    HS_EACH (members, found) {
        uint64_t rank = (UINT32_MAX - (uint64_t)(*members)->count) << 32 | groups.count;
        HS_PUSH(arena, groups, (hs_group){rank, **members});
    }
    HS_SORT(groups, rank);
    return groups;
}

hs_map hs_index_threads(hs_arena *arena, const hs_dump *dump)
{
    hs_map index = {0};
    HS_EACH (thread, dump->threads)
        hs_map_put(arena, &index, hs_thread_identity(*thread), *thread);
    return index;
}
