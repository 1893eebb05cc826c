/* For each line with the address and the word of an A64 instruction, prints where control goes, the
 * target, and the numbers of the registers that the emulator changes. */
#include "arch/arch_list.h"
#include "arch/emulator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    hs_address pc;
    uint64_t word;
} lone_instruction;

static uint64_t read_memory(void *context, hs_address address, size_t size)
{
    (void)size;
    const lone_instruction *code = context;
    return address == code->pc ? code->word : 0;
}

int main(void)
{
    static const char *const flows[] = {
        [HS_FLOW_NEXT] = "next", [HS_FLOW_JUMP] = "jump",     [HS_FLOW_BRANCH] = "branch",
        [HS_FLOW_CALL] = "call", [HS_FLOW_RETURN] = "return", [HS_FLOW_COMPUTED_JUMP] = "computed",
        [HS_FLOW_TRAP] = "trap", [HS_FLOW_SLOT_JUMP] = "slot"};
    const hs_arch *arch = hs_arch_named("aarch64");
    hs_registers before = {0};
    for (int i = 0; i < arch->register_count; i++)
        before.general[i] = UINT64_C(0x5a5a5a5a5a5a5a5a) + (uint64_t)i * 0x1000000001;
    for (char line[64], *rest; fgets(line, sizeof line, stdin);) {
        lone_instruction code = {.pc = strtoull(line, &rest, 16)};
        code.word = strtoull(rest, NULL, 16);
        hs_emulator emulator = hs_emulator_at(
            arch, (hs_address_space){.read = read_memory, .context = &code}, &before);
        hs_instruction instruction;
        if (!arch->decode(&emulator.memory, code.pc, &instruction))
            return 1;
        printf("%s %" PRIx64, flows[instruction.flow], instruction.target);
        if (instruction.flow == HS_FLOW_NEXT)
            arch->execute(&emulator, &instruction);
        for (int i = 0; i < arch->register_count; i++)
            if (emulator.registers.general[i] != before.general[i])
                printf(" %d", i);
        putchar('\n');
    }
    return 0;
}
