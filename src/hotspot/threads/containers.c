#include "hotspot/threads/containers.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/code/methods.h"
#include "hotspot/heap/objects.h"

#define SCOPE_LIMIT 100000
/* In place of a hash in the registry, for what is not there. */
enum { ROOT_CONTAINER = 0, PLATFORM_SCOPES = 1 };
enum { CONTAINER_LEVEL, THREAD_LEVEL };

static bool note_class(void *context, const hs_class *class)
{
    hs_virtual_classes *found = context;
    if (hs_equal(class->name, "jdk.internal.vm.ThreadContainers"))
        found->containers = class->address;
    else if (hs_equal(class->name,
                      "jdk.internal.vm.ThreadContainers$RootContainer$TrackingRootContainer"))
        found->tracking_root = class->address;
    else if (hs_equal(class->name, "java.lang.VirtualThread"))
        found->virtual_thread = class->address;
    else if (hs_equal(class->name, "jdk.internal.vm.Continuation"))
        found->continuation = class->address;
    return !(found->containers && found->tracking_root && found->virtual_thread &&
             found->continuation);
}

hs_virtual_classes hs_find_virtual_classes(hs_reader *reader)
{
    hs_virtual_classes found = {0};
    hs_visit_classes(reader, note_class, &found);
    hs_learn_hidden_flag(reader, found.continuation);
    return found;
}

hs_virtual_use hs_find_virtual_use(hs_reader *reader)
{
    if (!reader->layout->thread_vthread.exists)
        return HS_VIRTUAL_USE_UNKNOWN;
    const hs_class *class =
        hs_class_at(reader, hs_static(reader->vm, reader->layout->thread_klass));
    class = hs_subclass_named(reader, class, "java.lang.BaseVirtualThread");
    class = hs_subclass_named(reader, class, "java.lang.VirtualThread");
    /* The class is always loaded, but only the first virtual thread initializes it. */
    hs_address slot = class ? hs_static_slot(reader, class->address, "DEFAULT_SCHEDULER") : 0;
    if (!slot)
        return HS_VIRTUAL_USE_UNKNOWN;
    return hs_load_oop(reader, slot) ? HS_VIRTUAL_USED : HS_VIRTUAL_UNUSED;
}

bool hs_tracks_all_threads(hs_reader *reader, const hs_virtual_classes *classes)
{
    return !hs_static_reference(reader, classes->containers, "ROOT_CONTAINER") ||
           hs_static_reference(reader, classes->tracking_root, "VTHREADS");
}

hs_thread_part hs_part_with(const uint32_t hashes[HS_MEMBER_LEVELS], uint32_t levels)
{
    hs_thread_part part = {0};
    for (size_t i = 0; i < levels; i++)
        part.levels[i] = (hs_hash_class){UINT32_MAX, hashes[i]};
    return part;
}

bool hs_has_platform_scopes(const hs_thread_part *part)
{
    return hs_is_in_hash_class(part->levels[CONTAINER_LEVEL], PLATFORM_SCOPES);
}

typedef struct {
    hs_listed_thread parent;
    hs_thread_listing *members;
} addition;

static void add_member(void *context, hs_address key, uint32_t hash)
{
    const addition *to = context;
    hs_listed_thread member = to->parent;
    member.object = key;
    if (member.levels < HS_MEMBER_LEVELS) {
        to->members->counts[member.levels]++;
        member.hashes[member.levels++] = hash;
    }
    HS_PUSH(to->members->arena, to->members->list, member);
}

/* They are one level below `parent`. */
static bool add_set(hs_reader *reader, hs_address set, hs_listed_thread parent,
                    const hs_thread_part *part, hs_thread_listing *members)
{
    hs_hash_class wanted =
        parent.levels < HS_MEMBER_LEVELS ? part->levels[parent.levels] : (hs_hash_class){0};
    return hs_visit_key_set(reader, set, wanted, add_member, &(addition){parent, members});
}

static bool add_container(hs_reader *reader, hs_address container, hs_listed_thread parent,
                          const hs_thread_part *part, hs_thread_listing *members)
{
    static const hs_java_field of_executor = HS_FIELD("java.util.concurrent.ThreadPerTaskExecutor",
                                                      "threads"),
                               of_shared = HS_OPTIONAL_FIELD(
                                   "jdk.internal.vm.SharedThreadContainer", "virtualThreads"),
                               flock = HS_FIELD("jdk.internal.misc.ThreadFlock$ThreadContainerImpl",
                                                "flock"),
                               of_flock = HS_FIELD("jdk.internal.misc.ThreadFlock", "threads");
    hs_address set = hs_fetch_reference_field(reader, container, &of_executor);
    set |= hs_reference_field(reader, container, &of_shared);
    set |=
        hs_fetch_reference_field(reader, hs_reference_field(reader, container, &flock), &of_flock);
    return add_set(reader, set, parent, part, members);
}

static bool add_registered(hs_reader *reader, const hs_virtual_classes *classes,
                           const hs_thread_part *part, hs_thread_listing *members)
{
    static const hs_java_field referent = HS_FIELD("java.lang.ref.Reference", "referent");
    hs_thread_listing registered = {.arena = members->arena};
    hs_address slot = hs_static_slot(reader, classes->containers, "CONTAINER_REGISTRY");
    bool is_whole =
        slot ? add_set(reader, hs_load_oop(reader, slot), (hs_listed_thread){0}, part, &registered)
             : !classes->containers;
    members->counts[CONTAINER_LEVEL] += registered.list.count;
    HS_EACH (entry, registered.list)
        is_whole &=
            hs_now() < reader->deadline &&
            add_container(reader, hs_fetch_reference_field(reader, entry->object, &referent),
                          *entry, part, members);
    return is_whole;
}

bool hs_list_contained_threads(hs_reader *reader, const hs_virtual_classes *classes,
                               const hs_java_threads *platform, const hs_thread_part *part,
                               hs_thread_listing *members)
{
    bool is_whole = add_registered(reader, classes, part, members);
    if (hs_is_in_hash_class(part->levels[CONTAINER_LEVEL], ROOT_CONTAINER))
        is_whole &= add_set(reader, hs_static_reference(reader, classes->tracking_root, "VTHREADS"),
                            (hs_listed_thread){0, {ROOT_CONTAINER}, THREAD_LEVEL}, part, members);
    for (size_t i = 0; i < platform->count && hs_has_platform_scopes(part); i++)
        is_whole &= hs_list_scoped_threads(
            reader, (hs_listed_thread){platform->items[i].object, {PLATFORM_SCOPES}, THREAD_LEVEL},
            part, members);
    return is_whole;
}

bool hs_list_scoped_threads(hs_reader *reader, hs_listed_thread owner, const hs_thread_part *part,
                            hs_thread_listing *members)
{
    static const hs_java_field head = HS_OPTIONAL_FIELD("java.lang.Thread", "headStackableScopes"),
                               previous = HS_FIELD("jdk.internal.vm.StackableScope", "previous");
    bool is_whole = true;
    hs_address scope = hs_reference_field(reader, owner.object, &head);
    const bool *outcome = scope ? hs_map_get(&members->owners, owner.object) : &is_whole;
    if (outcome)
        return *outcome;
    for (int i = 0; scope && i < SCOPE_LIMIT;
         i++, scope = hs_reference_field(reader, scope, &previous))
        is_whole &= add_container(reader, scope, owner, part, members);
    is_whole &= !scope;
    hs_map_put(members->arena, &members->owners, owner.object,
               hs_arena_copy(members->arena, &is_whole, 1, sizeof is_whole));
    return is_whole;
}
