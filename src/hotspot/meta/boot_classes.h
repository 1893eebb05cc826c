/* Finding the JDK's own classes by name. */
#ifndef HS_HOTSPOT_META_BOOT_CLASSES_H
#define HS_HOTSPOT_META_BOOT_CLASSES_H

#include "hotspot/meta/classes.h"

/* NULL unless it has been loaded. One that is found is remembered, since it is never unloaded. */
const hs_class *hs_boot_class(hs_reader *reader, const char *name);

#endif
