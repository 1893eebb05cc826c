/* A freeze is no safepoint: the top frame may be half built or half removed, or the thread may be
 * in a stub or a native function that has no frame at all. The look-ahead follows the code to where
 * the sender is known. A sender is accepted only if the walk from it then reaches the root. */
#include "hotspot/stack/running.h"

#include "base/text.h"
#include "hotspot/code/oop_maps.h"
#include "hotspot/stack/code_regions.h"
#include "hotspot/stack/walk.h"

#define NATIVE_DEPTH_LIMIT 48
#define ARGUMENT_REACH 4096 /* 255 arguments, with room to spare */

static hs_position position_of(const hs_emulator *emulator)
{
    return (hs_position){emulator->registers.pc, hs_emulator_sp(emulator),
                         hs_emulator_fp(emulator)};
}

/* Keeps the frames only if they lead to the root. `top` has no site if there is none to show. */
static bool accept(hs_walk *walk, hs_physical_frame top, hs_position sender, hs_stack_end *end)
{
    hs_walk before = *walk;
    if (top.site)
        hs_add_frame(walk, top);
    *end = hs_walk_from(walk, sender);
    if (!hs_end_is_failure(*end))
        return true;
    before.frames = walk->frames;
    before.frames.count = 0;
    *walk = before;
    return false;
}

static bool accept_sender(hs_walk *walk, hs_position sender, hs_stack_end *end)
{
    return accept(walk, (hs_physical_frame){0}, sender, end);
}

/* For code that jumps on with the return address where the call left it. On the way into the
 * interpreter, arguments may lie above that, and a register has the sender's own sp. */
static bool accept_after_jump(hs_walk *walk, const hs_emulator *emulator, bool enters_interpreter,
                              hs_stack_end *end)
{
    hs_emulator returned = *emulator;
    emulator->arch->execute_return(&returned);
    hs_position sender = position_of(&returned);
    hs_address sp = hs_emulator_sp(emulator),
               sender_sp = emulator->registers.general[walk->interpreter->sender_sp_register];
    if (enters_interpreter && sender_sp > sp && sender_sp - sp < ARGUMENT_REACH)
        sender.sp = sender_sp;
    return accept_sender(walk, sender, end);
}

/* An exception on its way out of a frame goes to the sender's handler by a jump. The return
 * address is then off the stack: it is in a register, or put aside in the thread. */
static bool accept_unwinding(hs_walk *walk, const hs_emulator *before, const hs_emulator *after,
                             hs_stack_end *end)
{
    int pc_register = walk->cpu->exception_pc_register;
    hs_address candidates[] = {
        after->registers.general[pc_register],
        hs_get(walk->reader->vm, walk->thread->address, walk->reader->layout->thread_exception_pc),
        before->registers.general[pc_register]};
    hs_position sender = position_of(after);
    for (size_t i = 0; i < HS_COUNT(candidates); i++) {
        sender.pc = hs_unsigned_pc(&after->memory, candidates[i]);
        if (hs_is_in_code_cache(walk->reader, sender.pc) && accept_sender(walk, sender, end))
            return true;
    }
    return false;
}

static bool accept_interpreted(hs_walk *walk, const hs_emulator *emulator, hs_stack_end *end)
{
    const hs_interpreter_layout *interpreter = walk->interpreter;
    hs_position at = position_of(emulator);
    if (at.sp > hs_words_from(at.fp, interpreter->monitor_block_top) ||
        !accept_sender(walk, at, end))
        return false;
    /* The frame has the bytecode of its last call; a register has the current one. */
    hs_physical_frame *top = walk->frames.items;
    const hs_site *current = hs_interpreted_site(
        walk->reader, hs_interpreter_slot(walk->reader->vm, at.fp, interpreter->method),
        emulator->registers.general[interpreter->bcp_register]);
    top->site = current ? current : top->site;
    top->is_approximate = true;
    return true;
}

/* A target that is known came off the stack, so it is a return address. Where calls leave that in a
 * register, it may also be a callee's entry, which has been loaded just before the stop. */
static bool accept_computed_jump(hs_walk *walk, const hs_emulator *jumped, hs_stack_end *end)
{
    if (jumped->registers.pc && accept_sender(walk, position_of(jumped), end))
        return true;
    return (!jumped->registers.pc || jumped->arch->link_register != HS_NO_REGISTER) &&
           accept_after_jump(walk, jumped, true, end);
}

