/* Assembles dumps from the threads and frames that the parsers find. */
#ifndef HS_PARSE_BUILDER_H
#define HS_PARSE_BUILDER_H

#include "base/map.h"
#include "model/dump.h"
#include "parse/deadlock_report.h"

#define HS_SAVED_THREAD_LIMIT ((size_t)2000000)
#define HS_SAVED_FRAME_LIMIT ((size_t)1000000) /* of one thread */
#define HS_SAVED_DUMP_LIMIT ((size_t)10000)

/* Zero-initialise, and set the first four. */
typedef struct {
    const char *name; /* of the input */
    hs_dump_receiver *receive;
    void *context;
    size_t *dump_count; /* of the whole input */
    const char *pod;    /* "POD/CONTAINER", where the input has the lines of several */
    hs_error *error;
    /* The rest is for the dump in hand. */
    hs_dump *dump;
    hs_arena scratch;
    hs_map routines, identities;
    size_t depth_limit;  /* at which the input says that stacks are cut; or 0 */
    bool has_stack_ends; /* the input says why each stack ends */
    bool is_folded;      /* by our --group */
    bool is_interrupted; /* a stack, by other output */
    hs_thread *owner;    /* of the frames in hand */
    hs_frames frames;
    HS_LIST(hs_lock) locks; /* of the last frame */
    hs_reported_waits reported;
    HS_LIST(struct hs_carried {
        hs_thread *thread;
        int64_t carrier;
    })
    carried;
} hs_builder;

/* The dump in hand, which this starts if there is none. NULL after an error. */
hs_dump *hs_builder_dump(hs_builder *builder);
/* Whether a thread like this one is in the dump already, which means that another has begun. */
bool hs_builder_has_thread(const hs_builder *builder, const hs_thread *thread);
/* Adds a copy, which gets the frames that follow. Its strings are already the dump's. */
hs_thread *hs_builder_add_thread(hs_builder *builder, const hs_thread *thread);
/* Gives the frames so far to their thread. Those that follow go to `owner`, which may be NULL. */
void hs_builder_switch_owner(hs_builder *builder, hs_thread *owner);
void hs_builder_add_frame(hs_builder *builder, hs_frame frame);
void hs_builder_add_lock(hs_builder *builder, hs_lock lock);
/* Links the threads, finds the deadlocks, and hands the dump over if it has any thread. */
void hs_builder_finish(hs_builder *builder, bool is_cut_short);
void hs_builder_free(hs_builder *builder);

#endif
