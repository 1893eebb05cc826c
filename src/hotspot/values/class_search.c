#include "hotspot/values/class_search.h"

#include "base/spelling_distance.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/values/near_names.h"
#include "model/labels.h"

#define LOADER_LIMIT 10000
#define WITH_PACKAGE ((size_t)1 << 20) /* ranks above any length */

typedef struct {
    const char *path;
    hs_arena *arena;
    hs_class_match *match;
    size_t rank;
    hs_near_names names; /* of the best rank; or, if nothing matches, the near ones */
} search;

static const char *simple_name(const char *name)
{
    return strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
}

/* The length of `name` if the path starts with it, or 0. */
static size_t match_length(const char *path, const char *name)
{
    size_t i = 0;
    while (name[i] && (path[i] == name[i] || (path[i] == '.' && name[i] == '$') ||
                       (path[i] == '/' && name[i] == '.')))
        i++;
    return !name[i] && (!path[i] || path[i] == '.') ? i : 0;
}

static bool match_class(void *context, const hs_class *class)
{
    search *state = context;
    size_t full = match_length(state->path, class->name);
    size_t rank = full ? WITH_PACKAGE + full : match_length(state->path, simple_name(class->name));
    if (!rank || rank < state->rank || class->layout_helper < 0)
        return true;
    if (rank > state->rank)
        state->match->klasses.count = state->names.count = 0;
    state->rank = rank;
    hs_offer_name(&state->names, class->name, 0);
    if (state->match->klasses.count < LOADER_LIMIT)
        HS_PUSH(state->arena, state->match->klasses, class->address);
    return true;
}

/* Any part of the path may be meant for `own`. A class in the right package is nearer. */
static void offer_as(search *state, const char *name, const char *own)
{
    const char *path = state->path;
    size_t own_length = strlen(own);
    for (size_t start = 0, end; path[start]; start = end + !!path[end]) {
        end = start + strcspn(path + start, "./[");
        size_t length = end - start;
        if (!hs_is_slip(length > own_length ? length - own_length : own_length - length,
                        own_length))
            continue;
        size_t distance = hs_edit_distance(path + start, length, own, own_length);
        if (hs_is_slip(distance, own_length) && distance < length)
            hs_offer_name(&state->names, name,
                          distance +
                              (start ? hs_edit_distance(path, end, name, strlen(name)) : distance));
    }
}

static bool offer_class(void *context, const hs_class *class)
{
    const char *own = simple_name(class->name), *inner = strrchr(own, '$');
    if (class->layout_helper >= 0)
        offer_as(context, class->name, own);
    if (class->layout_helper >= 0 && inner)
        offer_as(context, class->name, inner + 1);
    return true;
}

hs_error *hs_find_classes(hs_reader *reader, const char *path, hs_arena *arena,
                          hs_class_match *match)
{
    search state = {path, arena, match, .rank = 0};
    *match = (hs_class_match){0};
    hs_visit_classes(reader, match_class, &state);
    match->rest = path + state.rank % WITH_PACKAGE;
    if (state.names.count == 1 || state.rank > WITH_PACKAGE)
        return NULL;
    if (state.rank)
        return hs_advise(hs_fail(HS_ERROR_ARGUMENT, NULL, "several packages have a class %.*s",
                                 (int)state.rank, path),
                         "Name one: %s.", hs_list_near_names(arena, &state.names, 0));
    hs_visit_classes(reader, offer_class, &state);
    hs_error *error =
        hs_fail(HS_ERROR_ARGUMENT, "Give its name as a stack or a histogram shows it.",
                "no class that the JVM has loaded is named by %s", path);
    return state.names.count
               ? hs_advise(error, "Did you mean %s?", hs_list_near_names(arena, &state.names, 3))
               : error;
}

const char *hs_describe_loader(hs_reader *reader, const hs_class *class)
{
    static const hs_java_field field = HS_OPTIONAL_FIELD("java.lang.Class", "classLoader"),
                               name = HS_OPTIONAL_FIELD("java.lang.ClassLoader", "name");
    hs_address slot = hs_field_slot(reader, hs_mirror_of(reader, class), &field);
    hs_address loader = slot ? hs_load_oop(reader, slot) : 0;
    const hs_class *kind = hs_class_of(reader, loader);
    if (!kind)
        return slot && !loader ? "bootstrap" : NULL;
    const char *given = hs_java_string(reader, hs_reference_field(reader, loader, &name));
    return hs_arena_format(reader->results, "%s%s<" HS_ADDRESS "> (a %s)", given ? given : "",
                           given ? " " : "", loader, kind->name);
}
