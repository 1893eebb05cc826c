#include "waits/heap/field_paths.h"

#include "base/text.h"
#include "hotspot/values/collections.h"
#include "hotspot/values/object_fields.h"

#include <arpa/inet.h>
#include <stdio.h>

#define END_LIMIT 10000
#define TEXT_LIMIT 1000
#define TEXTS_COMPARED 8
#define ANCESTOR_LIMIT 64

typedef struct {
    uint64_t value;
    bool is_number;
} path_end;

typedef HS_LIST(path_end) path_ends;

typedef struct {
    hs_reader *reader;
    path_ends *ends;
    bool wants_keys;
} element_list;

static bool add_element(void *context, hs_address key, hs_address value)
{
    element_list *list = context;
    return list->ends->count < END_LIMIT &&
           HS_PUSH(&list->reader->scratch, *list->ends,
                   (path_end){list->wants_keys ? key : value, false});
}

static void add_elements(hs_address object, element_list *list)
{
    hs_reader *reader = list->reader;
    hs_collection collection;
    hs_array array;
    if (hs_open_collection(reader, object, &collection))
        hs_visit_elements(reader, &collection, 4 * (uint64_t)END_LIMIT, add_element, list);
    else if (hs_read_array(reader, object, &array) && hs_is_reference_type(array.descriptor))
        for (uint64_t i = 0; i < array.length && i < END_LIMIT; i++) {
            hs_address element = hs_load_oop(reader, hs_element_slot(&array, i));
            if (element)
                add_element(list, element, element);
        }
}

static void add_field(hs_reader *reader, hs_address object, const char *name, path_ends *ends)
{
    const hs_class *class = hs_class_of(reader, object);
    hs_object_fields fields = class ? hs_instance_fields(reader, class) : (hs_object_fields){0};
    const hs_object_field *field = hs_field_named(&fields, name);
    if (!field)
        return;
    uint64_t bits;
    size_t size = hs_primitive_size(field->descriptor);
    if (hs_is_reference_type(field->descriptor))
        HS_PUSH(&reader->scratch, *ends,
                (path_end){hs_load_oop(reader, object + field->offset), false});
    else if (hs_try_read(reader->vm, object + field->offset, size, &bits))
        HS_PUSH(&reader->scratch, *ends, (path_end){(uint64_t)hs_sign_extend(bits, size), true});
}

static void add_links(hs_reader *reader, hs_address object, const char *name, path_ends *ends)
{
    for (size_t count = ends->count; count < END_LIMIT; count++) {
        add_field(reader, object, name, ends);
        if (ends->count == count || ends->items[count].is_number ||
            ends->items[count].value == object)
            return;
        object = ends->items[count].value;
    }
}

/* The path ends at a bar or a space. */
static path_ends follow_one_way(hs_reader *reader, hs_address object, const char *path)
{
    path_ends ends = {0};
    HS_PUSH(&reader->scratch, ends, (path_end){object, false});
    for (size_t length; (length = strcspn(path, ".| ")); path += length + (path[length] == '.')) {
        bool repeats = path[length - 1] == '+';
        char step[96];
        snprintf(step, sizeof step, "%.*s", (int)length - repeats, path);
        path_ends next = {0};
        HS_EACH (end, ends) {
            if (end->is_number)
                continue;
            if (*step == '*' || *step == '^' || *step == '0')
                add_elements(end->value, &(element_list){reader, &next, *step == '^'});
            else
                (repeats ? add_links : add_field)(reader, end->value, step, &next);
        }
        ends = next;
        ends.count = *step == '0' && ends.count ? 1 : ends.count;
    }
    return ends;
}

static path_ends follow(hs_reader *reader, hs_address object, const char *path)
{
    path_ends ends = {0};
    while (object && path && !(ends = follow_one_way(reader, object, path)).count) {
        path += strcspn(path, "| ");
        path = *path == '|' ? path + 1 : NULL;
    }
    return ends;
}

hs_addresses hs_objects_at(hs_reader *reader, hs_address object, const char *path)
{
    path_ends ends = follow(reader, object, path);
    hs_addresses objects = {0};
    HS_EACH (end, ends)
        if (!end->is_number && hs_class_of(reader, end->value))
            HS_PUSH(&reader->scratch, objects, end->value);
    return objects;
}

