#include "cli/plain.h"

#include <string.h>

size_t cli_make_plain(cli_plain_state *state, const char *text, size_t size, char *plain)
{
    static const char digits[] = "0123456789abcdef";
    char *next = plain;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        /* UTF-8 spells the C1 controls as C2 80 to C2 9F. */
        bool is_c1 = state->after_c2 && byte >= 0x80 && byte < 0xa0;
        if (state->after_c2 && !is_c1)
            *next++ = '\xc2';
        state->after_c2 = byte == 0xc2;
        if (is_c1 || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t')) {
            *next++ = '\\';
            *next++ = 'x';
            *next++ = digits[byte >> 4];
            *next++ = digits[byte & 15];
        } else if (!state->after_c2) {
            *next++ = text[i];
        }
    }
    return (size_t)(next - plain);
}

char *cli_keep_on_one_line(char *text)
{
    for (char *control = text; control && (control = strpbrk(control, "\n\r\t"));)
        *control = ' ';
    return text;
}
