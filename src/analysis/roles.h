/* Looks frames up in the libraries' rules. */
#ifndef HS_ANALYSIS_ROLES_H
#define HS_ANALYSIS_ROLES_H

#include "analysis/libraries.h"
#include "model/dump.h"

bool hs_frame_has_role(const hs_frame *frame, hs_role role);
/* Whether any of its frames has. */
bool hs_stack_has_role(const hs_thread *thread, hs_role role);
/* The first such thread, or NULL. */
const hs_thread *hs_thread_with_role(const hs_dump *dump, hs_role role);

typedef struct {
    const hs_wait_rule *rule; /* NULL if there is none */
    size_t frame;
} hs_wait_match;

/* The first of the lowest kind in that range, or NULL. */
const hs_wait_rule *hs_wait_rule_of(const hs_frame *frame, hs_resource_kind first,
                                    hs_resource_kind last);
/* The innermost of that kind, from a frame on. */
hs_wait_match hs_match_anywhere(const hs_thread *thread, hs_resource_kind kind, size_t from);

#endif
