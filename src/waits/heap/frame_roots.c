#include "waits/heap/frame_roots.h"

#include "analysis/activity.h"
#include "analysis/roles.h"
#include "base/text.h"
#include "hotspot/code/control_flow.h"
#include "hotspot/stack/locals.h"
#include "hotspot/threads/thread_object.h"
#include "waits/heap/failures.h"

#define ROOT_LIMIT 1024
#define GETSTATIC 0xb2
#define FINGERPRINT_SIZE 1024
#define LOOP_LIMIT 2   /* more make no difference */
#define NEAR_FRAMES 48 /* within which a loop may be the one that retries, or serves */

typedef struct {
    hs_reader *reader;
    hs_seen_thread *seen;
    size_t frame;
} root_list;

static void add_root(void *context, const hs_variable *variable, hs_address object)
{
    (void)variable;
    root_list *list = context;
    if (object && list->seen->roots.count < ROOT_LIMIT)
        HS_PUSH(&list->reader->scratch, list->seen->roots, (hs_frame_root){object, list->frame});
}

/* NULL if they cannot be read. */
static const hs_bytecodes *bytecodes_of(hs_heap_look *look, const hs_method *method)
{
    hs_arena *scratch = &look->reader->scratch;
    hs_bytecodes *code = hs_map_get(&look->bytecodes, (uintptr_t)method);
    if (code)
        return code;
    code = HS_NEW(scratch, hs_bytecodes);
    return code && hs_read_bytecodes(look->reader, method, scratch, code)
               ? hs_map_put(scratch, &look->bytecodes, (uintptr_t)method, code)
               : NULL;
}

/* Reads on from the frame's place, and returns the number of loops around it: a loop is a branch
 * back to before that place. */
static int scan_rest_of_method(hs_heap_look *look, const hs_scope_desc *scope, hs_seen_thread *seen)
{
    hs_bytecode instruction;
    if (scope->bci < 0 || scope->method->routine->is_native_method)
        return 0;
    const hs_bytecodes *code = bytecodes_of(look, scope->method);
    if (!code)
        return LOOP_LIMIT;
    int count = 0;
    bool has_service_loop = false;
    uint32_t head = UINT32_MAX;
    for (uint32_t bci = (uint32_t)scope->bci; bci < code->size; bci += instruction.length) {
        if (!hs_decode_bytecode(code, bci, &instruction))
            return LOOP_LIMIT;
        seen->will_read_static |= instruction.opcode == GETSTATIC;
        uint32_t target =
            instruction.target_count ? hs_branch_target(code, &instruction, 0) : UINT32_MAX;
        if (target <= (uint32_t)scope->bci && target != head) {
            head = target;
            count++;
            has_service_loop |= !hs_is_iteration(code, head, bci);
        }
    }
    /* One that the dump has caught amid an attempt shows its loop only between two. */
    if (count && (seen->is_unmoved || hs_is_amid_attempt(seen->thread)))
        seen->is_retrying |= hs_follows_exception(code, (uint32_t)scope->bci);
    if (has_service_loop && seen->is_unmoved &&
        !hs_frame_has_role(&(hs_frame){.routine = scope->method->routine}, HS_ROLE_LIBRARY_CODE))
        seen->thread->has_service_loop = true;
    return count;
}

/* Each wait leaves other deadlines and queue nodes in the frames. */
static uint64_t fingerprint_of(const hs_walk *walk)
{
    const hs_physical_frame *top = walk->frames.items;
    uint64_t hash = HS_HASH_START;
    if (!walk->frames.count || !top->chunk_end)
        return 0;
    for (hs_address at = top->at.sp; at < top->chunk_end && at < top->at.sp + FINGERPRINT_SIZE;
         at += 8)
        hash = hs_mix(hash, hs_word(walk->reader->vm, at));
    return hash | 1;
}

/* The JVM's own dump and its memory may encode a character beyond ASCII differently. */
static bool is_same_name(const char *left, const char *right)
{
    const char *left_end = left + strlen(left), *right_end = right + strlen(right);
    while (left < left_end && right < right_end)
        if (hs_decode_character(&left, left_end) != hs_decode_character(&right, right_end))
            return false;
    return left == left_end && right == right_end;
}

