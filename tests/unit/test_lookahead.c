/* The look-ahead, on x86-64 code that is assembled by hand. */
#include "arch/arch_list.h"
#include "arch/x86_64/registers_x86_64.h"
#include "assembled.h"
#include "hotspot/cpu/cpu_list.h"
#include "unit.h"

#include <string.h>

#define ASSEMBLE(bytes) assemble("x86_64", bytes, sizeof(bytes) - 1)

static void assert_returns(hs_address return_address_slot, uint64_t fp)
{
    assert_int_equal(look_ahead(HS_REGION_NATIVE), HS_REACHED_RETURN);
    assert_int_equal(emulator.registers.pc, return_address_slot + MARK);
    assert_int_equal(hs_emulator_sp(&emulator), return_address_slot + 8);
    assert_int_equal(hs_emulator_fp(&emulator), fp);
}

static void returns_from_each_instruction(void **state)
{
    (void)state;
    ASSEMBLE("\x55"             /*  0: push rbp */
             "\x48\x83\xec\x20" /*  1: sub rsp, 32 */
             "\x31\xed"         /*  5: xor ebp, ebp */
             "\x48\x83\xc4\x20" /*  7: add rsp, 32 */
             "\x5d"             /* 11: pop rbp */
             "\xc3");           /* 12: ret */
    assert_returns(SP, FP);
    stop_at(1);
    assert_returns(SP + 8, SP + MARK);
    stop_at(5);
    assert_returns(SP + 40, SP + 32 + MARK);
    stop_at(11);
    assert_returns(SP + 8, SP + MARK);
    stop_at(12);
    assert_returns(SP, FP);
}

static void leaves_a_realigned_frame(void **state)
{
    (void)state;
    ASSEMBLE("\x55"             /*  0: push rbp */
             "\x48\x89\xe5"     /*  1: mov rbp, rsp */
             "\x48\x83\xe4\xc0" /*  4: and rsp, -64 */
             "\x48\x29\xc4"     /*  8: sub rsp, rax */
             "\xc9"             /* 11: leave */
             "\xc3");           /* 12: ret */
    assert_returns(SP, FP);
    stop_at(8);
    assert_returns(FP + 8, FP + MARK);

    ASSEMBLE("\x48\x83\xe4\xc0" /* and rsp, -64 */
             "\xc3");           /* ret */
    assert_returns(SP - 8, FP);

    ASSEMBLE("\x48\x8d\x65\xf8" /* lea rsp, [rbp - 8] */
             "\x5b\x5d\xc3");   /* pop rbx; pop rbp; ret */
    assert_returns(FP + 8, FP + MARK);
    assert_int_equal(emulator.registers.general[HS_RBX], FP - 8 + MARK);
}

static void finds_the_way_out_of_a_loop(void **state)
{
    (void)state;
    ASSEMBLE("\xff\xc9"   /* 0: dec ecx */
             "\x74\x02"   /* 2: jz 6 */
             "\xeb\xfa"   /* 4: jmp 0 */
             "\x58\xc3"); /* 6: pop rax; ret */
    assert_returns(SP + 8, FP);
}

static void a_branch_starts_with_the_stack_as_it_was(void **state)
{
    (void)state;
    ASSEMBLE("\x0f\x84\x04\0\0\0" /*  0: jz 10 */
             "\x50\x50\x0f\x0b"   /*  6: push rax; push rax; ud2 */
             "\xc3");             /* 10: ret */
    assert_returns(SP, FP);
}

static void passes_a_call_only_as_a_last_resort(void **state)
{
    (void)state;
    ASSEMBLE("\x74\x07"       /* 0: jz 9 */
             "\xe8\0\x10\0\0" /* 2: call, which might never return */
             "\x58\xc3"       /* 7: pop rax; ret */
             "\xc3");         /* 9: ret */
    assert_returns(SP, FP);

    ASSEMBLE("\xff\xd0\xc3"); /* call rax; ret */
    emulator.registers.general[HS_RBX] = emulator.registers.general[HS_RSI] = 1;
    assert_returns(SP, FP);
    assert_int_equal(emulator.registers.general[HS_RBX], 1);
    assert_int_equal(emulator.registers.general[HS_RSI], 0);

    ASSEMBLE("\xe8\0\0\0\0" /* call the next instruction */
             "\x58\xc3");   /* pop rax; ret */
    assert_returns(SP, FP);
}

