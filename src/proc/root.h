/* The file system as a target sees it. */
#ifndef HS_PROC_ROOT_H
#define HS_PROC_ROOT_H

#include "proc/process.h"

/* An O_PATH descriptor of the process's root directory, or -1 and errno. */
int hs_process_root(const hs_process *process);
/* An O_PATH descriptor of `path` below `root`, or -1 and errno. Links are resolved as the target
 * would resolve them: none leads out of `root`. */
int hs_resolve_in_root(int root, const char *path);
/* Opens a regular file below `root` for reading, or gives -1 and errno. */
int hs_open_in_root(int root, const char *path);
/* The files of another machine, as a root for the above. A NULL path gives -1. */
hs_error *hs_open_sysroot(const char *path, int *root);

#endif
