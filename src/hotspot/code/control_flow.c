#include "hotspot/code/control_flow.h"

#define LONGEST_TEST 4 /* instructions, as in `i < list.size()` */

bool hs_follows_exception(const hs_bytecodes *code, uint32_t bci)
{
    HS_AUTO_ARENA hs_arena arena = {0};
    HS_LIST(uint32_t) starts = {0};
    bool *is_reached = code->handlers.count ? hs_arena_array(&arena, code->size, 1) : NULL;
    if (!is_reached || bci >= code->size)
        return false;
    HS_PUSH(&arena, starts, 0);
    while (starts.count) {
        hs_bytecode instruction = {.falls_through = true};
        for (uint32_t at = starts.items[--starts.count];
             instruction.falls_through && at < code->size && !is_reached[at];
             at += instruction.length) {
            if (!hs_decode_bytecode(code, at, &instruction) || instruction.is_subroutine)
                return false;
            is_reached[at] = true;
            for (uint32_t i = 0; i < instruction.target_count; i++)
                HS_PUSH(&arena, starts, hs_branch_target(code, &instruction, i));
        }
    }
    return !arena.failed && !is_reached[bci];
}

bool hs_is_iteration(const hs_bytecodes *code, uint32_t head, uint32_t end)
{
    hs_bytecode instruction;
    if (!hs_decode_bytecode(code, head, &instruction) || !instruction.loads || !instruction.slot)
        return false;
    for (int i = 0; i < LONGEST_TEST && !instruction.target_count; i++)
        if (!hs_decode_bytecode(code, instruction.bci + instruction.length, &instruction))
            return false;
    return instruction.target_count && hs_branch_target(code, &instruction, 0) > end;
}
