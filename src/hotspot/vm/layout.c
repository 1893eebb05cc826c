#include "hotspot/vm/layout.h"

typedef enum { NEEDED_FIELD, OPTIONAL_FIELD, SIZE, CONSTANT } entry_kind;

#define NEEDED_ENTRY(name, names) {NEEDED_FIELD, offsetof(hs_layout, name), names},
#define OPTIONAL_ENTRY(name, names) {OPTIONAL_FIELD, offsetof(hs_layout, name), names},
#define SIZE_ENTRY(name, names) {SIZE, offsetof(hs_layout, name), names},
#define CONSTANT_ENTRY(name, names) {CONSTANT, offsetof(hs_layout, name), names},

static const struct {
    entry_kind kind;
    size_t offset;
    const char *names;
} entries[] = {HS_LAYOUT_FIELDS(NEEDED_ENTRY, OPTIONAL_ENTRY) HS_LAYOUT_SIZES(SIZE_ENTRY)
                   HS_LAYOUT_CONSTANTS(CONSTANT_ENTRY)};

#define TYPE_SIZE_LIMIT 4096

const char *hs_layout_fill(const hs_tables *tables, hs_layout *layout)
{
    for (size_t i = 0; i < HS_COUNT(entries); i++) {
        char *member = (char *)layout + entries[i].offset;
        const char *names = entries[i].names;
        bool missing;
        if (entries[i].kind <= OPTIONAL_FIELD) {
            hs_field field = hs_tables_field(tables, names);
            memcpy(member, &field, sizeof field);
            missing = !field.exists && entries[i].kind == NEEDED_FIELD;
        } else if (entries[i].kind == SIZE) {
            uint64_t size = hs_tables_size(tables, names);
            memcpy(member, &size, sizeof size);
            missing = size == 0 || size > TYPE_SIZE_LIMIT;
        } else {
            int64_t value = hs_tables_constant(tables, names, INT64_MIN);
            memcpy(member, &value, sizeof value);
            missing = value == INT64_MIN;
        }
        if (missing)
            return names;
    }
#define FILL(name, names, otherwise)                                                               \
    layout->name = (uint64_t)hs_tables_constant(tables, names, otherwise);
    HS_LAYOUT_OPTIONAL_CONSTANTS(FILL)
    return NULL;
}
