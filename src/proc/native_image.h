/* Recognising programs that GraalVM compiled ahead of time. */
#ifndef HS_PROC_NATIVE_IMAGE_H
#define HS_PROC_NATIVE_IMAGE_H

#include "proc/process.h"

bool hs_is_native_image(const hs_process *process);

#endif
