/* What a java.lang.Thread says of itself. */
#ifndef HS_HOTSPOT_THREADS_THREAD_OBJECT_H
#define HS_HOTSPOT_THREADS_THREAD_OBJECT_H

#include "hotspot/vm/reader.h"

/* javaThreadStatus.hpp: the values of threadStatus, which are made of JVMTI's state bits. */
enum {
    HS_STATUS_NEW = 0,
    HS_STATUS_TERMINATED = 0x2,
    HS_STATUS_RUNNABLE = 0x5,
    HS_STATUS_SLEEPING = 0xe1,
    HS_STATUS_WAITING = 0x191,
    HS_STATUS_WAITING_TIMED = 0x1a1,
    HS_STATUS_PARKED = 0x291,
    HS_STATUS_PARKED_TIMED = 0x2a1,
    HS_STATUS_BLOCKED = 0x401
};

/* VirtualThread.java: the number of its last state. */
enum { HS_VIRTUAL_TERMINATED = 99 };

/* Fills in the name, number, priority, daemon flag and state. */
void hs_describe_thread_object(hs_reader *reader, hs_address object, hs_thread *model);
/* Sets the state from a java.lang.Thread's threadStatus. */
void hs_set_thread_status(hs_thread *model, int64_t status);
int64_t hs_thread_number(hs_reader *reader, hs_address object);
/* NULL while the thread lives. */
const char *hs_name_if_ended(hs_reader *reader, hs_address object);
hs_address hs_park_blocker(hs_reader *reader, hs_address object);
/* The Thread that holds a java.util.concurrent lock; 0 if none does, or `object` is no such. */
hs_address hs_synchronizer_owner(hs_reader *reader, hs_address object);

#define HS_SYNCHRONIZER_CLASS "java.util.concurrent.locks.AbstractOwnableSynchronizer"
/* The park blocker of a Thread if a thread could hold it, or 0. */
hs_address hs_ownable_park_blocker(hs_reader *reader, hs_address object);
/* Where a platform Thread has its status, which takes four bytes; or 0. */
hs_address hs_thread_status_slot(hs_reader *reader, hs_address object);

#endif
