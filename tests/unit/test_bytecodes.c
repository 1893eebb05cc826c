#include "unit.h"

#include "hotspot/code/bytecodes.h"

#include <stdlib.h>

#define FAST_ALOAD_0 220

// clang-format off
static const uint8_t method[] = {
    FAST_ALOAD_0,
    196, 55, 1, 0,                                  /* wide lstore 256 */
    196, 132, 0, 3, 255, 255,                       /* wide iinc 3, -1 */
    170, 0, 0, 0, 24, 0, 0, 0, 7, 0, 0, 0, 8,       /* tableswitch: default, from 7 to 8 */
    255, 255, 255, 246, 0, 0, 0, 21,
    167, 255, 224,                                  /* goto 0 */
    177,                                            /* return */
};
// clang-format on

static void instructions_with_operands(void **state)
{
    (void)state;
    hs_bytecodes code = {method, sizeof method, 258, FAST_ALOAD_0, {0}};
    hs_bytecode it;
    assert_true(hs_decode_bytecode(&code, 0, &it));
    assert_true(it.loads && it.slot == 0 && it.type == HS_SLOT_REFERENCE);
    assert_true(hs_decode_bytecode(&code, 1, &it));
    assert_true(it.stores && it.slot == 256 && it.type == HS_SLOT_LONG && it.length == 4);
    assert_true(hs_decode_bytecode(&code, 5, &it));
    assert_true(it.loads && it.stores && it.slot == 3 && it.length == 6);
    assert_true(hs_decode_bytecode(&code, 11, &it));
    assert_true(it.length == 21 && it.target_count == 3 && !it.falls_through);
    const uint32_t targets[] = {35, 1, 32};
    for (uint32_t i = 0; i < HS_COUNT(targets); i++)
        assert_int_equal(hs_branch_target(&code, &it, i), targets[i]);
    assert_true(hs_decode_bytecode(&code, 32, &it));
    assert_int_equal(hs_branch_target(&code, &it, 0), 0);
    code.slot_count = 257; /* the long's second half lies beyond */
    assert_false(hs_decode_bytecode(&code, 1, &it));
}

static void whatever_decodes_lies_within_the_method(void **state)
{
    (void)state;
    for (int round = 0; round < 3000; round++) {
        uint32_t size = 1 + random_below(sizeof method);
        uint8_t *bytes = malloc(size);
        assert_non_null(bytes);
        mutate(memcpy(bytes, method, size), size);
        hs_bytecodes code = {bytes, size, random_below(300), FAST_ALOAD_0, {0}};
        hs_bytecode it;
        for (uint32_t bci = 0; bci <= size; bci++) {
            if (!hs_decode_bytecode(&code, bci, &it))
                continue;
            assert_in_range(it.length, 1, size - bci);
            assert_true(it.target_count <= it.length);
            assert_true(!(it.loads || it.stores) || it.slot < code.slot_count);
        }
        free(bytes);
    }
}

UNIT_GROUP(bytecodes, cmocka_unit_test(instructions_with_operands),
           cmocka_unit_test(whatever_decodes_lies_within_the_method))
