/* Dumps that tests build by hand. */
#ifndef TESTS_UNIT_DUMPS_H
#define TESTS_UNIT_DUMPS_H

#include "model/dump.h"

#define OBJECT "java.lang.Object"
#define REENTRANT_LOCK "java.util.concurrent.locks.ReentrantLock$NonfairSync"
#define READ_WRITE_LOCK "java.util.concurrent.locks.ReentrantReadWriteLock$NonfairSync"

/* Of JDK 17, with lock data and no threads. */
hs_dump *new_dump(void);
/* `stack` is "a.B.inner a.B.outer"; a star after a method makes it native. Ids count from 1. */
hs_thread *add_thread(hs_dump *dump, const char *name, const char *state, const char *stack);
/* Lists a lock under the thread's top frame. */
void add_lock(hs_dump *dump, hs_thread *thread, hs_lock_role role, uint64_t address,
              const char *class_name);
/* Links the owners and finds the deadlocks, as each source does last. It may be repeated. */
void link_dump(hs_dump *dump);

#endif
