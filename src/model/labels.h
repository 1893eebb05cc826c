/* Threads and frames in a few words, always on one line. */
#ifndef HS_MODEL_LABELS_H
#define HS_MODEL_LABELS_H

#include "base/buffer.h"
#include "model/thread.h"

#include <inttypes.h>

#define HS_ADDRESS "0x%016" PRIx64

static inline const char *hs_or_unknown(const char *text)
{
    return text ? text : "<unknown>";
}

/* Appends `text`, with a space for each control character and each of `banned`. */
void hs_add_on_one_line(hs_buffer *out, const char *text, const char *banned);
/* The start of its name, or #ID if it has none. */
void hs_add_thread_label(hs_buffer *out, const hs_thread *thread);
/* "a, b, c and 7 more" */
void hs_add_thread_labels(hs_buffer *out, const hs_thread_set *threads, size_t limit);
/* Class.method, or a native function, or else its library. */
void hs_add_routine_label(hs_buffer *out, const hs_routine *routine);
/* "s", unless `count` is 1. */
static inline const char *hs_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
