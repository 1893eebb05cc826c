/* What must hold for the tables of every processor, and cannot be checked when compiling. */
#include "arch/arch_list.h"
#include "hotspot/cpu/cpu_list.h"
#include "unit.h"

/* An entry that is left out is 0, and so collides with another. */
static void assert_own_words(const hs_arch *arch, const hs_register_order *order)
{
    assert_in_range(order->word_count, 1, HS_REGISTER_BLOCK_LIMIT);
    assert_in_range(order->pc, 0, order->word_count - 1);
    assert_in_range(order->thread_pointer + 1, 0, order->word_count);
    uint64_t taken = UINT64_C(1) << order->pc;
    for (int i = 0; i < arch->register_count; i++) {
        assert_in_range(order->general[i], 0, order->word_count - 1);
        assert_false(taken >> order->general[i] & 1);
        taken |= UINT64_C(1) << order->general[i];
    }
}

static void each_register_has_its_own_number(void **state)
{
    (void)state;
    for (size_t i = 0; i < HS_ARCH_COUNT; i++) {
        const hs_arch *arch = hs_arch_list[i];
        assert_own_words(arch, &arch->kernel_order);
        assert_own_words(arch, &arch->debug_server_order);
        assert_own_words(arch, &arch->signal_frame.order);
        uint64_t numbered = 0;
        for (int number = 0; number < arch->register_count; number++)
            numbered |= UINT64_C(1) << arch->dwarf.general[number];
        assert_int_equal(numbered, (UINT64_C(1) << arch->register_count) - 1);
    }
}

static void each_processor_has_both_tables(void **state)
{
    (void)state;
    for (size_t i = 0; i < HS_ARCH_COUNT; i++) {
        const hs_arch *arch = hs_arch_list[i];
        assert_ptr_equal(hs_arch_named(arch->aliases[0]), arch);
        assert_ptr_equal(hs_hotspot_cpu_of(arch)->arch, arch);
    }
    assert_null(hs_arch_named("sparc"));
    assert_null(hs_arch_named(""));
}

static void each_release_has_an_interpreter(void **state)
{
    (void)state;
    for (size_t i = 0; i < HS_ARCH_COUNT; i++) {
        const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(hs_arch_list[i]);
        const hs_interpreter_layout *layout = cpu->interpreters;
        for (; layout->first_release > 0; layout++) {
            assert_ptr_equal(hs_interpreter_of(cpu, layout->first_release), layout);
            assert_ptr_equal(hs_interpreter_of(cpu, layout->first_release - 1), layout + 1);
        }
        assert_ptr_equal(hs_interpreter_of(cpu, -1), layout); /* a damaged VM may say anything */
    }
}

UNIT_GROUP(processors, cmocka_unit_test(each_register_has_its_own_number),
           cmocka_unit_test(each_processor_has_both_tables),
           cmocka_unit_test(each_release_has_an_interpreter))
