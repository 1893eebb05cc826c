/* Streams JSON. Each call writes one value: a member if `key` is given, else an element. */
#ifndef HS_IO_JSON_WRITER_H
#define HS_IO_JSON_WRITER_H

#include "base/buffer.h"

typedef struct {
    hs_buffer *out;
    bool is_in_page; /* the text goes into a <script> element, so '<' is escaped */
    bool needs_comma;
    bool breaks_line; /* before the next value */
    bool has_key;     /* that of the next value has been written */
} hs_json;

/* `bracket` is one of {}[]. */
void hs_json_open(hs_json *json, const char *key, char bracket);
void hs_json_close(hs_json *json, char bracket);
/* These four write null for what is unknown: no text, a negative number, the address 0. */
void hs_json_string(hs_json *json, const char *key, const char *text);
void hs_json_count(hs_json *json, const char *key, int64_t number);
void hs_json_decimal(hs_json *json, const char *key, double number);
void hs_json_address(hs_json *json, const char *key, uint64_t address);

/* A number as it is spelled; or a string, if JSON has no such number. */
void hs_json_number_text(hs_json *json, const char *key, const char *text);
/* The key of the next value, where that is not our own text. Give the value no key. */
void hs_json_key(hs_json *json, const char *key);
void hs_json_signed(hs_json *json, const char *key, int number);
void hs_json_bool(hs_json *json, const char *key, bool value);

#endif
