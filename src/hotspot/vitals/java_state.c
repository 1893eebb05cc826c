#include "hotspot/vitals/java_state.h"

#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/meta/boot_classes.h"
#include "hotspot/values/collections.h"
#include "hotspot/values/object_fields.h"

#include <stdlib.h>

#define STEP_LIMIT 500000
#define DEFAULTS_LIMIT 16
#define TEXT_LIMIT ((size_t)32 << 20) /* of all properties */
#define VALUE_LIMIT ((uint64_t)1 << 20)

typedef struct {
    hs_reader *reader;
    hs_java_state found;
    hs_map keys;
    size_t text_size;
} state_reader;

/* As with stringPropertyNames, one that is not a String on both sides is no property. */
static const char *string_at(state_reader *state, hs_address object)
{
    const hs_class *class = hs_class_of(state->reader, object);
    if (class && !hs_equal(class->name, "java.lang.String"))
        return NULL;
    uint64_t length = 0;
    const char *text = hs_read_string(state->reader, object, VALUE_LIMIT, &length);
    state->text_size += text ? strlen(text) : 0;
    state->found.is_whole &= text && length <= VALUE_LIMIT;
    return text;
}

static bool add_property(void *context, hs_address key, hs_address value)
{
    state_reader *state = context;
    hs_property property = {string_at(state, key), string_at(state, value)};
    uint64_t hash = hs_hash_text(HS_HASH_START, property.key);
    if (property.key && property.value && !hs_map_get(&state->keys, hash)) {
        hs_map_put(&state->reader->scratch, &state->keys, hash, state);
        HS_PUSH(state->reader->results, state->found.properties, property);
    }
    return state->text_size < TEXT_LIMIT;
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const hs_property *)left)->key, ((const hs_property *)right)->key);
}

static void read_properties(state_reader *state)
{
    static const hs_java_field defaults = HS_FIELD("java.util.Properties", "defaults");
    hs_reader *reader = state->reader;
    hs_address table =
        hs_static_reference(reader, hs_static(reader->vm, reader->layout->system_klass), "props");
    for (int i = 0; table && i < DEFAULTS_LIMIT;
         i++, table = hs_reference_field(reader, table, &defaults)) {
        hs_collection map;
        bool is_read =
            hs_open_collection(reader, table, &map) && map.is_map &&
            hs_visit_elements(reader, &map, STEP_LIMIT, add_property, state) == HS_TRAVERSAL_WHOLE;
        state->found.is_whole &= is_read;
    }
    hs_properties *properties = &state->found.properties;
    state->found.is_whole &= properties->count > 0;
    if (properties->count)
        qsort(properties->items, properties->count, sizeof *properties->items, compare_keys);
}

/* A static int, long or AtomicLong. A class that has not been initialized gives `initial`. */
static int64_t read_number(state_reader *state, const char *class_name, const char *names,
                           int64_t initial)
{
    static const hs_java_field atomic = HS_FIELD("java.util.concurrent.atomic.AtomicLong", "value");
    hs_reader *reader = state->reader;
    __auto_type rows = &reader->layout->class_state;
    const hs_class *class = hs_boot_class(reader, class_name);
    if (!hs_require(reader, rows->missing, "direct memory and shutdown are left out"))
        return HS_UNKNOWN;
    if (!class ||
        hs_vm_read(reader->vm, class->address + rows->init_state.at, 1) != rows->fully_initialized)
        return initial;
    hs_object_fields fields = hs_static_fields(reader, class);
    const hs_object_field *field = hs_field_named(&fields, names);
    hs_address mirror = hs_mirror_of(reader, class);
    if (!field || hs_mirrored_class(reader, mirror) != class) {
        state->found.is_whole &= !field;
        return HS_UNKNOWN;
    }
    if (!hs_is_reference_type(field->descriptor)) {
        size_t size = hs_primitive_size(field->descriptor);
        return hs_sign_extend(hs_vm_read(reader->vm, mirror + field->offset, size), size);
    }
    int64_t number = hs_integer_field(reader, hs_load_oop(reader, mirror + field->offset), &atomic,
                                      8, HS_UNKNOWN);
    state->found.is_whole &= number >= 0;
    return number;
}

hs_java_state hs_read_java_state(hs_reader *reader)
{
    state_reader state = {reader, .found = {.direct_memory = HS_UNKNOWN_USAGE, .is_whole = true}};
    read_properties(&state);
    state.found.direct_memory.used =
        read_number(&state, "java.nio.Bits", "TOTAL_CAPACITY|totalCapacity", 0);
    state.found.direct_memory.max =
        read_number(&state, reader->vm->release > 8 ? "jdk.internal.misc.VM" : "sun.misc.VM",
                    "directMemory", HS_UNKNOWN);
    /* Up to JDK 10 it has a state, which is 0 while the VM runs. Later the hook is -1 until then.
     */
    int64_t phase = read_number(&state, "java.lang.Shutdown", "state", HS_UNKNOWN);
    state.found.is_shutting_down = phase >= 0 ? phase > 0
                                              : read_number(&state, "java.lang.Shutdown",
                                                            "currentRunningHook", HS_UNKNOWN) >= 0;
    return state.found;
}
