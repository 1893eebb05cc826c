/* Where an instruction lies in the flow of its method. */
#ifndef HS_HOTSPOT_CODE_CONTROL_FLOW_H
#define HS_HOTSPOT_CODE_CONTROL_FLOW_H

#include "hotspot/code/bytecodes.h"

/* Whether only an exception leads there: it lies in a catch block, or after a try block that never
 * ends of itself. False if the code cannot be followed. */
bool hs_follows_exception(const hs_bytecodes *code, uint32_t bci);
/* Whether the loop from `head` to the branch back at `end` counts or iterates: it starts by testing
 * a local variable, and leaves if that fails. */
bool hs_is_iteration(const hs_bytecodes *code, uint32_t head, uint32_t end);

#endif
