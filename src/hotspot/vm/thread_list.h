/* The VM's list of Java threads, and whether it is collecting. */
#ifndef HS_HOTSPOT_VM_THREAD_LIST_H
#define HS_HOTSPOT_VM_THREAD_LIST_H

#include "hotspot/vm/vm.h"

typedef HS_LIST(hs_address) hs_addresses;

/* The JavaThreads, in the order of jstack. False if the list breaks off. */
bool hs_java_thread_addresses(hs_vm *vm, hs_arena *arena, hs_addresses *threads);
/* A collection is under way that stops the world, and may have objects half moved. */
bool hs_is_collecting(hs_vm *vm);
uint64_t hs_collection_count(hs_vm *vm);
uint64_t hs_full_collection_count(hs_vm *vm);

#endif
