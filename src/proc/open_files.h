/* What processes have open. Only the links of /proc are read: to ask a file itself could hang with
 * its file system. */
#ifndef HS_PROC_OPEN_FILES_H
#define HS_PROC_OPEN_FILES_H

#include "base/arena.h"
#include "proc/process.h"

typedef struct {
    int descriptor;
    const char *link; /* a path, or "socket:[INODE]" and the like */
} hs_open_file;

typedef HS_LIST(hs_open_file) hs_open_files;
typedef HS_LIST(pid_t) hs_pids;

/* NULL if it is not open. */
const char *hs_read_descriptor(const hs_process *process, int descriptor, hs_arena *arena);
/* As many as can be read by the deadline. */
hs_open_files hs_list_open_files(const hs_process *process, int64_t deadline, hs_arena *arena);
/* The inode in a link of that `kind`, such as "socket"; or 0. */
uint64_t hs_inode_in_link(const char *link, const char *kind);
/* Whether `pid` has the pipe of that link open, in the given direction. */
bool hs_has_pipe_end(pid_t pid, const char *link, bool is_for_writing, int64_t deadline);
/* Such a process, among the `likely` ones or else among all but `process`; or 0. */
pid_t hs_find_pipe_end(const hs_process *process, const hs_pids *likely, const char *link,
                       bool is_for_writing, int64_t deadline);
/* The process that has the lock for which `process` waits on that descriptor; or 0. */
pid_t hs_find_lock_holder(const hs_process *process, int descriptor);
/* The descriptors that an epoll descriptor watches. */
hs_open_files hs_list_watched(const hs_process *process, int descriptor, hs_arena *arena);
hs_pids hs_list_children(const hs_process *process, hs_arena *arena);

#endif
