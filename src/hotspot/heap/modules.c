#include "hotspot/heap/modules.h"

#include "hotspot/heap/objects.h"

/* The VM's own record of a module is not exported, but the Java one says the same. */
hs_module hs_module_of(hs_reader *reader, const hs_class *class)
{
    static const hs_java_field of_class = HS_OPTIONAL_FIELD("java.lang.Class", "module"),
                               name = HS_FIELD("java.lang.Module", "name"),
                               descriptor = HS_FIELD("java.lang.Module", "descriptor"),
                               version = HS_FIELD("java.lang.module.ModuleDescriptor", "version"),
                               text =
                                   HS_FIELD("java.lang.module.ModuleDescriptor$Version", "version");
    if (reader->vm->release == 8)
        return (hs_module){0};
    hs_address object = hs_reference_field(reader, hs_mirror_of(reader, class), &of_class);
    hs_module *found = hs_map_get(&reader->modules, object);
    if (found)
        return *found;
    if (!(found = hs_map_put(&reader->scratch, &reader->modules, object,
                             HS_NEW(&reader->scratch, hs_module))))
        return (hs_module){0};
    reader->unresolved += !hs_field_slot(reader, object, &name);
    found->name = hs_java_string(reader, hs_reference_field(reader, object, &name));
    hs_address parsed =
        hs_reference_field(reader, hs_reference_field(reader, object, &descriptor), &version);
    if (found->name)
        found->version = hs_java_string(reader, hs_reference_field(reader, parsed, &text));
    return *found;
}
