#include "hotspot/vm/safepoint.h"

/* safepointMechanism.hpp and .cpp. From JDK 16 on, a JavaThread has a polling word, and after it
 * the address of a polling page. The word is armed, disarmed, or the stack address of a watermark.
 * From 10 to 15 it has only that address, with a bit set in it when armed. */
#define POLL_WORD_ARMED UINT64_C(1)
#define POLL_WORD_DISARMED (~POLL_WORD_ARMED)
#define POLL_PAGE_ARMED UINT64_C(8)
#define FIRST_POLL_WORD_RELEASE 16
#define POLL_WORD_SIZE 8
#define POLL_PAGE_POINTER_SIZE 8
#define THREAD_STATE_SIZE 4
#define THREAD_SIZE_LIMIT 8192

static bool is_page(uint64_t value)
{
    return value && value % HS_PAGE_SIZE == 0;
}

static bool is_poll_data(hs_vm *vm, hs_address thread, uint64_t offset)
{
    uint64_t word = hs_word(vm, thread + offset);
    if (vm->release < FIRST_POLL_WORD_RELEASE)
        return is_page(word & ~POLL_PAGE_ARMED);
    uint64_t depth = hs_get(vm, thread, vm->layout.thread_stack_base) - word;
    bool is_watermark = depth < hs_get(vm, thread, vm->layout.thread_stack_size);
    return (word == POLL_WORD_ARMED || word == POLL_WORD_DISARMED || is_watermark) &&
           is_page(hs_word(vm, thread + offset + POLL_WORD_SIZE));
}

/* No table lists it. These are the places that it has had; failing those, only the disarmed value
 * is rare enough to search for. Gives 0 if it is not found. */
static uint64_t find_poll_word(hs_vm *vm, hs_address thread)
{
    const hs_layout *layout = &vm->layout;
    /* thread.hpp, up to JDK 16: it comes last before the TLAB. */
    uint64_t before_tlab = layout->tlab.in_thread.at - POLL_PAGE_POINTER_SIZE;
    if (vm->release < FIRST_POLL_WORD_RELEASE)
        return is_poll_data(vm, thread, before_tlab) ? before_tlab : 0;
    /* JavaThread::_poll_data, from 17 to 23: it is the first whole word after the state. */
    uint64_t after_state = (layout->thread_state.at + THREAD_STATE_SIZE + 7) & ~UINT64_C(7);
    /* From 24 on, one word of Thread's own precedes it. */
    uint64_t second_in_thread = layout->thread_shadow_size + sizeof(uint64_t);
    uint64_t places[] = {after_state, second_in_thread, before_tlab - POLL_WORD_SIZE};
    for (size_t i = 0; i < HS_COUNT(places); i++)
        if (is_poll_data(vm, thread, places[i]))
            return places[i];
    for (uint64_t at = 8; at < layout->java_thread_size && at < THREAD_SIZE_LIMIT; at += 8)
        if (hs_word(vm, thread + at) == POLL_WORD_DISARMED && is_poll_data(vm, thread, at))
            return at;
    return 0;
}

/* Without thread-local polls, the VM protects one page for all threads. */
static bool is_polling_page_protected(hs_vm *vm)
{
    if (vm->layout.global_poll.missing) {
        vm->unlisted.lacks_poll_word = true;
        return false;
    }
    const hs_mapping *page =
        hs_mapping_at(&vm->memory.target->mappings, hs_static(vm, vm->layout.global_poll.page));
    return page && !page->readable;
}

bool hs_has_thread_local_polls(hs_vm *vm)
{
    return hs_vm_flag(vm, "ThreadLocalHandshakes", 1, vm->release >= 10);
}

static bool is_poll_armed(hs_vm *vm, hs_address thread)
{
    hs_unlisted *unlisted = &vm->unlisted;
    if (!hs_has_thread_local_polls(vm))
        return is_polling_page_protected(vm);
    if (!unlisted->poll_word.exists) {
        uint64_t offset = find_poll_word(vm, thread);
        unlisted->poll_word = (hs_field){.exists = offset, .size = 8, .at = offset};
        unlisted->lacks_poll_word = !offset;
    }
    return hs_get(vm, thread, unlisted->poll_word) &
           (vm->release < FIRST_POLL_WORD_RELEASE ? POLL_PAGE_ARMED : POLL_WORD_ARMED);
}

bool hs_thread_is_awaited(hs_vm *vm, hs_address thread)
{
    uint64_t state = hs_get(vm, thread, vm->layout.thread_state);
    return (state == vm->layout.state_in_java || state == vm->layout.state_in_vm) &&
           is_poll_armed(vm, thread);
}
