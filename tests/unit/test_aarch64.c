/* The look-ahead and HotSpot's frames, on aarch64 code that is assembled by hand. */
#include "arch/aarch64/registers_aarch64.h"
#include "arch/arch_list.h"
#include "assembled.h"
#include "hotspot/cpu/cpu_list.h"
#include "unit.h"

enum { LINK = 0x5550 };

#define SIGNATURE UINT64_C(0x0035000000000000)
#define ASSEMBLE(...)                                                                              \
    assemble("aarch64", (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static void assert_returns_from(size_t offset, hs_address pc, hs_address sp, hs_address fp)
{
    stop_at(offset);
    emulator.registers.general[HS_A64_LR] = LINK | SIGNATURE;
    assert_int_equal(look_ahead(HS_REGION_NATIVE), HS_REACHED_RETURN);
    assert_int_equal(emulator.registers.pc, pc);
    assert_int_equal(hs_emulator_sp(&emulator), sp);
    assert_int_equal(hs_emulator_fp(&emulator), fp);
    assert_int_equal(emulator.registers.general[HS_A64_LR], 0);
}

static void returns_from_each_instruction(void **state)
{
    (void)state;
    ASSEMBLE(0xd503231f,  /*  0: paciaz */
             0xd100c3ff,  /*  4: sub sp, sp, #48 */
             0xa9027bfd,  /*  8: stp x29, x30, [sp, #32] */
             0xd63f0100,  /* 12: blr x8 */
             0xa9427bfd,  /* 16: ldp x29, x30, [sp, #32] */
             0x9100c3ff,  /* 20: add sp, sp, #48 */
             0xd503239f,  /* 24: autiaz */
             0xd65f03c0); /* 28: ret */
    assert_returns_from(0, LINK, SP, FP);
    assert_returns_from(8, LINK, SP + 48, FP); /* the slots still hold rubbish */
    assert_returns_from(12, SP + 40 + MARK, SP + 48, SP + 32 + MARK);
    assert_returns_from(20, LINK, SP + 48, FP);
    assert_returns_from(28, LINK, SP, FP);
}

static void leaves_a_large_frame(void **state)
{
    (void)state;
    ASSEMBLE(0xd2820208,  /*  0: mov x8, #0x1010 */
             0x8b2863ff,  /*  4: add sp, sp, x8 */
             0x914007ff,  /*  8: add sp, sp, #1, lsl #12 */
             0xa8c17bfd,  /* 12: ldp x29, x30, [sp], #16 */
             0xd65f0bff); /* 16: retaa */
    assert_returns_from(0, SP + 0x2018 + MARK, SP + 0x2020, SP + 0x2010 + MARK);
}

static void counts_saved_vector_registers(void **state)
{
    (void)state;
    ASSEMBLE(0x928003e8,  /*  0: mov x8, #-32 */
             0x0c882fe0,  /*  4: st1 {v0.1d-v3.1d}, [sp], x8 */
             0xadbf07e0,  /*  8: stp q0, q1, [sp, #-32]! */
             0x3c9f0fe2,  /* 12: str q2, [sp, #-16]! */
             0x4cdf2fe0,  /* 16: ld1 {v0.2d-v3.2d}, [sp], #64 */
             0xfc4107e0,  /* 20: ldr d0, [sp], #16 */
             0xd65f03c0); /* 24: ret */
    assert_returns_from(0, LINK, SP, FP);
}

static void does_not_take_a_stale_link_register(void **state)
{
    (void)state;
    ASSEMBLE(0x94000040,  /*  0: bl .+256 */
             0xd65f03c0); /*  4: ret */
    emulator.registers.general[HS_A64_LR] = LINK;
    assert_reaches_nothing(HS_REGION_NATIVE);

    ASSEMBLE(0xf940001e,  /*  0: ldr x30, [x0] */
             0xd65f03c0); /*  4: ret */
    emulator.registers.general[HS_A64_LR] = LINK;
    assert_reaches_nothing(HS_REGION_NATIVE);
}

static void tells_far_jumps_from_computed_ones(void **state)
{
    (void)state;
    ASSEMBLE(0xd0000008,  /*  0: adrp x8, two pages on */
             0x91048108,  /*  4: add x8, x8, #0x120 */
             0xd61f0100); /*  8: br x8 */
    stop_at(8);
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_JUMP_OUT);
    assert_int_equal(emulator.registers.pc, CODE + 0x2120);

    ASSEMBLE(0xd2824688,  /*  0: mov x8, #0x1234 */
             0xf2aacf08,  /*  4: movk x8, #0x5678, lsl #16 */
             0xf2dfffe8,  /*  8: movk x8, #0xffff, lsl #32 */
             0xd61f0100); /* 12: br x8 */
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_JUMP_OUT);
    assert_int_equal(emulator.registers.pc, 0xffff56781234);

    ASSEMBLE(0xf9402188,  /*  0: ldr x8, [x12, #64] */
             0xd61f0100); /*  4: br x8 */
    assert_int_equal(look_ahead(HS_REGION_GENERATED), HS_REACHED_COMPUTED_JUMP);

    ASSEMBLE(0x10000088,  /*  0: adr x8, .+16 */
             0xcb090908,  /*  4: sub x8, x8, x9, lsl #2 */
             0xd61f0100,  /*  8: br x8 */
             0xf900001f,  /* 12: str xzr, [x0] */
             0xd65f03c0); /* 16: ret */
    assert_returns_from(0, LINK, SP, FP);
}

