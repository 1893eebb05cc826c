/* A CodeBlob's oop maps: at each safepoint, which slots of the frame hold references (oopMap.hpp).
 *
 * The maps are sorted by pc. Each is a stream of OopMapValues: a number whose low bits are a type,
 * and whose others are a VMReg. VMRegs number the registers first and then, from stack0 on, the
 * frame's slots of 32 bits. A stub's map also has values of the type callee-saved, each followed by
 * the VMReg that the slot has saved. */
#ifndef HS_HOTSPOT_CODE_OOP_MAPS_H
#define HS_HOTSPOT_CODE_OOP_MAPS_H

#include "hotspot/code/scope_values.h"

/* Only where there is a safepoint, and so a complete frame. */
bool hs_has_oop_map(hs_reader *reader, const hs_code_blob *blob, hs_address pc);
/* Where, from its sp, a stub that stands at `pc` keeps its sender's register; or -1. */
int64_t hs_saved_register_offset(hs_reader *reader, const hs_code_blob *stub, hs_address pc,
                                 uint64_t vm_register);
/* Where, from its sp, the wrapper of a native method that is not static keeps `this`; or -1. */
int64_t hs_native_receiver_offset(hs_reader *reader, const hs_code_blob *wrapper);

/* Replaces `places` with those that hold references in a frame that stands at `pc`. */
void hs_list_oop_places(hs_reader *reader, const hs_code_blob *blob, hs_address pc,
                        hs_scope_values *places);

#endif
