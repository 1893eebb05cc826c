/* The heap is parsed in parts of a few megabytes. A part that is parsed while the JVM runs is
 * recorded, with enough of its bytes to tell later that it has not changed. The stopped JVM then
 * needs only the rest parsed.
 *
 * While the JVM runs, a few threads parse the parts side by side. Where a part's first object is
 * not known, they guess it. A part counts only if the one before it ends exactly there, and is
 * parsed again otherwise. */
#include "hotspot/heap/heap_scan.h"

#include "base/clock.h"
#include "base/worker.h"
#include "hotspot/heap/heap_parser.h"
#include "hotspot/vm/mark_word.h"
#include "proc/cgroup.h"

#define PART_SIZE ((uint64_t)4 << 20)
#define FINGERPRINT_SIZE 128
#define BATCH_SIZE 512
#define THREAD_LIMIT 4                   /* the JVM beside us needs the processors too */
#define LEAST_SHARE ((uint64_t)16 << 20) /* less is not worth a thread */

typedef struct {
    hs_range range;
    hs_address piece_end, limit;
    bool is_cut;             /* from the part before it, perhaps in the middle of an object */
    bool is_late;            /* time ran out before it was parsed */
    bool is_steady;          /* its ends were the same before and after */
    hs_scanned_range parsed; /* it starts at 0 until it is tried, and ends at 0 if that failed */
} heap_part;

typedef struct heap_scan heap_scan;

/* What each thread has to itself. */
typedef struct {
    heap_scan *scan;
    hs_arena arena;
    hs_heap_parser *parser;
    /* Of the current part. */
    hs_addresses found;
    size_t window_count;
    hs_header_sample samples[HS_HEADER_SAMPLE_COUNT]; /* the first objects of its last windows */
} scanner;

struct heap_scan {
    hs_reader *reader;
    hs_heap_search *search;
    bool is_still, is_late;
    pthread_mutex_t lock; /* for the reader, the search and `taken` */
    scanner scanners[THREAD_LIMIT];
    heap_part *batch;
    size_t count, taken; /* of its parts */
    hs_address reached;  /* by the batches before */
};

static void *want_sought(void *context, const hs_class *class)
{
    scanner *state = context;
    const heap_scan *scan = state->scan;
    return hs_ancestor_named(scan->reader, class, scan->search->class_name) ? state : NULL;
}

static void note_found(void *context, hs_address object, void *wanted, uint64_t size)
{
    (void)wanted;
    (void)size;
    scanner *state = context;
    HS_PUSH(&state->arena, state->found, object);
}

/* It leaves out the lock bits, which change while the object stays. */
static void sample_header(void *context, hs_address start, const uint8_t *header)
{
    scanner *state = context;
    size_t offset = state->scan->reader->heap.compact_headers ? HS_MARK_SIZE / 2 : HS_MARK_SIZE;
    hs_header_sample sample = {.address = start + offset};
    memcpy(&sample.word, header + offset, sizeof sample.word);
    for (size_t i = 0; i < HS_HEADER_SAMPLE_COUNT; i++)
        if (state->window_count == 0 || i == state->window_count % HS_HEADER_SAMPLE_COUNT)
            state->samples[i] = sample;
    state->window_count++;
}

/* Whatever moves objects into or within a range nearly always changes what lies at its ends. Among
 * like objects those can match by chance, which is what the sampled headers are for. */
static uint64_t fingerprint(hs_reader *reader, const hs_range *range)
{
    uint8_t bytes[2][FINGERPRINT_SIZE] = {0};
    size_t size =
        range->end - range->start < FINGERPRINT_SIZE ? range->end - range->start : FINGERPRINT_SIZE;
    hs_transfer ends[] = {{range->start, bytes[0], size, false},
                          {range->end - size, bytes[1], size, false}};
    hs_target *target = reader->vm->memory.target;
    target->operations->read(target, ends, HS_COUNT(ends));
    return hs_hash(HS_HASH_START, bytes, sizeof bytes);
}

bool hs_is_range_unchanged(hs_reader *reader, const hs_scanned_range *part)
{
    uint64_t words[HS_HEADER_SAMPLE_COUNT] = {0};
    hs_transfer reads[HS_HEADER_SAMPLE_COUNT];
    for (size_t i = 0; i < HS_HEADER_SAMPLE_COUNT; i++)
        reads[i] = (hs_transfer){part->samples[i].address, &words[i], sizeof *words, false};
    hs_target *target = reader->vm->memory.target;
    target->operations->read(target, reads, HS_HEADER_SAMPLE_COUNT);
    for (size_t i = 0; i < HS_HEADER_SAMPLE_COUNT; i++)
        if (words[i] != part->samples[i].word)
            return false;
    return fingerprint(reader, &part->range) == part->fingerprint;
}

static bool set_up_scanner(heap_scan *scan, scanner *state)
{
    hs_object_visitor visitor = {
        .context = state, .wants = want_sought, .visit = note_found, .begin_window = sample_header};
    state->scan = scan;
    if (!state->parser)
        state->parser = hs_new_heap_parser(scan->reader, &state->arena, visitor, scan->is_still,
                                           scan->search->deadline);
    if (state->parser)
        hs_share_reader(state->parser, &scan->lock);
    return state->parser;
}

