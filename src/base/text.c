#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

bool hs_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && hs_equal(text + length - suffix_length, suffix);
}

const char *hs_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int hs_parse_count(const char *text)
{
    int value = 0;
    for (const char *digit = text; *digit; digit++) {
        if (*digit < '0' || *digit > '9' || value > (INT_MAX - (*digit - '0')) / 10)
            return -1;
        value = value * 10 + (*digit - '0');
    }
    return *text ? value : -1;
}

char *hs_next_line(char **rest)
{
    return *rest && **rest ? strsep(rest, "\n") : NULL;
}

static bool is_high_surrogate(uint32_t unit)
{
    return unit >= 0xd800 && unit < 0xdc00;
}

static bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xdc00 && unit < 0xe000;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* 0 for a byte that cannot lead a sequence. */
static int count_continuation_bytes(uint32_t lead)
{
    if (lead < 0xc0 || lead >= 0xf8)
        return 0;
    return 1 + (lead >= 0xe0) + (lead >= 0xf0);
}

static uint32_t decode_sequence(const char **text, const char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80)
        return lead;
    int more = count_continuation_bytes(lead);
    if (more == 0 || end - *text < more)
        return HS_REPLACEMENT_CHARACTER;
    uint32_t value = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        uint32_t next = (uint8_t)(*text)[i];
        if ((next & 0xc0) != 0x80)
            return HS_REPLACEMENT_CHARACTER;
        value = value << 6 | (next & 0x3f);
    }
    *text += more;
    bool jvm_nul = more == 1 && value == 0;
    return (value >= least[more] && value <= 0x10ffff) || jvm_nul ? value
                                                                  : HS_REPLACEMENT_CHARACTER;
}

uint32_t hs_decode_character(const char **text, const char *end)
{
    uint32_t first = decode_sequence(text, end);
    if (is_high_surrogate(first) && *text < end) {
        const char *rest = *text;
        uint32_t second = decode_sequence(&rest, end);
        if (is_low_surrogate(second)) {
            *text = rest;
            return join_surrogates(first, second);
        }
    }
    return is_high_surrogate(first) || is_low_surrogate(first) ? HS_REPLACEMENT_CHARACTER : first;
}

void hs_add_character(hs_buffer *buffer, uint32_t character)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    /* The count of bytes after the first. NUL has one, as in the JVM. */
    size_t more = character == 0 || character >= 0x80;
    more += character >= 0x800;
    more += character >= 0x10000;
    uint8_t bytes[4];
    for (size_t i = more; i > 0; i--, character >>= 6)
        bytes[i] = (uint8_t)(0x80 | (character & 0x3f));
    bytes[0] = (uint8_t)(lead[more] | character);
    hs_buffer_add(buffer, bytes, more + 1);
}

void hs_add_utf16(hs_buffer *buffer, const uint16_t *units, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t character = units[i];
        if (is_high_surrogate(character) && i + 1 < count && is_low_surrogate(units[i + 1]))
            character = join_surrogates(character, units[++i]);
        else if (is_high_surrogate(character) || is_low_surrogate(character))
            character = HS_REPLACEMENT_CHARACTER;
        hs_add_character(buffer, character);
    }
}

bool hs_matches(const char *pattern, const char *text)
{
    if (strstr(text, pattern) || fnmatch(pattern, text, 0) == 0)
        return true;
    /* A lone star is the shell's: as an expression, "pool-*" would match any "pool". */
    regex_t expression;
    if ((!strpbrk(pattern, "^$|+([\\") && !strstr(pattern, ".*")) ||
        regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    return found;
}

double hs_parse_decimal(const char *text)
{
    char *rest;
    double value = (double)strtoull(text, &rest, 10), scale = 0.1;
    if (*rest == '.' || *rest == ',')
        for (rest++; *rest >= '0' && *rest <= '9'; rest++) {
            value += (*rest - '0') * scale;
            scale /= 10;
        }
    return value;
}

hs_decimal_text hs_decimal(double value)
{
    hs_decimal_text result;
    unsigned long long hundredths =
        value < 1e15 ? ((unsigned long long)(value * 1000) + 5) / 10 : 0;
    size_t length = sizeof "0.00" - 1;
    for (unsigned long long rest = hundredths / 1000; rest; rest /= 10)
        length++;
    result.text[length] = '\0';
    for (size_t i = length; i-- > 0;)
        if (i == length - sizeof "00") {
            result.text[i] = '.';
        } else {
            result.text[i] = (char)('0' + hundredths % 10);
            hundredths /= 10;
        }
    return result;
}

hs_decimal_text hs_fine_decimal(double value)
{
    if (value >= 0.9995)
        return hs_decimal(value);
    int places = 2;
    double scaled = value * 100;
    for (; scaled < 100 && places < 9; places++)
        scaled *= 10;
    unsigned digits = ((unsigned)(scaled * 10) + 5) / 10;
    for (; places > 2 && digits % 10 == 0; places--)
        digits /= 10;
    hs_decimal_text result;
    snprintf(result.text, sizeof result.text, "0.%0*u", places, digits);
    return result;
}

void hs_dot_class_name(char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (name[i] == '/' && !(name[i + 1] >= '0' && name[i + 1] <= '9'))
            name[i] = '.';
}
