/* Reading a dump out of a target, whatever its kind. */
#ifndef HS_QUERY_READING_H
#define HS_QUERY_READING_H

#include "hotspot/threads/synchronizers.h"
#include "hotspot/threads/virtual_threads.h"
#include "model/dump.h"
#include "native/library.h"

typedef struct {
    unsigned flags;
    hs_target *target;
    hs_vm *vm;
    hs_dump *dump;
    hs_reader reader;
    hs_java_threads threads;
    bool is_list_whole;
    hs_lock_search locks;
    hs_native native;
    bool is_naming_later; /* its places */
    hs_virtual_classes virtual_classes;
    hs_threads virtual_threads;
} hs_reading;

/* `reading` is zero apart from its flags and target. Close it whatever the outcome. */
hs_error *hs_reading_open(hs_reading *reading, hs_source source);
/* Closes the target too. */
void hs_reading_close(hs_reading *reading);
#define HS_AUTO_READING __attribute__((cleanup(hs_reading_close)))

/* Empties the dump, and what the reader has cached. */
void hs_reading_restart(hs_reading *reading);
/* Empties the dump, and reads the Java threads from memory as the cache has it. */
void hs_read_threads(hs_reading *reading, int64_t deadline);
void hs_read_listed_threads(hs_reading *reading);
/* Finds what does not change, once the threads have been read. */
void hs_prepare_heap(hs_reading *reading);
/* The rest of what can change: it must be read while the same freeze lasts. */
void hs_read_heap(hs_reading *reading);
/* A gap that the JVM's own dump would not have. */
void hs_add_shortfall(hs_dump *dump, const char *gap);
/* Adds a thread of which only the system knows. NULL when memory runs out. */
hs_thread *hs_add_foreign_thread(hs_dump *dump, const hs_os_thread *os);
/* What can be read at leisure. Hands the dump over. `instant` is when it was taken. */
hs_error *hs_reading_finish(hs_reading *reading, int64_t instant, hs_dump **dump);

#endif