static bool from_interpreter(hs_walk *walk, const hs_emulator *emulator, hs_stack_end *end)
{
    hs_emulator ahead = *emulator;
    if (walk->cpu->find_sender_of_new_frame(emulator, walk->interpreter, &ahead.registers))
        return accept_sender(walk, position_of(&ahead), end);
    /* Between frames, fp may be that of any older one; but each of those is calling out. */
    hs_address fp = hs_emulator_fp(emulator);
    if (hs_is_on_stack(walk->thread, fp) &&
        hs_interpreter_slot(walk->reader->vm, fp, walk->interpreter->last_sp) == 0 &&
        accept_interpreted(walk, emulator, end))
        return true;

    switch (hs_look_ahead_in_interpreter(walk->reader, &ahead)) {
    case HS_REACHED_FRAME_ACCESS:
        return accept_interpreted(walk, emulator, end);
    case HS_REACHED_NEW_FRAME:
        walk->cpu->undo_frame_start(&ahead, walk->interpreter);
        return accept_after_jump(walk, &ahead, true, end);
    case HS_REACHED_RETURN:
        return accept_sender(walk, position_of(&ahead), end);
    case HS_REACHED_COMPUTED_JUMP:
        return accept_computed_jump(walk, &ahead, end) ||
               accept_unwinding(walk, emulator, &ahead, end);
    case HS_REACHED_JUMP_OUT:
        return accept_after_jump(walk, &ahead, false, end);
    default:
        return false;
    }
}

static bool from_compiled(hs_walk *walk, const hs_code_blob *blob, const hs_emulator *emulator,
                          hs_stack_end *end)
{
    hs_physical_frame top = {.at = position_of(emulator), .is_approximate = true};
    /* Before its frame is complete, a method may yet turn out to be the wrong one for the call. */
    bool has_begun = top.at.pc >= blob->frame_complete || blob->is_osr;
    top.site = has_begun ? hs_compiled_site(walk->reader, top.at.pc) : NULL;
    if ((has_begun && !top.site) || blob->method->is_continuation_entry)
        return false;
    hs_emulator ahead = *emulator;
    hs_landmark reached = hs_look_ahead_in_blob(walk->reader, blob, &ahead);
    /* A computed jump within a method is a switch. One that leaves it rethrows an exception. */
    if (reached == HS_REACHED_SAFEPOINT || reached == HS_REACHED_COMPUTED_JUMP)
        walk->cpu->remove_compiled_frame(&ahead, blob->frame_size);
    else if (reached != HS_REACHED_RETURN && reached != HS_REACHED_JUMP_OUT)
        return false;
    if (reached != HS_REACHED_RETURN)
        ahead.arch->execute_return(&ahead);
    top.at.sp = hs_emulator_sp(&ahead) - blob->frame_size;
    return accept(walk, top, position_of(&ahead), end);
}

/* The stubs that are known to jump on with the return address where the call left it: I2C/C2I and
 * method-handle adapters, vtable stubs, inline caches, and the stubs that resolve a call. An
 * nmethod gets here only as a method-handle intrinsic, or with the stubs at its end. */
static bool passes_call_on(const hs_code_blob *blob)
{
    static const char *const names[] = {"adapters", "vtable chunks", "InlineCacheBuffer",
                                        "resolve_", "wrong_method",  "ic_miss"};
    for (size_t i = 0; i < HS_COUNT(names); i++)
        if (strstr(blob->name, names[i]))
            return true;
    return blob->method;
}

/* A method's body, as against a method-handle intrinsic or the stubs after a method. */
static bool has_own_frame(const hs_code_blob *blob, hs_address pc)
{
    return blob->method && blob->frame_size > 0 &&
           (pc < blob->stubs || blob->method->routine->is_native_method);
}

static bool is_in_exception_handler(const hs_code_blob *blob, hs_address pc)
{
    return blob->method && blob->frame_size > 0 && blob->exception_handler &&
           pc >= blob->exception_handler;
}

typedef enum {
    FAILED,
    WALKED,      /* to the root */
    RETURNED,    /* the emulator is at a return address */
    INTERRUPTED, /* the emulator is at any instruction */
} outcome;

