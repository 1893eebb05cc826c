/* Reads one JSON document as it arrives. Its bulk is expected in lists of objects, the items, of
 * which only one at a time is held as a tree. The rest of it, the outline, is kept whole. */
#ifndef HS_IO_JSON_READER_H
#define HS_IO_JSON_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hs_json_value {
    enum { HS_JSON_NULL, HS_JSON_TEXT, HS_JSON_NESTED } kind; /* numbers and booleans are text */
    bool is_in_array;
    const char *key;
    char *text;
    uint64_t line_hash; /* of an object that hs_json_reader_expect_repeats has kept; else 0 */
    struct hs_json_value *first, *last, *next;
} hs_json_value;

typedef struct hs_json_reader hs_json_reader;
/* `item` lasts until the call returns. False stops the reading. */
typedef bool hs_json_item_receiver(void *context, const hs_json_value *item);

/* An item is an object in an array called `list_key`, or in the outermost array. NULL when memory
 * runs out. */
hs_json_reader *hs_json_reader_create(const char *list_key, hs_json_item_receiver *receive,
                                      void *context);
/* Within the items, arrays of that name have an object on each line, and most lines come again.
 * Those are parsed once, and share their members, which must then not be changed. */
void hs_json_reader_expect_repeats(hs_json_reader *reader, const char *array_key);
/* Readies it for another document. False when memory runs out. */
bool hs_json_reader_restart(hs_json_reader *reader);
/* False once the document has ended, turns out to be no JSON, or is beyond a limit. */
bool hs_json_reader_feed(hs_json_reader *reader, const char *text, size_t length);
/* The document so far, without its items; NULL before it begins. It lasts as long as the reader. */
const hs_json_value *hs_json_reader_outline(const hs_json_reader *reader);
bool hs_json_reader_has_ended(const hs_json_reader *reader);
/* Of the text that it ended in. */
size_t hs_json_reader_bytes_taken(const hs_json_reader *reader);
/* The limit that stopped it, in words: "32 levels of nesting". Or NULL. */
const char *hs_json_reader_limit_met(const hs_json_reader *reader);
void hs_json_reader_free(hs_json_reader *reader);

/* Each accepts NULL, and gives NULL, `otherwise` or false for what is absent. */
const hs_json_value *hs_json_member(const hs_json_value *object, const char *key);
char *hs_json_text(const hs_json_value *object, const char *key);
int64_t hs_json_integer(const hs_json_value *object, const char *key, int64_t otherwise);
bool hs_json_flag(const hs_json_value *object, const char *key);
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define HS_JSON_EACH(item, object, key)                                                            \
    for (const hs_json_value *item =                                                               \
             hs_json_member(object, key) ? hs_json_member(object, key)->first : NULL;              \
         item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

#endif
