/* The JDK's debug server, jsadebugd or `jhsdb debugd`, as a target. It keeps its JVM stopped. */
#ifndef HS_ACCESS_DEBUGD_DEBUGD_TARGET_H
#define HS_ACCESS_DEBUGD_DEBUGD_TARGET_H

#include "access/target.h"

/* `timeout` is for each answer. Close the target whatever the outcome. */
hs_error *hs_debugd_open(const char *address, int64_t timeout, const char *sysroot,
                         hs_target **target);
/* The server lists no threads. It gives the registers of the one whose id is stored at
 * `id_address`. */
void hs_debugd_read_registers(hs_target *target, hs_address id_address, hs_os_thread *thread);
/* Hands over the error that ended the connection, if one did. */
hs_error *hs_debugd_take_failure(hs_target *target);

#endif
