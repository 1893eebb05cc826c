/* The JSON of docs/json.md, read back whole. */
#include "base/instant.h"
#include "base/text.h"
#include "model/value.h"
#include "model/words.h"
#include "parse/dialects/json_dialect.h"
#include "parse/frame.h"
#include "parse/header.h"

#include <inttypes.h>
#include <stdlib.h>

/* The value of an enumeration whose name the member has, or 0. */
static unsigned value_named(const hs_json_value *json, const char *key, hs_vocabulary *words,
                            unsigned count)
{
    const char *text = hs_json_text(json, key);
    for (unsigned value = 0; text && value < count; value++)
        if (words(value).name && hs_equal(words(value).name, text))
            return value;
    return 0;
}

static double decimal(const hs_json_value *json, const char *key)
{
    const char *text = hs_json_text(json, key);
    return text && *text != '-' ? hs_parse_decimal(text) : HS_UNKNOWN;
}

static hs_object object_of(hs_builder *builder, const hs_json_value *json)
{
    return (hs_object){(uint64_t)hs_json_integer(json, "address", 0),
                       hs_keep_text(builder, json, "class"),
                       hs_keep_text(builder, json, "mirror_of")};
}

static const hs_value *values_of(hs_builder *builder, const hs_json_value *json, const char *key);

static hs_value *value_of(hs_builder *builder, const hs_json_value *json)
{
    hs_value *value = hs_new_value(&builder->dump->arena, hs_keep_text(builder, json, "name"),
                                   hs_keep_text(builder, json, "type"));
    if (!value)
        return NULL;
    value->kind = value_named(json, "kind", hs_value_words, HS_VALUE_KIND_COUNT);
    value->text = hs_keep_text(builder, json, value->kind ? "value" : "unavailable");
    value->slot = (int32_t)hs_json_integer(json, "slot", HS_UNKNOWN);
    value->is_argument = hs_json_flag(json, "argument");
    const hs_json_value *object =
        value->kind == HS_VALUE_OBJECT ? hs_json_member(json, "value") : json;
    value->class_name = hs_keep_text(builder, object, "class");
    value->address = (uint64_t)hs_json_integer(object, "address", 0);
    value->size = hs_json_integer(object, "size", HS_UNKNOWN);
    value->is_size_partial = hs_json_flag(object, "size_is_partial");
    value->is_cut = hs_json_flag(object, "cut");
    value->is_scalar_replaced = hs_json_flag(object, "scalar_replaced");
    value->is_expanded = hs_json_member(object, "fields") || hs_json_member(object, "elements");
    value->fields = values_of(builder, object, "fields");
    value->elements = values_of(builder, object, "elements");
    return value;
}

static const hs_value *values_of(hs_builder *builder, const hs_json_value *json, const char *key)
{
    hs_value_list values = {0};
    HS_JSON_EACH (item, json, key)
        hs_append_value(&values, value_of(builder, item));
    return values.first;
}

static void take_frames(hs_builder *builder, const hs_json_value *json, hs_thread *owner)
{
    hs_builder_switch_owner(builder, owner);
    HS_JSON_EACH (item, json, "frames") {
        const hs_frame *seen =
            item->line_hash ? hs_map_get(&builder->routines, item->line_hash) : NULL;
        if (seen) {
            hs_builder_add_frame(builder, *seen);
            continue;
        }
        hs_frame frame = {
            .kind = (uint8_t)value_named(item, "kind", hs_frame_words, HS_FRAME_KIND_COUNT),
            .line = (int32_t)hs_json_integer(item, "line", HS_UNKNOWN),
            .is_inlined = hs_json_flag(item, "inlined"),
            .is_approximate = hs_json_flag(item, "approximate")};
        if (hs_json_member(item, "locals"))
            hs_set_locals(&builder->dump->arena, &frame, values_of(builder, item, "locals"));
        hs_routine routine = {hs_json_text(item, "class"),
                              hs_json_text(item, "method"),
                              hs_json_text(item, "file"),
                              hs_json_text(item, "module"),
                              hs_json_text(item, "module_version"),
                              .is_native_method = hs_json_flag(item, "native_method")};
        if (frame.kind == HS_FRAME_NATIVE) {
            routine.class_name = NULL; /* whoever sees a class counts on a method */
            routine.library = hs_json_text(item, "library");
            routine.address = (uint64_t)hs_json_integer(item, "address", 0);
            routine.offset = (uint64_t)hs_json_integer(item, "offset", 0);
        } else if (!routine.class_name || !routine.name) {
            continue;
        }
        frame.routine = hs_intern_routine(builder, &routine);
        if (item->line_hash && !frame.has_locals && !hs_json_member(item, "locks"))
            hs_map_put(&builder->scratch, &builder->routines, item->line_hash,
                       hs_arena_copy(&builder->scratch, &frame, 1, sizeof frame));
        hs_builder_add_frame(builder, frame);
        HS_JSON_EACH (lock, item, "locks")
            hs_builder_add_lock(
                builder, (hs_lock){value_named(lock, "kind", hs_lock_words, HS_LOCK_ROLE_COUNT),
                                   object_of(builder, lock)});
    }
    hs_builder_switch_owner(builder, NULL);
}

