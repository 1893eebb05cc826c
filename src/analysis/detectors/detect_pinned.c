/* Virtual threads that keep their carriers while they wait. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/story/story.h"
#include "model/labels.h"
#include "model/words.h"

/* A thread that computes would keep its carrier anyway. */
static bool blocks_carrier(const hs_thread *thread)
{
    return hs_stack_has_role(thread, HS_ROLE_PARKS_ON_CARRIER) ||
           (thread->pin.reason && hs_activity_of(thread) != HS_RUNNING);
}

static uint64_t key_of_pin(const hs_thread *thread)
{
    const hs_frame *frame =
        hs_pinning_frame(thread) ? hs_pinning_frame(thread) : hs_significant_frame(thread);
    return hs_mix(frame ? hs_routine_hash(frame->routine) : 0, thread->pin.reason) | 1;
}

static void say_pinned(hs_jvm_analysis *jvm, const hs_thread *first, size_t count)
{
    const hs_frame *frame = hs_pinning_frame(first);
    hs_say(jvm, "%zu virtual thread%s pinned", count, count == 1 ? " is" : "s are");
    if (frame) {
        hs_say(jvm, " by %s in ", hs_pin_words(first->pin.reason).phrase);
        hs_add_routine_label(&jvm->sentence, frame->routine);
    } else {
        hs_say_place(jvm, first);
    }
    hs_say(jvm, ", so %s can run no other meanwhile",
           count == 1 ? "its carrier" : "their carriers");
}

/* Whether virtual threads are ready to run, and no carrier is free or moving. */
static bool are_carriers_short(const hs_jvm_analysis *jvm)
{
    HS_EACH (obstacle, jvm->graph.obstacles)
        if ((*obstacle)->is_carriers && (*obstacle)->next)
            return !(*obstacle)->next->is_idle && (*obstacle)->next->waited >= HS_STILL_SECONDS;
    return false;
}

static bool waits_for_carrier(const hs_node *node)
{
    return node->obstacle->is_carriers;
}

static void report(hs_jvm_analysis *jvm, const hs_thread_set *pinned, const hs_map *carriers)
{
    const hs_thread *first = pinned->items[0];
    const hs_node *node = hs_node_of(&jvm->graph, first);
    hs_trouble *trouble = node ? node->trouble : NULL;
    bool starves_others =
        trouble && are_carriers_short(jvm) && hs_largest_obstacle(trouble, waits_for_carrier);
    /* Where its wait is a trouble in its own right, the pin is beside the point. */
    if (hs_is_marked(&jvm->explained, first) || (!starves_others && trouble && trouble->is_due) ||
        (!starves_others && node && node->waited >= 0 && node->waited < hs_soon(jvm)))
        return;
    hs_finding finding = {.frame = hs_pinning_frame(first),
                          .culprits = *pinned,
                          .advice = "Do not block inside synchronized, a static initializer or a "
                                    "native call: use a ReentrantLock, or JDK 24 or later."};
    HS_EACH (thread, *pinned)
        HS_PUSH(&jvm->arena, finding.threads, *thread);
    HS_EACH (thread, *pinned)
        if (hs_map_get(carriers, (uint64_t)(*thread)->number))
            HS_PUSH(&jvm->arena, finding.threads,
                    hs_map_get(carriers, (uint64_t)(*thread)->number));
    say_pinned(jvm, first, pinned->count);
    if (starves_others) {
        hs_say(jvm, ": ");
        hs_report_trouble(jvm, trouble, finding);
        return;
    }
    finding.summary = hs_end_sentence(jvm);
    hs_say_thread(jvm, first);
    hs_say(jvm, " is ");
    hs_say_doing(jvm, first);
    hs_add_evidence(jvm, &finding);
    hs_add_finding(jvm, finding);
}

void hs_detect_pinned(hs_jvm_analysis *jvm)
{
    hs_thread_set pinned = {0};
    hs_map listed = {0}, carriers = {0};
    HS_EACH (thread, jvm->threads)
        if ((*thread)->is_virtual && blocks_carrier(*thread) &&
            HS_PUSH(&jvm->arena, pinned, *thread))
            hs_map_put(&jvm->arena, &listed, (uint64_t)(*thread)->number, jvm);
    HS_EACH (thread, jvm->threads) {
        const hs_thread *mounted = (*thread)->mounted;
        if (mounted)
            hs_map_put(&jvm->arena, &carriers, (uint64_t)mounted->number, (void *)*thread);
        if (mounted && !hs_map_get(&listed, (uint64_t)mounted->number) && blocks_carrier(mounted))
            HS_PUSH(&jvm->arena, pinned, mounted);
    }
    hs_groups groups = hs_group_threads(&jvm->arena, &pinned, key_of_pin);
    HS_EACH (group, groups)
        report(jvm, &group->members, &carriers);
}
