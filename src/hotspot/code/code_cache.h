/* The code cache: which blob holds an address, and what its oop maps say. */
#ifndef HS_HOTSPOT_CODE_CODE_CACHE_H
#define HS_HOTSPOT_CODE_CODE_CACHE_H

#include "hotspot/meta/methods.h"

typedef struct {
    hs_address address, end, code, frame_complete;
    uint64_t frame_size; /* in bytes, with the return address */
    char name[48];
    /* The rest is for an nmethod. */
    const hs_method *method;
    bool is_osr;
    hs_address stubs, exception_handler, deopt_handlers[2];
    hs_address records, records_end, scopes, oops, metadata;
    uint64_t original_pc_offset;
} hs_blob;

void hs_read_code_cache(hs_reader *reader);
bool hs_is_in_code_cache(const hs_reader *reader, hs_address pc);
/* NULL outside every blob. */
const hs_blob *hs_blob_at(hs_reader *reader, hs_address pc);
/* Only where there is a safepoint, and so a complete frame. */
bool hs_has_oop_map(hs_reader *reader, const hs_blob *blob, hs_address pc);
/* Where, from its sp, a stub that stands at `pc` keeps its caller's register; or -1. */
int64_t hs_saved_register_offset(hs_reader *reader, const hs_blob *stub, hs_address pc,
                                 uint64_t vm_register);
/* Where, from its sp, the wrapper of a native method that is not static keeps `this`; or -1. */
int64_t hs_native_receiver_offset(hs_reader *reader, const hs_blob *wrapper);

static inline bool hs_is_in_interpreter(const hs_reader *reader, hs_address pc)
{
    return pc >= reader->interpreter_start && pc < reader->interpreter_end;
}

static inline bool hs_is_deopt_handler(const hs_blob *blob, hs_address pc)
{
    return blob->method && !blob->method->routine->is_native_method &&
           (pc == blob->deopt_handlers[0] || pc == blob->deopt_handlers[1]);
}

#endif
