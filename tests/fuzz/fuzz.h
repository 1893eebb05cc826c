/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "model/dump.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file that holds the bytes, open at its start. */
int fuzz_file(const uint8_t *data, size_t size);
/* A socket from which they can be read, and then its end. */
int fuzz_socket(const uint8_t *data, size_t size);
/* Frees the error, or else shows the dump in every way; its JSON must read back. Frees the dump. */
void fuzz_outcome(hs_error *error, hs_dump *dump);
/* The same for a report, which is shown as text and as JSON. */
void fuzz_report(hs_error *error, hs_report *report);

#endif
