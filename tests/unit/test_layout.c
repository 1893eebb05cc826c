/* The layout, over a made-up libjvm whose tables list the first name of every row. */
#include "unit.h"

#include "base/text.h"
#include "hotspot/heap/heap_ranges.h"

#include <stdio.h>

#define BASE ((hs_address)0x100000)
#define UNMAPPED ((hs_address)0x10000000)
#define ENTRY_LIMIT 400
#define NAME_SIZE 96
#define RELEASE 25

typedef struct {
    const char *kind, *names;
} row;

#define FIRST(first, ...) first
#define LIST_ROW(kind, member, ...) {#kind, FIRST(__VA_ARGS__, 0)},
#define LIST_GROUP(member, ROWS) ROWS(LIST_ROW)

static const row top_level_rows[] = {HS_TOP_LEVEL_ROWS(LIST_ROW)};
static const row group_rows[] = {HS_LAYOUT_GROUPS(LIST_GROUP) HS_Z_LAYOUT_GROUPS(LIST_GROUP)};

/* One form of entry serves all four tables. */
typedef struct {
    hs_address owner, name, type;
    uint64_t value, zero;
    char text[NAME_SIZE];
} entry;

enum { FIELDS, TYPES, INT_CONSTANTS, LONG_CONSTANTS, TABLE_COUNT };

static struct {
    _Alignas(HS_PAGE_SIZE) entry tables[TABLE_COUNT][ENTRY_LIMIT];
    uint64_t counts[TABLE_COUNT], exported[32];
    uint64_t release, minus_two;
} libjvm;

static hs_address address_of(const void *member)
{
    return BASE + (uint64_t)((const char *)member - (const char *)&libjvm);
}

static void read_libjvm(hs_target *target, hs_transfer *transfers, size_t count)
{
    (void)target;
    for (hs_transfer *it = transfers; it < transfers + count; it++) {
        it->done = it->address >= BASE && it->address + it->size <= BASE + sizeof libjvm;
        if (it->done)
            memcpy(it->data, (char *)&libjvm + (it->address - BASE), it->size);
    }
}

static uint64_t value_of_symbol(const char *name)
{
    static const char *const tables[TABLE_COUNT] = {"Structs", "Types", "IntConstants",
                                                    "LongConstants"};
    for (size_t i = 0; i < TABLE_COUNT; i++)
        if (hs_equal(name, tables[i]))
            return address_of(libjvm.tables[i]);
    if (hs_ends_with(name, "Stride"))
        return sizeof(entry);
    if (hs_ends_with(name, "FieldNameOffset"))
        return offsetof(entry, name);
    if (hs_ends_with(name, "NameOffset"))
        return offsetof(entry, owner);
    if (hs_ends_with(name, "TypeStringOffset"))
        return offsetof(entry, type);
    return strstr(name, "EntryIs") ? offsetof(entry, zero) : offsetof(entry, value);
}

static const char *const symbols[] = {"Structs",
                                      "Types",
                                      "IntConstants",
                                      "LongConstants",
                                      "StructEntryArrayStride",
                                      "StructEntryTypeNameOffset",
                                      "StructEntryFieldNameOffset",
                                      "StructEntryTypeStringOffset",
                                      "StructEntryIsStaticOffset",
                                      "StructEntryOffsetOffset",
                                      "StructEntryAddressOffset",
                                      "TypeEntryArrayStride",
                                      "TypeEntryTypeNameOffset",
                                      "TypeEntrySizeOffset",
                                      "TypeEntryIsIntegerTypeOffset",
                                      "TypeEntryIsUnsignedOffset",
                                      "IntConstantEntryArrayStride",
                                      "IntConstantEntryNameOffset",
                                      "IntConstantEntryValueOffset",
                                      "LongConstantEntryArrayStride",
                                      "LongConstantEntryNameOffset",
                                      "LongConstantEntryValueOffset"};

static hs_address find_symbol(hs_target *target, const char *name)
{
    (void)target;
    for (size_t i = 0; i < HS_COUNT(symbols); i++)
        if (hs_equal(hs_after(name, "gHotSpotVM"), symbols[i]))
            return address_of(&libjvm.exported[i]);
    return 0;
}

