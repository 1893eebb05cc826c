/* The evaluator of unwind rules, with x86-64's numbers for registers. */
#include "arch/arch_list.h"
#include "arch/x86_64/registers_x86_64.h"
#include "native/dwarf_expression.h"
#include "unit.h"

#include <dwarf.h>

enum { STACK = 0x70000, SP = STACK + 0x100, CFA = STACK + 0x200, MARK = 0x7000000 };
enum { DWARF_RDX = 1, DWARF_RSP = 7, DWARF_RIP = 16 };

#define OP(name)                                                                                   \
    {                                                                                              \
        .atom = DW_OP_##name                                                                       \
    }
#define OP1(name, value)                                                                           \
    {                                                                                              \
        .atom = DW_OP_##name, .number = (Dwarf_Word)(value)                                        \
    }
#define STEPS(...) (const Dwarf_Op[]){__VA_ARGS__}, HS_COUNT(((const Dwarf_Op[]){__VA_ARGS__}))

/* One page can be read. Each word of it holds its own address plus MARK. */
static void read_stack(hs_target *unused, hs_transfer *transfers, size_t count)
{
    (void)unused;
    for (hs_transfer *one = transfers; one < transfers + count; one++) {
        one->done = one->address == STACK;
        for (size_t i = 0; i < one->size / 8; i++)
            ((uint64_t *)one->data)[i] = one->address + 8 * i + MARK;
    }
}

static const hs_target_operations operations = {.read = read_stack};
static hs_target target = {.operations = &operations};
static hs_memory memory;
static hs_registers registers;
static const hs_dwarf_frame frame = {&memory, &registers, CFA};

static int set_up(void **state)
{
    (void)state;
    target.arch = hs_arch_named("x86_64");
    memory = (hs_memory){.target = &target};
    registers = (hs_registers){.pc = 0x1000, .general = {[HS_RSP] = SP, [HS_RDX] = 0xd}};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    hs_memory_free(&memory);
    return 0;
}

static uint64_t value_of(const Dwarf_Op *steps, size_t count)
{
    uint64_t value;
    assert_true(hs_evaluate_dwarf(&frame, steps, count, &value));
    return value;
}

static uint64_t register_by(const Dwarf_Op *steps, size_t count)
{
    uint64_t value;
    assert_true(hs_evaluate_dwarf_location(&frame, steps, count, &value));
    return value;
}

static bool is_refused(const Dwarf_Op *steps, size_t count)
{
    return !hs_evaluate_dwarf(&frame, steps, count, &(uint64_t){0});
}

static void finds_frame_addresses(void **state)
{
    (void)state;
    assert_int_equal(value_of(STEPS({.atom = DW_OP_bregx, .number = DWARF_RSP, .number2 = 24})),
                     SP + 24);
    assert_int_equal(value_of(STEPS(OP1(breg7, -8), OP(deref), OP1(plus_uconst, 8))), SP + MARK);
    assert_int_equal(value_of(STEPS(OP(lit7), OP(lit3), OP(minus), OP1(const1s, -2), OP(mul))), -8);
    assert_int_equal(value_of(STEPS(OP(lit1), OP(lit2), OP(drop))), 1);
    assert_int_equal(value_of(STEPS(OP1(const1s, -1), OP(lit0), OP(ge))), 0);
}

/* The linker's rule for a PLT entry, which has pushed a word from its twelfth byte on. */
static void follows_the_rule_of_a_plt(void **state)
{
    (void)state;
    for (registers.pc = 0x1000; registers.pc < 0x1010; registers.pc++)
        assert_int_equal(value_of(STEPS(OP1(breg7, 8), OP(breg16), OP(lit15), OP(and), OP(lit11),
                                        OP(ge), OP(lit3), OP(shl), OP(plus))),
                         registers.pc < 0x100b ? SP + 8 : SP + 16);
}

static void tells_a_value_from_its_address(void **state)
{
    (void)state;
    assert_int_equal(register_by(STEPS(OP(call_frame_cfa), OP1(plus_uconst, -8))), CFA - 8 + MARK);
    assert_int_equal(register_by(STEPS(OP(call_frame_cfa), OP(stack_value))), CFA);
    assert_int_equal(register_by(STEPS(OP1(regx, DWARF_RDX))), 0xd);
    assert_false(hs_evaluate_dwarf_location(&frame, STEPS(OP(lit8)), &(uint64_t){0}));
}

static void refuses_what_it_cannot_know(void **state)
{
    (void)state;
    assert_true(is_refused(STEPS(OP1(breg3, 8)))); /* rbx is not known */
    assert_true(is_refused(STEPS(OP1(regx, DWARF_RIP + 1))));
    assert_true(is_refused(STEPS(OP1(regx, UINT64_MAX))));
    assert_true(is_refused(STEPS(OP(lit8), OP(deref))));
    assert_true(is_refused(STEPS(OP(lit1), OP(plus))));
    assert_true(is_refused(STEPS(OP(lit1), OP(lit0), OP(div))));
    assert_true(is_refused(NULL, 0));
    Dwarf_Op deep[100];
    for (size_t i = 0; i < HS_COUNT(deep); i++)
        deep[i] = (Dwarf_Op)OP(lit1);
    assert_true(is_refused(deep, HS_COUNT(deep)));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_GROUP(dwarf_expression, TEST(finds_frame_addresses), TEST(follows_the_rule_of_a_plt),
           TEST(tells_a_value_from_its_address), TEST(refuses_what_it_cannot_know))
