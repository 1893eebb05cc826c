#include "attach/properties_text.h"

#include "base/arena.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct {
    const char *key, *value;
} property;

static uint16_t next_unit(const char **text)
{
    static const char letters[] = "tnrf", meanings[] = "\t\n\r\f";
    char first = *(*text)++;
    if (first != '\\' || !**text)
        return (uint8_t)first; /* ISO 8859-1 */
    char escape = *(*text)++;
    char digits[5] = "";
    if (escape == 'u' && strnlen(*text, 4) == 4) {
        memcpy(digits, *text, 4);
        *text += 4;
        return (uint16_t)strtoul(digits, NULL, 16);
    }
    const char *letter = strchr(letters, escape);
    return (uint8_t)(letter ? meanings[letter - letters] : escape);
}

/* Decodes up to an unescaped `stop`, and steps over it. */
static const char *decode(hs_arena *arena, const char **text, char stop)
{
    HS_LIST(uint16_t) units = {0};
    while (**text && **text != stop)
        if (!HS_PUSH(arena, units, next_unit(text)))
            return "";
    *text += **text != '\0';
    HS_AUTO_BUFFER hs_buffer decoded = {0};
    hs_add_utf16(&decoded, units.items, units.count);
    arena->failed |= decoded.failed;
    return hs_arena_string(arena, hs_buffer_text(&decoded));
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const property *)left)->key, ((const property *)right)->key);
}

hs_error *hs_visit_properties(char *text, hs_property_visitor *visit, void *context)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    HS_LIST(property) properties = {0};
    for (const char *line; (line = hs_next_line(&text));) {
        if (!*line || *line == '#')
            continue;
        const char *key = decode(&arena, &line, '=');
        HS_PUSH(&arena, properties, (property){key, decode(&arena, &line, '\0')});
    }
    if (arena.failed)
        return hs_out_of_memory();
    if (properties.count)
        qsort(properties.items, properties.count, sizeof(property), by_key);
    HS_EACH (entry, properties)
        visit(context, entry->key, entry->value);
    return NULL;
}
