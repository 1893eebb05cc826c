/* One look at what the kernel knows of a JVM's descriptors. Each table is read when it is first
 * needed. */
#ifndef HS_WAITS_KERNEL_LOOK_H
#define HS_WAITS_KERNEL_LOOK_H

#include "model/dump.h"
#include "proc/open_files.h"
#include "proc/sockets.h"

/* Zero-initialise, and set the first two. */
typedef struct {
    const hs_process *process;
    hs_dump *dump;
    double least_completed_period; /* shorter periods of waking have been measured well enough */
    hs_arena arena;
    hs_sockets sockets;
    hs_open_files files;
    hs_map own_sockets;   /* by inode */
    hs_map awaited_ports; /* the local ports of the connections that threads wait on */
    hs_pids children;
    bool has_files, has_children;
} hs_kernel_look;

const hs_sockets *hs_sockets_of(hs_kernel_look *look);
const hs_open_files *hs_files_of(hs_kernel_look *look);
const hs_pids *hs_children_of(hs_kernel_look *look);
/* `socket` may be NULL. */
bool hs_is_own_socket(hs_kernel_look *look, const hs_socket *socket);
void hs_kernel_look_free(hs_kernel_look *look);
#define HS_AUTO_KERNEL_LOOK __attribute__((cleanup(hs_kernel_look_free)))

#endif
