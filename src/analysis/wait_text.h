/* What a thread waits on, in words. */
#ifndef HS_ANALYSIS_WAIT_TEXT_H
#define HS_ANALYSIS_WAIT_TEXT_H

#include "analysis/wait_graph.h"
#include "base/buffer.h"

/* "reading from 10.0.4.7:5432", "waiting for a ReentrantLock", "sleeping" */
void hs_add_doing(hs_buffer *out, const hs_thread *thread, hs_resource_kind kind);
/* "a ReentrantLock", "a connection of the HikariCP pool "orders"" */
void hs_add_awaited(hs_buffer *out, const hs_thread *thread, hs_resource_kind kind);
/* What more is known, each part after a comma: ", with no timeout, for 14 min". `seconds` is for
 * how long it has waited, if that is positive. */
void hs_add_wait_details(hs_buffer *out, const hs_thread *thread, double seconds);
/* All of that, on one line. `node` may be NULL. */
void hs_add_situation(hs_buffer *out, const hs_thread *thread, const hs_node *node);
/* "a", "a and b", "http-nio-8080-exec-* (25) and 3 more" */
void hs_add_thread_names(hs_buffer *out, const hs_thread_set *threads);

#endif
