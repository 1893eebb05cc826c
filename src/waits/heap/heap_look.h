/* One look into the heap on behalf of a dump, while the JVM runs on. A thread that is stuck stays
 * as it is, so this needs no pause. */
#ifndef HS_WAITS_HEAP_HEAP_LOOK_H
#define HS_WAITS_HEAP_HEAP_LOOK_H

#include "analysis/libraries.h"
#include "hotspot/vm/java_thread.h"
#include "model/dump.h"
#include "waits/heap/field_paths.h"

typedef struct {
    hs_address object;
    size_t frame; /* the index of the one that has it */
} hs_frame_root;

/* A thread of the dump, as it is now. */
typedef struct {
    hs_thread *thread;
    const hs_thread *now;
    hs_address java_thread;       /* 0 for a virtual one */
    bool is_unmoved;              /* its frames are those of the dump */
    HS_LIST(hs_frame_root) roots; /* innermost first; none if it is idle */
    hs_addresses klasses;         /* of the application's frames */
    bool will_read_static;        /* one of those reads a static field further on */
    bool is_retrying;             /* as in `hs_thread` */
    uint64_t fingerprint;         /* of the memory of a virtual thread's frames */
    hs_resource *resource;        /* what it waits on */
} hs_seen_thread;

typedef struct {
    hs_resource *resource;
    const hs_wait_rule *rule;
    hs_address object;
    size_t waiters;
} hs_awaited;

typedef HS_LIST(hs_awaited *) hs_awaited_list;

/* All but the resources is in the reader's scratch arena. */
typedef struct {
    hs_reader *reader;
    hs_dump *dump;
    bool wants_values, is_live, has_seen_all;
    hs_map threads; /* the dump's, by id */
    HS_LIST(hs_seen_thread *) seen;
    hs_map awaited_by_identity;
    hs_awaited_list awaited, executors;
    hs_map opaque_classes;
    hs_map bytecodes; /* by method */
} hs_heap_look;

#endif