static void add_entry(size_t table, const char *name, uint64_t value)
{
    assert_true(libjvm.counts[table] + 1 < ENTRY_LIMIT);
    entry *it = &libjvm.tables[table][libjvm.counts[table]++];
    *it = (entry){.owner = address_of(it->text), .value = value};
    snprintf(it->text, sizeof it->text, "%s", name);
    if (table != FIELDS)
        return;
    char *divider = strstr(it->text, "::");
    *divider = '\0';
    it->name = address_of(divider + 2);
}

static const char *first_name(const row *it)
{
    static char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(it->names, "|"), it->names);
    return name;
}

/* These would stand in for a name that is left out. */
static bool is_only_of_older_vms(const char *name)
{
    static const char *const names[] = {"GenCollectedHeap::_gens", "JavaThread::_next",
                                        "CodeCache::_heap", "OopMapSet::_om_data",
                                        "nmethod::_metadata_offset"};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (hs_equal(name, names[i]))
            return true;
    return false;
}

static void add_rows(const row *rows, size_t count, const char *left_out)
{
    for (const row *it = rows; it < rows + count; it++) {
        const char *name = first_name(it);
        if (hs_equal(name, left_out) || is_only_of_older_vms(name))
            continue;
        if (hs_equal(name, "Abstract_VM_Version::_vm_major_version"))
            add_entry(FIELDS, name, address_of(&libjvm.release));
        else if (hs_ends_with(it->kind, "FIELD"))
            add_entry(FIELDS, name, 8);
        else
            add_entry(hs_ends_with(it->kind, "SIZE") ? TYPES : LONG_CONSTANTS, name, 16);
    }
}

static void make_tables_without(const char *left_out)
{
    memset(&libjvm, 0, sizeof libjvm);
    libjvm.release = RELEASE;
    libjvm.minus_two = UINT32_MAX - 1;
    for (size_t i = 0; i < HS_COUNT(symbols); i++)
        libjvm.exported[i] = value_of_symbol(symbols[i]);
    add_rows(top_level_rows, HS_COUNT(top_level_rows), left_out);
    add_rows(group_rows, HS_COUNT(group_rows), left_out);
}

static hs_error *open_vm(hs_vm **vm)
{
    static const hs_target_operations operations = {.read = read_libjvm,
                                                    .find_symbol = find_symbol};
    static hs_target target = {.operations = &operations, .description = "the test"};
    return hs_vm_open(&target, vm);
}

static bool is_needed(const row *it)
{
    return !hs_after(it->kind, "OPTIONAL");
}

static void assert_refused_for(const char *name)
{
    HS_AUTO_VM hs_vm *vm = NULL;
    hs_error *error = open_vm(&vm);
    assert_non_null(error);
    assert_true(hs_ends_with(hs_error_message(error), name));
    hs_error_free(error);
}

static void a_vm_is_refused_for_each_needed_row_of_the_top_level(void **state)
{
    (void)state;
    for (size_t i = 0; i < HS_COUNT(top_level_rows); i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s", first_name(&top_level_rows[i]));
        make_tables_without(name);
        /* An optional row may have another of a needed one's names, which then stands in. */
        if (is_needed(&top_level_rows[i]) && !strchr(top_level_rows[i].names, '|'))
            assert_refused_for(name);
    }
    make_tables_without("JVMFlag::flags");
    assert_refused_for("JVMFlag::flags");
    make_tables_without("ThreadsList::_threads");
    assert_refused_for("ThreadsList::_threads");
}

static void a_vm_with_neither_of_two_ways_is_told_the_newer(void **state)
{
    (void)state;
    static const char *const names[] = {"", "CodeCache::_heaps",
                                        "ImmutableOopMapPair::_oopmap_offset",
                                        "CodeBlob::_mutable_data", "CodeBlob::_relocation_size"};
    for (size_t i = 0; i < HS_COUNT(names); i++) {
        make_tables_without(names[i]);
        HS_AUTO_VM hs_vm *vm = NULL;
        assert_null(open_vm(&vm));
        const char *missing = vm->layout.missing_for_compiled_code;
        assert_string_equal(missing ? missing : "", names[i]);
    }
}

/* Gives the number of groups that miss `name`. None may miss another. */
static size_t count_groups_that_miss(const hs_layout *layout, const char *name)
{
#define MISSING(member, ROWS) layout->member.missing,
#define MISSING_OF_Z(member, ROWS) layout->z.member.missing,
    const char *missing[] = {HS_LAYOUT_GROUPS(MISSING) HS_Z_LAYOUT_GROUPS(MISSING_OF_Z)};
    size_t count = 0;
    for (size_t i = 0; i < HS_COUNT(missing); i++)
        if (missing[i]) {
            assert_string_equal(missing[i], name);
            count++;
        }
    return count;
}

