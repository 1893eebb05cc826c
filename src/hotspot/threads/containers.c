#include "hotspot/threads/containers.h"

#include "base/clock.h"
#include "base/sort.h"
#include "base/text.h"
#include "hotspot/code/methods.h"
#include "hotspot/heap/objects.h"

#define MEMBER_LIMIT ((size_t)32 << 20)
#define SCOPE_LIMIT 100000
#define RESIZE_LIMIT 32
#define BATCH_SIZE 1024
#define NODE_SIZE 32 /* how much of each is fetched ahead */
#define MAP "java.util.concurrent.ConcurrentHashMap"

static const hs_java_field set_map = HS_FIELD(MAP "$CollectionView", "map"),
                           map_table = HS_FIELD(MAP, "table"),
                           node_key = HS_FIELD(MAP "$Node", "key"),
                           node_next = HS_FIELD(MAP "$Node", "next"),
                           tree_first = HS_FIELD(MAP "$TreeBin", "first"),
                           next_table = HS_FIELD(MAP "$ForwardingNode", "nextTable");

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

static bool add_bins(hs_reader *reader, hs_address table, hs_addresses *nodes)
{
    const hs_class *class = hs_class_of(reader, table);
    uint64_t length = class ? hs_vm_read(reader->vm, table + reader->heap.length_offset, 4) : 0;
    if (!class || !hs_is_reference_array(class->layout_helper) || length > MEMBER_LIMIT)
        return !table;
    hs_address items = table + hs_array_header_size(class->layout_helper);
    unsigned shift = hs_array_element_shift(class->layout_helper);
    hs_memory_want(&reader->vm->memory, items, length << shift);
    hs_memory_fetch(&reader->vm->memory);
    for (uint64_t i = 0; i < length; i++) {
        hs_address node = hs_load_oop(reader, items + (i << shift));
        if (node && !HS_PUSH(&reader->scratch, *nodes, node))
            return false;
    }
    return true;
}

/* The set is the key set of a ConcurrentHashMap. A bin is a chain of Nodes; or a TreeBin, which has
 * no key and leads to such a chain; or, during a resize, a ForwardingNode to the larger table.
 *
 * It is read level by level, each in order of address, so that no page is read twice for one. */
static bool add_members(hs_reader *reader, hs_address set, hs_addresses *members)
{
    hs_address table =
        hs_reference_field(reader, hs_reference_field(reader, set, &set_map), &map_table);
    hs_addresses nodes = {0};
    bool is_whole =
        add_bins(reader, table, &nodes) && (!set || hs_field_slot(reader, set, &set_map));
    for (size_t start = 0, resizes = 0; start < nodes.count && nodes.count < MEMBER_LIMIT;) {
        size_t end = nodes.count;
        hs_sort_numbers(nodes.items + start, end - start);
        for (size_t i = start; i < end; i++) {
            if ((i - start) % BATCH_SIZE == 0 && hs_now() > reader->deadline)
                return false;
            if ((i - start) % BATCH_SIZE == 0)
                hs_fetch_objects(reader, nodes.items + i,
                                 end - i < BATCH_SIZE ? end - i : BATCH_SIZE, NODE_SIZE);
            hs_address node = nodes.items[i], key = hs_reference_field(reader, node, &node_key);
            hs_address next = key ? hs_reference_field(reader, node, &node_next)
                                  : hs_reference_field(reader, node, &tree_first);
            hs_address larger = key ? 0 : hs_reference_field(reader, node, &next_table);
            is_whole &= key || hs_field_slot(reader, node, &node_key);
            if (key)
                HS_PUSH(&reader->scratch, *members, key);
            if (next)
                HS_PUSH(&reader->scratch, nodes, next);
            if (larger && larger != table && resizes++ < RESIZE_LIMIT)
                is_whole &= add_bins(reader, table = larger, &nodes);
        }
        start = end;
    }
    return is_whole && nodes.count < MEMBER_LIMIT;
}

static bool add_container(hs_reader *reader, hs_address container, hs_addresses *threads)
{
    static const hs_java_field of_executor = HS_FIELD("java.util.concurrent.ThreadPerTaskExecutor",
                                                      "threads"),
                               of_shared = HS_OPTIONAL_FIELD(
                                   "jdk.internal.vm.SharedThreadContainer", "virtualThreads"),
                               flock = HS_FIELD("jdk.internal.misc.ThreadFlock$ThreadContainerImpl",
                                                "flock"),
                               of_flock = HS_FIELD("jdk.internal.misc.ThreadFlock", "threads");
    hs_address set =
        hs_reference_field(reader, container, &of_executor) |
        hs_reference_field(reader, container, &of_shared) |
        hs_reference_field(reader, hs_reference_field(reader, container, &flock), &of_flock);
    return !set || add_members(reader, set, threads);
}

bool hs_list_contained_threads(hs_reader *reader, const hs_virtual_classes *classes,
                               hs_addresses *threads)
{
    static const hs_java_field referent = HS_FIELD("java.lang.ref.Reference", "referent");
    hs_addresses registered = {0};
    bool is_whole = add_members(
        reader, hs_static_reference(reader, classes->tracking_root, "VTHREADS"), threads);
    is_whole &=
        add_members(reader, hs_static_reference(reader, classes->containers, "CONTAINER_REGISTRY"),
                    &registered);
    is_whole &=
        !classes->containers || hs_static_slot(reader, classes->containers, "CONTAINER_REGISTRY");
    HS_EACH (reference, registered)
        is_whole &=
            hs_now() < reader->deadline &&
            add_container(reader, hs_reference_field(reader, *reference, &referent), threads);
    return is_whole;
}

bool hs_list_scoped_threads(hs_reader *reader, hs_address owner, hs_addresses *threads)
{
    static const hs_java_field head = HS_OPTIONAL_FIELD("java.lang.Thread", "headStackableScopes"),
                               previous = HS_FIELD("jdk.internal.vm.StackableScope", "previous");
    bool is_whole = true;
    hs_address scope = hs_reference_field(reader, owner, &head);
    for (int i = 0; scope && i < SCOPE_LIMIT;
         i++, scope = hs_reference_field(reader, scope, &previous))
        is_whole &= add_container(reader, scope, threads);
    return is_whole && !scope;
}
