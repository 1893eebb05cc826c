/* For each line of hex bytes on its input, prints the length of the first instruction, or 0. */
#include "arch/x86_64/decode_x86_64.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        uint8_t bytes[2 * HS_X86_LENGTH_LIMIT] = {0};
        char *next = line;
        for (size_t i = 0; i < HS_X86_LENGTH_LIMIT; i++)
            bytes[i] = (uint8_t)strtoul(next, &next, 16);
        hs_x86_instruction instruction;
        printf("%zu\n", hs_x86_decode(bytes, sizeof bytes, &instruction) ? instruction.length : 0);
    }
    return 0;
}
