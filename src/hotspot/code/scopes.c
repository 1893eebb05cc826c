#include "hotspot/code/scopes.h"

#include "hotspot/vm/thread_list.h"

#define INLINING_LIMIT 1000
#define LOCK_LIMIT 1000
#define PC_DESC_SEARCH_LIMIT 64
#define INVOCATION_ENTRY_BCI (-1) /* the lowest bci, which is stored as 0 */

typedef enum { FORWARDS, BACKWARDS } search_direction;

/* debugInfo.cpp, MonitorValue. */
static void read_monitors(hs_reader *reader, const hs_code_blob *blob, uint32_t offset,
                          hs_scope_desc *scope)
{
    hs_stream stream = {reader->vm, blob->scopes_data + offset};
    uint32_t count = hs_stream_number(&stream);
    for (uint32_t i = 0; i < count && i < LOCK_LIMIT; i++) {
        hs_monitor_value lock = {.basic_lock = hs_read_location(&stream)};
        lock.owner = hs_read_scope_value(&stream, blob, scope->objects);
        lock.is_eliminated = hs_stream_byte(&stream);
        HS_PUSH(&reader->scratch, scope->monitors, lock);
    }
}

/* scopeDesc.cpp, decode_body. */
static bool read_scopes(hs_reader *reader, hs_address pc_desc, hs_site *site)
{
    hs_vm *vm = reader->vm;
    const hs_code_blob *blob = site->blob;
    uint64_t offset = hs_get(vm, pc_desc, reader->layout->pc_desc_scope_offset);
    const hs_method *outermost = NULL;
    while (offset && site->scopes.count < INLINING_LIMIT) {
        hs_stream stream = {vm, blob->scopes_data + offset};
        offset = hs_stream_number(&stream);
        uint64_t index = hs_stream_number(&stream);
        int64_t bci = (int64_t)hs_stream_number(&stream) + INVOCATION_ENTRY_BCI;
        uint32_t locals = hs_stream_number(&stream);
        hs_stream_number(&stream); /* expressions */
        uint32_t monitors = hs_stream_number(&stream);
        if (!(outermost = hs_method_at(reader, hs_word(vm, blob->metadata + 8 * (index - 1)))))
            return false;
        hs_scope_desc scope = {
            .method = outermost,
            .bci = (int32_t)bci,
            .line = hs_line_at(reader, outermost, bci),
            .locals = locals,
            .objects = (uint32_t)hs_get(vm, pc_desc, reader->layout->pc_desc_objects_offset)};
        if (monitors)
            read_monitors(reader, blob, monitors, &scope);
        if (!HS_PUSH(&reader->scratch, site->scopes, scope))
            return false;
    }
    return offset == 0 && outermost == blob->method;
}

static hs_address pc_of(hs_reader *reader, const hs_code_blob *blob, hs_address pc_desc)
{
    return blob->code + hs_get(reader->vm, pc_desc, reader->layout->pc_desc_pc_offset);
}

/* The first PcDesc with a scope at or after `pc`, or the last one before it. */
static hs_address find_pc_desc(hs_reader *reader, const hs_code_blob *blob, hs_address pc,
                               search_direction direction)
{
    const hs_layout *layout = reader->layout;
    uint64_t count = (blob->pc_descs_end - blob->pc_descs) / layout->pc_desc_size, low = 0;
    for (uint64_t high = count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (pc_of(reader, blob, blob->pc_descs + middle * layout->pc_desc_size) < pc)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint64_t step = 0; step < PC_DESC_SEARCH_LIMIT; step++) {
        uint64_t index = direction == FORWARDS ? low + step : low - 1 - step;
        hs_address pc_desc = blob->pc_descs + index * layout->pc_desc_size;
        if (index < count && hs_get(reader->vm, pc_desc, layout->pc_desc_scope_offset))
            return pc_desc;
    }
    return 0;
}

hs_address hs_next_pc_desc(hs_reader *reader, const hs_code_blob *blob, hs_address pc)
{
    hs_address pc_desc = find_pc_desc(reader, blob, pc, FORWARDS);
    return pc_desc ? pc_of(reader, blob, pc_desc) : 0;
}

hs_address hs_previous_pc_desc(hs_reader *reader, const hs_code_blob *blob, hs_address pc)
{
    hs_address pc_desc = find_pc_desc(reader, blob, pc, BACKWARDS);
    return pc_desc ? pc_of(reader, blob, pc_desc) : 0;
}

static hs_site *read_compiled_site(hs_reader *reader, hs_address pc)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    const hs_code_blob *blob = hs_code_blob_at(reader, pc);
    hs_site *site = blob ? HS_NEW(&reader->scratch, hs_site) : NULL;
    if (!site)
        return NULL;
    site->blob = blob;
    if (!blob->method)
        return site;
    bool is_native = blob->method->routine->is_native_method;
    hs_address pc_desc = is_native ? 0 : find_pc_desc(reader, blob, pc, FORWARDS);
    if (!pc_desc && !is_native)
        pc_desc = find_pc_desc(reader, blob, pc, BACKWARDS);
    if (pc_desc) {
        site->is_exact = pc_of(reader, blob, pc_desc) == pc;
        return read_scopes(reader, pc_desc, site) ? site : NULL;
    }
    site->is_exact = is_native;
    hs_scope_desc only = {.method = blob->method, .line = hs_line_at(reader, blob->method, 0)};
    return HS_PUSH(&reader->scratch, site->scopes, only) ? site : NULL;
}

const hs_site *hs_compiled_site(hs_reader *reader, hs_address pc)
{
    const hs_site *site = hs_map_get(&reader->compiled_sites, pc);
    return site ? site
                : hs_map_put(&reader->scratch, &reader->compiled_sites, pc,
                             read_compiled_site(reader, pc));
}

const hs_site *hs_interpreted_site(hs_reader *reader, hs_address address, hs_address bcp)
{
    HS_READS_CONSTANTS(&reader->vm->memory);
    const hs_method *method = hs_method_at(reader, address);
    if (!method)
        return NULL;
    /* frame.cpp, gc_prologue: for a full collection, JDK 8 turns the pointer into an index. */
    if (bcp < method->code_size && hs_is_collecting(reader->vm))
        bcp += method->code;
    if (method->routine->is_native_method)
        bcp = method->address;
    else if (bcp - method->code >= method->code_size)
        return NULL;
    hs_site *site = hs_map_get(&reader->interpreted_sites, bcp);
    if (site || !(site = HS_NEW(&reader->scratch, hs_site)))
        return site;
    site->is_exact = true;
    hs_scope_desc only = {.method = method,
                          .bci =
                              method->routine->is_native_method ? 0 : (int32_t)(bcp - method->code),
                          .line = hs_line_at(reader, method, (int64_t)(bcp - method->code))};
    return HS_PUSH(&reader->scratch, site->scopes, only)
               ? hs_map_put(&reader->scratch, &reader->interpreted_sites, bcp, site)
               : NULL;
}
