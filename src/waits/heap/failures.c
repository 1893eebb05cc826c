/* A thread's TLAB has what it has lately allocated, in order, garbage included. A loop that fails
 * on each turn leaves the same exception there at even distances, up to the top. */
#include "waits/heap/failures.h"

#include "analysis/activity.h"
#include "base/text.h"
#include "hotspot/heap/heap_parser.h"

#define BYTE_LIMIT ((uint64_t)32 << 20) /* of all TLABs that are read */
#define FAMILY_LIMIT 16                 /* threads of one family */
#define KEPT_LIMIT 256                  /* the latest exceptions of one thread */
#define KINDS_PER_TURN 4
#define LONGEST_TURN 65536.0 /* in bytes, where one exception alone does not tell */
#define UNEVENNESS 1.5
#define QUIET_SECONDS 120 /* one that has slept for longer is not retrying */

typedef struct {
    hs_address object;
    uint64_t key; /* of its class and message */
    bool is_noticed;
} failure;

typedef HS_LIST(failure) failures;

typedef struct {
    hs_reader *reader;
    hs_address latest[KEPT_LIMIT];
    size_t count;
} tlab_scan;

/* A plain Throwable or Exception is made to record a stack; and class loaders work by throwing. */
static void *wants_exceptions(void *context, const hs_class *class)
{
    hs_reader *reader = ((tlab_scan *)context)->reader;
    bool is_wanted =
        (hs_ends_with(class->name, "Exception") || hs_ends_with(class->name, "Error")) &&
        !hs_equal(class->name, "java.lang.Exception") &&
        hs_ancestor_named(reader, class, "java.lang.Throwable") &&
        !hs_ancestor_named(reader, class, "java.lang.ReflectiveOperationException");
    return is_wanted ? context : NULL;
}

static void note_exception(void *context, hs_address object, void *wanted, uint64_t size)
{
    (void)wanted;
    (void)size;
    tlab_scan *scan = context;
    scan->latest[scan->count++ % KEPT_LIMIT] = object;
}

/* The root causes, oldest first. One that was wrapped, or printed, was not just a probe's answer.
 */
static failures list_failures(const tlab_scan *scan)
{
    hs_reader *reader = scan->reader;
    failures found = {0};
    for (size_t i = scan->count > KEPT_LIMIT ? scan->count - KEPT_LIMIT : 0; i < scan->count; i++) {
        hs_address object = scan->latest[i % KEPT_LIMIT];
        hs_address cause = hs_object_at(reader, object, "cause");
        const hs_class *class = hs_class_of(reader, object);
        if (cause && cause != object) {
            HS_EACH (earlier, found)
                earlier->is_noticed |= earlier->object == cause;
        } else if (class) {
            const char *message = hs_text_at(reader, object, "detailMessage", &reader->scratch);
            HS_PUSH(&reader->scratch, found,
                    (failure){object, hs_hash_text(class->address, message),
                              hs_number_at(reader, object, "stackTrace") > 0});
        }
    }
    return found;
}

typedef struct {
    const failure *latest;
    int64_t count;
    bool is_noticed;
    bool is_cut; /* it may have begun before the TLAB did */
} streak;

static streak streak_to(const failures *all, size_t last, hs_range tlab)
{
    streak run = {&all->items[last], .count = 1, .is_noticed = all->items[last].is_noticed};
    hs_address later = run.latest->object;
    double turn = 0;
    for (size_t i = last; i-- > 0;) {
        const failure *earlier = &all->items[i];
        if (earlier->key != run.latest->key)
            continue;
        double distance = (double)(later - earlier->object);
        turn = turn > 0 ? turn : distance;
        if (distance > UNEVENNESS * turn || UNEVENNESS * distance < turn)
            break;
        run.count++;
        run.is_noticed |= earlier->is_noticed;
        later = earlier->object;
    }
    run.is_cut = run.count == 1 || (double)(later - tlab.start) <= turn;
    turn = turn > 0 ? turn : LONGEST_TURN;
    return (double)(tlab.end - run.latest->object) <= UNEVENNESS * turn ? run : (streak){0};
}

static void record_streak(hs_heap_look *look, const tlab_scan *scan, hs_range tlab,
                          hs_thread *thread)
{
    failures all = list_failures(scan);
    streak best = {0};
    for (size_t back = 1; back <= KINDS_PER_TURN && back <= all.count; back++) {
        streak run = streak_to(&all, all.count - back, tlab);
        if (run.count && (run.is_noticed > best.is_noticed ||
                          (run.is_noticed == best.is_noticed && run.count > best.count)))
            best = run;
    }
    const hs_class *class = best.count ? hs_class_of(look->reader, best.latest->object) : NULL;
    if (!class || (thread->fails_with && thread->fails_with->failures >= best.count))
        return;
    hs_arena *arena = &look->dump->arena;
    hs_resource found = hs_blank_resource(HS_FAILURE);
    found.name = hs_arena_string(arena, class->name);
    found.failures = best.count;
    found.limit = best.is_cut ? HS_UNKNOWN : best.count;
    found.is_guess = !best.is_noticed;
    if (look->wants_values)
        found.value = hs_text_at(look->reader, best.latest->object, "detailMessage", arena);
    thread->fails_with = hs_keep_resource(arena, found);
}

static hs_range tlab_of(hs_vm *vm, hs_address thread)
{
    hs_address tlab = thread + vm->layout.tlab.in_thread.at;
    return (hs_range){.start = hs_get(vm, tlab, vm->layout.tlab.start),
                      .end = hs_get(vm, tlab, vm->layout.tlab.top)};
}

static bool is_candidate(hs_heap_look *look, const hs_seen_thread *seen, hs_map *families)
{
    const hs_thread *thread = seen->thread;
    if (!seen->java_thread || hs_is_idle(thread) || hs_is_carrier(thread) ||
        thread->still_seconds > QUIET_SECONDS)
        return false;
    hs_arena *scratch = &look->reader->scratch;
    uint64_t family = hs_key_of_family(thread);
    size_t *count = hs_map_get(families, family);
    if (!count)
        count = hs_map_put(scratch, families, family, HS_NEW(scratch, size_t));
    return count && ++*count <= FAMILY_LIMIT;
}

void hs_find_failures(hs_heap_look *look)
{
    hs_reader *reader = look->reader;
    HS_AUTO_ARENA hs_arena arena = {0};
    tlab_scan scan = {.reader = reader};
    hs_heap_parser *parser = hs_new_heap_parser(
        reader, &arena, (hs_object_visitor){&scan, wants_exceptions, note_exception, NULL}, false,
        reader->deadline);
    hs_map families = {0};
    uint64_t left = BYTE_LIMIT;
    HS_EACH (item, look->seen) {
        if (!parser || reader->layout->tlab.missing || !is_candidate(look, *item, &families))
            continue;
        hs_range tlab = tlab_of(reader->vm, (*item)->java_thread);
        if (!tlab.start || tlab.end <= tlab.start || tlab.end - tlab.start > left)
            continue;
        left -= tlab.end - tlab.start;
        scan.count = 0;
        hs_visit_objects(parser, tlab, tlab.end);
        record_streak(look, &scan, tlab, (*item)->thread);
    }
}

bool hs_is_amid_attempt(const hs_thread *thread)
{
    return hs_fails_without_spinning(thread) && thread->fails_with->failures >= HS_LEAST_FAILURES &&
           !thread->is_retrying &&
           (thread->loop_depth < 0 || hs_activity_of(thread) == HS_RUNNING ||
            hs_awaited_kind(thread) == HS_CONNECT);
}
