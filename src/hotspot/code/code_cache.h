/* The code cache: which CodeBlob holds an address.
 *
 * A CodeBlob is a header and a piece of generated code: the interpreter, a stub, or a compiled
 * method, which is called an nmethod (codeBlob.hpp, nmethod.hpp). An nmethod's code is its body,
 * and then its stubs and its handlers for exceptions and deoptimization. */
#ifndef HS_HOTSPOT_CODE_CODE_CACHE_H
#define HS_HOTSPOT_CODE_CODE_CACHE_H

#include "hotspot/code/methods.h"

#define HS_STACK_SLOT_SIZE 4 /* VMRegImpl::stack_slot_size, the unit of offsets in a frame */

typedef struct {
    hs_address address, end, code;
    hs_address frame_complete; /* the end of the prologue */
    uint64_t frame_size;       /* in bytes, with the return address; 0 if it has no fixed frame */
    char name[48];
    /* The rest is for an nmethod. */
    const hs_method *method;
    bool is_osr; /* it is entered from the interpreter, in the middle of a loop */
    hs_address stubs, exception_handler;
    hs_address deopt_handlers[2]; /* the second is for calls of method handles, in some JDKs */
    hs_address pc_descs, pc_descs_end, scopes_data, oops, metadata; /* see scopes.h */
    uint64_t original_pc_offset; /* from sp: where a deoptimized frame keeps its return address */
} hs_code_blob;

void hs_read_code_cache(hs_reader *reader);
bool hs_is_in_code_cache(const hs_reader *reader, hs_address pc);
/* NULL outside every blob. */
const hs_code_blob *hs_code_blob_at(hs_reader *reader, hs_address pc);

static inline bool hs_is_in_interpreter(const hs_reader *reader, hs_address pc)
{
    return pc >= reader->interpreter_start && pc < reader->interpreter_end;
}

static inline bool hs_is_deopt_handler(const hs_code_blob *blob, hs_address pc)
{
    return blob->method && !blob->method->routine->is_native_method &&
           (pc == blob->deopt_handlers[0] || pc == blob->deopt_handlers[1]);
}

#endif
