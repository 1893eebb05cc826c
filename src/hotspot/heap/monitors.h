/* Mark words and ObjectMonitors: who holds an object's lock. */
#ifndef HS_HOTSPOT_HEAP_MONITORS_H
#define HS_HOTSPOT_HEAP_MONITORS_H

#include "hotspot/vm/java_thread.h"

hs_address hs_monitor_object(hs_reader *reader, hs_address monitor);
bool hs_owns_monitor(hs_reader *reader, const hs_java_thread *thread, hs_address monitor);
typedef enum {
    HS_NOT_HELD, /* or not provably */
    HS_HELD,
    HS_BIASED, /* towards the thread, whether it holds the lock now or did so before */
} hs_hold;

/* What the mark word and the thread's lock stack show. `basic_lock` is the frame's slot for it. */
hs_hold hs_find_hold(hs_reader *reader, const hs_java_thread *thread, hs_address object,
                     hs_address basic_lock);
/* Whether a lock that one of its frames lists is in fact still, or again, to be had. */
bool hs_awaits_lock(hs_reader *reader, const hs_java_thread *thread, hs_address object);
/* The same for a lock that an older frame has taken, which only Object.wait gives up. */
bool hs_has_released_lock(hs_reader *reader, const hs_java_thread *thread, hs_address object);

#endif
