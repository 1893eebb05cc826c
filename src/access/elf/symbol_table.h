/* The variables that a library names only in the symbol table of its file. */
#ifndef HS_ACCESS_ELF_SYMBOL_TABLE_H
#define HS_ACCESS_ELF_SYMBOL_TABLE_H

#include "access/target.h"

/* `library` is the start of the file's name. An address is left alone if the file is gone, is
 * stripped, or has no such variable. */
void hs_find_variables(hs_target *target, const char *library, const char *const *names,
                       hs_address *addresses, size_t count);

#endif