static outcome walked_if(bool is_accepted)
{
    return is_accepted ? WALKED : FAILED;
}

static outcome check_return(hs_reader *reader, const hs_emulator *emulator)
{
    hs_address pc = emulator->registers.pc;
    bool is_plausible = hs_is_in_code_cache(reader, pc) || hs_follows_call(emulator, pc) ||
                        emulator->arch->is_signal_return(&emulator->memory, pc);
    return is_plausible ? RETURNED : FAILED;
}

static outcome leave_native_code(hs_reader *reader, hs_emulator *emulator)
{
    hs_landmark reached = hs_look_ahead_in_native_code(reader, emulator);
    if (reached == HS_REACHED_SIGNAL_RETURN)
        return INTERRUPTED;
    return reached == HS_REACHED_RETURN ? check_return(reader, emulator) : FAILED;
}

static outcome leave_stub(hs_walk *walk, const hs_code_blob *blob, hs_emulator *emulator,
                          hs_stack_end *end)
{
    hs_emulator before = *emulator;
    hs_landmark reached = hs_look_ahead_in_blob(walk->reader, blob, emulator);
    if (reached == HS_REACHED_NOTHING)
        return FAILED;
    if (reached == HS_REACHED_RETURN)
        return check_return(walk->reader, emulator);
    /* c1_Runtime1.cpp: this stub returns to a handler that it has yet to find. Its other way out is
     * a jump with the frame complete, and the throwing pc as the return address. */
    if (reached == HS_REACHED_JUMP_OUT && strstr(blob->name, "handle_exception_from_callee")) {
        walk->cpu->remove_compiled_frame(emulator, blob->frame_size);
        emulator->arch->execute_return(emulator);
        return walked_if(accept_sender(walk, position_of(emulator), end));
    }
    bool is_computed = reached == HS_REACHED_COMPUTED_JUMP;
    if (!passes_call_on(blob))
        return walked_if(is_computed && accept_unwinding(walk, &before, emulator, end));
    return walked_if(
        accept_after_jump(walk, emulator, is_computed && strstr(blob->name, "I2C"), end));
}

/* Either finishes the walk, or moves the emulator out of one stub or native function. */
static outcome walk_or_leave(hs_walk *walk, hs_emulator *emulator, bool has_returned,
                             hs_stack_end *end)
{
    hs_reader *reader = walk->reader;
    hs_position at = position_of(emulator);
    if (hs_is_in_interpreter(reader, at.pc))
        return walked_if(from_interpreter(walk, emulator, end));
    /* Elsewhere in the call stub the entry frame may be half built. Its slot for the call wrapper
     * can then hold an older one, from which the walk would skip frames unnoticed. */
    if (at.pc == reader->call_stub_return)
        return walked_if(accept_sender(walk, at, end));
    if (!hs_is_in_code_cache(reader, at.pc))
        return leave_native_code(reader, emulator);
    const hs_code_blob *blob = hs_code_blob_at(reader, at.pc);
    if (!blob) /* passing over code that cannot be told could drop a Java frame unnoticed */
        return FAILED;
    if (hs_is_deopt_handler(blob, at.pc) ||
        (blob->method && has_returned && hs_has_oop_map(reader, blob, at.pc)))
        return walked_if(accept_sender(walk, at, end));
    if (has_own_frame(blob, at.pc))
        return walked_if(from_compiled(walk, blob, emulator, end));
    if (is_in_exception_handler(blob, at.pc))
        return walked_if(accept_unwinding(walk, emulator, emulator, end));
    return leave_stub(walk, blob, emulator, end);
}

hs_stack_end hs_walk_running(hs_walk *walk, const hs_registers *registers)
{
    hs_emulator emulator = hs_emulator_at(
        walk->cpu->arch, hs_memory_address_space(&walk->reader->vm->memory), registers);
    hs_stack_end end = HS_END_IN_TRANSITION;
    outcome last = INTERRUPTED;
    for (int depth = 0; depth < NATIVE_DEPTH_LIMIT && last != FAILED && last != WALKED; depth++)
        last = walk_or_leave(walk, &emulator, last == RETURNED, &end);
    return last == WALKED ? end : HS_END_IN_TRANSITION;
}
