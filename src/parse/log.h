/* Strips what a log put before each line, and sends the rest to the parser for text or JSON. */
#ifndef HS_PARSE_LOG_H
#define HS_PARSE_LOG_H

#include "parse/json_dumps.h"
#include "parse/lines.h"
#include "parse/text_dumps.h"

typedef struct {
    hs_builder builder;
    hs_text_parser text;
    hs_json_reader *json;
    /* A prefix is learnt where a dump starts. Times and names vary in it; the count of words does
     * not. */
    size_t prefix_words, prefix_tail;
    bool has_begun, is_continued;
} hs_log_parser;

/* `parser` is zero. Its dumps go where those of `like` go. */
void hs_open_log(hs_log_parser *parser, const hs_builder *like);
hs_error *hs_take_log_line(hs_log_parser *parser, hs_line line);
/* Ends the dump in hand, unless there is an `error`. Gives that, or its own. */
hs_error *hs_close_log(hs_log_parser *parser, hs_error *error);

#endif