hs_address hs_object_at(hs_reader *reader, hs_address object, const char *path)
{
    hs_addresses objects = hs_objects_at(reader, object, path);
    return objects.count ? objects.items[objects.count - 1] : 0;
}

static int64_t size_of(hs_reader *reader, hs_address object)
{
    hs_collection collection;
    hs_array array;
    if (hs_open_collection(reader, object, &collection))
        return hs_collection_size(reader, &collection, END_LIMIT, &(bool){false});
    if (hs_read_array(reader, object, &array))
        return (int64_t)array.length;
    if (hs_is_instance(reader, object, "SynchronousQueue"))
        return 0;
    path_ends boxed = follow(reader, object, "value");
    return boxed.count && boxed.items->is_number ? (int64_t)boxed.items->value : HS_UNKNOWN;
}

static bool add_up(hs_reader *reader, hs_address object, const char *path, uint64_t *sum)
{
    path_ends ends = follow(reader, object, path);
    HS_EACH (end, ends) {
        int64_t size = end->is_number ? 0 : size_of(reader, end->value);
        if (size < 0)
            return false;
        *sum += end->is_number ? end->value : (uint64_t)size;
    }
    return ends.count;
}

int64_t hs_number_at(hs_reader *reader, hs_address object, const char *path)
{
    const char *minus = path ? strstr(path, " - ") : NULL;
    uint64_t sum = 0, less = 0;
    if (!add_up(reader, object, path, &sum) || (minus && !add_up(reader, object, minus + 3, &less)))
        return HS_UNKNOWN;
    return sum - less <= INT64_MAX ? (int64_t)(sum - less) : HS_UNKNOWN;
}

double hs_timeout_at(hs_reader *reader, hs_address object, const char *path)
{
    path_ends ends = follow(reader, object, path);
    if (!ends.count)
        return HS_UNKNOWN;
    uint64_t value = ends.items->value;
    double seconds = ends.items->is_number ? (double)(int64_t)value / 1e3
                                           : (double)hs_number_at(reader, value, "seconds") +
                                                 (double)hs_number_at(reader, value, "nanos") / 1e9;
    return seconds > 0 ? seconds : 0;
}

static const char *address_text(hs_reader *reader, hs_address object, hs_arena *arena)
{
    char text[INET6_ADDRSTRLEN] = "";
    struct in6_addr bytes;
    hs_array array;
    if (hs_read_array(reader, hs_object_at(reader, object, "holder6.ipaddress"), &array) &&
        hs_memory_read(&reader->vm->memory, array.elements, &bytes, sizeof bytes))
        return hs_arena_format(arena, "[%s]", inet_ntop(AF_INET6, &bytes, text, sizeof text));
    path_ends number = follow(reader, object, "holder.address");
    uint32_t word = number.count ? htonl((uint32_t)number.items->value) : 0;
    return number.count ? hs_arena_string(arena, inet_ntop(AF_INET, &word, text, sizeof text))
                        : NULL;
}

const char *hs_text_at(hs_reader *reader, hs_address object, const char *path, hs_arena *arena)
{
    hs_addresses objects = hs_objects_at(reader, object, path);
    const char *longest = NULL;
    uint64_t most = 0;
    for (size_t i = 0; i < objects.count && i < TEXTS_COMPARED; i++) {
        if (hs_is_instance(reader, objects.items[i], "java.net.InetAddress"))
            return address_text(reader, objects.items[i], arena);
        uint64_t length = 0;
        const char *text = hs_is_instance(reader, objects.items[i], "java.lang.String")
                               ? hs_read_string(reader, objects.items[i], TEXT_LIMIT, &length)
                               : NULL;
        if (text && length >= most) {
            longest = text;
            most = length;
        }
    }
    return longest ? hs_arena_format(arena, "%s%s", longest, most > TEXT_LIMIT ? "..." : "") : NULL;
}

bool hs_is_instance(hs_reader *reader, hs_address object, const char *ends)
{
    const hs_class *class = hs_class_of(reader, object);
    for (int i = 0; class && i < ANCESTOR_LIMIT; i++, class = hs_superclass(reader, class)) {
        size_t name_length = strlen(class->name), length;
        for (const char *end = ends; *end; end += length + (end[length] == '|')) {
            length = strcspn(end, "|");
            if (length <= name_length && !memcmp(class->name + name_length - length, end, length))
                return true;
        }
    }
    return false;
}
