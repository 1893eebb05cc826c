/* Types as class files spell them, such as "[Ljava/lang/String;". */
#ifndef HS_MODEL_DESCRIPTORS_H
#define HS_MODEL_DESCRIPTORS_H

#include "base/arena.h"

static inline bool hs_is_reference_type(char descriptor)
{
    return descriptor == 'L' || descriptor == '[';
}

/* Of the first one in the text; 0 only if that is empty. */
size_t hs_descriptor_length(const char *descriptor);
/* As in source code: "java.lang.String[]". */
const char *hs_type_name(hs_arena *arena, const char *descriptor);
/* The same for the name of a class, which is a descriptor only if it is an array's. */
const char *hs_source_name(hs_arena *arena, const char *class_name);
size_t hs_primitive_size(char descriptor);

#endif
