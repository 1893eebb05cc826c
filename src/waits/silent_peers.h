/* Guesses the peer behind a wait that is not itself a read. */
#ifndef HS_WAITS_SILENT_PEERS_H
#define HS_WAITS_SILENT_PEERS_H

#include "waits/kernel_look.h"

/* Sets `may_wait_on` for the threads that began to wait as a connection fell silent. */
void hs_match_silent_peers(hs_kernel_look *look);

#endif
