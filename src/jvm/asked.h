/* A dump that the JVM itself gives, in the model. */
#ifndef HS_JVM_ASKED_H
#define HS_JVM_ASKED_H

#include "jvm/jvm.h"
#include "model/dump.h"

/* Parses the answer to a request for a thread dump, which it cuts up. With HS_DUMP_VIRTUAL, it
 * asks for those threads too; if that fails, the dump has a gap. */
hs_error *hs_take_answer(hs_jvm *jvm, unsigned flags, hs_buffer *text, hs_dump **dump);

#endif
