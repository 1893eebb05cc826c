/* The parts of the list of the busiest threads, which a screen of `top` puts together anew. */
#ifndef HS_RENDER_BUSIEST_H
#define HS_RENDER_BUSIEST_H

#include "render/writer.h"

/* A screen has less space between the columns, and a narrow one leaves out the id and the state. */
typedef enum { HS_LIST_PIPED, HS_LIST_ON_SCREEN, HS_LIST_NARROW } hs_list_layout;

/* These three add no newline. */
void hs_add_busiest_title(hs_buffer *out, const hs_dump *dump);
void hs_add_busiest_heading(hs_buffer *out, hs_list_layout layout);
void hs_add_busiest_row(hs_buffer *out, const hs_thread *thread, hs_list_layout layout);
/* It uses CPU, or waits on something, or the view has asked for it. */
bool hs_is_worth_listing(const hs_thread *thread, const hs_view *view);
/* The heading, and each thread with its stack. */
void hs_render_busiest_list(const hs_dump *dump, hs_writer *writer);

#endif