static void parse_part(scanner *state, heap_part *part, hs_address start)
{
    heap_scan *scan = state->scan;
    hs_scanned_range *parsed = &part->parsed;
    hs_range range = part->range;
    range.start = start;
    uint64_t before = scan->is_still ? 0 : fingerprint(scan->reader, &range);
    state->found.count = state->window_count = 0;
    *parsed = (hs_scanned_range){.range = range};
    parsed->range.end = hs_visit_objects(state->parser, range, part->limit);
    part->is_late = !parsed->range.end && hs_now() > scan->search->deadline;
    part->is_steady = false;
    if (!scan->is_still && parsed->range.end) {
        parsed->fingerprint = fingerprint(scan->reader, &parsed->range);
        memcpy(parsed->samples, state->samples, sizeof parsed->samples);
        part->is_steady = fingerprint(scan->reader, &range) == before;
    }
    pthread_mutex_lock(&scan->lock);
    parsed->found.items = hs_arena_copy(&scan->search->arena, state->found.items,
                                        state->found.count, sizeof *state->found.items);
    pthread_mutex_unlock(&scan->lock);
    parsed->found.count = parsed->found.capacity = parsed->found.items ? state->found.count : 0;
    part->is_steady &= parsed->found.count == state->found.count && !state->arena.failed;
}

static heap_part *take_part(heap_scan *scan)
{
    pthread_mutex_lock(&scan->lock);
    heap_part *part = scan->taken < scan->count ? &scan->batch[scan->taken++] : NULL;
    pthread_mutex_unlock(&scan->lock);
    return part;
}

/* Whatever it leaves out or gets wrong, join_parts makes good. */
static void *parse_ahead(void *context)
{
    scanner *state = context;
    hs_address reached = state->scan->reached;
    for (heap_part *part; (part = take_part(state->scan));) {
        hs_address start = reached > part->range.start ? reached : part->range.start;
        if (part->is_cut && reached < start)
            start = hs_guess_first_object(state->parser, part->range, part->limit);
        if (!start || start >= part->range.end)
            continue;
        parse_part(state, part, start);
        if (part->is_late)
            break;
        reached = part->parsed.range.end;
    }
    return NULL;
}

/* A quota counts too: we may share it with the JVM, which would be throttled along with us. */
static size_t choose_thread_count(const heap_scan *scan)
{
    uint64_t size = 0;
    for (size_t i = 0; i < scan->count; i++)
        size += scan->batch[i].range.end - scan->batch[i].range.start;
    size_t count = size / LEAST_SHARE < THREAD_LIMIT ? size / LEAST_SHARE : THREAD_LIMIT;
    /* What is still may be a core or a debug server, which only one thread can read. */
    if (scan->is_still || count < 2)
        return 1;
    size_t processors = hs_count_usable_processors();
    return count < processors ? count : processors;
}

static void parse_side_by_side(heap_scan *scan, size_t count)
{
    pthread_t threads[THREAD_LIMIT];
    size_t ready = 1, started = 1;
    while (ready < count && set_up_scanner(scan, &scan->scanners[ready]))
        ready++;
    scan->taken = 0;
    while (started < ready &&
           hs_start_thread(&threads[started], parse_ahead, &scan->scanners[started]) == 0)
        started++;
    parse_ahead(&scan->scanners[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
}

static void join_parts(heap_scan *scan)
{
    hs_heap_search *search = scan->search;
    for (heap_part *part = scan->batch; part < scan->batch + scan->count; part++) {
        hs_address start = scan->reached > part->range.start ? scan->reached : part->range.start;
        if (start >= part->range.end)
            continue;
        if (part->parsed.range.start != start)
            parse_part(&scan->scanners[0], part, start);
        hs_address reached = part->parsed.range.end;
        HS_EACH (object, part->parsed.found)
            HS_PUSH(&search->arena, search->found, *object);
        if (part->is_steady)
            HS_PUSH(&search->arena, search->scanned, part->parsed);
        search->has_holes |= scan->is_still && !reached;
        scan->reached = reached ? reached : part->piece_end;
        if ((scan->is_late = part->is_late))
            break;
    }
}

static void scan_batch(heap_scan *scan)
{
    size_t thread_count = choose_thread_count(scan);
    if (thread_count > 1)
        parse_side_by_side(scan, thread_count);
    join_parts(scan);
    scan->count = 0;
}

static hs_address add_part(void *context, hs_range piece, hs_address limit)
{
    heap_scan *scan = context;
    heap_part part = {.range = piece,
                      .piece_end = piece.end,
                      .limit = limit,
                      .is_cut = scan->count && scan->batch[scan->count - 1].piece_end == piece.end};
    if (piece.end - piece.start > PART_SIZE)
        part.range.end = piece.start + PART_SIZE;
    scan->batch[scan->count++] = part;
    if (scan->count == BATCH_SIZE)
        scan_batch(scan);
    if (scan->is_late)
        return 0;
    return scan->reached > part.range.end ? scan->reached : part.range.end;
}

bool hs_scan_heap(hs_reader *reader, hs_ranges *ranges, hs_ranges *skipped, bool is_still,
                  hs_heap_search *search)
{
    heap_scan scan = {.reader = reader,
                      .search = search,
                      .is_still = is_still,
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    scan.batch = hs_arena_array(&scan.scanners[0].arena, BATCH_SIZE, sizeof *scan.batch);
    if (scan.batch && set_up_scanner(&scan, &scan.scanners[0])) {
        hs_visit_pieces(reader, ranges, skipped, add_part, &scan);
        scan_batch(&scan);
    }
    bool has_failed = search->arena.failed || reader->scratch.failed;
    for (size_t i = 0; i < THREAD_LIMIT; i++) {
        has_failed |= scan.scanners[i].arena.failed;
        hs_arena_free(&scan.scanners[i].arena);
    }
    return !has_failed && !scan.is_late && !search->has_holes;
}
