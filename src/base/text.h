/* Small questions about strings, and the encodings that a JVM uses. */
#ifndef HS_BASE_TEXT_H
#define HS_BASE_TEXT_H

#include "base/buffer.h"

#include <string.h>

static inline bool hs_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

/* What follows `prefix` in `text`, or NULL if it does not start so. */
static inline const char *hs_after(const char *text, const char *prefix)
{
    if (*text != *prefix)
        return *prefix ? NULL : text;
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* As strstr, but several times as quick on short lines. `rare` is a character of `word` that is
 * seldom found elsewhere. */
static inline char *hs_find_word(const char *text, const char *word, char rare)
{
    size_t lead = (size_t)(strchr(word, rare) - word);
    for (const char *at = text; (at = strchr(at, rare)); at++)
        if ((size_t)(at - text) >= lead && hs_after(at - lead, word))
            return (char *)at - lead;
    return NULL;
}

bool hs_ends_with(const char *text, const char *suffix);
const char *hs_base_name(const char *path);
/* From the VM's a/b/C to a.b.C. A slash before a digit is a lambda's own. */
void hs_dot_class_name(char *name, size_t length);
/* The value of a string of decimal digits alone, or -1. */
int hs_parse_count(const char *text);
/* Digits, perhaps with a point or a comma. Not strtod, which follows the caller's locale. */
double hs_parse_decimal(const char *text);
/* A part of `text`, a shell pattern for all of it, or a regular expression: people write all three.
 */
bool hs_matches(const char *pattern, const char *text);
/* Cuts the next line out of `*rest`, in place. NULL at the end. */
char *hs_next_line(char **rest);

#define HS_REPLACEMENT_CHARACTER UINT32_C(0xfffd)

/* Decodes one character of UTF-8, or of the JVM's variant of it (NUL in two bytes, surrogate
 * pairs in six), and steps `*text` on. Anything else is a replacement character. */
uint32_t hs_decode_character(const char **text, const char *end);
void hs_add_character(hs_buffer *buffer, uint32_t character);
/* Appends UTF-16 as UTF-8. NUL takes two bytes, so that the result is a C string. */
void hs_add_utf16(hs_buffer *buffer, const uint16_t *units, size_t count);

/* A number that is not negative, with two decimals and a point, whatever the caller's locale. */
typedef struct {
    char text[32];
} hs_decimal_text;
hs_decimal_text hs_decimal(double value);
/* The same, with up to nine decimals where it takes them to keep three digits. */
hs_decimal_text hs_fine_decimal(double value);

#endif
