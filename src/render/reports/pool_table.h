/* The use of CPU by each pool: the threads whose names differ only in numbers. */
#ifndef HS_RENDER_REPORTS_POOL_TABLE_H
#define HS_RENDER_REPORTS_POOL_TABLE_H

#include "render/writer.h"

/* A heading and at most `limit` pools, or nothing if there is none. Returns the count of lines. */
size_t hs_render_pools(hs_writer *writer, const hs_thread_set *threads, size_t limit,
                       size_t columns, bool is_narrow);

#endif
