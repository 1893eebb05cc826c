#include "model/profile.h"

#include "model/labels.h"

#include <stdlib.h>

static const char overflow_mark[] = "[too many stacks]";

/* The text in the scratch buffer, as the one copy that all its uses share. */
static const char *intern(hs_profile *profile)
{
    const char *text = hs_buffer_text(&profile->scratch);
    uint64_t key = hs_hash_text(HS_HASH_START, text);
    const char *label = hs_map_get(&profile->labels, key);
    if (!label) {
        label = hs_arena_string(&profile->arena, text);
        hs_map_put(&profile->arena, &profile->labels, key, (void *)label);
    }
    hs_buffer_truncate(&profile->scratch, 0);
    return label;
}

/* Beyond the limit, it gives NULL for a new call; but not for the mark that says so. */
static hs_call *descend(hs_profile *profile, hs_call *caller, hs_call callee)
{
    uint64_t key = hs_mix(hs_mix(HS_HASH_START, (uintptr_t)caller),
                          (uintptr_t)callee.label | (uintptr_t)callee.place);
    hs_call *call = hs_map_get(&profile->calls, key);
    if (call || (profile->calls.count >= HS_PROFILE_NODE_LIMIT && callee.label != overflow_mark) ||
        !(call =
              hs_map_put(&profile->arena, &profile->calls, key, HS_NEW(&profile->arena, hs_call))))
        return call;
    *call = (hs_call){callee.label, callee.place, caller, .next = caller->first_callee,
                      .is_native = callee.is_native};
    return caller->first_callee = call;
}

static hs_call *descend_frames(hs_profile *profile, hs_call *call, const hs_frames *frames,
                               bool is_naming_later)
{
    for (size_t i = frames->count; i-- > 0;) {
        const hs_frame *frame = &frames->items[i];
        hs_call callee = {.is_native = frame->kind == HS_FRAME_NATIVE};
        if (callee.is_native && is_naming_later && frame->routine->address) {
            callee.place = frame->routine;
        } else {
            hs_add_routine_label(&profile->scratch, frame->routine);
            callee.label = intern(profile);
        }
        hs_call *next = descend(profile, call, callee);
        if (!next) {
            profile->is_full = true;
            next =
                call->label == overflow_mark
                    ? NULL
                    : descend(profile, call, (hs_call){.label = overflow_mark, .is_native = true});
            return next ? next : call;
        }
        call = next;
    }
    return call;
}

static hs_call *descend_remark(hs_profile *profile, hs_call *call, const char *text)
{
    hs_buffer_add_char(&profile->scratch, '[');
    hs_add_on_one_line(&profile->scratch, text, ";");
    hs_buffer_add_char(&profile->scratch, ']');
    hs_call *next = descend(profile, call, (hs_call){.label = intern(profile), .is_native = true});
    return next ? next : call;
}

void hs_profile_count(hs_call *call, uint64_t samples)
{
    for (call->self += samples; call; call = call->caller)
        call->total += samples;
}

hs_call *hs_profile_remark(hs_profile *profile, const char *text)
{
    return descend_remark(profile, &profile->root, text);
}

hs_call *hs_profile_stack(hs_profile *profile, const hs_thread *thread, bool is_naming_later)
{
    hs_call *call = &profile->root;
    hs_stack_end end = hs_thread_worst_end(thread);
    /* What lacks its root must not pass for a whole stack. */
    if (!hs_end_is_whole(end))
        call = descend_remark(profile, call, "incomplete");
    if (!hs_top_java_frame(thread) && !thread->mounted)
        call = descend_remark(profile, call, hs_or_unknown(thread->name));
    call = descend_frames(profile, call, &thread->frames, is_naming_later);
    if (thread->mounted)
        call = descend_frames(profile, call, &thread->mounted->frames, is_naming_later);
    return call;
}

hs_call *hs_profile_add(hs_profile *profile, const hs_thread *thread, bool is_naming_later)
{
    hs_call *call = hs_profile_stack(profile, thread, is_naming_later);
    hs_profile_count(call, 1);
    return call;
}

const hs_call *hs_next_call(const hs_call *call, size_t *depth)
{
    if (call->first_callee) {
        ++*depth;
        return call->first_callee;
    }
    for (; call && !call->next; call = call->caller)
        --*depth;
    return call ? call->next : NULL;
}

void hs_profile_drop_uncounted(hs_profile *profile)
{
    size_t depth = 0;
    for (hs_call *call = &profile->root; call; call = (hs_call *)hs_next_call(call, &depth))
        for (hs_call **link = &call->first_callee; *link;)
            if ((*link)->total)
                link = &(*link)->next;
            else
                *link = (*link)->next;
}

void hs_profile_name_places(hs_profile *profile)
{
    /* The old tree hangs from a copy of the root while the new one is built. */
    hs_call old = profile->root;
    HS_LIST(hs_call *) path = {0};
    for (hs_call *call = old.first_callee; call; call = call->next)
        call->caller = &old;
    profile->root = (hs_call){0};
    profile->calls = (hs_map){0};
    HS_PUSH(&profile->arena, path, &profile->root);
    size_t depth = 0;
    for (const hs_call *call = &old;
         path.count && (call = hs_next_call(call, &depth)) && depth <= path.count;) {
        if (call->place)
            hs_add_routine_label(&profile->scratch, call->place);
        hs_call *caller = path.items[depth - 1];
        hs_call *named = descend(profile, caller,
                                 (hs_call){.label = call->place ? intern(profile) : call->label,
                                           .is_native = call->is_native});
        path.count = depth;
        HS_PUSH(&profile->arena, path, named ? named : caller);
        if (call->self)
            hs_profile_count(named ? named : caller, call->self);
    }
}

uint64_t hs_profile_samples(const hs_profile *profile)
{
    return profile->root.total;
}

bool hs_profile_is_complete(const hs_profile *profile)
{
    return !profile->is_partial;
}

const char *hs_profile_note(const hs_profile *profile, size_t index)
{
    return index < profile->notes.count ? profile->notes.items[index] : NULL;
}

void hs_profile_clear(hs_profile *profile)
{
    hs_buffer_free(&profile->scratch);
    hs_arena_free(&profile->arena);
}

void hs_profile_free(hs_profile *profile)
{
    if (profile)
        hs_profile_clear(profile);
    free(profile);
}
