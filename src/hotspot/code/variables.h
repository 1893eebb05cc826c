/* The arguments and locals that a method has at one of its instructions. */
#ifndef HS_HOTSPOT_CODE_VARIABLES_H
#define HS_HOTSPOT_CODE_VARIABLES_H

#include "hotspot/code/slot_flow.h"

typedef struct {
    /* In the arena for results. A reference that is out of scope has neither: it is no variable to
     * show, but still keeps its object. */
    const char *name, *type;
    char descriptor; /* its first letter */
    uint32_t slot;
    bool is_two_slots, is_argument, is_in_table;
    bool is_sure; /* its slot holds a value of its type, whichever way the method has taken */
    bool is_live;
} hs_variable;

typedef HS_LIST(hs_variable) hs_variables;

/* In order of slot. `bci` may be HS_ANY_BCI. NULL when memory runs out. */
const hs_variables *hs_variables_at(hs_reader *reader, const hs_method *method, int32_t bci);

#endif
