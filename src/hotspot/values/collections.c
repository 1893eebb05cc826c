/* Each of the JDK's collections has a row: how it keeps its elements, and in which fields. A
 * subclass goes by the row of its nearest ancestor that has one. */
#include "hotspot/values/collections.h"

#include "base/clock.h"
#include "base/text.h"
#include "hotspot/heap/objects.h"
#include "hotspot/meta/boot_classes.h"
#include "hotspot/values/object_fields.h"

#define ANCESTOR_LIMIT 200
#define WRAPPER_LIMIT 16
#define TREE_DEPTH_LIMIT 128 /* a red-black tree of 2^31 entries has half of that */
#define RESIZE_LIMIT 32
#define BIN_STEPS 100000
#define CELL_LIMIT 4096
#define STEPS_PER_CLOCK_CHECK 1024
#define UTIL "java.util."
#define CONCURRENT UTIL "concurrent."
#define IMMUTABLE UTIL "ImmutableCollections"

typedef struct {
    hs_reader *reader;
    const hs_collection *collection;
    hs_element_visitor *visit;
    void *context;
    uint64_t steps_left;
    hs_address stand_in; /* the object that this collection keeps in place of null */
    bool is_over, is_cut, is_broken;
} traversal;

typedef void traverser(traversal *state);

struct hs_collection_row {
    const char *class_name;
    traverser *traverse;    /* NULL if it only wraps the collection in `store` */
    const char *store;      /* the field that leads to the elements */
    const char *size;       /* an int or an AtomicInteger; NULL if there is none */
    const char *other;      /* as its traverser says */
    const char *null_field; /* the static field that has its stand-in for null */
    bool is_map;            /* of a wrapper: it is a set of that map's keys */
    bool spreads_hashes;    /* it finds a key's bin in `table` as HashMap does */
};

static const hs_object_field *field_of(hs_reader *reader, const hs_class *class, const char *names)
{
    hs_object_fields fields = class ? hs_instance_fields(reader, class) : (hs_object_fields){0};
    return hs_field_named(&fields, names);
}

/* A reference, or a number; `state` is broken if the object lacks the field. */
static uint64_t get_as(traversal *state, hs_address object, const hs_class *class,
                       const char *names)
{
    const hs_object_field *field = field_of(state->reader, class, names);
    uint64_t number = 0;
    if (field && hs_is_reference_type(field->descriptor))
        return hs_load_oop(state->reader, object + field->offset);
    state->is_broken |= !field || !hs_try_read(state->reader->vm, object + field->offset,
                                               hs_primitive_size(field->descriptor), &number);
    return number;
}

static uint64_t get(traversal *state, hs_address node, const char *names)
{
    return get_as(state, node, hs_class_of(state->reader, node), names);
}

/* A subclass of the application's may have fields of the same names. */
static uint64_t get_own(traversal *state, const char *names)
{
    return get_as(state, state->collection->object, state->collection->class, names);
}

static bool has(traversal *state, hs_address node, const char *names)
{
    return field_of(state->reader, hs_class_of(state->reader, node), names);
}

static hs_array array_at(traversal *state, hs_address object)
{
    hs_array array = {0};
    state->is_broken |= object && !(hs_read_array(state->reader, object, &array) &&
                                    hs_is_reference_type(array.descriptor));
    return state->is_broken ? (hs_array){0} : array;
}

static hs_array store_of(traversal *state)
{
    return array_at(state, get_own(state, state->collection->row->store));
}

static hs_address item(traversal *state, const hs_array *array, uint64_t index)
{
    state->is_broken |= index >= array->length;
    return state->is_broken ? 0 : hs_load_oop(state->reader, hs_element_slot(array, index));
}

static bool step(traversal *state)
{
    state->is_cut |= !state->steps_left || (state->steps_left % STEPS_PER_CLOCK_CHECK == 0 &&
                                            hs_now() > state->reader->deadline);
    state->steps_left -= !state->is_cut;
    return !state->is_over && !state->is_cut && !state->is_broken;
}

static void give(traversal *state, hs_address key, hs_address value)
{
    key = key == state->stand_in ? 0 : key;
    value = value == state->stand_in ? 0 : value;
    if (!state->is_over && !state->is_broken)
        state->is_over =
            !state->visit(state->context, key, state->collection->is_key_set ? key : value);
}

static int64_t recorded_size(traversal *state)
{
    const char *name = state->collection->row->size;
    const hs_object_field *field = field_of(state->reader, state->collection->class, name);
    uint64_t size = get_own(state, name);
    return (int32_t)(field && hs_is_reference_type(field->descriptor) ? get(state, size, "value")
                                                                      : size);
}

