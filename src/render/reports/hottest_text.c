/* The methods of a profile that have the most samples of their own, as a table. */
#include "render/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *label;
    uint64_t self, total;
    size_t open_calls; /* in the stack in hand: a method that recurses counts once */
} method;

typedef HS_LIST(method *) method_list;

static method_list sum_by_method(const hs_profile *profile, hs_arena *arena)
{
    method_list methods = {0}, stack = {0};
    hs_map by_label = {0};
    size_t depth = 0;
    for (const hs_call *call = &profile->root;
         (call = hs_next_call(call, &depth)) && !arena->failed;) {
        while (stack.count && stack.count >= depth)
            stack.items[--stack.count]->open_calls--;
        method *sum = hs_map_get(&by_label, (uintptr_t)call->label);
        if (!sum) {
            sum = hs_map_put(arena, &by_label, (uintptr_t)call->label, HS_NEW(arena, method));
            if (!sum)
                break;
            sum->label = call->label;
            HS_PUSH(arena, methods, sum);
        }
        sum->self += call->self;
        sum->total += sum->open_calls++ ? 0 : call->total;
        HS_PUSH(arena, stack, sum);
    }
    return methods;
}

static int compare_heat(const void *left, const void *right)
{
    const method *a = *(const method *const *)left, *b = *(const method *const *)right;
    if (a->self != b->self)
        return a->self < b->self ? 1 : -1;
    if (a->total != b->total)
        return a->total < b->total ? 1 : -1;
    return strcmp(a->label, b->label);
}

/* Not by %f, which follows the caller's locale. */
static void add_share(hs_buffer *out, uint64_t part, uint64_t whole)
{
    uint64_t tenths = (1000 * part + whole / 2) / whole;
    hs_buffer_format(out, "%4" PRIu64 ".%" PRIu64 "%%", tenths / 10, tenths % 10);
}

hs_error *hs_profile_render_hottest(const hs_profile *profile, size_t count, hs_sink sink)
{
    hs_writer writer = {.sink = sink};
    method_list methods = sum_by_method(profile, &writer.arena);
    if (methods.count && count) {
        qsort(methods.items, methods.count, sizeof(method *), compare_heat);
        hs_buffer_format(&writer.text, "%7s%7s  METHOD\n", "SELF", "TOTAL");
    }
    for (size_t i = 0; i < count && i < methods.count && methods.items[i]->self; i++) {
        add_share(&writer.text, methods.items[i]->self, profile->root.total);
        add_share(&writer.text, methods.items[i]->total, profile->root.total);
        hs_buffer_format(&writer.text, "  %s\n", methods.items[i]->label);
        hs_writer_flush_some(&writer);
    }
    return hs_writer_finish(&writer);
}