static void stops_at_a_safepoint(void **state)
{
    (void)state;
    ASSEMBLE("\x55\x48\x83\xec\x10" /* 0: push rbp; sub rsp, 16 */
             "\x41\x85\x02"         /* 5: test eax, [r10] */
             "\xeb\xfb");           /* 8: jmp 5 */
    safepoint = CODE + 5;
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_SAFEPOINT);
    assert_int_equal(hs_emulator_sp(&emulator), SP - 24);

    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(emulator.arch);
    cpu->remove_compiled_frame(&emulator, 32);
    assert_int_equal(hs_emulator_sp(&emulator), SP);
    assert_int_equal(hs_emulator_fp(&emulator), FP);
}

static void jumps_out(void **state)
{
    (void)state;
    ASSEMBLE("\x5d\xe9\0\x10\0\0"); /* pop rbp; jmp 0x1006 */
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_JUMP_OUT);
    assert_int_equal(emulator.registers.pc, CODE + 0x1006);
    assert_int_equal(hs_emulator_sp(&emulator), SP + 8);

    ASSEMBLE("\x74\x03"     /* 0: jz 5 */
             "\x58\xff\xe0" /* 2: pop rax; jmp rax */
             "\xc3");       /* 5: ret */
    assert_returns(SP, FP);
    stop_at(0);
    assert_int_equal(look_ahead(HS_REGION_INTERPRETER), HS_REACHED_COMPUTED_JUMP);
    assert_int_equal(emulator.registers.pc, SP + MARK);
}

static void follows_a_plt_entry_only_in_native_code(void **state)
{
    (void)state;
    ASSEMBLE("\xff\x25\x01\0\0\0"     /* 0: jmp [7] */
             "\xc3"                   /* 6: ret */
             "\x06\0\x01\0\0\0\0\0"); /* 7: CODE + 6 */
    assert_returns(SP, FP);
    stop_at(0);
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_COMPUTED_JUMP);
    assert_int_equal(emulator.registers.pc, 0);
}

static void sees_what_an_interpreter_does_with_its_frame(void **state)
{
    (void)state;
    ASSEMBLE("\x55\x48\x8b\xec"); /* push rbp; mov rbp, rsp */
    assert_int_equal(look_ahead(HS_REGION_INTERPRETER), HS_REACHED_NEW_FRAME);
    assert_int_equal(hs_emulator_fp(&emulator), FP);

    ASSEMBLE("\x5d"             /* 0: pop rbp */
             "\x48\x8b\x45\xe8" /* 1: mov rax, [rbp - 24] */
             "\xc3");           /* 5: ret */
    assert_int_equal(look_ahead(HS_REGION_INTERPRETER), HS_REACHED_RETURN);
    stop_at(1);
    assert_int_equal(look_ahead(HS_REGION_INTERPRETER), HS_REACHED_FRAME_ACCESS);
}

static void returns_from_a_signal(void **state)
{
    (void)state;
    ASSEMBLE("\x48\xc7\xc0\x0f\0\0\0" /* 0: mov rax, 15 */
             "\x0f\x05");             /* 7: syscall */
    for (size_t offset = 0; offset <= 7; offset += 7) {
        stop_at(offset);
        assert_int_equal(look_ahead(HS_REGION_NATIVE), HS_REACHED_SIGNAL_RETURN);
        /* The offsets of r8, rbp, rsp and rip in a ucontext_t. */
        assert_int_equal(emulator.registers.general[HS_R8], SP + 40 + MARK);
        assert_int_equal(hs_emulator_fp(&emulator), SP + 120 + MARK);
        assert_int_equal(hs_emulator_sp(&emulator), SP + 160 + MARK);
        assert_int_equal(emulator.registers.pc, SP + 168 + MARK);
    }
}