static void a_name_is_missed_by_the_groups_that_need_it_and_no_other(void **state)
{
    (void)state;
    for (size_t i = 0; i < HS_COUNT(group_rows); i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s", first_name(&group_rows[i]));
        if (hs_after(name, "ThreadsList::"))
            continue;
        size_t needing = 0;
        for (const row *it = group_rows; it < group_rows + HS_COUNT(group_rows); it++)
            needing += is_needed(it) && hs_equal(first_name(it), name);
        make_tables_without(name);
        HS_AUTO_VM hs_vm *vm = NULL;
        assert_null(open_vm(&vm));
        assert_int_equal(count_groups_that_miss(&vm->layout, name), needing);
    }
}

static void an_earlier_name_stands_in(void **state)
{
    (void)state;
    make_tables_without("G1HeapRegion::_top");
    add_entry(FIELDS, "G1OffsetTableContigSpace::_top", 88);
    HS_AUTO_VM hs_vm *vm = NULL;
    assert_null(open_vm(&vm));
    assert_null(vm->layout.g1.missing);
    assert_int_equal(vm->layout.g1.region_top.at, 88);
}

static void the_two_kinds_of_zgc_share_no_name(void **state)
{
    (void)state;
    make_tables_without("");
    add_entry(FIELDS, "XGlobalsForVMStructs::_instance_p", 24);
    add_entry(FIELDS, "XGlobalsForVMStructs::_XAddressGoodMask", 40);
    HS_AUTO_VM hs_vm *vm = NULL;
    assert_null(open_vm(&vm));
    assert_int_equal(vm->layout.x.colours.good_mask.at, 40);
    assert_int_equal(vm->layout.z.colours.good_mask.at, 8);
    assert_string_equal(vm->layout.x.colours.missing, "XGlobalsForVMStructs::_XAddressWeakBadMask");
}

static void a_size_that_cannot_be_right_counts_as_missing(void **state)
{
    (void)state;
    make_tables_without("PcDesc");
    add_entry(TYPES, "PcDesc", 4097);
    assert_refused_for("PcDesc");
}

static void a_loss_names_the_field_once(void **state)
{
    (void)state;
    make_tables_without("DefNewGeneration::_from_space");
    HS_AUTO_VM hs_vm *vm = NULL;
    assert_null(open_vm(&vm));
    hs_reader reader = {.vm = vm, .layout = &vm->layout};
    hs_ranges ranges;
    for (int i = 0; i < 2; i++)
        assert_false(hs_list_heap_ranges(&reader, &ranges));
    assert_int_equal(reader.losses.count, 1);
    assert_non_null(
        strstr(reader.losses.items[0], "lack DefNewGeneration::_from_space, so the heap"));
    hs_reader_free(&reader);
}

static void a_read_that_can_fail_tells_zero_from_unreadable(void **state)
{
    (void)state;
    make_tables_without("");
    HS_AUTO_VM hs_vm *vm = NULL;
    assert_null(open_vm(&vm));
    hs_field field = {.exists = true, .size = 4, .is_signed = true};
    uint64_t value = 7;
    assert_false(hs_try_get(vm, UNMAPPED, field, &value));
    assert_false(hs_try_get(vm, address_of(&libjvm.release), (hs_field){0}, &value));
    assert_int_equal(value, 7);
    assert_true(hs_try_get(vm, address_of(&libjvm.tables[FIELDS][0].zero), field, &value));
    assert_int_equal(value, 0);
    assert_true(hs_try_get(vm, address_of(&libjvm.minus_two), field, &value));
    assert_true((int64_t)value == -2);
}

UNIT_GROUP(layout, cmocka_unit_test(a_vm_is_refused_for_each_needed_row_of_the_top_level),
           cmocka_unit_test(a_name_is_missed_by_the_groups_that_need_it_and_no_other),
           cmocka_unit_test(an_earlier_name_stands_in),
           cmocka_unit_test(the_two_kinds_of_zgc_share_no_name),
           cmocka_unit_test(a_vm_with_neither_of_two_ways_is_told_the_newer),
           cmocka_unit_test(a_size_that_cannot_be_right_counts_as_missing),
           cmocka_unit_test(a_loss_names_the_field_once),
           cmocka_unit_test(a_read_that_can_fail_tells_zero_from_unreadable))
