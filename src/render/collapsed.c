/* A line for each stack, root first, with its count: what flame graph tools read. */
#include "render/formats.h"

#include <inttypes.h>

void hs_render_collapsed(const hs_profile *profile, hs_writer *writer)
{
    HS_AUTO_BUFFER hs_buffer path = {0};
    size_t depth = 0;
    for (const hs_call *call = &profile->root, *last = call;
         (call = hs_next_call(call, &depth)) && !path.failed; last = call) {
        /* The path ends each label with a semicolon. */
        for (; last != call->caller; last = last->caller)
            hs_buffer_truncate(&path, path.length - strlen(last->label) - 1);
        hs_buffer_add_string(&path, call->label);
        hs_buffer_add_char(&path, ';');
        if (call->self)
            hs_buffer_format(&writer->text, "%.*s %" PRIu64 "\n", (int)path.length - 1,
                             hs_buffer_text(&path), call->self);
        hs_writer_flush_some(writer);
    }
    writer->text.failed |= path.failed;
}
