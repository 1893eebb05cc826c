/* Virtual threads that keep their carriers while they wait. */
#include "analysis/activity.h"
#include "analysis/detectors.h"
#include "analysis/roles.h"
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
    HS_EACH (group, groups) {
        const hs_thread *first = group->members.items[0];
        size_t count = group->members.count;
        hs_finding finding = {.threads = group->members, .frame = hs_pinning_frame(first)};
        hs_say(jvm, "%zu virtual thread%s pinned", count, count == 1 ? " is" : "s are");
        if (finding.frame) {
            hs_say(jvm, " by %s in ", hs_pin_words(first->pin.reason).phrase);
            hs_add_routine_label(&jvm->sentence, finding.frame->routine);
        } else {
            hs_say_place(jvm, first);
        }
        hs_say(jvm, ", so %s can run no other meanwhile",
               count == 1 ? "its carrier" : "their carriers");
        for (size_t i = 0; i < count; i++) {
            const hs_thread *carrier =
                hs_map_get(&carriers, (uint64_t)finding.threads.items[i]->number);
            if (carrier)
                HS_PUSH(&jvm->arena, finding.threads, carrier);
        }
        hs_add_finding(jvm, finding);
    }
}
