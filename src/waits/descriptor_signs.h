/* The vital signs that lie in a JVM's descriptors. */
#ifndef HS_WAITS_DESCRIPTOR_SIGNS_H
#define HS_WAITS_DESCRIPTOR_SIGNS_H

#include "waits/kernel_look.h"

/* Adds facts on what most of them are. */
void hs_count_descriptors_by_use(hs_kernel_look *look, hs_resource *sign);
/* Adds a sign for each of its ports that has connections which nobody accepts, or nobody reads. */
void hs_add_port_signs(hs_kernel_look *look);
/* Adds a fact about the peer that has most bytes yet to take, if it has stopped taking them. */
void hs_add_slowest_reader(hs_kernel_look *look, hs_resource *sign);

#endif
