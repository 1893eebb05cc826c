#include "analysis/key_frames.h"

#include "analysis/activity.h"
#include "base/text.h"

#define LONGEST_TOP_DOMAIN 3

static bool is_jdk(const hs_frame *frame)
{
    return frame->kind == HS_FRAME_NATIVE || hs_frame_has_role(frame, HS_ROLE_JDK_CODE);
}

static bool is_synthetic(const hs_frame *frame)
{
    return strstr(frame->routine->class_name, "$$") || hs_after(frame->routine->name, "access$");
}

static bool is_unknown(const hs_frame *frame)
{
    return !is_jdk(frame) && !is_synthetic(frame) &&
           !hs_frame_has_role(frame, HS_ROLE_SERVER_CODE) &&
           !hs_frame_has_role(frame, HS_ROLE_LIBRARY_CODE);
}

/* "com.acme." or "shop."; nothing for a class without a package. */
static size_t vendor_length(const char *name)
{
    const char *dot = strchr(name, '.'), *second = dot ? strchr(dot + 1, '.') : NULL;
    if (second && dot - name <= LONGEST_TOP_DOMAIN)
        dot = second;
    return dot ? (size_t)(dot + 1 - name) : 0;
}

static bool is_of_vendor(const hs_frame *frame, const char *class_name)
{
    const char *own = frame->routine->class_name;
    return is_unknown(frame) && vendor_length(own) == vendor_length(class_name) &&
           strncmp(own, class_name, vendor_length(own)) == 0;
}

static const hs_frame *first_unknown(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        if (is_unknown(frame))
            return frame;
    return NULL;
}

/* A driver that we do not know shows itself by talking to a socket for the code of another vendor.
 */
const hs_frame *hs_application_frame(const hs_thread *thread, const char *main_class)
{
    thread = hs_working_part(thread);
    HS_EACH (frame, thread->frames)
        if (main_class && is_of_vendor(frame, main_class))
            return frame;
    const hs_frame *first = first_unknown(thread);
    if (!first)
        return hs_significant_frame(thread);
    const hs_frame *caller = first, *end = thread->frames.items + thread->frames.count;
    while (caller < end && is_of_vendor(caller, first->routine->class_name))
        caller++;
    hs_resource_kind kind = hs_awaited_kind(thread);
    bool is_driver = kind == HS_SOCKET || kind == HS_CONNECT || kind == HS_POOL;
    return is_driver && caller < end && is_unknown(caller) ? caller : first;
}

size_t hs_key_frames(const hs_thread *thread, const char *main_class,
                     const hs_frame *frames[HS_KEY_FRAME_LIMIT])
{
    thread = hs_working_part(thread);
    const hs_frame *own = hs_application_frame(thread, main_class), *top = thread->frames.items;
    const hs_frame *outside = hs_significant_frame(thread), *unknown = first_unknown(thread);
    if (!own)
        return 0;
    const hs_frame *entry = own > top ? own - 1 : own;
    while (entry > outside && (is_jdk(entry) || is_synthetic(entry)))
        entry--;
    const hs_frame *all[] = {outside > top ? outside - 1 : outside,
                             hs_awaited_kind(thread) == HS_SOCKET ? top : outside,
                             unknown && unknown < entry ? unknown : top, entry, own};
    size_t count = 0;
    for (size_t i = 0; i < HS_COUNT(all); i++)
        if (!count || all[i] > frames[count - 1])
            frames[count++] = all[i];
    size_t limit = count + HS_CALLER_LIMIT;
    for (const hs_frame *frame = own + 1;
         frame < top + thread->frames.count && count < limit && is_unknown(own); frame++)
        if (is_of_vendor(frame, own->routine->class_name) &&
            hs_routine_hash(frame->routine) != hs_routine_hash(frames[count - 1]->routine))
            frames[count++] = frame;
    return count;
}
