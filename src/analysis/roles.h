/* Looks frames up in the libraries' rules. */
#ifndef HS_ANALYSIS_ROLES_H
#define HS_ANALYSIS_ROLES_H

#include "analysis/libraries.h"
#include "model/thread.h"

bool hs_frame_has_role(const hs_frame *frame, hs_role role);
/* Whether any of its frames has. */
bool hs_stack_has_role(const hs_thread *thread, hs_role role);

#endif
