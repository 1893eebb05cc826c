#include "render/stack_text.h"

#include "model/words.h"
#include "render/value_text.h"

#define KEPT_LINE_LIMIT 8192

typedef struct {
    const hs_routine *routine;
    int32_t line;
    bool is_native;
    size_t length;
    char text[];
} kept_line;

static void add_locked_object(const hs_object *object, hs_buffer *out)
{
    hs_add_address(out, "<", object->address);
    hs_add_pair(out, "> (a ", hs_or_unknown(object->class_name));
    if (object->mirror_of)
        hs_add_pair(out, " for ", object->mirror_of);
    hs_buffer_add_string(out, ")\n");
}

static void add_lock(const hs_dump *dump, const hs_lock *lock, hs_buffer *out)
{
    const hs_object *object = &lock->object;
    const char *class_name = hs_or_unknown(object->class_name);
    hs_add_pair(out, "\t- ", hs_lock_words(lock->role).phrase);
    hs_buffer_add_char(out, ' ');
    if (lock->role == HS_LOCK_CLASS_INITIALIZATION)
        hs_buffer_format(out, "%s\n", class_name);
    else if (object->address)
        add_locked_object(object, out);
    else if (lock->role == HS_LOCK_ELIMINATED) /* before 18, jstack forgets this newline */
        hs_buffer_format(out, "<owner is scalar replaced> (a %s)%s", class_name,
                         dump->release >= 18 ? "\n" : "");
    else
        hs_buffer_add_string(out, "<no object reference available>\n");
}

static void add_native_frame(const hs_frame *frame, hs_buffer *out)
{
    const hs_routine *routine = frame->routine;
    if (!routine->address && !routine->library && routine->name) {
        hs_buffer_format(out, "\t%s\n", routine->name);
        return;
    }
    if (routine->address)
        hs_buffer_format(out, "\t" HS_ADDRESS " ", routine->address);
    else
        hs_buffer_add_string(out, "\t" HS_NATIVE_LEAD " ");
    hs_buffer_add_string(out, routine->name ? routine->name : hs_or_unknown(routine->library));
    if (routine->offset)
        hs_buffer_format(out, "+0x%" PRIx64, routine->offset);
    if (routine->name && routine->library && routine->file)
        hs_buffer_format(out, " (%s, %s:%d)", routine->library, routine->file, frame->line);
    else if (routine->name)
        hs_buffer_format(out, " (%s)", hs_or_unknown(routine->library));
    hs_buffer_add_char(out, '\n');
}

static const char *source_of(const hs_routine *routine)
{
    if (routine->is_native_method)
        return "Native Method";
    return routine->file ? routine->file : "Unknown Source";
}

void hs_add_frame_line(const hs_frame *frame, const char *lead, hs_buffer *out)
{
    const hs_routine *routine = frame->routine;
    if (frame->kind == HS_FRAME_NATIVE) {
        add_native_frame(frame, out);
        return;
    }
    hs_add_pair(out, lead, routine->class_name);
    hs_add_pair(out, ".", routine->name);
    hs_add_pair(out, "(", routine->module ? routine->module : "");
    if (routine->module_version)
        hs_add_pair(out, "@", routine->module_version);
    hs_add_pair(out, routine->module ? "/" : "", source_of(routine));
    if (routine->file && frame->line >= 0) {
        hs_buffer_add_char(out, ':');
        hs_buffer_add_number(out, (uint64_t)frame->line);
    }
    hs_buffer_add_string(out, ")\n");
}

static void add_stack_line(const hs_frame *frame, hs_frame_lines *lines, hs_buffer *out)
{
    bool is_native = frame->kind == HS_FRAME_NATIVE;
    uint64_t key = hs_mix((uintptr_t)frame->routine, (uint64_t)frame->line);
    const kept_line *known = lines ? hs_map_get(&lines->by_place, key) : NULL;
    if (known && known->routine == frame->routine && known->line == frame->line &&
        known->is_native == is_native) {
        hs_buffer_add(out, known->text, known->length);
        return;
    }
    size_t start = out->length;
    hs_add_frame_line(frame, "\tat ", out);
    if (!lines || known || lines->by_place.count >= KEPT_LINE_LIMIT || out->failed)
        return;
    size_t length = out->length - start;
    kept_line *kept = hs_arena_array(lines->arena, 1, sizeof *kept + length);
    if (!kept)
        return;
    *kept = (kept_line){frame->routine, frame->line, is_native, length};
    memcpy(kept->text, out->data + start, length);
    hs_map_put(lines->arena, &lines->by_place, key, kept);
}

void hs_add_stack(const hs_dump *dump, const hs_thread *thread, hs_buffer *out)
{
    hs_add_stack_of_many(dump, thread, NULL, out);
}

void hs_add_stack_of_many(const hs_dump *dump, const hs_thread *thread, hs_frame_lines *lines,
                          hs_buffer *out)
{
    HS_EACH (frame, thread->frames) {
        add_stack_line(frame, lines, out);
        for (size_t i = 0; i < frame->lock_count; i++)
            add_lock(dump, &hs_locks_of(frame)[i], out);
        if (!hs_frame_locals(frame))
            continue;
        if (out->length && out->data[out->length - 1] != '\n')
            hs_buffer_add_char(out, '\n');
        hs_add_locals(out, hs_frame_locals(frame));
    }
    if (hs_end_is_failure(thread->end) || thread->end == HS_END_NOT_SAVED)
        hs_buffer_format(out, "\t<stack incomplete: %s>\n", hs_end_words(thread->end).phrase);
}

void hs_add_wait(const hs_wait *wait, hs_buffer *out)
{
    hs_buffer_format(out, "<" HS_ADDRESS "> (a %s)", wait->object.address,
                     hs_or_unknown(wait->object.class_name));
    if (!wait->owner && !wait->ended_owner)
        return;
    int64_t number = wait->owner ? wait->owner->number : wait->owner_number;
    hs_buffer_add_string(out,
                         wait->owner ? ", held by \"" : ", left locked by the ended thread \"");
    hs_add_on_one_line(out, wait->owner ? hs_or_unknown(wait->owner->name) : wait->ended_owner, "");
    hs_buffer_add_char(out, '"');
    if (number > 0)
        hs_buffer_format(out, " #%" PRId64, number);
}
