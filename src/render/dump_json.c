/* The JSON of docs/json.md. */
#include "render/dump_json.h"
#include "base/instant.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/words.h"
#include "render/formats.h"
#include "render/json/resource_json.h"
#include "render/json/value_json.h"

#include <stdio.h>

#define NAME_LIMIT 100 /* of a group */

static void add_object_members(hs_json *json, const hs_object *object)
{
    hs_json_address(json, "address", object->address);
    hs_json_string(json, "class", object->class_name);
    if (object->mirror_of)
        hs_json_string(json, "mirror_of", object->mirror_of);
}

static void add_locks(hs_json *json, const hs_frame *frame)
{
    hs_json_open(json, "locks", '[');
    for (size_t i = 0; i < frame->lock_count; i++) {
        hs_json_open(json, NULL, '{');
        hs_json_string(json, "kind", hs_lock_words(hs_locks_of(frame)[i].role).name);
        add_object_members(json, &hs_locks_of(frame)[i].object);
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
}

void hs_json_frame_members(hs_json *json, const hs_frame *frame)
{
    const hs_routine *routine = frame->routine;
    hs_json_string(json, "kind", hs_frame_words(frame->kind).name);
    hs_json_string(json, "class", routine->class_name);
    hs_json_string(json, "method", routine->name);
    hs_json_string(json, "file", routine->file);
    hs_json_count(json, "line", frame->line);
    if (frame->kind == HS_FRAME_NATIVE) {
        hs_json_string(json, "library", routine->library);
        hs_json_address(json, "address", routine->address);
        hs_json_count(json, "offset", routine->library ? (int64_t)routine->offset : HS_UNKNOWN);
    }
    if (routine->module)
        hs_json_string(json, "module", routine->module);
    if (routine->module_version)
        hs_json_string(json, "module_version", routine->module_version);
    if (routine->is_native_method)
        hs_json_bool(json, "native_method", true);
    if (frame->is_inlined)
        hs_json_bool(json, "inlined", true);
    if (frame->is_approximate)
        hs_json_bool(json, "approximate", true);
    if (frame->lock_count)
        add_locks(json, frame);
}

static void add_frames(hs_json *json, const hs_frames *frames)
{
    hs_json_open(json, "frames", '[');
    HS_EACH (frame, *frames) {
        json->breaks_line = true;
        hs_json_open(json, NULL, '{');
        hs_json_frame_members(json, frame);
        if (frame->has_locals)
            hs_json_values(json, "locals", hs_frame_locals(frame));
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
}

static void add_crash(hs_json *json, const hs_dump *dump)
{
    hs_json_open(json, "crash", '{');
    hs_json_string(json, "thread", dump->crash.thread->name);
    hs_json_count(json, "nid", dump->crash.thread->nid);
    hs_json_string(json, "signal", dump->crash.signal);
    if (dump->crash.has_address) {
        char address[24]; /* hs_json_address would write a null pointer's as unknown */
        snprintf(address, sizeof address, HS_ADDRESS, dump->crash.address);
        hs_json_string(json, "address", address);
    }
    if (dump->crash.reason)
        hs_json_string(json, "reason", dump->crash.reason);
    if (dump->crash.is_out_of_memory)
        hs_json_bool(json, "out_of_memory", true);
    add_frames(json, &dump->crash.frames);
    hs_json_close(json, '}');
}

void hs_json_names(hs_json *json, const char *key, const hs_thread_set *threads)
{
    hs_json_open(json, key, '[');
    HS_EACH (thread, *threads)
        hs_json_string(json, NULL, (*thread)->name);
    hs_json_close(json, ']');
}

void hs_json_ids(hs_json *json, const char *key, const hs_thread_set *threads)
{
    hs_json_open(json, key, '[');
    HS_EACH (thread, *threads)
        hs_json_count(json, NULL, (*thread)->number);
    hs_json_close(json, ']');
}

static int64_t owner_id_of(const hs_wait *wait)
{
    if (wait->owner)
        return wait->owner->number;
    return wait->owner_number > 0 ? wait->owner_number : HS_UNKNOWN;
}

static void add_wait_members(hs_json *json, const hs_wait *wait)
{
    hs_json_string(json, "kind", hs_wait_words(wait->kind).name);
    add_object_members(json, &wait->object);
    hs_json_string(json, "owner", wait->owner ? wait->owner->name : wait->ended_owner);
    hs_json_count(json, "owner_id", owner_id_of(wait));
    if (wait->ended_owner)
        hs_json_bool(json, "owner_ended", true);
    if (wait->unknown_owner)
        hs_json_address(json, "unknown_owner", wait->unknown_owner);
    if (wait->monitor)
        hs_json_address(json, "monitor", wait->monitor);
    if (wait->in_jni)
        hs_json_bool(json, "in_jni", true);
}

static void add_virtual_members(hs_json *json, const hs_thread *thread, bool is_listed)
{
    hs_json_string(json, "carrier", thread->carrier ? thread->carrier->name : NULL);
    if (thread->carrier)
        hs_json_count(json, "carrier_id", thread->carrier->number);
    /* Only our own reader looks for pins, and only its frames say how they run. */
    if (thread->pin.reason ||
        (is_listed && thread->frames.count && thread->frames.items->kind != HS_FRAME_JAVA))
        hs_json_bool(json, "pinned", thread->pin.reason);
    else
        hs_json_string(json, "pinned", NULL);
    if (thread->pin.reason)
        hs_json_string(json, "pinned_by", hs_pin_words(thread->pin.reason).name);
    if (hs_pinning_frame(thread)) {
        hs_json_open(json, "pinned_frame", '{');
        hs_json_count(json, "index", (int64_t)thread->pin.frame);
        hs_json_frame_members(json, hs_pinning_frame(thread));
        hs_json_close(json, '}');
    }
}

static void add_platform_members(hs_json *json, const hs_thread *thread)
{
    hs_json_count(json, "host_nid", thread->host_nid);
    hs_json_address(json, "tid", thread->tid);
    hs_json_decimal(json, "cpu_ms", thread->cpu_ms);
    hs_json_decimal(json, "elapsed_s", thread->elapsed_seconds);
    if (thread->cpu_percent >= 0)
        hs_json_decimal(json, "cpu_percent", thread->cpu_percent);
    if (thread->wakes >= 0)
        hs_json_count(json, "wakes", thread->wakes);
    if (thread->wake_period >= 0)
        hs_json_number_text(json, "wake_period_s", hs_fine_decimal(thread->wake_period).text);
    if (thread->wants_cpu)
        hs_json_bool(json, "wants_cpu", true);
    if (thread->cpu_use)
        hs_json_string(json, "cpu_use", hs_use_words(thread->cpu_use).name);
    hs_json_resource(json, "works_for", thread->works_for);
    if (thread->completed_tasks >= 0)
        hs_json_count(json, "completed_tasks", thread->completed_tasks);
    if (thread->allocated_bytes >= 0)
        hs_json_count(json, "allocated_bytes", thread->allocated_bytes);
    if (thread->defined_classes >= 0)
        hs_json_count(json, "defined_classes", thread->defined_classes);
    if (thread->has_os_priority)
        hs_json_signed(json, "os_priority", thread->os_priority);
    if (thread->last_java_page)
        hs_json_address(json, "last_java_page", thread->last_java_page);
    hs_json_string(json, "status", thread->status);
}

static void add_thread_members(hs_json *json, const hs_thread *thread, bool is_listed)
{
    hs_json_string(json, "name", thread->name);
    hs_json_count(json, "nid", thread->nid);
    hs_json_string(json, "state", thread->state);
    hs_json_bool(json, "virtual", thread->is_virtual);
    hs_json_bool(json, "java", thread->is_java);
    hs_json_count(json, "id", thread->number);
    hs_json_bool(json, "daemon", thread->is_daemon);
    hs_json_count(json, "priority", thread->priority);
    if (thread->is_virtual)
        add_virtual_members(json, thread, is_listed);
    else
        add_platform_members(json, thread);
    if (thread->wait.kind != HS_WAIT_NONE) {
        hs_json_open(json, "waits_for", '{');
        add_wait_members(json, &thread->wait);
        hs_json_close(json, '}');
    }
    hs_json_resource(json, "waits_on", thread->waits_on);
    hs_json_resource(json, "may_wait_on", thread->may_wait_on);
    hs_json_resource(json, "serves", thread->serves);
    hs_json_resource(json, "fails_with", thread->fails_with);
    if (thread->accepts_on >= 0)
        hs_json_count(json, "accepts_on", thread->accepts_on);
    if (thread->has_service_loop)
        hs_json_bool(json, "service_loop", true);
    if (thread->is_retrying)
        hs_json_bool(json, "retrying", true);
    if (thread->still_seconds >= 0)
        hs_json_decimal(json, "still_s", thread->still_seconds);
    if (thread->loop_depth >= 0)
        hs_json_count(json, "loops", thread->loop_depth);
    hs_json_string(json, "state_detail", thread->state_detail);
    if (thread->compile_task)
        hs_json_string(json, "compile_task", thread->compile_task);
    if (thread->holds_up_safepoint)
        hs_json_bool(json, "holds_up_safepoint", true);
    hs_json_bool(json, "complete", hs_end_is_whole(thread->end));
    hs_json_string(json, "end", hs_end_words(thread->end).name);
    add_frames(json, &thread->frames);
    if (thread->has_synchronizers) {
        hs_json_open(json, "synchronizers", '[');
        HS_EACH (held, thread->synchronizers) {
            hs_json_open(json, NULL, '{');
            add_object_members(json, held);
            hs_json_close(json, '}');
        }
        hs_json_close(json, ']');
    }
    if (thread->mounted) {
        json->breaks_line = true;
        hs_json_open(json, "mounted", '{');
        add_thread_members(json, thread->mounted, false);
        hs_json_close(json, '}');
    }
}

void hs_json_group(hs_json *json, const hs_group *group, bool is_counted)
{
    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    add_thread_members(json, group->members.items[0], true);
    if (is_counted) {
        hs_json_count(json, "count", (int64_t)group->members.count);
        hs_thread_set first = group->members;
        first.count = first.count < NAME_LIMIT ? first.count : NAME_LIMIT;
        hs_json_names(json, "names", &first);
    }
    hs_json_close(json, '}');
}

static void add_deadlock(hs_json *json, const hs_deadlock *deadlock)
{
    json->breaks_line = true;
    hs_json_open(json, NULL, '{');
    hs_thread_set cycle = hs_cycle_of(deadlock);
    hs_json_names(json, "threads", &cycle);
    hs_json_ids(json, "ids", &cycle);
    hs_json_open(json, "waits", '[');
    HS_EACH (thread, deadlock->threads) {

        hs_json_open(json, NULL, '{');
        hs_json_string(json, "thread", (*thread)->name);
        hs_json_count(json, "nid", (*thread)->nid);
        add_wait_members(json, &(*thread)->wait);
        hs_json_close(json, '}');
    }
    hs_json_close(json, ']');
    hs_json_close(json, '}');
}

void hs_json_time(hs_json *json, const hs_dump *dump)
{
    hs_json_string(json, "time", dump->time);
    hs_json_string(json, "instant",
                   dump->instant >= 0 ? hs_format_instant(dump->instant).text : NULL);
}

void hs_json_sentences(hs_json *json, const char *key, const hs_sentences *sentences,
                       const char *last)
{
    hs_json_open(json, key, '[');
    HS_EACH (sentence, *sentences)
        hs_json_string(json, NULL, *sentence);
    if (last)
        hs_json_string(json, NULL, last);
    hs_json_close(json, ']');
}

void hs_json_notes(hs_json *json, const hs_jvm_analysis *jvm)
{
    if (jvm->blind_spot)
        hs_json_string(json, NULL, jvm->blind_spot);
    HS_EACH (note, jvm->dump->notes)
        hs_json_string(json, NULL, *note);
}

void hs_render_json(const hs_dump *dump, hs_writer *writer)
{
    hs_json state = {.out = &writer->text}, *json = &state;
    hs_groups groups = hs_shown_threads(writer, dump);
    const char *narrowing = hs_describe_narrowing(writer, dump, &groups);
    hs_json_open(json, NULL, '{');
    hs_json_count(json, "schema", HS_SCHEMA);
    hs_json_string(json, "source", hs_source_words(dump->source).name);
    hs_json_count(json, "pid", dump->pid);
    hs_json_string(json, "origin", dump->origin);
    hs_json_string(json, "host", dump->host);
    hs_json_time(json, dump);
    hs_json_open(json, "vm", '{');
    hs_json_string(json, "name", dump->vm_name);
    hs_json_string(json, "version", dump->vm_version);
    hs_json_string(json, "mode", dump->vm_mode);
    if (dump->jdk)
        hs_json_string(json, "jdk", dump->jdk);
    if (dump->is_untested)
        hs_json_bool(json, "untested", true);
    hs_json_close(json, '}');
    hs_json_bool(json, "complete", hs_dump_is_complete(dump) && !narrowing);
    hs_json_string(json, "virtual_threads", hs_coverage_words(dump->virtual_threads).name);
    hs_json_bool(json, "owners_known", dump->knows_waits);
    hs_json_bool(json, "checked_by_jvm", dump->was_checked_by_jvm);
    hs_json_decimal(json, "pause_ms", hs_dump_pause(dump) * 1000);
    if (dump->collection_wait > 0)
        hs_json_decimal(json, "collection_wait_ms", hs_dump_collection_wait(dump) * 1000);
    if (dump->stuck_after > 0)
        hs_json_count(json, "stuck_after_ms", (int64_t)(dump->stuck_after * 1000 + 0.5));
    hs_json_sentences(json, "notes", &dump->notes, narrowing);
    hs_json_sentences(json, "gaps", &dump->gaps, narrowing);
    if (dump->omissions.count)
        hs_json_sentences(json, "omissions", &dump->omissions, NULL);
    hs_json_resources(json, "vital_signs", &dump->vital_signs);
    if (dump->crash.thread)
        add_crash(json, dump);
    hs_json_open(json, "threads", '[');
    HS_EACH (group, groups) {
        hs_json_group(json, group, writer->view->group);
        hs_writer_flush_some(writer);
    }
    hs_json_close(json, ']');
    json->breaks_line = true;
    hs_json_open(json, "deadlocks", '[');
    HS_EACH (deadlock, dump->deadlocks)
        if (hs_is_any_selected(writer->view, &deadlock->threads))
            add_deadlock(json, deadlock);
    hs_json_close(json, ']');
    hs_json_close(json, '}');
    hs_buffer_add_char(json->out, '\n');
}

static void round_decimal(double *number, hs_decimal_text (*spell)(double))
{
    if (*number >= 0)
        *number = hs_parse_decimal(spell(*number).text);
}

static void round_resource(const hs_resource *resource)
{
    for (const hs_resource_member *member = hs_resource_members; resource && member->key; member++)
        if (member->type == HS_MEMBER_DECIMAL)
            round_decimal((double *)((char *)resource + member->offset), hs_fine_decimal);
}

void hs_round_as_stored(hs_dump *dump)
{
    HS_EACH (item, dump->threads) {
        hs_thread *thread = *item;
        double *numbers[] = {&thread->cpu_ms, &thread->elapsed_seconds, &thread->cpu_percent,
                             &thread->still_seconds};
        const hs_resource *resources[] = {thread->waits_on, thread->may_wait_on, thread->serves,
                                          thread->works_for, thread->fails_with};
        for (size_t i = 0; i < HS_COUNT(numbers); i++)
            round_decimal(numbers[i], hs_decimal);
        round_decimal(&thread->wake_period, hs_fine_decimal);
        for (size_t i = 0; i < HS_COUNT(resources); i++)
            round_resource(resources[i]);
    }
    HS_EACH (sign, dump->vital_signs)
        round_resource(sign);
}
