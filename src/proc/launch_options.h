/* What a `java` command line, its environment and its option files ask of the JVM. */
#ifndef HS_PROC_LAUNCH_OPTIONS_H
#define HS_PROC_LAUNCH_OPTIONS_H

#include "proc/process.h"

#define HS_TMP_PATH_SIZE 256 /* more than the path of a socket can have */

typedef struct {
    bool complete; /* every source of options could be read */
    bool attach_disabled;
    bool reduced_signals;
    char command[1024]; /* the main class or jar, with its arguments */
    char other_tmp[HS_TMP_PATH_SIZE];
} hs_launch_options;

/* `root` is the process's root directory, or -1. */
void hs_read_launch_options(const hs_process *process, int root, hs_launch_options *options);

#endif