static void follows_a_plt_entry(void **state)
{
    (void)state;
    ASSEMBLE(0x90000010,  /*  0: adrp x16, this page */
             0xf9400e11,  /*  4: ldr x17, [x16, #24] */
             0x91006210,  /*  8: add x16, x16, #24 */
             0xd61f0220,  /* 12: br x17 */
             0x910043ff,  /* 16: add sp, sp, #16 */
             0xd65f03c0,  /* 20: ret */
             0x00010010,  /* 24: the slot */
             0x00000000); /* 28: its upper half */
    assert_returns_from(0, LINK, SP + 16, FP);
}

static void returns_from_a_signal(void **state)
{
    (void)state;
    ASSEMBLE(0xd2801168,  /*  0: mov x8, #139 */
             0xd4000001); /*  4: svc #0 */
    for (size_t offset = 0; offset <= 4; offset += 4) {
        stop_at(offset);
        assert_int_equal(look_ahead(HS_REGION_NATIVE), HS_REACHED_SIGNAL_RETURN);
        assert_int_equal(emulator.registers.general[0], SP + 128 + 184 + MARK);
        assert_int_equal(hs_emulator_sp(&emulator), SP + 128 + 432 + MARK);
        assert_int_equal(emulator.registers.pc, SP + 128 + 440 + MARK);
    }
}

static bool has_new_frame_at(size_t offset, hs_registers *sender)
{
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(emulator.arch);
    stop_at(offset);
    emulator.registers.general[HS_A64_FP] = SP + 80;
    emulator.registers.general[19] = SP + 256;
    return cpu->find_sender_of_new_frame(&emulator, hs_interpreter_of(cpu, 21), sender);
}

static void knows_a_half_built_interpreted_frame(void **state)
{
    (void)state;
    ASSEMBLE(0xa9057bfd,  /*  0: stp x29, x30, [sp, #80] */
             0x910143fd,  /*  4: add x29, sp, #80 */
             0xa9016be8,  /*  8: stp x8, x26, [sp, #16] */
             0xa9044fff,  /* 12: stp xzr, x19, [sp, #64] */
             0xd503201f); /* 16: nop */
    hs_registers sender;
    assert_false(has_new_frame_at(4, &sender));
    assert_false(has_new_frame_at(16, &sender));
    assert_true(has_new_frame_at(8, &sender) && has_new_frame_at(12, &sender));
    assert_int_equal(sender.pc, SP + 88 + MARK);
    assert_int_equal(sender.general[HS_A64_SP], SP + 256);
    assert_int_equal(sender.general[HS_A64_FP], SP + 80 + MARK);
}

static void ends_on_any_code(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        uint8_t bytes[CODE_SIZE];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_below(256);
        assemble("aarch64", bytes, sizeof bytes);
        emulator.registers.general[HS_A64_LR] = LINK | SIGNATURE;
        if (look_ahead((hs_region_kind)random_below(3)) == HS_REACHED_RETURN)
            assert_true(emulator.registers.pc && !(emulator.registers.pc >> 48) &&
                        hs_emulator_sp(&emulator));
    }
}

UNIT_GROUP(aarch64, cmocka_unit_test(returns_from_each_instruction),
           cmocka_unit_test(leaves_a_large_frame), cmocka_unit_test(counts_saved_vector_registers),
           cmocka_unit_test(does_not_take_a_stale_link_register),
           cmocka_unit_test(tells_far_jumps_from_computed_ones),
           cmocka_unit_test(follows_a_plt_entry), cmocka_unit_test(returns_from_a_signal),
           cmocka_unit_test(knows_a_half_built_interpreted_frame),
           cmocka_unit_test(ends_on_any_code))
