#include "model/dump.h"

#include "base/clock.h"
#include "base/map.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

hs_dump *hs_dump_create(hs_source source)
{
    hs_dump *dump = calloc(1, sizeof *dump);
    if (dump) {
        dump->source = source;
        hs_dump_reset(dump);
    }
    return dump;
}

void hs_dump_reset(hs_dump *dump)
{
    hs_dump_free(dump->annex);
    hs_arena_reset(&dump->arena);
    *dump = (hs_dump){.arena = dump->arena,
                      .source = dump->source,
                      .pid = HS_UNKNOWN,
                      .instant = HS_UNKNOWN,
                      .pause = HS_UNKNOWN};
}

void hs_dump_free(hs_dump *dump)
{
    if (dump) {
        hs_dump_free(dump->annex);
        hs_arena_free(&dump->arena);
    }
    free(dump);
}

hs_thread hs_blank_thread(void)
{
    return (hs_thread){.number = HS_UNKNOWN,
                       .nid = HS_UNKNOWN,
                       .host_nid = HS_UNKNOWN,
                       .priority = HS_UNKNOWN,
                       .allocated_bytes = HS_UNKNOWN,
                       .defined_classes = HS_UNKNOWN,
                       .cpu_ms = HS_UNKNOWN,
                       .elapsed_seconds = HS_UNKNOWN,
                       .cpu_percent = HS_UNKNOWN};
}

hs_thread *hs_new_thread(hs_dump *dump)
{
    hs_thread *thread = HS_NEW(&dump->arena, hs_thread);
    if (thread)
        *thread = hs_blank_thread();
    return thread;
}

/* A pool may rename its threads as they work, so a name counts only where there is no id. */
uint64_t hs_thread_identity(const hs_thread *thread)
{
    uint64_t hash = hs_mix(hs_mix(HS_HASH_START, (uint64_t)thread->number), (uint64_t)thread->nid);
    return thread->number > 0 ? hash : hs_hash_text(hash, thread->name);
}

/* JDK 8's VM calls itself 25.UPDATE-bBUILD, and older ones have lower numbers of that form; JDK 25
 * is 25, or 25.0.UPDATE. */
int hs_release_of(const char *version)
{
    char *rest;
    long major = strtol(version, &rest, 10);
    bool is_old = *rest == '.' && (major == 1 || rest[1 + strspn(rest + 1, "0123456789")] != '.');
    return is_old ? 8 : major > 0 && major < 1000 ? (int)major : 0;
}

void hs_set_frames(hs_dump *dump, hs_thread *thread, const hs_frames *frames)
{
    hs_frame *items = hs_arena_copy(&dump->arena, frames->items, frames->count, sizeof *items);
    size_t count = items ? frames->count : 0;
    thread->frames = (hs_frames){items, count, count};
}

__attribute__((format(printf, 2, 0))) static const char *add_note(hs_dump *dump, const char *format,
                                                                  va_list values)
{
    char text[4096];
    vsnprintf(text, sizeof text, format, values);
    const char *note = hs_arena_string(&dump->arena, text);
    HS_PUSH(&dump->arena, dump->notes, note);
    return note;
}

void hs_dump_add_note(hs_dump *dump, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_note(dump, format, values);
    va_end(values);
}

void hs_dump_add_gap(hs_dump *dump, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *note = add_note(dump, format, values);
    va_end(values);
    HS_PUSH(&dump->arena, dump->gaps, note);
    dump->has_gaps = true;
}

void hs_dump_put_last_note_first(hs_dump *dump)
{
    const char **notes = dump->notes.items;
    if (dump->notes.count < 2)
        return;
    const char *last = notes[dump->notes.count - 1];
    memmove(notes + 1, notes, (dump->notes.count - 1) * sizeof *notes);
    notes[0] = last;
}

void hs_dump_set_local_origin(hs_dump *dump, int64_t pid)
{
    struct utsname system = {0};
    uname(&system);
    dump->pid = pid;
    dump->host = system.nodename[0] ? hs_arena_string(&dump->arena, system.nodename) : NULL;
    dump->origin = hs_arena_format(&dump->arena, "%s%spid %lld", system.nodename,
                                   dump->host ? ": " : "", (long long)pid);
}

hs_stack_end hs_thread_worst_end(const hs_thread *thread)
{
    const hs_thread *mounted = thread->mounted;
    return mounted && !hs_end_is_failure(thread->end) && !hs_end_is_whole(mounted->end)
               ? mounted->end
               : thread->end;
}

const hs_thread *hs_thread_named(const hs_dump *dump, const char *name)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->name && strcmp((*thread)->name, name) == 0)
            return *thread;
    return NULL;
}

const hs_frame *hs_top_java_frame(const hs_thread *thread)
{
    HS_EACH (frame, thread->frames)
        if (frame->kind != HS_FRAME_NATIVE)
            return frame;
    return NULL;
}

const hs_frame *hs_pinning_frame(const hs_thread *thread)
{
    return thread->pin.reason ? hs_thread_frame(thread, thread->pin.frame) : NULL;
}

uint64_t hs_routine_hash(const hs_routine *routine)
{
    const char *class_name = routine->class_name ? routine->class_name : "";
    uint64_t hash = hs_hash(HS_HASH_START, class_name, strcspn(class_name, "/"));
    return hs_mix(hs_hash_text(hash, routine->name), routine->offset);
}

bool hs_dump_is_complete(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (hs_end_is_failure(hs_thread_worst_end(*thread)))
            return false;
    return !dump->has_gaps;
}

double hs_dump_pause(const hs_dump *dump)
{
    return dump->pause < 0 ? -1 : hs_seconds(dump->pause);
}

const char *hs_dump_note(const hs_dump *dump, size_t index)
{
    return index < dump->notes.count ? dump->notes.items[index] : NULL;
}

const hs_thread *hs_dump_thread(const hs_dump *dump, size_t index)
{
    return index < dump->threads.count ? dump->threads.items[index] : NULL;
}

const hs_thread *hs_dump_deadlocked_thread(const hs_dump *dump, size_t deadlock, size_t index)
{
    if (deadlock >= dump->deadlocks.count)
        return NULL;
    hs_thread_set cycle = hs_cycle_of(&dump->deadlocks.items[deadlock]);
    return index < cycle.count ? cycle.items[index] : NULL;
}

const hs_frame *hs_thread_frame(const hs_thread *thread, size_t index)
{
    return index < thread->frames.count ? &thread->frames.items[index] : NULL;
}

const char *hs_thread_name(const hs_thread *thread)
{
    return thread->name;
}

int64_t hs_thread_nid(const hs_thread *thread)
{
    return thread->nid;
}

const char *hs_thread_state(const hs_thread *thread)
{
    return thread->state;
}

int64_t hs_thread_id(const hs_thread *thread)
{
    return thread->number;
}

bool hs_thread_is_virtual(const hs_thread *thread)
{
    return thread->is_virtual;
}

const hs_thread *hs_thread_carrier(const hs_thread *thread)
{
    return thread->carrier;
}

const char *hs_frame_class(const hs_frame *frame)
{
    return frame->routine->class_name;
}

const char *hs_frame_method(const hs_frame *frame)
{
    return frame->routine->name;
}

const char *hs_frame_file(const hs_frame *frame)
{
    return frame->routine->file;
}

int hs_frame_line(const hs_frame *frame)
{
    return frame->line;
}

const char *hs_frame_library(const hs_frame *frame)
{
    return frame->routine->library;
}
