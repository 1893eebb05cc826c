#include "query/vitals_query.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/heap/oops.h"
#include "hotspot/reader_setup.h"
#include "hotspot/threads/thread_object.h"
#include "hotspot/vitals/flags.h"
#include "hotspot/vitals/gc_history.h"
#include "hotspot/vitals/heap_usage.h"
#include "hotspot/vitals/java_state.h"
#include "hotspot/vitals/native_usage.h"
#include "hotspot/vitals/run_state.h"
#include "hotspot/vm/thread_list.h"
#include "model/secrets.h"
#include "proc/cgroup.h"
#include "proc/resources.h"
#include "query/report_notes.h"

/* Each thread is looked at once, and fresh memory for its page would cost more than the read.
 */
#define CACHE_PAGES 512
#define TRY_LIMIT 100
#define TIME_BETWEEN_TRIES (30 * HS_MILLISECOND)

/* A VM that stands still may have done so for long, and its own clock tells when it stopped. */
static double find_uptime(const hs_vital_sources *sources, const hs_snapshot *snapshot,
                          hs_report *report)
{
    int64_t ticks = hs_sum_counters(sources, "sun.os.hrt.ticks"),
            frequency = hs_sum_counters(sources, "sun.os.hrt.frequency"),
            created = hs_sum_counters(sources, "sun.rt.createVmBeginTime");
    if (!snapshot->process && ticks > 0 && frequency > 0)
        return (double)ticks / (double)frequency;
    if (created <= 0 && sources->symbols[HS_SYMBOL_CREATION_TIME])
        created = (int64_t)hs_word(snapshot->vm, sources->symbols[HS_SYMBOL_CREATION_TIME]);
    double uptime = created > 0 ? (double)(snapshot->instant - created) / 1000 : HS_UNKNOWN;
    if (snapshot->process) {
        /* The VM is younger than its process, unless the clock has been set since. */
        double age = hs_seconds(hs_process_age(snapshot->process));
        return uptime >= 0 && uptime <= age + 1 ? uptime : age;
    }
    if (snapshot->source == HS_SOURCE_CORE && uptime > -1)
        hs_report_add_note(report,
                           "the uptime and the recent time end at the date of the core's file");
    return uptime > -1 && uptime < 0 ? 0 : uptime;
}

static void read_threads(const hs_vital_sources *sources, hs_snapshot *snapshot, hs_report *report)
{
    hs_vitals *vitals = &report->vitals;
    const hs_java_thread *awaited = hs_read_run_state(sources, &snapshot->threads, vitals);
    hs_thread model = {0};
    if (awaited)
        hs_describe_thread_object(&snapshot->reader, awaited->object, &model);
    vitals->awaited = model.name;
    if (!snapshot->is_list_whole) {
        vitals->java_threads = HS_UNKNOWN;
        hs_report_add_gap(report, "the JVM's list of threads breaks off");
    }
    if (snapshot->source == HS_SOURCE_CORE)
        vitals->threads.used = (int64_t)snapshot->target->threads.count;
}

/* With suspend=y, which is the default, JDWP's agent holds the launcher's main thread before that
 * has any Java frame. */
static bool awaits_debugger(hs_snapshot *snapshot, const hs_vitals *vitals)
{
    bool suspends = false;
    for (const char *const *argument = vitals->arguments; argument && *argument; argument++)
        suspends |= (hs_after(*argument, "-agentlib:jdwp") || hs_after(*argument, "-Xrunjdwp")) &&
                    !strstr(*argument, "suspend=n");
    if (!suspends || !vitals->command)
        return false;
    HS_EACH (thread, snapshot->threads) {
        if (thread->last_java_sp || thread->state == snapshot->vm->layout.state_in_java)
            continue;
        hs_thread model = {0};
        hs_describe_thread_object(&snapshot->reader, thread->object, &model);
        if (model.name && hs_equal(model.name, "main"))
            return true;
    }
    return false;
}

static int64_t read_counter(const hs_vital_sources *sources, hs_vital_symbol symbol)
{
    uint64_t count;
    return sources->symbols[symbol] &&
                   hs_try_read(sources->reader->vm, sources->symbols[symbol], 4, &count)
               ? (int64_t)count
               : HS_UNKNOWN;
}

static void read_vm(hs_snapshot *snapshot, hs_report *report)
{
    hs_reader *reader = &snapshot->reader;
    hs_vm *vm = snapshot->vm;
    hs_vitals *vitals = &report->vitals;
    hs_vital_sources sources = hs_open_vital_sources(reader);
    vitals->vm_name = *vm->name ? hs_arena_string(&report->arena, vm->name) : NULL;
    vitals->vm_version = hs_arena_string(&report->arena, vm->version);
    vitals->uptime = find_uptime(&sources, snapshot, report);
    read_threads(&sources, snapshot, report);
    hs_read_heap_usage(&sources, vitals);
    hs_read_gc_history(&sources, vitals);
    vitals->code_cache = hs_read_code_cache_usage(reader);
    if (!hs_read_metaspace_usage(&sources, vitals))
        hs_report_add_note(report,
                           "libjvm's symbols do not lead to the metaspace, so its use is %s",
                           vitals->metaspace.used < 0 ? "left out" : "that of the last collection");
    if (sources.symbols[HS_SYMBOL_VM_EXITED])
        vitals->is_shutting_down = hs_vm_read(vm, sources.symbols[HS_SYMBOL_VM_EXITED], 1);
    report->heap_errors = read_counter(&sources, HS_SYMBOL_HEAP_ERRORS);
    report->metaspace_errors = read_counter(&sources, HS_SYMBOL_METASPACE_ERRORS);
    if (report->metaspace_errors == 0)
        report->metaspace_errors = read_counter(&sources, HS_SYMBOL_CLASS_SPACE_ERRORS);
    hs_arena_free(&sources.arena);
}

