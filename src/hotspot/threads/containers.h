/* Finding virtual threads as the JDK does: through its thread containers. */
#ifndef HS_HOTSPOT_THREADS_CONTAINERS_H
#define HS_HOTSPOT_THREADS_CONTAINERS_H

#include "hotspot/threads/hashed_sets.h"
#include "hotspot/vm/java_thread.h"
#include "hotspot/vm/thread_list.h"

/* Classes of the JDK, which never move or unload; 0 for one that is not loaded yet. */
typedef struct {
    hs_address containers, tracking_root, virtual_thread, continuation;
} hs_virtual_classes;

typedef enum { HS_VIRTUAL_USE_UNKNOWN, HS_VIRTUAL_UNUSED, HS_VIRTUAL_USED } hs_virtual_use;

/* Whether the JVM has ever made a virtual thread. */
hs_virtual_use hs_find_virtual_use(hs_reader *reader);
/* Searches all classes, so do it while the JVM runs. */
hs_virtual_classes hs_find_virtual_classes(hs_reader *reader);
/* Whether threads that were started directly are in a container too. */
bool hs_tracks_all_threads(hs_reader *reader, const hs_virtual_classes *classes);

/* The way to a thread has a hash at each level: of its container, of itself there, and of itself in
 * a scope of that thread. One that lies deeper shares the way of its ancestor. */
#define HS_MEMBER_LEVELS 3

typedef struct {
    hs_address object;
    uint32_t hashes[HS_MEMBER_LEVELS];
    uint32_t levels; /* those that it has */
} hs_listed_thread;

/* Zero-initialise, and set the arena. */
typedef struct {
    hs_arena *arena;
    HS_LIST(hs_listed_thread) list;
    hs_map owners;                   /* those whose scopes are in it, and whether they are whole */
    size_t counts[HS_MEMBER_LEVELS]; /* of what was found at each level */
} hs_thread_listing;

/* Some of the threads, named in a way that outlasts collections. Zero stands for all. */
typedef struct {
    hs_hash_class levels[HS_MEMBER_LEVELS];
} hs_thread_part;

typedef HS_LIST(hs_thread_part) hs_thread_parts;

/* The members that have the first so many of these hashes. */
hs_thread_part hs_part_with(const uint32_t hashes[HS_MEMBER_LEVELS], uint32_t levels);
/* Whether the scopes of platform threads belong to it. */
bool hs_has_platform_scopes(const hs_thread_part *part);

/* These add Thread objects, in no order, and perhaps twice. False if a set could not be read. */
bool hs_list_contained_threads(hs_reader *reader, const hs_virtual_classes *classes,
                               const hs_java_threads *platform, const hs_thread_part *part,
                               hs_thread_listing *members);
/* Those of the structured scopes that `owner` has opened: nothing else lists them. */
bool hs_list_scoped_threads(hs_reader *reader, hs_listed_thread owner, const hs_thread_part *part,
                            hs_thread_listing *members);

#endif
