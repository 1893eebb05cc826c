/* Building the wait graph of a JVM, step by step. */
#ifndef HS_ANALYSIS_GRAPH_GRAPH_H
#define HS_ANALYSIS_GRAPH_GRAPH_H

#include "analysis/findings.h"

/* Takes all steps. */
void hs_build_wait_graph(hs_jvm_analysis *jvm);

/* wait_ages.c: sets each node's `waited`; and the JVM's `stuck_after`, if that is 0. */
void hs_measure_waits(hs_jvm_analysis *jvm);
/* obstacles.c: gives each node its obstacle, and each obstacle its holders. */
void hs_find_obstacles(hs_jvm_analysis *jvm);
/* pollers.c: corrects `waited` for the threads that wake but get nowhere. */
void hs_find_pollers(hs_jvm_analysis *jvm);
/* troubles.c: chooses each obstacle's `next`, and sorts the nodes into troubles. */
void hs_find_troubles(hs_jvm_analysis *jvm);
/* stuck.c: decides which of those are due. */
void hs_judge_troubles(hs_jvm_analysis *jvm);

/* suspects.c */
bool hs_is_suspect(const hs_node *node);
/* It is no suspect only because its wait has the shape of one, which a hang may have too. */
bool hs_may_be_long_poll(const hs_node *node);
/* It is in the midst of a piece of work that is meant to end. */
bool hs_is_in_request(const hs_node *node);

#endif
