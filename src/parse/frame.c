#include "parse/frame.h"

#include "base/text.h"
#include "model/words.h"

#include <stdlib.h>

static const char *copy_of(hs_builder *builder, const char *text)
{
    return text ? hs_arena_string(&builder->dump->arena, text) : NULL;
}

const hs_routine *hs_intern_routine(hs_builder *builder, const hs_routine *routine)
{
    const char *texts[] = {routine->class_name, routine->name,           routine->file,
                           routine->module,     routine->module_version, routine->library};
    uint64_t key = hs_mix(hs_mix(routine->address, routine->offset), routine->is_native_method);
    for (size_t i = 0; i < HS_COUNT(texts); i++)
        key = hs_hash_text(hs_mix(key, i), texts[i]);
    hs_routine *copy = hs_map_get(&builder->routines, key);
    if (copy || !(copy = HS_NEW(&builder->dump->arena, hs_routine)))
        return copy;
    *copy = (hs_routine){copy_of(builder, routine->class_name),
                         copy_of(builder, routine->name),
                         copy_of(builder, routine->file),
                         copy_of(builder, routine->module),
                         copy_of(builder, routine->module_version),
                         routine->is_native_method,
                         copy_of(builder, routine->library),
                         routine->address,
                         .offset = routine->offset};
    return hs_map_put(&builder->scratch, &builder->routines, key, copy);
}

/* Takes "loader/module@version/" from the front. A slash before a digit is a lambda's own. */
static char *take_module(char *text, hs_routine *routine)
{
    for (char *slash; (slash = strchr(text, '/')) && !(slash[1] >= '0' && slash[1] <= '9');
         text = slash + 1) {
        *slash = '\0';
        char *version = text;
        routine->module = *text ? strsep(&version, "@") : NULL;
        routine->module_version = *text ? version : NULL;
    }
    return text;
}

static bool split_name(char *name, hs_routine *routine)
{
    char *dot = strrchr(name, '.');
    if (!dot)
        return false;
    *dot = '\0';
    routine->class_name = name;
    routine->name = dot + 1;
    return !strchr(name, ' ') || !strchr(name, ':');
}

/* The parenthesis that the last one closes: names of methods and files may hold some too. */
static char *find_place(char *text, char *close)
{
    int depth = 0;
    for (char *at = close; at > text; at--)
        if ((depth += (*at == ')') - (*at == '(')) == 0)
            return at;
    return NULL;
}

static hs_frame parse_new_frame(hs_builder *builder, char *text)
{
    hs_frame frame = {.kind = HS_FRAME_JAVA, .line = HS_UNKNOWN};
    hs_routine routine = {0};
    char *close = strrchr(text, ')'), *open = close ? find_place(text, close) : NULL;
    /* Some tools put a space before the place; so does prose, but it has others. */
    bool is_spaced = open && open[-1] == ' ';
    if (!open || (is_spaced && strchr(text, ' ') != open - 1))
        return frame;
    *close = *open = open[-is_spaced] = '\0';
    char *descriptor = strchr(text, ' ') ? NULL : strchr(text, '('); /* SAP's JVM gives it */
    if (descriptor)
        *descriptor = '\0';
    char *place = open[1] == '/' ? open + 1 : take_module(open + 1, &routine),
         *colon = strrchr(place, ':');
    /* A debugger gives a native method the line -1. */
    if (colon && ((frame.line = hs_parse_count(colon + 1)) >= 0 || hs_equal(colon, ":-1")))
        *colon = '\0';
    routine.is_native_method = hs_equal(place, "Native Method");
    routine.file = routine.is_native_method || hs_equal(place, "Unknown Source") ? NULL : place;
    if (split_name(take_module(text, &routine), &routine))
        frame.routine = hs_intern_routine(builder, &routine);
    return frame;
}

/* Most lines of a dump have been seen before. */
hs_frame hs_parse_frame(hs_builder *builder, char *text)
{
    uint64_t key = hs_hash_text(~HS_HASH_START, text);
    const hs_frame *seen = hs_map_get(&builder->routines, key);
    if (seen)
        return *seen;
    hs_frame frame = parse_new_frame(builder, text);
    if (frame.routine)
        hs_map_put(&builder->scratch, &builder->routines, key,
                   hs_arena_copy(&builder->scratch, &frame, 1, sizeof frame));
    return frame;
}

hs_frame hs_method_frame(hs_builder *builder, char *name, hs_routine routine, hs_frame_kind kind)
{
    bool is_valid = split_name(name, &routine);
    return (hs_frame){is_valid ? hs_intern_routine(builder, &routine) : NULL, .line = HS_UNKNOWN,
                      .kind = (uint8_t)kind};
}

hs_frame hs_native_frame_of(hs_builder *builder, char *symbol, hs_routine routine)
{
    char *plus = strrchr(symbol, '+');
    const char *offset = plus ? plus + 1 + (plus[1] == ' ') : "";
    if (hs_after(offset, "0x")) {
        routine.offset = strtoull(offset, NULL, 16);
        plus[plus > symbol && plus[-1] == ' ' ? -1 : 0] = '\0';
    }
    routine.name = *symbol ? symbol : NULL;
    return (hs_frame){hs_intern_routine(builder, &routine), .line = HS_UNKNOWN,
                      .kind = HS_FRAME_NATIVE};
}

void hs_take_library(char *text, hs_routine *routine)
{
    char *plus = strrchr(text, '+');
    if (plus && hs_after(plus, "+0x")) {
        routine->offset = strtoull(plus + 1, NULL, 16);
        *plus = '\0';
    }
    routine->library = text;
}

hs_frame hs_parse_native_frame(hs_builder *builder, char *text)
{
    hs_routine routine = {.address = strtoull(text, NULL, 16)};
    strsep(&text, " ");
    if (!text)
        return (hs_frame){0};
    char *close = strrchr(text, ')'), *open = close && !close[1] ? find_place(text, close) : NULL;
    if (!open || open[-1] != ' ') {
        hs_take_library(text, &routine);
        return hs_native_frame_of(builder, (char[]){""}, routine);
    }
    *close = open[-1] = '\0';
    char *source = open + 1, *colon = strrchr(source, ':');
    routine.library = strsep(&source, ",");
    bool has_line = source && colon > source;
    if (has_line) {
        *colon = '\0';
        routine.file = source + 1;
    }
    hs_frame frame = hs_native_frame_of(builder, text, routine);
    frame.line = has_line ? hs_parse_count(colon + 1) : HS_UNKNOWN;
    return frame;
}

bool hs_may_be_root(const hs_routine *routine)
{
    return routine->name && (hs_equal(routine->name, "run") || hs_equal(routine->name, "main"));
}
