/* Sorting by an unsigned 64-bit key. */
#ifndef HS_BASE_SORT_H
#define HS_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* The key is the first member of each item. The macros below check that. */
void hs_sort_by_key(void *items, size_t count, size_t size);
void hs_sort_pointers_by_key(void *pointers, size_t count);

#define HS_CHECK_SORT_KEY(item, key)                                                               \
    _Static_assert(offsetof(__typeof__(item), key) == 0 && sizeof((item).key) == sizeof(uint64_t), \
                   "the key must be the first member, and have 64 bits")

/* Sorts an HS_LIST of structs by their member `key`. */
#define HS_SORT(list, key)                                                                         \
    do {                                                                                           \
        HS_CHECK_SORT_KEY(*(list).items, key);                                                     \
        hs_sort_by_key((list).items, (list).count, sizeof *(list).items);                          \
    } while (0)

/* The same for a list of pointers to structs. */
#define HS_SORT_POINTERS(list, key)                                                                \
    do {                                                                                           \
        HS_CHECK_SORT_KEY(**(list).items, key);                                                    \
        hs_sort_pointers_by_key((list).items, (list).count);                                       \
    } while (0)

static inline void hs_sort_numbers(uint64_t *numbers, size_t count)
{
    hs_sort_by_key(numbers, count, sizeof *numbers);
}

#endif
