/* Stacks counted in a tree, for flame graphs. */
#ifndef HS_MODEL_PROFILE_H
#define HS_MODEL_PROFILE_H

#include "base/buffer.h"
#include "base/map.h"
#include "model/dump.h"

#define HS_PROFILE_NODE_LIMIT ((size_t)2000000)

typedef struct hs_call hs_call;
struct hs_call {
    const char *label;
    const hs_routine *place; /* for native code that has yet to be named; the label is then NULL */
    hs_call *caller, *first_callee, *next;
    uint64_t total, self;
    bool is_native;
};

/* Zero-initialise. */
struct hs_profile {
    hs_arena arena;
    hs_call root;
    hs_map calls, labels;
    hs_buffer scratch;
    bool is_full, is_partial;
    const char *title;
    HS_LIST(const char *) notes;
};

#define hs_profile_add_note(profile, ...)                                                          \
    HS_PUSH(&(profile)->arena, (profile)->notes, hs_arena_format(&(profile)->arena, __VA_ARGS__))

/* The call in which the thread's stack ends; nothing is counted. Where `is_naming_later`, native
 * frames keep their routines, which must last until hs_profile_name_places. */
hs_call *hs_profile_stack(hs_profile *profile, const hs_thread *thread, bool is_naming_later);
/* The same, and counts it once. */
hs_call *hs_profile_add(hs_profile *profile, const hs_thread *thread, bool is_naming_later);
/* A stack that is only `text` in brackets. */
hs_call *hs_profile_remark(hs_profile *profile, const char *text);
/* Counts more of the stack that ends in `call`. */
void hs_profile_count(hs_call *call, uint64_t samples);
/* Takes out the calls that have no count. No stack may be added afterwards. */
void hs_profile_drop_uncounted(hs_profile *profile);
/* Labels those frames, and merges the ones that turn out to be of one function. */
void hs_profile_name_places(hs_profile *profile);
/* The next in an order where each call comes before its callees, or NULL; `*depth` follows. */
const hs_call *hs_next_call(const hs_call *call, size_t *depth);
/* Frees what it holds, but not itself. */
void hs_profile_clear(hs_profile *profile);
#define HS_AUTO_PROFILE __attribute__((cleanup(hs_profile_clear)))

#endif