static void gives_up(void **state)
{
    (void)state;
    static const char *const hopeless[] = {
        "\xeb\xfe",         /* jmp to itself */
        "\x50\xeb\xfd",     /* push rax, for ever */
        "\x48\x29\xc4\xc3", /* sub rsp, rax; ret */
        "\x6a\x01\xc3",     /* push 1; ret */
        "\xf4\xc3",         /* hlt; ret */
        "\xcc\xc3",         /* int3; ret */
        "\xd5\x01\xc3",     /* an APX prefix */
        "",                 /* what cannot be read */
    };
    for (size_t i = 0; i < sizeof hopeless / sizeof *hopeless; i++) {
        assemble("x86_64", hopeless[i], strlen(hopeless[i]));
        assert_reaches_nothing(HS_REGION_NATIVE);
    }
}

static void trusts_no_load_after_too_many_stores(void **state)
{
    (void)state;
    for (size_t count = HS_STORE_LIMIT; count <= HS_STORE_LIMIT + 1; count++) {
        uint8_t bytes[2 * HS_STORE_LIMIT + 3];
        memset(bytes, 0x50, count);         /* push rax */
        memset(bytes + count, 0x58, count); /* pop rax */
        bytes[2 * count] = 0xc3;            /* ret */
        assemble("x86_64", bytes, 2 * count + 1);
        if (count == HS_STORE_LIMIT)
            assert_returns(SP, FP);
        else
            assert_reaches_nothing(HS_REGION_NATIVE);
    }
}

static void knows_a_return_address(void **state)
{
    (void)state;
    ASSEMBLE("\xe8\x01\x02\x03\x04"       /*  0: call */
             "\x41\xff\xd2"               /*  5: call r10 */
             "\xff\x15\x01\x02\x03\x04"   /*  8: call [rip + ...] */
             "\xe9\x01\x02\x03\x04\x90"); /* 14: jmp; nop */
    for (size_t offset = 0; offset <= code_size; offset++)
        assert_int_equal(hs_follows_call(&emulator, CODE + offset),
                         offset == 5 || offset == 8 || offset == 14);
}

static void ends_on_random_bytes(void **state)
{
    (void)state;
    size_t counts[HS_REACHED_FRAME_ACCESS + 1] = {0};
    for (int round = 0; round < 6000; round++) {
        uint8_t bytes[CODE_SIZE];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_below(256);
        assemble("x86_64", bytes, sizeof bytes);
        hs_registers before = emulator.registers;
        hs_landmark reached = look_ahead((hs_region_kind)random_below(HS_REGION_INTERPRETER + 1));
        counts[reached]++;
        assert_in_range(emulator.store_count, 0, HS_STORE_LIMIT);
        if (reached == HS_REACHED_NOTHING)
            assert_memory_equal(&emulator.registers, &before, sizeof before);
        else if (reached == HS_REACHED_RETURN)
            assert_int_not_equal(emulator.registers.pc, 0);
        else if (reached == HS_REACHED_JUMP_OUT)
            assert_true(emulator.registers.pc - CODE >= code_size);
    }
    assert_true(counts[HS_REACHED_NOTHING] && counts[HS_REACHED_RETURN] &&
                counts[HS_REACHED_JUMP_OUT]);
}

UNIT_GROUP(lookahead, cmocka_unit_test(returns_from_each_instruction),
           cmocka_unit_test(leaves_a_realigned_frame),
           cmocka_unit_test(finds_the_way_out_of_a_loop),
           cmocka_unit_test(a_branch_starts_with_the_stack_as_it_was),
           cmocka_unit_test(passes_a_call_only_as_a_last_resort),
           cmocka_unit_test(stops_at_a_safepoint), cmocka_unit_test(jumps_out),
           cmocka_unit_test(follows_a_plt_entry_only_in_native_code),
           cmocka_unit_test(sees_what_an_interpreter_does_with_its_frame),
           cmocka_unit_test(returns_from_a_signal), cmocka_unit_test(gives_up),
           cmocka_unit_test(trusts_no_load_after_too_many_stores),
           cmocka_unit_test(knows_a_return_address), cmocka_unit_test(ends_on_random_bytes))
