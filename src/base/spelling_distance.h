/* How far a word is from the one that may have been meant. */
#ifndef HS_BASE_SPELLING_DISTANCE_H
#define HS_BASE_SPELLING_DISTANCE_H

#include <stddef.h>

#define HS_WORD_LIMIT 64

/* The count of letters to add, drop, change or swap with the next, whatever their case. Only the
 * last HS_WORD_LIMIT letters of each count. */
size_t hs_edit_distance(const char *from, size_t from_length, const char *to, size_t to_length);

#endif
