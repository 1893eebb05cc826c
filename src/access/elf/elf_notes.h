/* The notes of an ELF file. */
#ifndef HS_ACCESS_ELF_ELF_NOTES_H
#define HS_ACCESS_ELF_ELF_NOTES_H

#include "base/cursor.h"

typedef struct {
    uint64_t type;
    char owner[8];
    hs_cursor content;
} hs_elf_note;

/* False at the end, or at a note that does not fit. */
static inline bool hs_next_elf_note(hs_cursor *notes, hs_elf_note *note)
{
    size_t owner_size = hs_cursor_unsigned(notes, 4), size = hs_cursor_unsigned(notes, 4);
    *note = (hs_elf_note){.type = hs_cursor_unsigned(notes, 4)};
    const uint8_t *owner = hs_cursor_bytes(notes, (owner_size + 3) & ~(size_t)3);
    const uint8_t *content = hs_cursor_bytes(notes, size);
    if (!owner || !content)
        return false;
    memcpy(note->owner, owner, owner_size < sizeof note->owner ? owner_size : 0);
    note->content = hs_cursor_at(content, size, 0);
    hs_cursor_bytes(notes, (0 - size) & 3);
    return true;
}

#endif
