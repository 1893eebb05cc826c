/* Stepping from a native frame to its caller, by the library's call-frame information. */
#ifndef HS_NATIVE_UNWIND_H
#define HS_NATIVE_UNWIND_H

#include "native/library.h"

typedef struct {
    hs_registers registers; /* 0 where a value is not known */
    bool is_at_call;        /* the pc is a return address */
    bool is_sp_too_low; /* perhaps: it was found by a frame record, which locals may lie above */
} hs_native_position;

typedef enum {
    HS_STEP_TAKEN,
    HS_STEP_SKIPPED, /* to some caller further out, by the frame pointer */
    HS_STEP_ROOT,
    HS_STEP_FAILED,
} hs_native_step;

/* `location` is that of the position's pc. */
hs_native_step hs_step_native(hs_native *native, const hs_native_location *location,
                              hs_native_position *position);
/* The signal whose handler returns to the frame at `sp`, or 0. */
int hs_signal_of_frame(hs_native *native, hs_address sp);

#endif