static bool has_same_frames(const hs_thread *left, const hs_thread *right)
{
    size_t next = 0;
    HS_EACH (frame, left->frames) {
        if (frame->kind == HS_FRAME_NATIVE)
            continue;
        const hs_frame *other = hs_thread_frame(right, next++);
        if (!other || !is_same_name(frame->routine->name, other->routine->name) ||
            (frame->line > 0 && other->line > 0 && frame->line != other->line))
            return false;
    }
    return true;
}

static void read_frames(hs_heap_look *look, const hs_walk *walk, hs_seen_thread *seen)
{
    hs_reader *reader = look->reader;
    root_list list = {reader, seen, 0};
    int loops = 0;
    add_root(&list, NULL, walk->park_blocker);
    HS_EACH (frame, walk->frames)
        for (size_t i = 0; frame->site && i < frame->site->scopes.count; i++) {
            const hs_scope_desc *scope = &frame->site->scopes.items[i];
            const hs_frame *shown = hs_thread_frame(seen->now, list.frame);
            if (!frame->is_approximate)
                hs_visit_references(walk, frame, scope, add_root, &list);
            if (!shown || shown->routine != scope->method->routine)
                continue;
            for (size_t j = 0; j < shown->lock_count; j++)
                add_root(&list, NULL, hs_locks_of(shown)[j].object.address);
            list.frame++;
            if (hs_frame_has_role(shown, HS_ROLE_JDK_CODE))
                continue;
            HS_PUSH(&reader->scratch, seen->klasses, scope->method->holder->address);
            bool needs_more = loops < LOOP_LIMIT || list.frame <= NEAR_FRAMES;
            loops += needs_more && !hs_frame_has_role(shown, HS_ROLE_SERVER_CODE)
                         ? scan_rest_of_method(look, scope, seen)
                         : 0;
        }
    if (seen->is_unmoved || seen->is_retrying) {
        seen->thread->loop_depth = loops < LOOP_LIMIT ? loops : LOOP_LIMIT;
        seen->thread->is_retrying |= seen->is_retrying;
    }
}

void hs_note_frame_roots(void *context, const hs_walk *walk, const hs_thread *model)
{
    hs_heap_look *look = context;
    hs_arena *scratch = &look->reader->scratch;
    hs_thread *thread = hs_map_get(&look->threads, (uint64_t)model->number);
    /* A mounted thread is walked with its carrier, and again if all virtual threads are. */
    if (!thread || (thread->is_virtual != walk->is_virtual && !look->reader->wants_mounted_frames))
        return;
    hs_seen_thread *seen = HS_NEW(scratch, hs_seen_thread);
    if (!seen || !HS_PUSH(scratch, look->seen, seen))
        return;
    *seen = (hs_seen_thread){thread, model, walk->is_virtual ? 0 : walk->thread->address,
                             has_same_frames(thread, model), .fingerprint = fingerprint_of(walk)};
    if (!hs_is_idle(model) || hs_is_main(model) || hs_match_wait(model).rule)
        read_frames(look, walk, seen);
}

hs_addresses hs_roots_of_frames(hs_heap_look *look, const hs_seen_thread *seen, size_t first,
                                size_t last)
{
    hs_addresses objects = {0};
    bool is_inward = first > last;
    size_t low = is_inward ? last : first, high = is_inward ? first : last;
    for (size_t i = 0; i < seen->roots.count; i++) {
        const hs_frame_root *root = &seen->roots.items[is_inward ? seen->roots.count - 1 - i : i];
        if (root->frame >= low && root->frame <= high)
            HS_PUSH(&look->reader->scratch, objects, root->object);
    }
    return objects;
}

hs_addresses hs_thread_local_entries(hs_heap_look *look, const hs_seen_thread *seen)
{
    return hs_objects_at(look->reader, seen->now->object, "threadLocals.table.*");
}
