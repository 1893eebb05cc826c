#include "hotspot/values/object_fields.h"

#include "base/text.h"
#include "hotspot/meta/fields.h"
#include "hotspot/meta/symbol_text.h"
#include "model/descriptors.h"

#define ANCESTOR_LIMIT 200
#define FIELD_LIMIT 65535

static void add_declared(hs_reader *reader, const hs_class *class, bool wants_statics,
                         hs_object_fields *found)
{
    hs_declared_fields declared = hs_fields_of(reader, class);
    HS_EACH (field, declared) {
        if (field->is_static != wants_statics || field->is_injected || found->count == FIELD_LIMIT)
            continue;
        const char *name = hs_symbol_text(reader, field->name),
                   *descriptor = hs_symbol_text(reader, field->signature);
        if (name && descriptor)
            HS_PUSH(&reader->scratch, *found,
                    (hs_object_field){.offset = field->offset,
                                      .name = name,
                                      .type = hs_type_name(reader->results, descriptor),
                                      .descriptor = *descriptor,
                                      .holder = class});
        else
            hs_lose(reader, "the names of some fields cannot be read");
    }
}

static hs_object_fields list_fields(hs_reader *reader, const hs_class *class, bool wants_statics)
{
    uint64_t key = class->address + wants_statics;
    hs_object_fields *found = hs_map_get(&reader->object_fields, key);
    if (found)
        return *found;
    if (!(found = hs_map_put(&reader->scratch, &reader->object_fields, key,
                             HS_NEW(&reader->scratch, hs_object_fields))))
        return (hs_object_fields){0};
    const hs_class *line[ANCESTOR_LIMIT];
    size_t count = 0;
    for (; class && count < ANCESTOR_LIMIT;
         class = wants_statics ? NULL : hs_superclass(reader, class))
        line[count++] = class;
    while (count)
        add_declared(reader, line[--count], wants_statics, found);
    return *found;
}

hs_object_fields hs_instance_fields(hs_reader *reader, const hs_class *class)
{
    return list_fields(reader, class, false);
}

hs_object_fields hs_static_fields(hs_reader *reader, const hs_class *class)
{
    return list_fields(reader, class, true);
}

const hs_object_field *hs_field_named(const hs_object_fields *fields, const char *names)
{
    for (size_t length; *names; names += length + (names[length] == '|')) {
        length = strcspn(names, "|");
        for (size_t i = fields->count; i-- > 0;)
            if (strncmp(fields->items[i].name, names, length) == 0 &&
                !fields->items[i].name[length])
                return &fields->items[i];
    }
    return NULL;
}
