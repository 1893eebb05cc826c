/* The top of a stack whose thread was stopped at an arbitrary instruction. A caller is accepted
 * only if the code proves where it is, and the walk from it reaches the root. */
#include "arch/x86_64/lookahead_x86_64.h"
#include "base/text.h"
#include "hotspot/stack/walk.h"

#define NATIVE_DEPTH_LIMIT 48
#define CALL_STUB_REACH 512
#define FRAME_SETUP_REACH 200
#define ARGUMENT_REACH 4096 /* 255 arguments, with room to spare */

static hs_position position_of(const hs_machine *machine)
{
    return (hs_position){machine->pc, machine->general[HS_RSP], machine->general[HS_RBP]};
}

/* Keeps the frames only if they lead to the root. `top` has no site if there is none to show. */
static bool accept(hs_walk *walk, hs_physical_frame top, hs_position caller, hs_stack_end *end)
{
    hs_walk before = *walk;
    if (top.site)
        hs_add_frame(walk, top);
    *end = hs_walk_from(walk, caller);
    if (!hs_end_is_failure(*end))
        return true;
    before.frames = walk->frames;
    before.frames.count = 0;
    *walk = before;
    return false;
}

static bool accept_caller(hs_walk *walk, hs_position caller, hs_stack_end *end)
{
    return accept(walk, (hs_physical_frame){0}, caller, end);
}

/* For code that jumps on with its caller's return address on top of the stack. On the way into
 * the interpreter, arguments may lie in between, and r13 has the caller's own sp. */
static bool accept_after_jump(hs_walk *walk, const hs_machine *machine, bool r13_is_sp,
                              hs_stack_end *end)
{
    hs_address sp = machine->general[HS_RSP], r13 = machine->general[HS_R13];
    hs_position caller = {hs_machine_load(walk->reader->vm, machine, sp), sp + 8,
                          machine->general[HS_RBP]};
    if (r13_is_sp && r13 > sp && r13 - sp < ARGUMENT_REACH)
        caller.sp = r13;
    return accept_caller(walk, caller, end);
}

/* An exception on its way out of a frame goes to the caller's handler by a jump. The return
 * address is then off the stack: it is in rdx, or put aside in the thread. */
static bool accept_unwinding(hs_walk *walk, const hs_machine *before, const hs_machine *after,
                             hs_stack_end *end)
{
    hs_address candidates[] = {
        after->general[HS_RDX],
        hs_get_named(walk->reader->vm, walk->thread->address, "JavaThread::_exception_pc"),
        before->general[HS_RDX]};
    for (size_t i = 0; i < HS_COUNT(candidates); i++)
        if (hs_is_in_code_cache(walk->reader, candidates[i]) &&
            accept_caller(
                walk, (hs_position){candidates[i], after->general[HS_RSP], after->general[HS_RBP]},
                end))
            return true;
    return false;
}

static bool accept_interpreted(hs_walk *walk, const hs_machine *machine, hs_stack_end *end)
{
    hs_vm *vm = walk->reader->vm;
    hs_position at = position_of(machine);
    if (at.sp > at.fp - vm->unlisted.monitors_slot || !accept_caller(walk, at, end))
        return false;
    /* The frame has the bytecode of its last call; r13 has the current one. */
    hs_physical_frame *top = walk->frames.items;
    const hs_site *current = hs_interpreted_site(walk->reader, hs_word(vm, at.fp - HS_METHOD_SLOT),
                                                 machine->general[HS_R13]);
    top->site = current ? current : top->site;
    top->is_approximate = true;
    return true;
}

/* Whether the code since `push rbp; mov rbp, rsp` has pushed just what lies between the two. */
static bool is_building_frame(hs_vm *vm, hs_position at)
{
    for (hs_address start = at.pc; start > at.pc - FRAME_SETUP_REACH; start--) {
        uint64_t before = hs_vm_read(vm, start - 4, 4);
        if (before != 0xec8b4855 && before != 0xe5894855)
            continue;
        hs_machine replay = {.pc = start, .general[HS_RSP] = at.fp};
        for (hs_instruction next; replay.pc < at.pc && hs_decode_at(vm, replay.pc, &next);
             replay.pc += next.length)
            hs_machine_apply(vm, &replay, &next);
        return replay.pc == at.pc && replay.general[HS_RSP] == at.sp;
    }
    return false;
}

static bool from_interpreter(hs_walk *walk, const hs_machine *machine, hs_stack_end *end)
{
    hs_vm *vm = walk->reader->vm;
    hs_position at = position_of(machine);
    if (at.fp - at.sp < vm->unlisted.monitors_slot && is_building_frame(vm, at)) {
        hs_address sp =
            at.sp < at.fp ? hs_word(vm, at.fp - HS_SENDER_SP_SLOT) : machine->general[HS_R13];
        return accept_caller(walk, (hs_position){hs_word(vm, at.fp + 8), sp, hs_word(vm, at.fp)},
                             end);
    }
    /* Between frames, rbp may be that of any older one; but each of those is calling out. */
    if (hs_is_on_stack(walk->thread, at.fp) && hs_word(vm, at.fp - HS_LAST_SP_SLOT) == 0 &&
        accept_interpreted(walk, machine, end))
        return true;

    hs_machine ahead = *machine;
    switch (hs_look_ahead(walk->reader, NULL, &ahead)) {
    case HS_REACHED_FRAME_ACCESS:
        return accept_interpreted(walk, machine, end);
    case HS_REACHED_NEW_FRAME:
        ahead.general[HS_RBP] = hs_machine_pop(vm, &ahead);
        return accept_after_jump(walk, &ahead, true, end);
    case HS_REACHED_RETURN:
        return accept_caller(walk, position_of(&ahead), end);
    case HS_REACHED_COMPUTED_JUMP:
        return (ahead.pc ? accept_caller(walk, position_of(&ahead), end)
                         : accept_after_jump(walk, &ahead, true, end)) ||
               accept_unwinding(walk, machine, &ahead, end);
    case HS_REACHED_JUMP_OUT:
        return accept_after_jump(walk, &ahead, false, end);
    default:
        return false;
    }
}

