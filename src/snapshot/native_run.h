/* A run of native frames, from some position to Java code or to the root. */
#ifndef HS_SNAPSHOT_NATIVE_RUN_H
#define HS_SNAPSHOT_NATIVE_RUN_H

#include "hotspot/vm/reader.h"
#include "native/unwind.h"

typedef struct {
    const hs_native_location *location; /* NULL where frames are missing */
    hs_address sp;
} hs_native_frame;

typedef HS_LIST(hs_native_frame) hs_native_frames;

/* Appends the frames. True if they end at Java code, where `*position` then is. */
bool hs_unwind_native_run(hs_native *native, hs_reader *reader, hs_native_position *position,
                          hs_native_frames *frames);
/* Its name and line are there once hs_name_locations has run. */
hs_frame hs_model_frame(const hs_native_frame *frame);

#endif
