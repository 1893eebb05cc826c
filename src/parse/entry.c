#include "parse/entry.h"

#include "base/text.h"
#include "model/words.h"
#include "parse/frame.h"
#include "parse/header.h"

#include <stdlib.h>

static bool add_frame(hs_builder *builder, hs_thread *thread, hs_frame frame)
{
    if (frame.routine && frame.kind != HS_FRAME_NATIVE && !thread->is_java) {
        thread->is_java = true;
        thread->end = HS_END_ROOT;
    }
    hs_builder_add_frame(builder, frame);
    return frame.routine;
}

static bool take_dashed(hs_builder *builder, hs_thread *thread, bool takes_frames, char *text)
{
    hs_lock lock;
    /* Our own values are not read back, and whatever they say is no part of the stack. */
    if (hs_after(text, HS_ARGUMENT_LEAD) || hs_after(text, HS_LOCAL_LEAD))
        return true;
    if (thread->has_synchronizers) {
        if (!strchr(text, '<') && !strchr(text, '@'))
            return hs_equal(text, "None");
        hs_object held =
            hs_parse_lock(builder, text, &lock) ? lock.object : hs_parse_object(builder, text);
        return held.address && HS_PUSH(&builder->dump->arena, thread->synchronizers, held);
    }
    if (!takes_frames)
        return false;
    if (strstr(text, " @bci="))
        return add_frame(builder, thread, hs_parse_agent_frame(builder, text));
    if (!hs_parse_lock(builder, text, &lock))
        return false;
    hs_builder_add_lock(builder, lock);
    return true;
}

static void take_state(hs_builder *builder, hs_thread *thread, const char *text)
{
    const char *detail = strchr(text, '(');
    thread->state = hs_known_state(text);
    thread->is_java = true;
    thread->end = HS_END_ROOT;
    if (detail)
        thread->state_detail =
            hs_arena_text(&builder->dump->arena, detail + 1, strcspn(detail + 1, ")"));
}

static void take_mounted(hs_builder *builder, hs_thread *thread, const char *number)
{
    hs_thread *mounted = thread->mounted = hs_new_thread(&builder->dump->arena);
    if (!mounted)
        return;
    mounted->is_java = mounted->is_virtual = mounted->is_daemon = true;
    mounted->number = strtoll(number, NULL, 10);
}

/* ThreadInfo.toString gives eight frames. */
static void take_ellipsis(hs_builder *builder, hs_thread *thread)
{
    thread->end = HS_END_DEPTH_LIMIT;
    builder->has_stack_ends = true;
}

/* The lines that only we write. */
static bool take_own_line(hs_builder *builder, hs_thread *thread, const char *line)
{
    const char *value;
    if ((value = hs_after(line, "<stack incomplete: ")) && builder->owner) {
        for (hs_stack_end end = 0; end < HS_END_COUNT; end++)
            if (hs_end_is_failure(end) && hs_after(value, hs_end_words(end).phrase))
                builder->owner->end = end;
    } else if (hs_after(line, "Mounted on \"") && (value = strrchr(line, '#'))) {
        HS_PUSH(&builder->scratch, builder->carried,
                (struct hs_carried){thread, strtoll(value + 1, NULL, 10)});
    } else if (hs_after(line, "Waits for ") && strstr(line, "held by") &&
               (value = strrchr(line, '#'))) {
        thread->wait.owner_number = strtoll(value + 1, NULL, 10);
    } else {
        return hs_after(line, "Pinned ") || hs_after(line, "Waits for ") ||
               hs_after(line, "<native frames");
    }
    return true;
}

bool hs_take_entry_line(hs_builder *builder, hs_thread *thread, bool takes_frames, char *line)
{
    const char *value;
    /* Before JDK 18, the line after a lock that was never allocated runs on. */
    while (*line == '-' && hs_after(line, "- eliminated <owner") && strchr(line, '\t'))
        take_dashed(builder, thread, takes_frames, strsep(&line, "\t") + 2);
    if (line[0] == 'a' && line[1] == 't' && line[2] == ' ')
        return takes_frames && !thread->has_synchronizers &&
               add_frame(builder, thread, hs_parse_frame(builder, line + 3));
    if (line[0] == '-' && line[1] == ' ')
        return take_dashed(builder, thread, takes_frames, line + 2);
    if (hs_after(line, "Locked ownable synchronizers") ||
        hs_after(line, "Number of locked synchronizers"))
        return thread->has_synchronizers = builder->dump->has_lock_data = true;
    if (!takes_frames)
        return false;
    if ((value = hs_after(line, "java.lang.Thread.State: ")))
        take_state(builder, thread, value);
    else if ((value = hs_after(line, "Carrying virtual thread #")))
        take_mounted(builder, thread, value);
    else if (hs_after(line, "Mounted virtual thread"))
        hs_builder_switch_owner(builder, thread->mounted);
    else if (hs_equal(line, "No compile task"))
        thread->compile_task = "";
    else if ((value = hs_after(line, "Compiling: ")))
        thread->compile_task = hs_arena_string(&builder->dump->arena, value);
    else if (hs_equal(line, "..."))
        take_ellipsis(builder, thread);
    else if (hs_after(line, "0x0000"))
        return add_frame(builder, thread, hs_parse_native_frame(builder, line));
    else if (take_own_line(builder, thread, line) || hs_after(line, "JavaThread state: "))
        return true;
    else /* JDK 21's Thread.dump_to_file has no "at" */
        return !thread->state && thread->priority < 0 && hs_ends_with(line, ")") &&
               line[strcspn(line, " (")] == '(' &&
               add_frame(builder, thread, hs_parse_frame(builder, line));
    return true;
}