static bool from_compiled(hs_walk *walk, const hs_blob *blob, const hs_machine *machine,
                          hs_stack_end *end)
{
    hs_vm *vm = walk->reader->vm;
    hs_physical_frame top = {.at = position_of(machine), .is_approximate = true};
    /* Before its frame is complete, a method may yet turn out to be the wrong one for the call. */
    bool has_begun = machine->pc >= blob->frame_complete || blob->is_osr;
    top.site = has_begun ? hs_compiled_site(walk->reader, machine->pc) : NULL;
    if ((has_begun && !top.site) || blob->method->is_continuation_entry)
        return false;
    hs_machine ahead = *machine;
    hs_landmark reached = hs_look_ahead(walk->reader, blob, &ahead);
    /* A computed jump within a method is a switch. One that leaves it rethrows an exception. */
    if (reached == HS_REACHED_SAFEPOINT || reached == HS_REACHED_COMPUTED_JUMP) {
        ahead.general[HS_RSP] += blob->frame_size - 16;
        ahead.general[HS_RBP] = hs_machine_pop(vm, &ahead);
    } else if (reached != HS_REACHED_RETURN && reached != HS_REACHED_JUMP_OUT) {
        return false;
    }
    if (reached != HS_REACHED_RETURN)
        ahead.pc = hs_machine_pop(vm, &ahead);
    top.at.sp = ahead.general[HS_RSP] - blob->frame_size;
    return accept(walk, top, position_of(&ahead), end);
}

/* The stubs that are known to jump on with the return address on top of the stack. */
static bool passes_call_on(const hs_blob *blob)
{
    static const char *const names[] = {"adapters", "vtable chunks", "InlineCacheBuffer",
                                        "resolve_", "wrong_method",  "ic_miss"};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (strstr(blob->name, names[i]))
            return true;
    return blob->method;
}

/* A method's body, as against a method-handle intrinsic or the trampolines after a method. */
static bool has_own_frame(const hs_blob *blob, hs_address pc)
{
    return blob->method && blob->frame_size > 0 &&
           (pc < blob->stubs || blob->method->routine->is_native_method);
}

typedef enum { FAILED, WALKED, RETURNED, RESUMED } hop;

/* Either finishes the walk, or moves the machine out of one stub or native function. */
static hop take_hop(hs_walk *walk, hs_machine *machine, bool is_caller, hs_stack_end *end)
{
    hs_reader *reader = walk->reader;
    hs_position at = position_of(machine);
    if (hs_is_in_interpreter(reader, at.pc))
        return from_interpreter(walk, machine, end) ? WALKED : FAILED;
    if (at.pc - reader->call_stub_return + CALL_STUB_REACH < 2 * CALL_STUB_REACH &&
        accept_caller(walk, (hs_position){reader->call_stub_return, at.sp, at.fp}, end))
        return WALKED;
    const hs_blob *blob = hs_blob_at(reader, at.pc);
    /* Passing over code that cannot be told could drop a Java frame unnoticed. */
    if (!blob && hs_is_in_code_cache(reader, at.pc))
        return FAILED;
    if (blob && blob->method &&
        (hs_is_deopt_handler(blob, at.pc) || (is_caller && hs_has_oop_map(reader, blob, at.pc))))
        return accept_caller(walk, at, end) ? WALKED : FAILED;
    if (blob && has_own_frame(blob, at.pc))
        return from_compiled(walk, blob, machine, end) ? WALKED : FAILED;
    if (blob && blob->method && blob->frame_size > 0 && blob->exception_handler &&
        at.pc >= blob->exception_handler)
        return accept_unwinding(walk, machine, machine, end) ? WALKED : FAILED;

    hs_machine before = *machine;
    hs_landmark reached = hs_look_ahead(reader, blob, machine);
    if (reached == HS_REACHED_SIGNAL_RETURN)
        return RESUMED;
    if (reached == HS_REACHED_RETURN)
        return hs_is_in_code_cache(reader, machine->pc) ||
                       hs_follows_call(reader->vm, machine->pc) ||
                       hs_is_signal_return(reader->vm, machine->pc)
                   ? RETURNED
                   : FAILED;
    if (reached == HS_REACHED_COMPUTED_JUMP && blob && !passes_call_on(blob))
        return accept_unwinding(walk, &before, machine, end) ? WALKED : FAILED;
    if (reached == HS_REACHED_NOTHING || !blob || !passes_call_on(blob))
        return FAILED;
    bool enters_interpreter = reached == HS_REACHED_COMPUTED_JUMP && strstr(blob->name, "I2C");
    return accept_after_jump(walk, machine, enters_interpreter, end) ? WALKED : FAILED;
}

hs_stack_end hs_walk_running(hs_walk *walk, const hs_registers *registers)
{
    hs_machine machine = {.pc = registers->pc};
    memcpy(machine.general, registers->general, sizeof machine.general);
    hs_stack_end end = HS_END_IN_TRANSITION;
    hop taken = RESUMED;
    for (int hops = 0; hops < NATIVE_DEPTH_LIMIT && taken >= RETURNED; hops++)
        taken = take_hop(walk, &machine, taken == RETURNED, &end);
    return taken == WALKED ? end : HS_END_IN_TRANSITION;
}
