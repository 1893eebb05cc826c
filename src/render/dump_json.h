/* The parts of JSON that dumps, findings and the page share. */
#ifndef HS_RENDER_DUMP_JSON_H
#define HS_RENDER_DUMP_JSON_H

#include "analysis/findings.h"
#include "io/json_writer.h"

void hs_json_frame_members(hs_json *json, const hs_frame *frame);
void hs_json_names(hs_json *json, const char *key, const hs_thread_set *threads);
void hs_json_ids(hs_json *json, const char *key, const hs_thread_set *threads);
/* The members "time" and "instant". */
void hs_json_time(hs_json *json, const hs_dump *dump);
/* An array of them, and of `last` unless that is NULL. */
void hs_json_sentences(hs_json *json, const char *key, const hs_sentences *sentences,
                       const char *last);
/* Its first thread, and if `is_counted` how many it stands for. */
void hs_json_group(hs_json *json, const hs_group *group, bool is_counted);

/* Its own and its dump's, as elements of an open array. */
void hs_json_notes(hs_json *json, const hs_jvm_analysis *jvm);

/* Cuts its times and shares to the digits that JSON keeps, so that it gives the very findings that
 * it will give when it is read again. */
void hs_round_as_stored(hs_dump *dump);

#endif
