#include "hotspot/heap/system_properties.h"

#include "base/text.h"
#include "hotspot/heap/objects.h"

#define CHAIN_LIMIT 64
#define MAP "java.util.concurrent.ConcurrentHashMap"

/* String.hashCode, and then ConcurrentHashMap.spread. */
static uint32_t hash_of(const char *key)
{
    uint32_t hash = 0;
    for (; *key; key++)
        hash = 31 * hash + (uint8_t)*key;
    return hash ^ hash >> 16;
}

const char *hs_system_property(hs_reader *reader, const char *key)
{
    static const hs_java_field map = HS_OPTIONAL_FIELD("java.util.Properties", "map"),
                               table = HS_FIELD(MAP, "table"), name = HS_FIELD(MAP "$Node", "key"),
                               value = HS_FIELD(MAP "$Node", "val"),
                               next = HS_FIELD(MAP "$Node", "next");
    /* A key in a TreeBin, or in a bin that a resize has moved, is not found. */
    hs_address slot =
        hs_static_slot(reader, hs_static(reader->vm, reader->layout->system_klass), "props");
    hs_address properties = slot ? hs_load_oop(reader, slot) : 0;
    hs_address bins =
        hs_reference_field(reader, hs_reference_field(reader, properties, &map), &table);
    const hs_class *class = hs_class_of(reader, bins);
    if (!class || !hs_is_reference_array(class->layout_helper))
        return NULL;
    uint64_t bin =
        hash_of(key) & (hs_vm_read(reader->vm, bins + reader->heap.length_offset, 4) - 1);
    hs_address node =
        hs_load_oop(reader, bins + hs_array_header_size(class->layout_helper) +
                                (bin << hs_array_element_shift(class->layout_helper)));
    for (int i = 0; node && i < CHAIN_LIMIT; i++, node = hs_reference_field(reader, node, &next)) {
        const char *found = hs_java_string(reader, hs_reference_field(reader, node, &name));
        if (found && hs_equal(found, key))
            return hs_java_string(reader, hs_reference_field(reader, node, &value));
    }
    return NULL;
}
