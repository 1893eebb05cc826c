/* Cores that cannot be read in place. */
#ifndef HS_ACCESS_CORE_UNPACK_H
#define HS_ACCESS_CORE_UNPACK_H

#include "base/error.h"

/* If `*fd` is compressed or a pipe, replaces it with a sparse temporary file that has no name. */
hs_error *hs_unpack_core(const char *name, const hs_core_options *options, int *fd);

#endif
