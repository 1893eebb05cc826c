#include "waits/heap/nearby.h"

#include "base/clock.h"
#include "hotspot/values/object_fields.h"

#define OBJECT_LIMIT 3000
#define ELEMENT_LIMIT 64
#define OPAQUE                                                                                     \
    "java.lang.String|java.lang.Class|java.lang.ClassLoader|java.lang.Thread|java.lang."           \
    "ThreadGroup|java.lang.ref.Reference|java.lang.Throwable|Logger"

static bool is_opaque(hs_heap_look *look, hs_address object, const hs_class *class)
{
    static bool answers[] = {false, true};
    const bool *known = hs_map_get(&look->opaque_classes, class->address);
    if (!known)
        known = hs_map_put(&look->reader->scratch, &look->opaque_classes, class->address,
                           &answers[hs_is_instance(look->reader, object, OPAQUE)]);
    return !known || *known;
}

static void add_referents(hs_reader *reader, hs_address base, hs_object_fields fields,
                          hs_arena *arena, hs_addresses *found)
{
    HS_EACH (field, fields) {
        hs_address referent =
            hs_is_reference_type(field->descriptor) ? hs_load_oop(reader, base + field->offset) : 0;
        if (referent)
            HS_PUSH(arena, *found, referent);
    }
}

void hs_add_referents(hs_reader *reader, hs_address object, bool are_static, hs_addresses *found)
{
    const hs_class *class = are_static ? hs_class_at(reader, object) : hs_class_of(reader, object);
    if (class && are_static)
        add_referents(reader, hs_mirror_of(reader, class), hs_static_fields(reader, class),
                      &reader->scratch, found);
    else if (class)
        add_referents(reader, object, hs_instance_fields(reader, class), &reader->scratch, found);
}

static void expand(hs_reader *reader, hs_address object, const hs_class *class, hs_arena *arena,
                   hs_addresses *queue)
{
    hs_array array;
    if (class->layout_helper > 0)
        add_referents(reader, object, hs_instance_fields(reader, class), arena, queue);
    else if (hs_is_reference_array(class->layout_helper) && hs_read_array(reader, object, &array))
        for (uint64_t i = 0; i < array.length && i < ELEMENT_LIMIT; i++)
            HS_PUSH(arena, *queue, hs_load_oop(reader, hs_element_slot(&array, i)));
}

void hs_search_near(hs_heap_look *look, const hs_addresses *roots, const hs_search *search)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    hs_addresses queue = {0};
    hs_map visited = {0};
    if (hs_now() > look->reader->deadline)
        return;
    HS_EACH (root, *roots)
        HS_PUSH(&arena, queue, *root);
    unsigned depth = 0;
    for (size_t i = 0, level_end = queue.count; i < queue.count && visited.count < OBJECT_LIMIT;
         i++) {
        if (i == level_end) {
            depth++;
            level_end = queue.count;
        }
        hs_address object = queue.items[i];
        const hs_class *class =
            hs_map_get(&visited, object) ? NULL : hs_class_of(look->reader, object);
        if (!class || !hs_map_put(&arena, &visited, object, look))
            continue;
        if (!search->visit(search->context, object, depth))
            return;
        if (depth < search->depth && !is_opaque(look, object, class) &&
            !(search->barriers && hs_map_get(search->barriers, object)))
            expand(look->reader, object, class, &arena, &queue);
    }
}

typedef struct {
    hs_reader *reader;
    const char *ends;
    hs_address found;
} instance_search;

static bool stop_at_instance(void *context, hs_address object, unsigned depth)
{
    (void)depth;
    instance_search *search = context;
    search->found = hs_is_instance(search->reader, object, search->ends) ? object : 0;
    return !search->found;
}

hs_address hs_find_near(hs_heap_look *look, const hs_addresses *roots, const char *ends,
                        unsigned depth)
{
    instance_search search = {look->reader, ends, 0};
    hs_search_near(look, roots, &(hs_search){depth, NULL, stop_at_instance, &search});
    return search.found;
}