/* The array's first elements, or all if there is no size. */
static void traverse_array(traversal *state)
{
    hs_array array = store_of(state);
    uint64_t size = state->collection->row->size ? (uint64_t)recorded_size(state) : array.length;
    for (uint64_t i = 0; i < size && step(state); i++)
        give(state, 0, item(state, &array, i));
}

static int64_t ring_size(traversal *state)
{
    if (state->collection->row->size)
        return recorded_size(state);
    int64_t size = (int64_t)get_own(state, "tail") - (int64_t)get_own(state, "head");
    return size < 0 ? size + (int64_t)store_of(state).length : size;
}

/* `other` is the index of the first. */
static void traverse_ring(traversal *state)
{
    hs_array array = store_of(state);
    uint64_t first = get_own(state, state->collection->row->other);
    for (uint64_t i = 0, size = (uint64_t)ring_size(state); i < size && array.length && step(state);
         i++)
        give(state, 0, item(state, &array, (first + i) % array.length));
}

/* Open addressing: a slot for each element, or two for each entry. */
static void traverse_slots(traversal *state)
{
    hs_array array = store_of(state);
    bool is_map = state->collection->row->is_map;
    for (uint64_t i = 0; i + is_map < array.length && step(state); i += 1 + is_map)
        if (item(state, &array, i))
            give(state, item(state, &array, i), item(state, &array, i + is_map));
}

static void traverse_linked_list(traversal *state)
{
    for (hs_address node = get_own(state, "first"); node && step(state);
         node = get(state, node, "next"))
        give(state, 0, get(state, node, "item"));
}

/* A node without an item is a header, has been taken, or stands for a waiting consumer. A node that
 * has been dropped links to itself. `other` leads back from a head that may lag behind. */
static void traverse_queue(traversal *state)
{
    const hs_collection_row *row = state->collection->row;
    hs_address node = get_own(state, row->store), next;
    while (row->other && (next = get(state, node, row->other)) && next != node && step(state))
        node = next;
    for (; node && step(state); node = next == node ? 0 : next) {
        hs_address element = get(state, node, "item");
        if (element && element != node &&
            (!has(state, node, "isData") || get(state, node, "isData")))
            give(state, 0, element);
        next = get(state, node, "next");
    }
}

static void give_entry(traversal *state, hs_address node)
{
    give(state, get(state, node, "key|referent"), get(state, node, "value|val"));
}

static void traverse_linked_map(traversal *state)
{
    for (hs_address node = get_own(state, "head"); node && step(state);
         node = get(state, node, "after"))
        give_entry(state, node);
}

/* In a ConcurrentHashMap, a bin may be a TreeBin, which leads to its chain; or during a resize a
 * ForwardingNode, whose entries are now in two bins of the next table. Neither has a key. */
static void traverse_bin(traversal *state, const hs_array *table, uint64_t index, int resizes)
{
    bool is_concurrent = !state->collection->row->size;
    hs_address node = item(state, table, index);
    if (node && is_concurrent && has(state, node, "nextTable") && resizes < RESIZE_LIMIT) {
        hs_array larger = array_at(state, get(state, node, "nextTable"));
        for (uint64_t i = 0; i < 2 && step(state); i++)
            traverse_bin(state, &larger, index + i * table->length, resizes + 1);
        return;
    }
    if (node && is_concurrent && has(state, node, "first"))
        node = get(state, node, "first");
    for (; node && step(state); node = get(state, node, "next"))
        if (get(state, node, "key|referent") || (!is_concurrent && has(state, node, "key")))
            give_entry(state, node);
}

static void traverse_bins(traversal *state)
{
    hs_array table = store_of(state);
    for (uint64_t i = 0; i < table.length && step(state); i++)
        traverse_bin(state, &table, i, 0);
}

static void traverse_tree(traversal *state)
{
    hs_address path[TREE_DEPTH_LIMIT], node = get_own(state, "root");
    for (size_t depth = 0; (node || depth) && step(state);) {
        if (!node) {
            give_entry(state, path[--depth]);
            node = get(state, path[depth], "right");
        } else if (!(state->is_broken |= depth == TREE_DEPTH_LIMIT)) {
            node = get(state, path[depth++] = node, "left");
        }
    }
}

/* The lowest level links all entries, among a header, markers and deleted ones. */
static void traverse_skip_list(traversal *state)
{
    hs_address head = get_own(state, "head");
    for (hs_address node = head ? get(state, head, "node") : 0; node && step(state);
         node = get(state, node, "next"))
        if (get(state, node, "key") && get(state, node, "value|val"))
            give_entry(state, node);
}

