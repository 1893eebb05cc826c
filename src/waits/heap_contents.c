#include "waits/heap_contents.h"

#include "base/quantities.h"
#include "base/text.h"
#include "model/descriptors.h"

#define CLASSES_SHOWN 3
#define KEEPERS_SHOWN 2
#define LEAST_PART 10 /* a broken search that reached less of the heap would name bystanders */
#define MANY_LOADERS 5
/* The Parallel collector gives up with two thirds of the heap in use, and a ninth in eden. */
#define FULLISH 0.65
#define BUSY_SHARE 0.2

/* A heap that is full of garbage is not collected again and again, and throws no error. */
static bool may_have_full_heap(const hs_dump *dump, const hs_report *report)
{
    const hs_resource *heap = hs_vital_sign(dump, HS_HEAP);
    if (!heap || heap->limit <= 0 || (double)heap->used < FULLISH * (double)heap->limit)
        return false;
    return heap->share >= BUSY_SHARE || heap->failures > 0 ||
           ((heap->failures < 0 || heap->share < 0) && report->vitals.full_collections > 0 &&
            hs_is_near_limit(heap));
}

static hs_resource *sign_at_limit(const hs_dump *dump, hs_resource_kind kind)
{
    const hs_resource *sign = hs_vital_sign(dump, kind);
    return sign && hs_is_at_limit(sign) ? (hs_resource *)sign : NULL;
}

bool hs_needs_heap_contents(const hs_dump *dump, const hs_report *vitals)
{
    return may_have_full_heap(dump, vitals) || sign_at_limit(dump, HS_METASPACE) ||
           sign_at_limit(dump, HS_DIRECT_MEMORY);
}

/* `lead` says what is kept. */
static void add_keeper(hs_arena *arena, hs_resource *sign, const char *lead,
                       const hs_keeper *keeper)
{
    HS_AUTO_BUFFER hs_buffer text = {0};
    bool is_thread = hs_equal(keeper->kind, "thread");
    hs_buffer_format(&text, "%s kept by %s%s%s", lead, is_thread ? "the thread \"" : "",
                     keeper->root, is_thread ? "\"" : "");
    for (const char *const *step = keeper->path; *step; step++)
        hs_buffer_format(&text, " -> %s", *step);
    hs_add_fact(arena, sign, "%s -> %s %s.", hs_buffer_text(&text),
                hs_count_text(keeper->kept.instances).text,
                hs_source_name(arena, keeper->kept.name));
}

static void add_to_heap(hs_dump *dump, const hs_report *histogram)
{
    hs_arena *arena = &dump->arena;
    hs_resource *heap = (hs_resource *)hs_vital_sign(dump, HS_HEAP);
    /* A trace that has broken off has reached too little, which matters only if that is not much.
     */
    bool is_telling =
        !histogram->gaps.count || (double)histogram->reached_bytes >= FULLISH * (double)heap->limit;
    heap->live = is_telling ? histogram->reached_bytes : HS_UNKNOWN;
    int64_t least = is_telling ? 0 : heap->used / LEAST_PART;
    if (histogram->reached_bytes < least)
        hs_add_fact(arena, heap, "What keeps it was not found: the search reached only %s.",
                    hs_size_text(histogram->reached_bytes).text);
    else
        for (size_t i = 0; i < histogram->keepers.count && i < KEEPERS_SHOWN; i++)
            add_keeper(arena, heap,
                       hs_arena_format(arena, "%s is",
                                       hs_size_text(histogram->keepers.items[i].bytes).text),
                       &histogram->keepers.items[i]);
    HS_AUTO_BUFFER hs_buffer text = {0};
    for (size_t i = 0; i < histogram->classes.count && i < CLASSES_SHOWN; i++) {
        const hs_class_count *count = &histogram->classes.items[i];
        hs_buffer_format(&text, "%s%s %s (%s)", i ? ", " : "", hs_count_text(count->instances).text,
                         hs_source_name(arena, count->name), hs_size_text(count->bytes).text);
    }
    if (text.length && histogram->histogram.bytes >= least)
        hs_add_fact(arena, heap, "The largest classes: %s.", hs_buffer_text(&text));
}

void hs_add_heap_contents(hs_dump *dump, const hs_report *vitals, const hs_report *histogram)
{
    hs_resource *direct = sign_at_limit(dump, HS_DIRECT_MEMORY);
    hs_resource *metaspace = sign_at_limit(dump, HS_METASPACE);
    if (may_have_full_heap(dump, vitals))
        add_to_heap(dump, histogram);
    if (direct && histogram->buffer_keepers.count)
        add_keeper(&dump->arena, direct, "Direct buffers are", histogram->buffer_keepers.items);
    if (!metaspace || histogram->commonest_loader.instances < MANY_LOADERS)
        return;
    hs_add_fact(&dump->arena, metaspace, "%s class loaders are a %s.",
                hs_count_text(histogram->commonest_loader.instances).text,
                histogram->commonest_loader.name);
    /* A loader is reached through its own classes first, unless many have the same names. */
    HS_EACH (loaders, histogram->loader_keepers)
        if (loaders->kept.instances >= MANY_LOADERS && !hs_equal(loaders->kind, "classes"))
            add_keeper(&dump->arena, metaspace, "Class loaders are", loaders);
}
