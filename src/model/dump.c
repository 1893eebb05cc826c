#include "model/dump.h"

#include "base/clock.h"
#include "base/text.h"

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
        hs_dump_clear(dump);
    }
    return dump;
}

void hs_dump_borrow(hs_dump *dump, hs_dump **other)
{
    while (dump->borrowed_from)
        dump = dump->borrowed_from;
    dump->borrowed_from = hs_dump_take(other);
}

void hs_insert_threads(hs_dump *dump, size_t position, const hs_threads *threads)
{
    size_t later = dump->threads.count - position;
    HS_EACH (thread, *threads)
        if (!HS_PUSH(&dump->arena, dump->threads, *thread))
            return;
    if (!later || !threads->count)
        return;
    hs_thread **gap = dump->threads.items + position;
    memmove(gap + threads->count, gap, later * sizeof(hs_thread *));
    memcpy(gap, threads->items, threads->count * sizeof(hs_thread *));
}

void hs_dump_clear(hs_dump *dump)
{
    hs_dump_free(dump->borrowed_from);
    *dump = (hs_dump){.arena = dump->arena,
                      .source = dump->source,
                      .pid = HS_UNKNOWN,
                      .instant = HS_UNKNOWN,
                      .pause = HS_UNKNOWN};
}

void hs_dump_free(hs_dump *dump)
{
    if (dump) {
        hs_dump_free(dump->borrowed_from);
        hs_arena_free(&dump->arena);
    }
    free(dump);
}

/* JDK 8's VM calls itself 25.UPDATE-bBUILD, and older ones have lower numbers of that form; JDK 25
 * is 25, or 25.0.UPDATE. */
int hs_release_of(const char *version)
{
    char *rest;
    long major = strtol(version, &rest, 10);
    bool is_old = *rest == '.' && (major == 1 || rest[1 + strspn(rest + 1, "0123456789")] != '.');
    if (is_old)
        return 8;
    return major > 0 && major < 1000 ? (int)major : 0;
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

void hs_dump_add_omission(hs_dump *dump, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *note = add_note(dump, format, values);
    va_end(values);
    HS_PUSH(&dump->arena, dump->omissions, note);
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

hs_error *hs_dump_set_host(hs_dump *dump, const char *host)
{
    dump->host = hs_arena_string(&dump->arena, host);
    dump->origin = dump->pid > 0
                       ? hs_arena_format(&dump->arena, "%s: pid %lld", host, (long long)dump->pid)
                       : dump->host;
    dump->read_from = NULL;
    return dump->arena.failed ? hs_out_of_memory() : NULL;
}

const char *hs_dump_origin(const hs_dump *dump)
{
    return dump->origin;
}

const hs_resource *hs_vital_sign(const hs_dump *dump, hs_resource_kind kind)
{
    HS_EACH (sign, dump->vital_signs)
        if (sign->kind == kind)
            return sign;
    return NULL;
}

const hs_thread *hs_thread_named(const hs_dump *dump, const char *name)
{
    HS_EACH (thread, dump->threads)
        if ((*thread)->name && strcmp((*thread)->name, name) == 0)
            return *thread;
    return NULL;
}

bool hs_is_stop_witness(const char *name)
{
    return name && (hs_equal(name, "Finalizer") || hs_equal(name, "Signal Dispatcher") ||
                    hs_equal(name, "Signal Dispatch"));
}

bool hs_dump_is_complete(const hs_dump *dump)
{
    HS_EACH (thread, dump->threads)
        if (hs_end_is_failure(hs_thread_worst_end(*thread)))
            return false;
    return !dump->has_gaps;
}

double hs_dump_collection_wait(const hs_dump *dump)
{
    return hs_seconds(dump->collection_wait);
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
