/* Symbols: the VM's strings, which hold names and signatures. */
#ifndef HS_HOTSPOT_META_SYMBOL_TEXT_H
#define HS_HOTSPOT_META_SYMBOL_TEXT_H

#include "hotspot/vm/reader.h"

/* The Symbol at `index` of a constant pool, or 0. */
hs_address hs_pool_symbol(hs_reader *reader, hs_address pool, uint64_t index);
/* Its text, in the arena for results, or NULL. */
char *hs_symbol_text(hs_reader *reader, hs_address symbol);
#define HS_SYMBOL_COMPARISON_LIMIT 128
/* `text` has at most that many bytes. */
bool hs_symbol_equals(hs_reader *reader, hs_address symbol, const char *text);

#endif