static uint64_t hash_of(const hs_java_state *state)
{
    uint64_t hash = hs_mix((uint64_t)state->direct_memory.max, state->is_shutting_down);
    HS_EACH (property, state->properties)
        hash = hs_hash_text(hs_hash_text(hash, property->key), property->value);
    return hash;
}

static void keep_java_state(const hs_java_state *state, hs_report *report)
{
    hs_arena *arena = &report->arena;
    HS_EACH (property, state->properties)
        HS_PUSH(arena, report->properties,
                (hs_property){hs_arena_string(arena, property->key),
                              hs_arena_string(arena, property->value)});
    report->vitals.direct_memory = state->direct_memory;
    report->vitals.is_shutting_down |= state->is_shutting_down;
}

static uint64_t look_afresh(hs_reader *reader, hs_vm *vm, hs_arena *results)
{
    hs_memory_forget(&vm->memory);
    hs_reader_begin(reader, vm, results);
    return hs_heap_epoch(reader);
}

/* Objects may move while they are read. A reading counts if no collection touched it; or, since a
 * JVM in trouble may never be without one, if the next is the same. */
static void read_heap(hs_snapshot *snapshot, hs_report *report)
{
    hs_vm *vm = snapshot->vm;
    HS_AUTO_ARENA hs_arena results = {0};
    hs_reader reader = {0};
    bool moves = snapshot->process && !report->vitals.is_stopped && !report->vitals.is_frozen;
    hs_reader_begin(&reader, vm, &results);
    hs_java_state state;
    bool is_sure = false;
    uint64_t last = 0;
    for (int tries = 1;; tries++) {
        uint64_t epoch = moves ? look_afresh(&reader, vm, &results) : 0;
        bool was_quiet = !hs_is_collecting(vm);
        state = hs_read_java_state(&reader);
        hs_note_reader(&reader, report);
        is_sure = state.is_whole && (!moves || hash_of(&state) == last ||
                                     (was_quiet && look_afresh(&reader, vm, &results) == epoch));
        if (is_sure || !moves || tries == TRY_LIMIT)
            break;
        last = state.is_whole ? hash_of(&state) : 0;
        hs_arena_reset(&results);
        hs_sleep(state.is_whole ? 0 : TIME_BETWEEN_TRIES);
    }
    if (is_sure || (!moves && !report->vitals.is_collecting))
        keep_java_state(&state, report);
    if (!is_sure)
        hs_report_add_gap(report, "the properties and the direct memory cannot be read whole%s",
                          report->vitals.is_collecting ? ": a collection is moving objects" : "");
    hs_reader_free(&reader);
}

static void mask_secrets(hs_report *report, const char **arguments)
{
    hs_arena *arena = &report->arena;
    for (; arguments && *arguments; arguments++)
        *arguments = hs_mask_argument(arena, *arguments);
    if (report->vitals.command)
        report->vitals.command = hs_mask_within(arena, report->vitals.command);
    HS_EACH (flag, report->flags)
        if (flag->kind == HS_VALUE_STRING)
            flag->text = hs_mask_value(arena, flag->name, flag->text);
    HS_EACH (property, report->properties)
        property->value = hs_mask_value(arena, property->key, property->value);
}

static void prepare(hs_query *base, hs_snapshot *snapshot)
{
    (void)base;
    if (!snapshot->vm->memory.page_limit)
        snapshot->vm->memory.page_limit = CACHE_PAGES;
}

static void read_vitals(hs_query *base, hs_snapshot *snapshot)
{
    hs_vitals_query *query = (hs_vitals_query *)base;
    hs_report *report = query->report;
    hs_reader *reader = &snapshot->reader;
    if (snapshot->process) {
        hs_read_resources(snapshot->process, &report->vitals);
        hs_read_cgroup(snapshot->process, &report->vitals);
    }
    read_vm(snapshot, report);
    const char **arguments = hs_read_arguments(reader);
    hs_address command = hs_static(snapshot->vm, reader->layout->java_command);
    report->vitals.arguments = arguments;
    report->vitals.command = command ? hs_read_c_string(reader, command) : NULL;
    report->vitals.awaits_debugger = awaits_debugger(snapshot, &report->vitals);
    report->flags = hs_read_flags(reader);
    read_heap(snapshot, report);
    if (!query->is_unmasked)
        mask_secrets(report, arguments);
}

static hs_error *finish(hs_query *base, hs_snapshot *snapshot)
{
    return hs_finish_report(snapshot, ((hs_vitals_query *)base)->report);
}

hs_vitals_query hs_new_vitals_query(hs_report *report, bool is_unmasked)
{
    static const hs_query_steps steps = {.prepare = prepare, .read = read_vitals, .finish = finish};
    return (hs_vitals_query){{&steps, &report->arena, .never_pauses = true}, report, is_unmasked};
}
