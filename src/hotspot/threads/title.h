/* The first lines of a dump: which VM it is, and in what mode. */
#ifndef HS_HOTSPOT_THREADS_TITLE_H
#define HS_HOTSPOT_THREADS_TITLE_H

#include "hotspot/vm/reader.h"

typedef struct {
    const char *name; /* NULL if the VM does not say */
    const char *version, *mode;
    const char *jdk; /* the second line of a newer JVM, or NULL */
} hs_vm_title;

hs_vm_title hs_read_title(hs_reader *reader);

#endif
