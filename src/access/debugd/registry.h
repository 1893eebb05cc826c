/* Finding a debug server's object through its RMI registry. */
#ifndef HS_ACCESS_DEBUGD_REGISTRY_H
#define HS_ACCESS_DEBUGD_REGISTRY_H

#include "access/debugd/rmi.h"
#include "arch/arch.h"

/* Leaves `rmi` connected to the debugger of a JVM whose processor is known. */
hs_error *hs_find_debugger(hs_rmi *rmi, const hs_endpoint *endpoint, const hs_arch **arch);

/* A method is called by a hash: the first eight bytes, little-endian, of the SHA-1 of its name and
 * descriptor with their length in front. */
#define HS_BY_HASH (-1)
#define HS_GET_CPU UINT64_C(0xeeb1848a5d72e7eb)
#define HS_LOOKUP_IN_PROCESS UINT64_C(0x987f23fff6ff693b)
#define HS_READ_BYTES UINT64_C(0x63c5687f462dc363)
#define HS_GET_REGISTERS UINT64_C(0x5c377e5a7f00d23)

#endif
