#include "render/reports/short_stack.h"

#include "analysis/activity.h"
#include "model/words.h"
#include "render/reports/screen_line.h"
#include "render/stack_text.h"

/* The reason why a stack breaks off takes a row too. */
static size_t count_rows(const hs_short_stack *stack)
{
    size_t rows = hs_end_is_failure(stack->thread->end);
    for (size_t i = 0; i < stack->thread->frames.count; i++)
        if (stack->is_shown[i])
            rows += i && !stack->is_shown[i - 1] && stack->has_gap_rows ? 2 : 1;
    return rows;
}

/* Shows a frame that is hidden so far, if the stack then has at most `limit` rows. */
static bool show(hs_short_stack *stack, const hs_frame *frame, size_t limit)
{
    bool *is_shown = &stack->is_shown[frame - stack->thread->frames.items];
    if (*is_shown)
        return false;
    *is_shown = true;
    size_t rows = count_rows(stack);
    *is_shown = rows <= limit;
    stack->rows = *is_shown ? rows : stack->rows;
    return *is_shown;
}

hs_short_stack hs_shorten_stack(hs_arena *arena, const hs_thread *thread, const char *main_class,
                                size_t room)
{
    thread = hs_working_part(thread);
    size_t count = thread->frames.count;
    hs_short_stack stack = {.thread = thread, .has_gap_rows = true};
    if (!(stack.is_shown = hs_arena_array(arena, count + 1, sizeof(bool))))
        return stack;
    if (count) {
        stack.key_count = hs_key_frames(thread, main_class, stack.key_frames);
        stack.is_shown[0] = true;
        /* The first frame of no known library may yet be a library's, so that of the main class's
         * vendor is shown too. */
        stack.is_shown[hs_application_frame(thread, NULL) - thread->frames.items] = true;
        stack.is_shown[hs_application_frame(thread, main_class) - thread->frames.items] = true;
    }
    stack.has_gap_rows = count_rows(&stack) <= room;
    stack.rows = count_rows(&stack);
    return stack.rows <= room ? stack : (hs_short_stack){.thread = thread};
}

bool hs_lengthen_stack(hs_short_stack *stack, size_t room)
{
    if (!stack->is_shown)
        return false;
    for (size_t i = 0; i < stack->key_count; i++)
        if (show(stack, stack->key_frames[i], stack->rows + room))
            return true;
    const hs_frames *frames = &stack->thread->frames;
    for (size_t i = 0; i < frames->count; i++)
        if (!stack->is_shown[i])
            return show(stack, &frames->items[i], stack->rows + room);
    return false;
}

/* Cuts the first `count` parts of its package to their initials. False if it has fewer. */
static bool abbreviate(hs_buffer *out, const char *class_name, size_t count)
{
    hs_buffer_truncate(out, 0);
    for (const char *dot; count && (dot = strchr(class_name, '.')); class_name = dot + 1, count--) {
        size_t length = dot > class_name;
        while ((class_name[length] & 0xc0) == 0x80)
            length++;
        hs_buffer_add(out, class_name, length);
        hs_buffer_add_char(out, '.');
    }
    hs_buffer_add_string(out, class_name);
    return !count;
}

/* Replaces all from `start` on. Returns the width. */
static size_t put_frame(hs_buffer *out, size_t start, const hs_frame *frame, const char *lead)
{
    hs_buffer_truncate(out, start);
    hs_add_frame_line(frame, lead, out);
    if (out->length > start)
        hs_buffer_truncate(out, out->length - 1); /* its newline */
    return hs_line_width(out, start);
}

/* The method and the line are at the end, so the package and the file give way first. */
static void add_frame(hs_buffer *out, const hs_frame *whole, const char *lead, size_t columns)
{
    hs_routine routine = *whole->routine;
    hs_frame frame = *whole;
    frame.routine = &routine;
    routine.module = routine.module_version = NULL;
    HS_AUTO_BUFFER hs_buffer class_name = {0};
    size_t start = out->length;
    bool can_shrink = whole->kind != HS_FRAME_NATIVE;
    for (size_t parts = 1; put_frame(out, start, &frame, lead) > columns && can_shrink; parts++) {
        can_shrink = abbreviate(&class_name, whole->routine->class_name, parts);
        routine.class_name = hs_buffer_text(&class_name);
        if (!can_shrink && routine.file)
            routine.file = "";
    }
    hs_fit_line(out, start, columns);
    out->failed |= class_name.failed;
}

void hs_add_short_stack(hs_buffer *out, const hs_short_stack *stack, size_t columns)
{
    if (!stack->is_shown)
        return;
    const hs_thread *thread = stack->thread;
    size_t gap = 0;
    for (size_t i = 0; i < thread->frames.count; i++) {
        if (!stack->is_shown[i]) {
            gap++;
            continue;
        }
        const char *lead = "\tat ";
        if (gap && !stack->has_gap_rows) {
            lead = "    ... at ";
        } else if (gap == 1) {
            add_frame(out, &thread->frames.items[i - 1], lead, columns);
        } else if (gap) {
            size_t start = out->length;
            hs_buffer_format(out, "\t... %zu frames", gap);
            hs_fit_line(out, start, columns);
        }
        add_frame(out, &thread->frames.items[i], lead, columns);
        gap = 0;
    }
    if (hs_end_is_failure(thread->end)) {
        size_t start = out->length;
        hs_buffer_format(out, "\t<stack incomplete: %s>", hs_end_words(thread->end).phrase);
        hs_fit_line(out, start, columns);
    }
}
