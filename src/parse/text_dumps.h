/* Thread dumps in text, found among whatever else a log holds. */
#ifndef HS_PARSE_TEXT_DUMPS_H
#define HS_PARSE_TEXT_DUMPS_H

#include "base/buffer.h"
#include "parse/builder.h"

/* Zero-initialise, and set `builder`. */
typedef struct {
    hs_builder *builder;
    hs_buffer opening; /* a header whose name has not ended yet, or that may be none */
    /* What the lines before a dump have said. */
    char last_time[40];
    int64_t last_instant, last_number; /* 0 if nothing */
    struct hs_text_progress {
        hs_thread *thread;
        enum { HS_AMONG_THREADS, HS_IN_REPORT, HS_IN_REPEATS } part;
        bool takes_frames, is_after_header, is_double_spaced, expects_trailer, has_title;
        int blank_lines, opening_lines;
    } at;
} hs_text_parser;

/* Whether a dump, or a thread of one, may start within the line. Gives that place, or NULL. */
char *hs_find_text_start(char *line);
/* A log's own time for the line that comes next, which counts if that is a title. */
void hs_note_log_time(hs_text_parser *parser, const char *prefix, const char *line);
/* `line` has lost its log prefix. */
void hs_take_text_line(hs_text_parser *parser, char *line);
/* Ends the dump in hand. */
void hs_end_text(hs_text_parser *parser);

#endif
