/* The static hotstack of each processor, to send to other machines. */
#ifndef FLEET_PROGRAMS_H
#define FLEET_PROGRAMS_H

#include "hotstack.h"

typedef struct {
    const char *data;
    size_t size;
} fleet_program;

/* `processor` is as `uname -m` prints it, and untrusted. The program stays for good. Any thread may
 * call it. */
hs_error *fleet_find_program(const char *processor, fleet_program *program);

typedef struct {
    size_t larger, smaller; /* 0 for one that is not here */
} fleet_program_sizes;

fleet_program_sizes fleet_measure_programs(void);

#endif
