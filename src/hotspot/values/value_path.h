/* Following a path such as .FIELD.field[3]["key"] from a class or an object. */
#ifndef HS_HOTSPOT_VALUES_VALUE_PATH_H
#define HS_HOTSPOT_VALUES_VALUE_PATH_H

#include "hotspot/values/object_values.h"

/* `rest` is the part of `path` that is left to follow. It starts from `value`, an object; or if
 * there is a `class`, from its static fields. `value` is then what it ends at. */
hs_error *hs_follow_path(hs_value_reader *values, const char *path, const char *rest,
                         const hs_class *class, hs_value *value);

#endif
