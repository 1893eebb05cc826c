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
                         routine->offset};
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
    if (!open || open[-1] == ' ')
        return frame;
    *close = *open = '\0';
    char *place = open[1] == '/' ? open + 1 : take_module(open + 1, &routine),
         *colon = strrchr(place, ':');
    if (colon && (frame.line = hs_parse_count(colon + 1)) >= 0)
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

hs_frame hs_parse_agent_frame(hs_builder *builder, char *text)
{
    const char *place = strstr(text, " @bci="), *line = place ? strstr(place, "line=") : NULL;
    hs_frame frame = {
        .kind = place && strstr(place, "(Compiled") ? HS_FRAME_COMPILED : HS_FRAME_INTERPRETED,
        .line = line ? (int32_t)strtol(line + strlen("line="), NULL, 10) : HS_UNKNOWN};
    hs_routine routine = {0};
    if (place && split_name(strsep(&text, "("), &routine)) {
        routine.is_native_method =
            !line && hs_after(place, " @bci=0 ") && !strstr(routine.class_name, "$Lambda");
        frame.routine = hs_intern_routine(builder, &routine);
    }
    return frame;
}

hs_frame hs_parse_native_frame(hs_builder *builder, char *text)
{
    hs_frame frame = {.kind = HS_FRAME_NATIVE, .line = HS_UNKNOWN};
    hs_routine routine = {.address = strtoull(text, &text, 16)};
    if (*text++ != ' ')
        return frame;
    char *close = strrchr(text, ')'), *open = close && !close[1] ? find_place(text, close) : NULL;
    if (open) {
        *close = open[-1] = '\0';
        char *source = open + 1, *colon = strrchr(source, ':');
        routine.library = strsep(&source, ",");
        if (source && colon > source) {
            *colon = '\0';
            routine.file = source + 1;
            frame.line = hs_parse_count(colon + 1);
        }
    }
    char *plus = strrchr(text, '+');
    if (plus && hs_after(plus, "+0x")) {
        routine.offset = strtoull(plus + 1, NULL, 16);
        *plus = '\0';
    }
    *(open ? &routine.name : &routine.library) = text;
    frame.routine = hs_intern_routine(builder, &routine);
    return frame;
}

static const char *class_named(hs_builder *builder, char *name)
{
    for (char *slash = name; (slash = strchr(slash, '/')); slash++)
        *slash = slash[1] >= '0' && slash[1] <= '9' ? '/' : '.';
    uint64_t key = hs_hash_text(HS_HASH_START, name);
    const char *seen = hs_map_get(&builder->routines, key);
    return seen ? seen
                : hs_map_put(&builder->scratch, &builder->routines, key,
                             (char *)copy_of(builder, name));
}

hs_object hs_parse_object(hs_builder *builder, char *text)
{
    text += *text == '<';
    char *open = strstr(text, "(a "), *close = open ? strchr(open, ')') : NULL,
         *at = strchr(text, '@');
    if (!open && at) {
        *at = '\0';
        return (hs_object){.address = strtoull(at + 1, NULL, 16),
                           .class_name = class_named(builder, text)};
    }
    hs_object object = {.address = strtoull(text, NULL, 16)};
    if (!close)
        return object;
    *close = '\0';
    char *mirror_of = (char *)hs_after(open + 3, "java.lang.Class for ");
    object.class_name = mirror_of ? "java.lang.Class" : class_named(builder, open + 3);
    object.mirror_of = mirror_of ? class_named(builder, mirror_of) : NULL;
    return object;
}

static const char *take_role(const char *text, hs_lock_role *role)
{
    static const struct {
        const char *phrase;
        hs_lock_role role;
    } others[] = {{"parking to wait for", HS_LOCK_PARKED_FOR},
                  {"blocked on", HS_LOCK_ENTERING},
                  {"Locked", HS_LOCK_HELD},
                  {"lock is eliminated", HS_LOCK_ELIMINATED}};
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < HS_COUNT(others); i++)
        rest = hs_after(text, others[i].phrase), *role = others[i].role;
    _Static_assert(HS_LOCK_CLASS_INITIALIZATION > HS_LOCK_WAITING_ON,
                   "its phrase starts with the other's, so it must be tried first");
    for (int i = HS_LOCK_ROLE_COUNT - 1; !rest && i >= 0; i--)
        rest = hs_after(text, hs_lock_words(*role = (hs_lock_role)i).phrase);
    return rest;
}

bool hs_parse_lock(hs_builder *builder, char *text, hs_lock *lock)
{
    char *rest = (char *)take_role(text + strspn(text, " "), &lock->role);
    if (!rest)
        return false;
    rest += strspn(rest, " ");
    char *owner = strstr(rest, " owned by \"");
    const char *number = owner ? strrchr(owner, '@') : NULL;
    if (number && builder->owner) {
        builder->owner->wait.owner_number = strtoll(number + 1, NULL, 10);
        *owner = '\0';
    }
    char *holder = strstr(rest, ", owner #"); /* Thread.dump_to_file */
    if (holder && builder->owner) {
        builder->owner->wait.owner_number = strtoll(strchr(holder, '#') + 1, NULL, 10);
        *holder = '\0';
    }
    lock->object = lock->role == HS_LOCK_CLASS_INITIALIZATION
                       ? (hs_object){.class_name = class_named(builder, rest)}
                       : hs_parse_object(builder, rest);
    /* The management API has one phrase for any wait. */
    const hs_frame *top = builder->frames.count == 1 ? builder->frames.items : NULL;
    if (top && top->routine->name && hs_equal(top->routine->name, "park") &&
        (lock->role == HS_LOCK_WAITING_ON || lock->role == HS_LOCK_ENTERING))
        lock->role = HS_LOCK_PARKED_FOR;
    return true;
}