/* `store` is the one element, or key; `other` its value. Without `store` it is empty. */
static void traverse_single(traversal *state)
{
    const hs_collection_row *row = state->collection->row;
    if (row->store)
        give(state, get_own(state, row->store),
             get_own(state, row->other ? row->other : row->store));
}

/* A second element that is missing is null, or from JDK 14 on a plain Object that is kept for that.
 */
static void traverse_one_or_two(traversal *state)
{
    hs_reader *reader = state->reader;
    hs_address second = get_own(state, "e1");
    const hs_class *class = hs_class_of(reader, second);
    const hs_class *owner = class && hs_equal(class->name, "java.lang.Object")
                                ? hs_boot_class(reader, IMMUTABLE)
                                : NULL;
    give(state, 0, get_own(state, "e0"));
    if (second && second != hs_static_reference(reader, owner ? owner->address : 0, "EMPTY"))
        give(state, 0, second);
}

static void traverse_enum_map(traversal *state)
{
    hs_array keys = array_at(state, get_own(state, "keyUniverse")), values = store_of(state);
    for (uint64_t i = 0; i < values.length && step(state); i++)
        if (item(state, &values, i))
            give(state, item(state, &keys, i), item(state, &values, i));
}

static void traverse_enum_set(traversal *state)
{
    hs_array universe = store_of(state);
    for (uint64_t bits = get_own(state, "elements"); bits && step(state); bits &= bits - 1)
        give(state, 0, item(state, &universe, (uint64_t)__builtin_ctzll(bits)));
}

#define LIST(name, traverser, ...)                                                                 \
    {                                                                                              \
        name, traverser, __VA_ARGS__                                                               \
    }
#define MAP(name, traverser, ...)                                                                  \
    {                                                                                              \
        name, traverser, __VA_ARGS__, .is_map = true                                               \
    }
#define WRAPPER(name, field)                                                                       \
    {                                                                                              \
        name, .store = (field)                                                                     \
    }
#define KEY_SET(name, field)                                                                       \
    {                                                                                              \
        name, .store = (field), .is_map = true                                                     \
    }

