/* The look-ahead, told where a piece of HotSpot's code ends and where its safepoints are. */
#ifndef HS_HOTSPOT_STACK_CODE_REGIONS_H
#define HS_HOTSPOT_STACK_CODE_REGIONS_H

#include "arch/lookahead.h"
#include "hotspot/code/code_cache.h"

/* Each moves the emulator on, as hs_look_ahead does. */
hs_landmark hs_look_ahead_in_blob(hs_reader *reader, const hs_code_blob *blob,
                                  hs_emulator *emulator);
hs_landmark hs_look_ahead_in_interpreter(hs_reader *reader, hs_emulator *emulator);
hs_landmark hs_look_ahead_in_native_code(hs_reader *reader, hs_emulator *emulator);

#endif
