/* Thread dumps in JSON of any dialect, found among whatever else a log holds. */
#ifndef HS_PARSE_JSON_DUMPS_H
#define HS_PARSE_JSON_DUMPS_H

#include "io/json_reader.h"
#include "parse/builder.h"

/* Where a document starts within the line, or NULL. If its brackets were on an earlier line,
 * `*brackets` is what must be fed before that place; otherwise "". */
char *hs_find_json_start(char *line, bool is_first_line, const char **brackets);
/* A reader that gives its threads to `builder`. NULL when memory runs out. */
hs_json_reader *hs_begin_json(hs_builder *builder);
/* Hands over the dump, if there was one, and frees the reader. */
void hs_end_json(hs_builder *builder, hs_json_reader *reader);

#endif
