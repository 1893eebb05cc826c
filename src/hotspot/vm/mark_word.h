/* The first word of every object (markWord.hpp; markOop.hpp up to JDK 13).
 *
 * Its lowest two bits tell what the rest is:
 *
 *   01  unlocked  the header: from the bottom up, an age, the identity hash, and with compact
 *                 headers the narrow Klass
 *   00  locked    with stack locking, the address of a BasicLock in the owner's stack, which keeps
 *                 the header; with lightweight locking the header, and the owner has the object on
 *                 its lock stack
 *   10  monitor   the address of an ObjectMonitor, which keeps the header; or, where a table leads
 *                 to the monitors, the header
 *   11  marked    by a collector: the address of the object's new copy
 *
 * Up to JDK 17, 101 in the lowest three bits means biased: the rest is a JavaThread, above an age
 * and an epoch. */
#ifndef HS_HOTSPOT_VM_MARK_WORD_H
#define HS_HOTSPOT_VM_MARK_WORD_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    HS_MARK_LOCKED = 0,
    HS_MARK_UNLOCKED = 1,
    HS_MARK_MONITOR = 2,
    HS_MARK_MARKED = 3
} hs_mark_state;

#define HS_MARK_SIZE 8
#define HS_MARK_LOCK_MASK UINT64_C(3)
#define HS_MARK_BIASED_LOCK_MASK UINT64_C(7)
#define HS_MARK_BIASED_LOCK_PATTERN UINT64_C(5)
#define HS_MARK_BELOW_BIASED_THREAD UINT64_C(0x3ff)
#define HS_MARK_HASH_MASK UINT64_C(0x7fffffff) /* after the shift that the tables give */

static inline hs_mark_state hs_state_of_mark(uint64_t mark)
{
    return (hs_mark_state)(mark & HS_MARK_LOCK_MASK);
}

static inline bool hs_mark_is_biased(uint64_t mark)
{
    return (mark & HS_MARK_BIASED_LOCK_MASK) == HS_MARK_BIASED_LOCK_PATTERN;
}

/* Unlocked, and not biased. */
static inline bool hs_mark_is_neutral(uint64_t mark)
{
    return (mark & HS_MARK_BIASED_LOCK_MASK) == HS_MARK_UNLOCKED;
}

/* The BasicLock or ObjectMonitor, in a state that has one. */
static inline uint64_t hs_pointer_in_mark(uint64_t mark)
{
    return mark & ~HS_MARK_LOCK_MASK;
}

#endif
