#include "render/reports/screen_line.h"

#include "base/text.h"

#define TAB_WIDTH 8
#define CUT_MARK "..."
/* Hangul Jamo. A static program has no locale to ask, so all from here on counts as wide. */
#define FIRST_WIDE_CHARACTER 0x1100

static size_t width_of(uint32_t character)
{
    if (character == '\t')
        return TAB_WIDTH;
    return character >= FIRST_WIDE_CHARACTER ? 2 : 1;
}

static uint32_t next_character(const char **text, const char *line, const char *end)
{
    bool is_first = *text == line;
    uint32_t character = hs_decode_character(text, end);
    bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
    return is_control && !(is_first && character == '\t') ? ' ' : character;
}

size_t hs_line_width(const hs_buffer *out, size_t start)
{
    const char *line = hs_buffer_text(out) + start, *end = hs_buffer_text(out) + out->length;
    size_t width = 0;
    for (const char *rest = line; rest < end;)
        width += width_of(next_character(&rest, line, end));
    return width;
}

void hs_fit_line(hs_buffer *out, size_t start, size_t columns)
{
    bool is_marked = hs_line_width(out, start) > columns && columns > strlen(CUT_MARK);
    size_t room = is_marked ? columns - strlen(CUT_MARK) : columns;
    HS_AUTO_BUFFER hs_buffer fitted = {0};
    const char *line = hs_buffer_text(out) + start, *end = hs_buffer_text(out) + out->length;
    for (const char *rest = line; rest < end;) {
        uint32_t character = next_character(&rest, line, end);
        if (width_of(character) > room)
            break;
        room -= width_of(character);
        hs_add_character(&fitted, character);
    }
    hs_buffer_truncate(out, start);
    hs_buffer_format(out, "%s%s\n", hs_buffer_text(&fitted), is_marked ? CUT_MARK : "");
    out->failed |= fitted.failed;
}
