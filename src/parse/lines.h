/* The lines of a saved file, as UTF-8, whatever its encoding, line ends and compression. */
#ifndef HS_PARSE_LINES_H
#define HS_PARSE_LINES_H

#include "io/inflate.h"

#define HS_LINE_LIMIT ((size_t)1 << 20)

typedef struct {
    char *text; /* ends with a NUL; the receiver may change it */
    size_t length;
    bool is_continued; /* it goes on in the next piece, for it is longer than the limit */
} hs_line;

typedef hs_error *hs_line_receiver(void *context, hs_line line);

hs_error *hs_read_lines(hs_inflater *input, hs_line_receiver *receive, void *context);
/* Cuts up `text`, which has room for a NUL after `length` bytes. */
hs_error *hs_split_lines(char *text, size_t length, hs_line_receiver *receive, void *context);

#endif
