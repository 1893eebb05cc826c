/* The Java threads of a VM. */
#ifndef HS_HOTSPOT_THREADS_PLATFORM_THREADS_H
#define HS_HOTSPOT_THREADS_PLATFORM_THREADS_H

#include "hotspot/vm/java_thread.h"
#include "hotspot/vm/thread_list.h"

/* Lists the threads, with no model yet. False if the VM's list breaks off. */
bool hs_read_thread_list(hs_reader *reader, hs_java_threads *threads);
/* The same for some JavaThreads only. */
void hs_read_thread_structs(hs_reader *reader, const hs_addresses *addresses,
                            hs_java_threads *threads);
/* The same for one, with the index that the first of these makes in the scratch arena. */
hs_map hs_index_os_threads(hs_reader *reader);
hs_java_thread hs_read_java_thread(hs_reader *reader, hs_address address, const hs_map *os_threads);
/* Gives each its model, with its stack and what it waits for. */
void hs_walk_stacks(hs_reader *reader, hs_java_threads *threads);
/* Reads all that hs_walk_stacks would, apart from constants. Most stacks are only copied. */
void hs_touch_stacks(hs_reader *reader, hs_java_threads *threads);
/* Fills in the part of a header that comes from the system and from HotSpot's OSThread. Either of
 * `address`, a HotSpot Thread, and `os` may be missing. */
void hs_describe_os_thread(hs_vm *vm, hs_address address, const hs_os_thread *os, hs_thread *model);
/* The pthread_t of a HotSpot Thread, or 0. */
hs_address hs_pthread_of(hs_vm *vm, hs_address address);
/* Its id in the JVM's own namespace; 0 if it has none yet. */
pid_t hs_os_id_of(hs_vm *vm, hs_address address);

#endif