static hs_wait wait_of(hs_builder *builder, const hs_json_value *json)
{
    return (hs_wait){.kind = value_named(json, "kind", hs_wait_words, HS_WAIT_KIND_COUNT),
                     .object = object_of(builder, json),
                     .monitor = (uint64_t)hs_json_integer(json, "monitor", 0),
                     .in_jni = hs_json_flag(json, "in_jni"),
                     .owner_number = hs_json_integer(json, "owner_id", 0),
                     .ended_owner = hs_json_flag(json, "owner_ended")
                                        ? hs_keep_text(builder, json, "owner")
                                        : NULL,
                     .unknown_owner = (uint64_t)hs_json_integer(json, "unknown_owner", 0)};
}

static hs_resource resource_of(hs_builder *builder, const hs_json_value *json)
{
    hs_arena *arena = &builder->dump->arena;
    hs_resource resource = {
        .kind = value_named(json, "kind", hs_resource_words, HS_RESOURCE_KIND_COUNT),
        .identity = (uint64_t)hs_json_integer(json, "identity", 0),
        .last_sender = value_named(json, "last_sender", hs_sender_words, HS_SENDER_COUNT)};
    for (const hs_resource_member *member = hs_resource_members; member->key; member++) {
        void *field = (char *)&resource + member->offset;
        if (member->type == HS_MEMBER_TEXT)
            *(const char **)field = hs_keep_text(builder, json, member->key);
        else if (member->type == HS_MEMBER_COUNT)
            *(int64_t *)field = hs_json_integer(json, member->key, HS_UNKNOWN);
        else if (member->type == HS_MEMBER_DECIMAL)
            *(double *)field = decimal(json, member->key);
        else
            *(bool *)field = hs_json_flag(json, member->key);
    }
    HS_JSON_EACH (id, json, "holder_ids")
        if (id->text)
            HS_PUSH(arena, resource.holders, strtoll(id->text, NULL, 10));
    HS_JSON_EACH (fact, json, "facts")
        if (fact->text)
            HS_PUSH(arena, resource.facts, hs_arena_string(arena, fact->text));
    return resource;
}

/* One of a kind that a later release has added is passed over. */
static const hs_resource *resource_at(hs_builder *builder, const hs_json_value *json,
                                      const char *key)
{
    const hs_json_value *member = hs_json_member(json, key);
    hs_resource resource = member ? resource_of(builder, member) : (hs_resource){0};
    return resource.kind ? hs_keep_resource(&builder->dump->arena, resource) : NULL;
}

