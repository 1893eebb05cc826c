#include "hotspot/stack/code_regions.h"

#include "hotspot/code/oop_maps.h"
#include "hotspot/cpu/cpu_list.h"

typedef struct {
    hs_reader *reader;
    const hs_hotspot_cpu *cpu;
    const hs_code_blob *blob;
} blob_region;

static bool is_in_blob(void *context, hs_address pc)
{
    const hs_code_blob *blob = ((const blob_region *)context)->blob;
    return pc >= blob->code && pc < blob->end;
}

/* A poll has its oop map at its own address, and a call at its return address. To deoptimize, JDK
 * 19 and later put a trap there (nmethod.cpp, make_deoptimized). */
static bool is_at_oop_map(void *context, hs_address pc, const hs_instruction *instruction)
{
    const blob_region *region = context;
    if (instruction->flow == HS_FLOW_CALL)
        return hs_has_oop_map(region->reader, region->blob, pc + instruction->length);
    return (region->cpu->may_be_poll(instruction) || instruction->flow == HS_FLOW_TRAP) &&
           hs_has_oop_map(region->reader, region->blob, pc);
}

hs_landmark hs_look_ahead_in_blob(hs_reader *reader, const hs_code_blob *blob,
                                  hs_emulator *emulator)
{
    blob_region context = {reader, hs_hotspot_cpu_of(emulator->arch), blob};
    hs_code_region region = {.kind = HS_REGION_GENERATED,
                             .contains = is_in_blob,
                             .is_safepoint = blob->method ? is_at_oop_map : NULL,
                             .context = &context};
    return hs_look_ahead(&region, emulator);
}

static bool is_in_interpreter(void *reader, hs_address pc)
{
    return hs_is_in_interpreter(reader, pc);
}

hs_landmark hs_look_ahead_in_interpreter(hs_reader *reader, hs_emulator *emulator)
{
    hs_code_region region = {
        .kind = HS_REGION_INTERPRETER, .contains = is_in_interpreter, .context = reader};
    return hs_look_ahead(&region, emulator);
}

static bool is_in_native_code(void *reader, hs_address pc)
{
    return !hs_is_in_code_cache(reader, pc);
}

hs_landmark hs_look_ahead_in_native_code(hs_reader *reader, hs_emulator *emulator)
{
    hs_code_region region = {
        .kind = HS_REGION_NATIVE, .contains = is_in_native_code, .context = reader};
    return hs_look_ahead(&region, emulator);
}
