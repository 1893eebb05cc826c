/* A VM's tables and memory. The input is damage to do to one of the real cores that
 * HOTSTACK_FUZZ_CORES lists, on the pages that an undamaged reading needs. Those that
 * HOTSTACK_FUZZ_SHELVES lists are of the program Shelf, with its cycles and its huge array. */
#include "access/core/core_target.h"
#include "base/map.h"
#include "fuzz.h"

#include <stdlib.h>

#define CORE_LIMIT 32
#define DAMAGE_LIMIT 256

typedef struct {
    uint32_t word; /* which of those that are not zero */
    uint32_t how;
} damage;

typedef enum { THREADS, LOCALS, VITALS, STATICS, HISTOGRAM } question;

typedef struct {
    const char *path;
    question asked;
    HS_LIST(hs_address) words;
    hs_map pages;
} known_core;

static hs_arena arena;
static known_core cores[CORE_LIMIT], *learning;
static size_t core_count, patch_count;
static struct {
    hs_address address, source;
    uint32_t how;
} patches[DAMAGE_LIMIT];
static const hs_target_operations *real;

hs_error *__wrap_hs_core_open(const char *path, const hs_core_options *options, hs_target **target,
                              hs_core_facts *facts);
hs_error *__real_hs_core_open(const char *path, const hs_core_options *options, hs_target **target,
                              hs_core_facts *facts);

static void learn(const hs_transfer *transfer)
{
    if (transfer->size > 4 * HS_PAGE_SIZE || hs_map_get(&learning->pages, transfer->address))
        return; /* a search of the heap would outweigh all else */
    hs_map_put(&arena, &learning->pages, transfer->address, learning);
    for (size_t at = 0; at + 8 <= transfer->size; at += 8)
        if (memcmp((char *)transfer->data + at, &(uint64_t){0}, 8) != 0)
            HS_PUSH(&arena, learning->words, transfer->address + at);
}

static uint64_t damaged(hs_target *target, uint64_t value, size_t patch)
{
    uint32_t amount = patches[patch].how >> 3;
    switch (patches[patch].how & 7) {
    case 0:
        return 0;
    case 1:
        return value ^ UINT64_C(1) << amount % 64;
    case 2:
        return value | (uint64_t)UINT32_MAX << amount % 2 * 32;
    case 3:
        return value ^ (uint64_t)(amount >> 3 & 0xffff) << amount % 8 * 8;
    case 4:
        return patches[patch].address - amount % 32 * 8; /* makes cycles */
    case 5:
        return value + amount % 64 * 8 - 256;
    default:
        real->read(target, &(hs_transfer){patches[patch].source, &value, sizeof value, false}, 1);
        return value;
    }
}

static void read_damaged(hs_target *target, hs_transfer *transfers, size_t count)
{
    real->read(target, transfers, count);
    for (const hs_transfer *one = transfers; one < transfers + count; one++) {
        if (learning && one->done)
            learn(one);
        for (size_t i = 0; one->done && one->size >= 8 && i < patch_count; i++) {
            uint64_t at = patches[i].address - one->address, value;
            if (at > one->size - sizeof value)
                continue;
            memcpy(&value, (char *)one->data + at, sizeof value);
            value = damaged(target, value, i);
            memcpy((char *)one->data + at, &value, sizeof value);
        }
    }
}

hs_error *__wrap_hs_core_open(const char *path, const hs_core_options *options, hs_target **target,
                              hs_core_facts *facts)
{
    static hs_target_operations operations;
    HS_TRY(__real_hs_core_open(path, options, target, facts));
    operations = *(real = (*target)->operations);
    operations.read = read_damaged;
    (*target)->operations = &operations;
    return NULL;
}

static bool read_report(const known_core *core)
{
    hs_jvm *jvm = NULL;
    hs_report *report = NULL;
    hs_options *options = NULL;
    hs_error *error = hs_options_create(&options);
    if (!error) {
        hs_options_set_depth(options, 5);
        error = hs_jvm_open_core(core->path, options, &jvm);
    }
    if (!error && core->asked == VITALS)
        error = hs_jvm_vitals(jvm, options, &report);
    if (!error && core->asked == STATICS)
        error = hs_jvm_inspect(jvm, "Shelf", options, &report);
    if (!error && core->asked == HISTOGRAM && !(error = hs_jvm_histogram(jvm, &report)))
        error = hs_jvm_find_keepers(jvm, report);
    bool worked = !error;
    fuzz_report(error, report);
    hs_jvm_close(jvm);
    hs_options_free(options);
    return worked;
}

static bool read_core(const known_core *core, unsigned flags)
{
    if (core->asked > LOCALS)
        return read_report(core);
    hs_dump *dump;
    flags |=
        HS_DUMP_VIRTUAL | (core->asked == LOCALS ? HS_DUMP_LOCALS : HS_DUMP_WAITS | HS_DUMP_VALUES);
    hs_error *error = hs_core_dump(core->path, NULL, flags, &dump);
    bool worked = !error;
    fuzz_outcome(error, dump);
    return worked;
}

static void learn_cores(const char *variable, question first, question last)
{
    const char *list = getenv(variable);
    for (char *rest = (char *)hs_arena_string(&arena, list ? list : ""); rest;) {
        const char *path = strsep(&rest, ":");
        for (question asked = first; asked <= last && core_count < CORE_LIMIT; asked++) {
            *(learning = &cores[core_count++]) = (known_core){.path = path, .asked = asked};
            if (!read_core(learning, 0))
                abort();
        }
    }
    learning = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!core_count) {
        learn_cores("HOTSTACK_FUZZ_CORES", THREADS, LOCALS);
        learn_cores("HOTSTACK_FUZZ_SHELVES", VITALS, HISTOGRAM);
    }
    if (size < sizeof(damage))
        return 0;
    const known_core *core = &cores[data[0] % core_count];
    for (patch_count = 0; patch_count < DAMAGE_LIMIT && (patch_count + 2) * sizeof(damage) <= size;
         patch_count++) {
        damage next;
        memcpy(&next, data + (patch_count + 1) * sizeof next, sizeof next);
        size_t word = next.word % core->words.count;
        patches[patch_count].address = core->words.items[word];
        patches[patch_count].source =
            core->words.items[(word + (next.how >> 3) % 1024) % core->words.count];
        patches[patch_count].how = next.how;
    }
    static const unsigned flags[16] = {HS_DUMP_LOCKS, HS_DUMP_MIXED}; /* these are slow */
    read_core(core, flags[data[1] % HS_COUNT(flags)]);
    return 0;
}
