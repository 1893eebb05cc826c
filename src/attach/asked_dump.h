/* A dump that the JVM itself gives, in the model. */
#ifndef HS_ATTACH_ASKED_DUMP_H
#define HS_ATTACH_ASKED_DUMP_H

#include "attach/peer.h"
#include "model/dump.h"

#define HS_FIRST_VIRTUAL_RELEASE 19

/* Parses the answer to a request for a thread dump, which it cuts up. With HS_DUMP_VIRTUAL, it
 * asks for those threads too; if that fails, the dump has a gap. */
hs_error *hs_parse_answer(hs_peer *peer, unsigned flags, hs_buffer *text, hs_dump **dump);

#endif
