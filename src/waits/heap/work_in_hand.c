#include "waits/heap/work_in_hand.h"

#include "analysis/activity.h"
#include "base/instant.h"
#include "waits/heap/awaited_objects.h"
#include "waits/heap/frame_roots.h"
#include "waits/heap/nearby.h"

static double age_of_request(hs_reader *reader, hs_address request, const hs_wait_rule *rule)
{
    int64_t ns = hs_number_at(reader, request, rule->began_ns);
    int64_t ms = hs_number_at(reader, request, rule->began_ms);
    if (ns > 0)
        return hs_seconds(hs_now() - ns);
    return ms > 0 ? (double)(hs_instant_now() - ms) / 1000 : HS_UNKNOWN;
}

/* One that streams its answer may mean to go on for ever. One that seems older than its thread has
 * been dated by another clock, or was suspended and is now resumed. */
void hs_read_request(hs_heap_look *look, hs_seen_thread *seen)
{
    hs_wait_match match = hs_match_anywhere(seen->now, HS_REQUEST, 0);
    hs_address request = look->is_live ? hs_find_matched_object(look, seen, match) : 0;
    hs_resource found = hs_blank_resource(HS_REQUEST);
    hs_thread *thread = seen->thread;
    thread->serves = NULL;
    found.age = request ? age_of_request(look->reader, request, match.rule) : HS_UNKNOWN;
    if (found.age < 0 || hs_number_at(look->reader, request, match.rule->sent) != 0 ||
        (thread->elapsed_seconds >= 0 && found.age > thread->elapsed_seconds + HS_LONG_SECONDS))
        return;
    hs_read_facts(look, match.rule, request, &found);
    thread->serves = hs_keep_resource(&look->dump->arena, found);
}

/* A thread that serves one connection may reach the server socket too, but not as directly. */
static void read_server_socket(hs_heap_look *look, const hs_addresses *roots, hs_thread *thread)
{
    hs_address server = hs_find_near(look, roots, "net.ServerSocket|ServerSocketChannelImpl", 1);
    thread->accepts_on = hs_number_at(
        look->reader, server, "impl.delegate.localport|impl.localport|localAddress.holder.port");
}

void hs_read_objects_in_hand(hs_heap_look *look, hs_seen_thread *seen)
{
    static const hs_wait_rule channel = {
        .object = "FileChannelImpl", .name = "path", .descriptor = "fd.fd"};
    hs_thread *thread = seen->thread;
    thread->may_wait_on = NULL;
    if (!look->is_live || thread->loop_depth <= 0 || thread->is_virtual)
        return;
    hs_addresses roots = hs_roots_of_frames(look, seen, 0, SIZE_MAX);
    read_server_socket(look, &roots, thread);
    if (hs_activity_of(thread) != HS_SLEEPING)
        return;
    hs_address object = hs_find_near(look, &roots, channel.object, 1);
    hs_resource file = hs_blank_resource(HS_FILE_LOCK);
    hs_read_facts(look, &channel, object, &file);
    if (file.descriptor >= 0)
        thread->may_wait_on = hs_keep_resource(&look->dump->arena, file);
}
