#include "model/labels.h"

#include <inttypes.h>

#define NAME_LIMIT 100

void hs_add_on_one_line(hs_buffer *out, const char *text, const char *banned)
{
    size_t start = out->length;
    hs_buffer_add_string(out, text);
    for (size_t i = start; i < out->length; i++)
        if ((unsigned char)out->data[i] < ' ' || (*banned && strchr(banned, out->data[i])))
            out->data[i] = ' ';
}

void hs_add_thread_label(hs_buffer *out, const hs_thread *thread)
{
    size_t end = out->length + NAME_LIMIT;
    if ((!thread->name || !*thread->name) && thread->number >= 0)
        hs_buffer_format(out, "#%" PRId64, thread->number);
    else
        hs_add_on_one_line(out, hs_or_unknown(thread->name), "");
    if (out->length <= end)
        return;
    for (int i = 0; i < 3 && (out->data[end] & 0xc0) == 0x80; i++) /* not within a character */
        end--;
    hs_buffer_truncate(out, end);
    hs_buffer_add_string(out, "...");
}

void hs_add_thread_labels(hs_buffer *out, const hs_thread_set *threads, size_t limit)
{
    size_t shown = threads->count <= limit + 1 ? threads->count : limit;
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            hs_buffer_add_string(out, i + 1 == threads->count ? " and " : ", ");
        hs_add_thread_label(out, threads->items[i]);
    }
    if (shown < threads->count)
        hs_buffer_format(out, " and %zu more", threads->count - shown);
}

void hs_add_routine_label(hs_buffer *out, const hs_routine *routine)
{
    /* Collapsed stacks divide frames by semicolons. */
    if (routine->class_name) {
        hs_add_on_one_line(out, routine->class_name, ";");
        hs_buffer_add_char(out, '.');
    }
    hs_add_on_one_line(out, routine->name ? routine->name : hs_or_unknown(routine->library), ";");
}