static hs_thread thread_of(hs_builder *builder, const hs_json_value *json)
{
    const char *state = hs_json_text(json, "state");
    hs_thread thread = {
        .number = hs_json_integer(json, "id", HS_UNKNOWN),
        .nid = hs_json_integer(json, "nid", HS_UNKNOWN),
        .host_nid = hs_json_integer(json, "host_nid", HS_UNKNOWN),
        .name = hs_keep_text(builder, json, "name"),
        .is_java = !hs_json_member(json, "java") || hs_json_flag(json, "java"),
        .is_virtual = hs_json_flag(json, "virtual"),
        .is_daemon = hs_json_flag(json, "daemon"),
        .priority = (int)hs_json_integer(json, "priority", HS_UNKNOWN),
        .has_os_priority = hs_json_member(json, "os_priority"),
        .os_priority = (int)hs_json_integer(json, "os_priority", 0),
        .cpu_ms = decimal(json, "cpu_ms"),
        .elapsed_seconds = decimal(json, "elapsed_s"),
        .cpu_percent = decimal(json, "cpu_percent"),
        .wants_cpu = hs_json_flag(json, "wants_cpu"),
        .cpu_use = value_named(json, "cpu_use", hs_use_words, HS_USE_COUNT),
        .still_seconds = decimal(json, "still_s"),
        .wakes = hs_json_integer(json, "wakes", HS_UNKNOWN),
        .wake_period = decimal(json, "wake_period_s"),
        .is_retrying = hs_json_flag(json, "retrying"),
        .may_wait_on = resource_at(builder, json, "may_wait_on"),
        .accepts_on = hs_json_integer(json, "accepts_on", HS_UNKNOWN),
        .has_service_loop = hs_json_flag(json, "service_loop"),
        .serves = resource_at(builder, json, "serves"),
        .fails_with = resource_at(builder, json, "fails_with"),
        .loop_depth = (int)hs_json_integer(json, "loops", HS_UNKNOWN),
        .waits_on = resource_at(builder, json, "waits_on"),
        .works_for = resource_at(builder, json, "works_for"),
        .completed_tasks = hs_json_integer(json, "completed_tasks", HS_UNKNOWN),
        .allocated_bytes = hs_json_integer(json, "allocated_bytes", HS_UNKNOWN),
        .defined_classes = hs_json_integer(json, "defined_classes", HS_UNKNOWN),
        .tid = (uint64_t)hs_json_integer(json, "tid", 0),
        .last_java_page = (uint64_t)hs_json_integer(json, "last_java_page", 0),
        .status = hs_keep_text(builder, json, "status"),
        .state = state ? hs_known_state(state) : NULL,
        .state_detail = hs_keep_text(builder, json, "state_detail"),
        .compile_task = hs_keep_text(builder, json, "compile_task"),
        .pin = {value_named(json, "pinned_by", hs_pin_words, HS_PIN_REASON_COUNT),
                (size_t)hs_json_integer(hs_json_member(json, "pinned_frame"), "index", 0)},
        .holds_up_safepoint = hs_json_flag(json, "holds_up_safepoint"),
        .end = value_named(json, "end", hs_end_words, HS_END_COUNT),
        .wait = wait_of(builder, hs_json_member(json, "waits_for")),
        .has_synchronizers = hs_json_member(json, "synchronizers"),
    };
    HS_JSON_EACH (held, json, "synchronizers")
        HS_PUSH(&builder->dump->arena, thread.synchronizers, object_of(builder, held));
    return thread;
}

static bool take_thread(hs_builder *builder, const hs_json_value *json)
{
    if (!hs_json_member(json, "frames"))
        return false;
    hs_thread model = thread_of(builder, json), *thread = hs_builder_add_thread(builder, &model);
    if (!thread)
        return true;
    const hs_json_value *wait = hs_json_member(json, "waits_for");
    if (!thread->wait.ended_owner)
        hs_builder_name_owner(builder, thread->wait.owner_number, hs_json_text(wait, "owner"));
    take_frames(builder, json, thread);
    builder->is_folded |= hs_json_integer(json, "count", 1) > 1;
    if (hs_json_member(json, "carrier_id"))
        HS_PUSH(&builder->scratch, builder->carried,
                (struct hs_carried){thread, hs_json_integer(json, "carrier_id", 0)});
    const hs_json_value *mounted = hs_json_member(json, "mounted");
    if (mounted && (thread->mounted = hs_new_thread(&builder->dump->arena))) {
        *thread->mounted = thread_of(builder, mounted);
        take_frames(builder, mounted, thread->mounted);
    }
    return true;
}

