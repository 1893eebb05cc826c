/* The VM's list of Java threads, and whether it is collecting. */
#ifndef HS_HOTSPOT_VM_THREAD_LIST_H
#define HS_HOTSPOT_VM_THREAD_LIST_H

#include "hotspot/vm/vm.h"

typedef HS_LIST(hs_address) hs_addresses;

/* The JavaThreads, in the order of jstack. False if the list breaks off. */
bool hs_java_thread_addresses(hs_vm *vm, hs_arena *arena, hs_addresses *threads);
/* Gives the thread that follows one in the list, if that is known without reading; else 0. */
typedef hs_address hs_known_link(const void *context, hs_address thread);
/* The same as above. Up to JDK 12 the list runs through the threads, so each link costs a page. */
bool hs_list_with_known_links(hs_vm *vm, hs_arena *arena, hs_addresses *threads,
                              hs_known_link *known_link, const void *context);
/* A collection is under way that stops the world, and may have objects half moved. */
bool hs_is_collecting(hs_vm *vm);
uint64_t hs_collection_count(hs_vm *vm);
uint64_t hs_full_collection_count(hs_vm *vm);

#endif
