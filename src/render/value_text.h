/* Values as text. */
#ifndef HS_RENDER_VALUE_TEXT_H
#define HS_RENDER_VALUE_TEXT_H

#include "render/writer.h"

/* On one line. With a `quote`, that and the backslash are escaped too. */
void hs_add_escaped(hs_buffer *out, const char *text, char quote);
/* Without its name, its members or a newline. */
void hs_add_value(hs_buffer *out, const hs_value *value);
/* A line for each, to stand under their frame. */
void hs_add_locals(hs_buffer *out, const hs_value *first);
/* A line for it, and an indented one for each member. */
void hs_add_value_tree(hs_writer *writer, const hs_value *value);

#endif
