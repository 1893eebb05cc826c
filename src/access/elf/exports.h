/* A loaded library's exported symbols, read from memory: its file may be gone or replaced. */
#ifndef HS_ACCESS_ELF_EXPORTS_H
#define HS_ACCESS_ELF_EXPORTS_H

#include "access/memory.h"

typedef struct {
    hs_address bias, symbols, strings, gnu_hash, classic_hash;
} hs_exports;

/* `base` is where the library's ELF header is mapped. */
bool hs_exports_open(hs_memory *memory, hs_address base, hs_exports *exports);
/* 0 if there is no such symbol. */
hs_address hs_exports_find(hs_memory *memory, const hs_exports *exports, const char *name);

#endif