static void take_crash(hs_builder *builder, const hs_json_value *json)
{
    hs_dump *dump = builder->dump;
    hs_thread place = {0};
    take_frames(builder, json, &place);
    dump->crash.frames = place.frames;
    dump->crash.signal = hs_keep_text(builder, json, "signal");
    dump->crash.reason = hs_keep_text(builder, json, "reason");
    dump->crash.has_address = hs_json_member(json, "address");
    dump->crash.address = (uint64_t)hs_json_integer(json, "address", 0);
    dump->crash.is_out_of_memory = hs_json_flag(json, "out_of_memory");
    HS_EACH (thread, dump->threads)
        if ((dump->crash.signal || dump->crash.reason) && !dump->crash.thread &&
            (*thread)->nid == hs_json_integer(json, "nid", HS_UNKNOWN))
            dump->crash.thread = *thread;
}

static void take_notes(hs_dump *dump, const hs_json_value *json)
{
    HS_JSON_EACH (note, json, "notes")
        if (note->text)
            hs_dump_add_note(dump, "%s", note->text);
    HS_JSON_EACH (gap, json, "gaps")
        if (gap->text)
            HS_PUSH(&dump->arena, dump->gaps, hs_arena_string(&dump->arena, gap->text));
    HS_JSON_EACH (omission, json, "omissions")
        if (omission->text)
            HS_PUSH(&dump->arena, dump->omissions, hs_arena_string(&dump->arena, omission->text));
    /* Release 0.1 has no such list. */
    bool is_partial = hs_json_member(json, "complete") && !hs_json_flag(json, "complete");
    dump->has_gaps = dump->gaps.count ||
                     (is_partial && (!hs_json_member(json, "gaps") || hs_dump_is_complete(dump)));
}

static bool take_outline(hs_builder *builder, const hs_json_value *json)
{
    if (!hs_json_member(json, "schema"))
        return false;
    hs_dump *dump = builder->dump;
    int64_t schema = hs_json_integer(json, "schema", 0);
    if (schema > HS_SCHEMA && !builder->error)
        builder->error = hs_fail(HS_ERROR_UNSUPPORTED, "Use a newer hotstack.",
                                 "%s has schema %" PRId64 ", and this version knows %d",
                                 builder->input->name, schema, HS_SCHEMA);
    const hs_json_value *vm = hs_json_member(json, "vm");
    dump->source = hs_json_member(json, "source")
                       ? (hs_source)value_named(json, "source", hs_source_words, HS_SOURCE_COUNT)
                       : HS_SOURCE_FILE;
    dump->pid = hs_json_integer(json, "pid", HS_UNKNOWN);
    dump->time = hs_keep_text(builder, json, "time");
    const char *instant = hs_json_text(json, "instant");
    dump->instant = instant ? hs_parse_instant(instant) : HS_UNKNOWN;
    dump->origin = hs_keep_text(builder, json, "origin");
    dump->host = hs_keep_text(builder, json, "host");
    dump->jdk = hs_keep_text(builder, vm, "jdk");
    dump->is_untested = hs_json_flag(vm, "untested");
    dump->vm_name = hs_keep_text(builder, vm, "name");
    dump->vm_version = hs_keep_text(builder, vm, "version");
    dump->vm_mode = hs_keep_text(builder, vm, "mode");
    double pause = decimal(json, "pause_ms");
    dump->pause = pause < 0 ? HS_UNKNOWN : hs_timeout(pause / 1000);
    dump->collection_wait = hs_timeout(decimal(json, "collection_wait_ms") / 1000);
    if (hs_json_member(json, "virtual_threads"))
        dump->virtual_threads =
            value_named(json, "virtual_threads", hs_coverage_words, HS_VIRTUAL_COVERAGE_COUNT);
    dump->stuck_after = hs_seconds(hs_timeout(decimal(json, "stuck_after_ms") / 1000));
    builder->has_stack_ends = true;
    dump->knows_waits = hs_json_flag(json, "owners_known");
    dump->was_checked_by_jvm = hs_json_flag(json, "checked_by_jvm");
    take_notes(dump, json);
    HS_JSON_EACH (sign, json, "vital_signs")
        HS_PUSH(&dump->arena, dump->vital_signs, resource_of(builder, sign));
    if (hs_json_member(json, "crash"))
        take_crash(builder, hs_json_member(json, "crash"));
    return true;
}

const hs_json_dialect hs_own_dialect = {
    .openings = {{"\"schema\"", .value_starts = "0123456789"}},
    .take_thread = take_thread,
    .take_outline = take_outline,
};
