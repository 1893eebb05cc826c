/* What fills the heap, direct memory or metaspace, as facts of those vital signs. */
#ifndef HS_WAITS_HEAP_CONTENTS_H
#define HS_WAITS_HEAP_CONTENTS_H

#include "model/report.h"

/* Whether one of them is so full that a search of the heap is worth its time. */
bool hs_needs_heap_contents(const hs_dump *dump, const hs_report *vitals);
/* `histogram` has its keepers. */
void hs_add_heap_contents(hs_dump *dump, const hs_report *vitals, const hs_report *histogram);

#endif
