#include "parse/json_dumps.h"

#include "base/instant.h"
#include "base/text.h"
#include "parse/frame.h"
#include "parse/header.h"

const char *hs_keep_text(hs_builder *builder, const hs_json_value *object, const char *key)
{
    const char *text = hs_json_text(object, key);
    return text ? hs_arena_string(&builder->dump->arena, text) : NULL;
}

static hs_thread *start_thread(hs_builder *builder, const hs_json_value *json, const char *name,
                               const char *number, const char *state)
{
    hs_thread thread = hs_blank_thread();
    thread.is_java = true;
    thread.name = hs_keep_text(builder, json, name);
    thread.number = hs_json_integer(json, number, HS_UNKNOWN);
    thread.state = hs_json_text(json, state) ? hs_known_state(hs_json_text(json, state)) : NULL;
    thread.is_virtual = hs_json_flag(json, "virtual");
    thread.is_daemon = thread.is_virtual || hs_json_flag(json, "daemon");
    thread.priority = (int)hs_json_integer(json, "priority", HS_UNKNOWN);
    return hs_builder_add_thread(builder, &thread);
}

static void add_named_lock(hs_builder *builder, hs_lock_role role, char *object)
{
    if (object)
        hs_builder_add_lock(builder, (hs_lock){role, hs_parse_object(builder, object)});
}

static void take_jdk_thread(hs_builder *builder, const hs_json_value *json)
{
    hs_thread *thread = start_thread(builder, json, "name", "tid", "state");
    if (!thread)
        return;
    int64_t depth = 0;
    const hs_json_value *owned = hs_json_member(json, "monitorsOwned");
    owned = owned ? owned->first : NULL;
    HS_JSON_EACH (item, json, "stack") {
        hs_frame frame = item->text ? hs_parse_frame(builder, item->text) : (hs_frame){0};
        hs_builder_add_frame(builder, frame);
        /* JDK 21 has no mark for these, but their root shows it. */
        thread->is_virtual |= !item->next && frame.routine &&
                              hs_equal(frame.routine->class_name, "java.lang.VirtualThread");
        if (depth == 0) {
            add_named_lock(builder, HS_LOCK_PARKED_FOR,
                           hs_json_text(hs_json_member(json, "parkBlocker"), "object"));
            add_named_lock(builder, HS_LOCK_ENTERING, hs_json_text(json, "blockedOn"));
            add_named_lock(builder, HS_LOCK_WAITING_ON, hs_json_text(json, "waitingOn"));
        }
        for (; owned && hs_json_integer(owned, "depth", 0) <= depth; owned = owned->next)
            HS_JSON_EACH (lock, owned, "locks")
                add_named_lock(builder, HS_LOCK_HELD, lock->text);
        depth++;
    }
    thread->wait.owner_number = hs_json_integer(hs_json_member(json, "parkBlocker"), "owner", 0);
    if (hs_json_text(json, "carrier"))
        HS_PUSH(&builder->scratch, builder->carried,
                (struct hs_carried){thread, hs_json_integer(json, "carrier", 0)});
}

static hs_object lock_info(hs_builder *builder, const hs_json_value *json)
{
    return (hs_object){.address = (uint32_t)hs_json_integer(json, "identityHashCode", 0),
                       .class_name = hs_keep_text(builder, json, "className")};
}

static void take_actuator_thread(hs_builder *builder, const hs_json_value *json)
{
    hs_thread *thread = start_thread(builder, json, "threadName", "threadId", "threadState");
    if (!thread)
        return;
    int64_t depth = 0;
    const hs_json_value *awaited = hs_json_member(json, "lockInfo"),
                        *owned = hs_json_member(json, "lockedMonitors");
    owned = owned ? owned->first : NULL;
    HS_JSON_EACH (item, json, "stackTrace") {
        hs_routine routine = {hs_json_text(item, "className"),
                              hs_json_text(item, "methodName"),
                              hs_json_text(item, "fileName"),
                              hs_json_text(item, "moduleName"),
                              hs_json_text(item, "moduleVersion"),
                              .is_native_method = hs_json_flag(item, "nativeMethod")};
        int64_t line = hs_json_integer(item, "lineNumber", HS_UNKNOWN);
        if (!routine.class_name || !routine.name)
            continue;
        hs_builder_add_frame(
            builder, (hs_frame){.routine = hs_intern_routine(builder, &routine),
                                .line = line < 0 ? HS_UNKNOWN : (int32_t)(line & INT32_MAX)});
        hs_lock_role role = hs_equal(routine.name, "park") ? HS_LOCK_PARKED_FOR
                            : hs_after(routine.name, "wait") && routine.is_native_method
                                ? HS_LOCK_WAITING_ON
                                : HS_LOCK_ENTERING;
        if (depth == 0 && awaited)
            hs_builder_add_lock(builder, (hs_lock){role, lock_info(builder, awaited)});
        for (; owned && hs_json_integer(owned, "lockedStackDepth", 0) <= depth; owned = owned->next)
            hs_builder_add_lock(builder, (hs_lock){HS_LOCK_HELD, lock_info(builder, owned)});
        depth++;
    }
    thread->wait.owner_number = hs_json_integer(json, "lockOwnerId", 0);
    thread->has_synchronizers = hs_json_member(json, "lockedSynchronizers");
    HS_JSON_EACH (held, json, "lockedSynchronizers")
        HS_PUSH(&builder->dump->arena, thread->synchronizers, lock_info(builder, held));
}

void hs_take_json_thread(hs_builder *builder, const hs_json_value *thread)
{
    if (!hs_builder_dump(builder))
        return;
    if (hs_json_member(thread, "frames"))
        hs_take_own_thread(builder, thread);
    else if (hs_json_member(thread, "stack") && hs_json_member(thread, "tid"))
        take_jdk_thread(builder, thread);
    else if (hs_json_member(thread, "threadName") && hs_json_member(thread, "stackTrace"))
        take_actuator_thread(builder, thread);
}

void hs_take_json_outline(hs_builder *builder, const hs_json_value *document)
{
    const hs_json_value *head = hs_json_member(document, "threadDump");
    hs_dump *dump = builder->dump;
    if (hs_json_member(document, "schema")) {
        hs_take_own_outline(builder, document);
    } else if (head) {
        dump->pid = hs_json_integer(head, "processId", HS_UNKNOWN);
        dump->time = hs_keep_text(builder, head, "time");
        dump->instant = dump->time ? hs_parse_instant(dump->time) : HS_UNKNOWN;
        dump->vm_version = hs_keep_text(builder, head, "runtimeVersion");
    }
    dump->release = dump->vm_version ? hs_release_of(dump->vm_version) : 0;
}
