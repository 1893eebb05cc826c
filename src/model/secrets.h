/* Masking the values whose names suggest a secret. Where it is in doubt, it masks too much. */
#ifndef HS_MODEL_SECRETS_H
#define HS_MODEL_SECRETS_H

#include "base/arena.h"

#define HS_MASK "***"

/* The first `length` characters of `name`. */
bool hs_suggests_secret(const char *name, size_t length);
/* Masks those within a text: name=value, --name value, and the password of a URL. */
const char *hs_mask_within(hs_arena *arena, const char *text);
/* The value of a property or a flag: all of it, or the secrets within. */
const char *hs_mask_value(hs_arena *arena, const char *name, const char *value);
/* One of the JVM's arguments. */
const char *hs_mask_argument(hs_arena *arena, const char *argument);

#endif
