/* Gets dumps from the sources that a command line names: processes, cores, files and servers. */
#ifndef SOURCES_DUMP_SOURCES_H
#define SOURCES_DUMP_SOURCES_H

#include "sources/dump_results.h"

/* How a command dumps one live process. */
typedef void cli_process_dumper(cli_results *results, pid_t pid, bool is_one_of_several);

/* Adds the outcome of each source to `results`. */
void cli_read_sources(cli_results *results, cli_process_dumper *dump_process);

#endif