// clang-format off
static const hs_collection_row rows[] = {
    LIST(UTIL "ArrayList", traverse_array, .store = "elementData", .size = "size"),
    LIST(UTIL "Vector", traverse_array, .store = "elementData", .size = "elementCount"),
    LIST(UTIL "Arrays$ArrayList", traverse_array, .store = "a"),
    LIST(UTIL "PriorityQueue", traverse_array, .store = "queue", .size = "size"),
    LIST(UTIL "ArrayDeque", traverse_ring, .store = "elements", .other = "head"),
    LIST(UTIL "LinkedList", traverse_linked_list, .store = "first", .size = "size"),
    LIST(UTIL "RegularEnumSet", traverse_enum_set, .store = "universe"),
    MAP(UTIL "HashMap", traverse_bins, .store = "table", .size = "size", .spreads_hashes = true),
    MAP(UTIL "LinkedHashMap", traverse_linked_map, .store = "head", .size = "size", .spreads_hashes = true),
    MAP(UTIL "Hashtable", traverse_bins, .store = "table", .size = "count"),
    MAP(UTIL "WeakHashMap", traverse_bins, .store = "table", .size = "size", .null_field = "NULL_KEY"),
    MAP(UTIL "IdentityHashMap", traverse_slots, .store = "table", .size = "size", .null_field = "NULL_KEY"),
    MAP(UTIL "TreeMap", traverse_tree, .store = "root", .size = "size"),
    MAP(UTIL "EnumMap", traverse_enum_map, .store = "vals", .size = "size", .null_field = "NULL"),
    WRAPPER(UTIL "Properties", "map"), /* JDK 8 has no such field: there it is a Hashtable */
    KEY_SET(UTIL "HashSet", "map"),
    KEY_SET(UTIL "TreeSet", "m"),
    KEY_SET(UTIL "HashMap$KeySet", "this$0"),

    LIST(UTIL "Collections$EmptyList", traverse_single, .store = NULL),
    LIST(UTIL "Collections$EmptySet", traverse_single, .store = NULL),
    MAP(UTIL "Collections$EmptyMap", traverse_single, .store = NULL),
    LIST(UTIL "Collections$SingletonList", traverse_single, .store = "element"),
    LIST(UTIL "Collections$SingletonSet", traverse_single, .store = "element"),
    MAP(UTIL "Collections$SingletonMap", traverse_single, .store = "k", .other = "v"),
    WRAPPER(UTIL "Collections$UnmodifiableCollection", "c"),
    WRAPPER(UTIL "Collections$SynchronizedCollection", "c"),
    WRAPPER(UTIL "Collections$CheckedCollection", "c"),
    WRAPPER(UTIL "Collections$UnmodifiableMap", "m"),
    WRAPPER(UTIL "Collections$SynchronizedMap", "m"),
    WRAPPER(UTIL "Collections$CheckedMap", "m"),
    WRAPPER(UTIL "Collections$AsLIFOQueue", "q"),
    KEY_SET(UTIL "Collections$SetFromMap", "m"),

    LIST(IMMUTABLE "$List12", traverse_one_or_two, .store = "e0"),
    LIST(IMMUTABLE "$Set12", traverse_one_or_two, .store = "e0"),
    LIST(IMMUTABLE "$ListN", traverse_array, .store = "elements"),
    LIST(IMMUTABLE "$SetN", traverse_slots, .store = "elements"),
    MAP(IMMUTABLE "$Map1", traverse_single, .store = "k0", .other = "v0"),
    MAP(IMMUTABLE "$MapN", traverse_slots, .store = "table", .size = "size"),
    /* JDK 9 and 10 */
    LIST(IMMUTABLE "$List1", traverse_single, .store = "e0"),
    LIST(IMMUTABLE "$Set1", traverse_single, .store = "e0"),
    LIST(IMMUTABLE "$List2", traverse_one_or_two, .store = "e0"),
    LIST(IMMUTABLE "$Set2", traverse_one_or_two, .store = "e0"),

    LIST(CONCURRENT "CopyOnWriteArrayList", traverse_array, .store = "array"),
    LIST(CONCURRENT "PriorityBlockingQueue", traverse_array, .store = "queue", .size = "size"),
    LIST(CONCURRENT "ScheduledThreadPoolExecutor$DelayedWorkQueue", traverse_array, .store = "queue", .size = "size"),
    LIST(CONCURRENT "ArrayBlockingQueue", traverse_ring, .store = "items", .size = "count", .other = "takeIndex"),
    LIST(CONCURRENT "LinkedBlockingQueue", traverse_queue, .store = "head", .size = "count"),
    LIST(CONCURRENT "LinkedBlockingDeque", traverse_queue, .store = "first", .size = "count"),
    LIST(CONCURRENT "ConcurrentLinkedQueue", traverse_queue, .store = "head"),
    LIST(CONCURRENT "ConcurrentLinkedDeque", traverse_queue, .store = "head", .other = "prev"),
    LIST(CONCURRENT "LinkedTransferQueue", traverse_queue, .store = "head"),
    MAP(CONCURRENT "ConcurrentHashMap", traverse_bins, .store = "table", .spreads_hashes = true),
    MAP(CONCURRENT "ConcurrentSkipListMap", traverse_skip_list, .store = "head"),
    WRAPPER(CONCURRENT "CopyOnWriteArraySet", "al"),
    WRAPPER(CONCURRENT "DelayQueue", "q"),
    KEY_SET(CONCURRENT "ConcurrentHashMap$KeySetView", "map"),
    KEY_SET(CONCURRENT "ConcurrentSkipListSet", "m"),
};
// clang-format on

static const hs_collection_row *own_row(hs_reader *reader, const hs_class *class)
{
    if (!hs_after(class->name, UTIL))
        return NULL;
    for (const hs_collection_row *row = rows; row < rows + HS_COUNT(rows); row++)
        if (hs_equal(row->class_name, class->name) &&
            (!row->store || field_of(reader, class, row->store)))
            return row;
    return NULL;
}

/* The class that has the row, and the row; both NULL if there is none. */
static hs_collection find_row(hs_reader *reader, const hs_class *class)
{
    hs_collection *known = hs_map_get(&reader->collections, class->address);
    if (known)
        return *known;
    uint64_t key = class->address;
    hs_collection found = {0};
    for (int i = 0; class && !found.row && i < ANCESTOR_LIMIT;
         i++, class = hs_superclass(reader, class))
        if ((found.row = own_row(reader, class)))
            found.class = class;
    hs_map_put(&reader->scratch, &reader->collections, key,
               hs_arena_copy(&reader->scratch, &found, 1, sizeof found));
    return found;
}

bool hs_open_collection(hs_reader *reader, hs_address object, hs_collection *collection)
{
    bool is_key_set = false;
    for (int i = 0; i < WRAPPER_LIMIT; i++) {
        const hs_class *class = hs_class_of(reader, object);
        *collection = class ? find_row(reader, class) : (hs_collection){0};
        if (!collection->row)
            return false;
        collection->object = object;
        if (collection->row->traverse) {
            collection->is_key_set = is_key_set;
            collection->is_map = collection->row->is_map && !is_key_set;
            return true;
        }
        is_key_set |= collection->row->is_map;
        object = get_own(&(traversal){.reader = reader, .collection = collection},
                         collection->row->store);
    }
    return false;
}

