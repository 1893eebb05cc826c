/* What each slot of a method holds at one of its instructions. */
#ifndef HS_HOTSPOT_CODE_SLOT_FLOW_H
#define HS_HOTSPOT_CODE_SLOT_FLOW_H

#include "hotspot/code/bytecodes.h"

/* For a frame whose place in its method is not known for sure. */
#define HS_ANY_BCI (-1)

typedef struct {
    hs_slot_type type; /* on every path to there */
    bool is_live;      /* some path from there reads it before it is written */
    bool is_written;   /* anywhere in the method */
    bool is_followed;  /* else only an argument that is never written has a type */
} hs_slot;

/* `slots` has one more than the method's slot count, and comes with the types at its entry. False
 * if the bytecodes cannot be decoded. */
bool hs_follow_slots(hs_reader *reader, const hs_method *method, int32_t bci, hs_slot *slots);

#endif
