/* Calls over Java RMI's wire protocol, JRMP. Several may be sent before the first is answered. */
#ifndef HS_ACCESS_DEBUGD_RMI_H
#define HS_ACCESS_DEBUGD_RMI_H

#include "access/debugd/serialized.h"
#include "io/socket.h"

#define HS_RMI_OBJECT_SIZE 22
#define HS_RMI_REPLY_HEADER 15 /* the primitive result follows it */

/* Zero-initialise, and set `fd` to -1 and `timeout`. */
typedef struct {
    int fd;
    int64_t timeout, deadline; /* for one answer */
    hs_endpoint endpoint;
    uint8_t object[HS_RMI_OBJECT_SIZE]; /* the one that is called; all zeros is the registry */
    hs_buffer calls;
    hs_serialized reply;
    bool has_thrown;
    int failure; /* an errno value */
    size_t start, end;
    uint8_t input[65536];
} hs_rmi;

/* Drops any earlier connection. A peer that speaks something else gives HS_ERROR_NOT_RMI. */
hs_error *hs_rmi_connect(hs_rmi *rmi, const hs_endpoint *endpoint);
void hs_rmi_close(hs_rmi *rmi);

/* Starts a call. `primitives` are its arguments, unless those are strings, which then follow. */
void hs_rmi_call(hs_rmi *rmi, int32_t operation, uint64_t hash, const void *primitives,
                 size_t size);
void hs_rmi_add_string(hs_rmi *rmi, const char *text);
/* Sends the calls made so far, and reads the next answer into `reply`. A remote exception is no
 * error: it sets `has_thrown`. */
hs_error *hs_rmi_answer(hs_rmi *rmi, bool returns_object);
hs_error *hs_rmi_malformed(const hs_rmi *rmi);

static inline void hs_put_big_endian(uint8_t *bytes, size_t size, uint64_t value)
{
    for (size_t i = size; i-- > 0; value >>= 8)
        bytes[i] = (uint8_t)value;
}

#endif
