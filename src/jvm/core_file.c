/* Telling a core from a saved dump. */
#include "base/file.h"
#include "io/inflate.h"

#include <elf.h>
#include <string.h>

bool hs_is_core_file(const char *path)
{
    HS_AUTO_FD int file = hs_open_regular(path);
    HS_AUTO_INFLATER hs_inflater *inflater = NULL;
    char magic[SELFMAG];
    size_t got = 0;
    return file >= 0 && hs_succeeded(hs_inflater_open(file, path, &inflater)) &&
           hs_succeeded(hs_inflate(inflater, magic, sizeof magic, &got)) && got == sizeof magic &&
           memcmp(magic, ELFMAG, SELFMAG) == 0;
}
