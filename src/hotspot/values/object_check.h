/* Whether an object starts at an address that a user gave. */
#ifndef HS_HOTSPOT_VALUES_OBJECT_CHECK_H
#define HS_HOTSPOT_VALUES_OBJECT_CHECK_H

#include "hotspot/vm/java_thread.h"

/* By its header, and by the parts of the heap that are in use. */
bool hs_may_be_object(hs_reader *reader, const hs_java_threads *threads, hs_address address);
/* Whether parsing the heap up to there shows it to lie within another. That may take a while. */
bool hs_is_within_object(hs_reader *reader, const hs_java_threads *threads, hs_address address);
/* Up to JDK 23, ZGC may map the heap once for each colour, and a dump prints the one of its time.
 */
hs_address hs_recolour_address(const hs_reader *reader, hs_address address);

#endif