static hs_traversal_end end_of(const traversal *state, uint64_t earlier_faults)
{
    if (state->is_broken || state->reader->vm->memory.faults != earlier_faults)
        return HS_TRAVERSAL_BROKEN;
    return state->is_over || state->is_cut ? HS_TRAVERSAL_CUT : HS_TRAVERSAL_WHOLE;
}

hs_traversal_end hs_visit_elements(hs_reader *reader, const hs_collection *collection,
                                   uint64_t step_limit, hs_element_visitor *visit, void *context)
{
    traversal state = {reader, collection, visit, context, .steps_left = step_limit};
    uint64_t faults = reader->vm->memory.faults;
    if (collection->row->null_field)
        state.stand_in =
            hs_static_reference(reader, collection->class->address, collection->row->null_field);
    collection->row->traverse(&state);
    return end_of(&state, faults);
}

static void descend_tree(traversal *state, const hs_key_guide *guide)
{
    for (hs_address node = get_own(state, "root"); node && step(state);) {
        int order = guide->compare(state->context, get(state, node, "key"));
        if (!order)
            give_entry(state, node);
        const char *side = order < 0 ? "left" : "right";
        node = order ? get(state, node, side) : 0;
    }
}

hs_traversal_end hs_visit_near_key(hs_reader *reader, const hs_collection *map,
                                   const hs_key_guide *guide, hs_element_visitor *visit,
                                   void *context)
{
    traversal state = {reader, map, visit, context, .steps_left = BIN_STEPS};
    uint64_t faults = reader->vm->memory.faults;
    if (map->row->spreads_hashes) {
        hs_array table = array_at(&state, get_own(&state, "table"));
        for (size_t i = 0; i < guide->hash_count && table.length; i++)
            traverse_bin(&state, &table,
                         (guide->hashes[i] ^ guide->hashes[i] >> 16) & (table.length - 1), 0);
    } else if (map->row->traverse == traverse_tree && !get_own(&state, "comparator")) {
        descend_tree(&state, guide);
    } else {
        state.is_cut = true;
    }
    return end_of(&state, faults);
}

/* ConcurrentHashMap.sumCount */
static int64_t striped_size(traversal *state)
{
    uint64_t sum = get_own(state, "baseCount");
    hs_array cells = array_at(state, get_own(state, "counterCells"));
    for (uint64_t i = 0; i < cells.length && i < CELL_LIMIT; i++)
        sum += item(state, &cells, i) ? get(state, item(state, &cells, i), "value") : 0;
    return (int64_t)sum < 0 ? 0 : (int64_t)sum;
}

static bool count_element(void *count, hs_address key, hs_address value)
{
    (void)key, (void)value;
    ++*(int64_t *)count;
    return true;
}

int64_t hs_collection_size(hs_reader *reader, const hs_collection *collection, uint64_t step_limit,
                           bool *is_partial)
{
    const hs_collection_row *row = collection->row;
    traversal state = {.reader = reader, .collection = collection};
    int64_t size = 0;
    if (row->size) {
        size = recorded_size(&state);
    } else if (row->traverse == traverse_ring) {
        size = ring_size(&state);
    } else if (row->traverse == traverse_array) {
        size = (int64_t)store_of(&state).length;
    } else if (row->traverse == traverse_bins) {
        size = striped_size(&state);
    } else {
        hs_traversal_end end =
            hs_visit_elements(reader, collection, step_limit, count_element, &size);
        *is_partial = end == HS_TRAVERSAL_CUT;
        state.is_broken = end == HS_TRAVERSAL_BROKEN;
    }
    return state.is_broken || size < 0 ? HS_UNKNOWN : size;
}

void hs_prepare_collections(hs_reader *reader)
{
    if (reader->vm->release > 8)
        hs_boot_class(reader, IMMUTABLE);
}

bool hs_find_element_at_once(hs_reader *reader, const hs_collection *collection, uint64_t index,
                             hs_address *element)
{
    traversal state = {.reader = reader, .collection = collection};
    if (collection->row->traverse != traverse_array ||
        index >= (uint64_t)hs_collection_size(reader, collection, 0, &(bool){false}))
        return false;
    hs_array array = store_of(&state);
    *element = item(&state, &array, index);
    return !state.is_broken;
}
