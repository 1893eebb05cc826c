/* Whether a JVM can be asked for its virtual threads without danger. */
#ifndef HS_ATTACH_CARRIERS_H
#define HS_ATTACH_CARRIERS_H

#include "attach/peer.h"
#include "model/dump.h"

/* Thread.dump_to_file can crash JDK 25 if a virtual thread mounts or unmounts meanwhile
 * (JDK-8364343). Gives HS_ERROR_UNSUPPORTED if that is happening a lot. `dump` is the JVM's own,
 * just taken. */
hs_error *hs_check_carriers_are_calm(hs_peer *peer, const hs_dump *dump);

#endif
