#include "access/elf/exports.h"

#include "access/elf/library_identity.h"

#define DYNAMIC_LIMIT 512
#define CHAIN_LIMIT 65536

static hs_address find_dynamic(hs_memory *memory, hs_address base, hs_address *bias)
{
    hs_library_identity identity;
    if (!hs_identify_loaded(memory->target, base, &identity))
        return 0;
    *bias = base - identity.first_address;
    for (size_t i = 0; i < identity.segment_count; i++)
        if (identity.segments[i].p_type == PT_DYNAMIC)
            return *bias + identity.segments[i].p_vaddr;
    return 0;
}

bool hs_exports_open(hs_memory *memory, hs_address base, hs_exports *exports)
{
    *exports = (hs_exports){0};
    hs_address dynamic = find_dynamic(memory, base, &exports->bias);
    for (size_t i = 0; dynamic && i < DYNAMIC_LIMIT; i++) {
        Elf64_Dyn entry;
        if (!hs_memory_read(memory, dynamic + i * sizeof entry, &entry, sizeof entry) ||
            entry.d_tag == DT_NULL)
            break;
        /* glibc relocates these in place; musl does not. */
        hs_address value = entry.d_un.d_ptr + (entry.d_un.d_ptr < base ? exports->bias : 0);
        if (entry.d_tag == DT_SYMTAB)
            exports->symbols = value;
        else if (entry.d_tag == DT_STRTAB)
            exports->strings = value;
        else if (entry.d_tag == DT_GNU_HASH)
            exports->gnu_hash = value;
        else if (entry.d_tag == DT_HASH)
            exports->classic_hash = value;
    }
    return exports->symbols && exports->strings && (exports->gnu_hash || exports->classic_hash);
}

static hs_address match(hs_memory *memory, const hs_exports *exports, uint64_t index,
                        const char *name)
{
    Elf64_Sym symbol;
    char found[128];
    hs_memory_read(memory, exports->symbols + index * sizeof symbol, &symbol, sizeof symbol);
    hs_memory_string(memory, exports->strings + symbol.st_name, found, sizeof found);
    return symbol.st_shndx != SHN_UNDEF && strcmp(found, name) == 0
               ? exports->bias + symbol.st_value
               : 0;
}

static uint64_t word(hs_memory *memory, hs_address table, uint64_t index)
{
    return hs_memory_unsigned(memory, table + 4 * index, 4);
}

static hs_address find_by_gnu_hash(hs_memory *memory, const hs_exports *exports, const char *name)
{
    uint32_t hash = 5381;
    for (const char *next = name; *next; next++)
        hash = hash * 33 + (uint8_t)*next;
    hs_address table = exports->gnu_hash;
    uint64_t bucket_count = word(memory, table, 0), first = word(memory, table, 1);
    hs_address buckets = table + 16 + 8 * word(memory, table, 2);
    uint64_t index = bucket_count ? word(memory, buckets, hash % bucket_count) : 0;
    for (size_t steps = 0; index && index >= first && steps < CHAIN_LIMIT; steps++, index++) {
        uint64_t link = word(memory, buckets, bucket_count + index - first);
        hs_address found = (link | 1) == (hash | 1) ? match(memory, exports, index, name) : 0;
        if (found || link & 1 || link == 0)
            return found;
    }
    return 0;
}

hs_address hs_exports_find(hs_memory *memory, const hs_exports *exports, const char *name)
{
    if (exports->gnu_hash)
        return find_by_gnu_hash(memory, exports, name);
    /* The classic table gives the count of symbols, and libjvm exports only a few hundred. */
    uint64_t count = word(memory, exports->classic_hash, 1);
    hs_address found = 0;
    for (uint64_t i = 1; !found && i < count && i < CHAIN_LIMIT; i++)
        found = match(memory, exports, i, name);
    return found;
}
