/* The few frames of a stack that say what its thread is at. */
#ifndef HS_ANALYSIS_KEY_FRAMES_H
#define HS_ANALYSIS_KEY_FRAMES_H

#include "model/thread.h"

#define HS_CALLER_LIMIT 3
#define HS_KEY_FRAME_LIMIT (5 + HS_CALLER_LIMIT)

/* The innermost of the application's own, or else the significant one. `main_class` may be NULL. */
const hs_frame *hs_application_frame(const hs_thread *thread, const char *main_class);
/* The blocking call and its caller, the entry into the library and the application's frame,
 * innermost first; and as that is often a mere helper, the application's next callers. Returns how
 * many there are. */
size_t hs_key_frames(const hs_thread *thread, const char *main_class,
                     const hs_frame *frames[HS_KEY_FRAME_LIMIT]);

#endif
