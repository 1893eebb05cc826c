#include "hotspot/heap/monitors.h"

#include "hotspot/heap/oops.h"
#include "hotspot/heap/zgc.h"
#include "hotspot/vm/mark_word.h"

#define LOCK_STACK_LIMIT 64
#define ANONYMOUS_OWNER 1 /* objectMonitor.hpp */

static hs_address monitor_in_mark(const hs_reader *reader, uint64_t mark)
{
    return hs_state_of_mark(mark) == HS_MARK_MONITOR && !reader->has_monitor_table
               ? hs_pointer_in_mark(mark)
               : 0;
}

hs_address hs_monitor_object(hs_reader *reader, hs_address monitor)
{
    hs_field object = reader->layout->monitor_object;
    object.is_handle = reader->vm->unlisted.monitors_have_handle;
    return monitor ? hs_load_root(reader, monitor, object) : 0;
}

/* lockStack.hpp: an array within the JavaThread, of the objects that it holds by lightweight
 * locking. Its top is an offset from the start of the thread. */
static bool is_on_lock_stack(hs_reader *reader, const hs_java_thread *thread, hs_address object)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    if (!layout->thread_lock_stack.exists ||
        !hs_require(reader, layout->lock_stack.missing, "the owners of some locks cannot be found"))
        return false;
    hs_address stack = thread->address + layout->thread_lock_stack.at;
    hs_address slot = stack + layout->lock_stack.base.at;
    hs_address top = thread->address + hs_get(vm, stack, layout->lock_stack.top);
    for (int i = 0; slot < top && i < LOCK_STACK_LIMIT; slot += 8, i++)
        if (hs_resolve_oop(reader, hs_z_colour_stack_pointer(reader, thread->address, 0,
                                                             hs_word(vm, slot))) == object)
            return true;
    return false;
}

/* From JDK 24 on, the owner is the id of a thread. Before, it is the JavaThread, or the BasicLock
 * that the thread held when the lock was inflated. */
bool hs_owns_monitor(hs_reader *reader, const hs_java_thread *thread, hs_address monitor)
{
    hs_vm *vm = reader->vm;
    const hs_layout *layout = reader->layout;
    uint64_t owner = hs_get(vm, monitor, layout->monitor_owner);
    /* Another thread inflated the lock, and its owner has not noticed yet. */
    if (owner == ANONYMOUS_OWNER)
        return hs_is_on_stack(thread, hs_get(vm, monitor, layout->monitor_stack_locker)) ||
               is_on_lock_stack(reader, thread, hs_monitor_object(reader, monitor));
    if (layout->thread_owner_id.exists)
        return owner && owner == thread->owner_id;
    return owner == thread->address || hs_is_on_stack(thread, owner);
}

/* The table that leads from an object to its monitor is not listed, but whoever locks a monitor
 * leaves its address in the BasicLock (basicLock.hpp, object_monitor_cache). */
static hs_address monitor_in_basic_lock(hs_reader *reader, hs_address object, hs_address basic_lock)
{
    hs_address monitor = hs_word(reader->vm, basic_lock);
    return monitor % 8 == 0 && hs_monitor_object(reader, monitor) == object ? monitor : 0;
}

hs_hold hs_find_hold(hs_reader *reader, const hs_java_thread *thread, hs_address object,
                     hs_address basic_lock)
{
    uint64_t mark = hs_word(reader->vm, object);
    if (hs_mark_is_biased(mark))
        return (mark & ~HS_MARK_BELOW_BIASED_THREAD) == thread->address ? HS_BIASED : HS_NOT_HELD;
    hs_mark_state state = hs_state_of_mark(mark);
    hs_address monitor = state == HS_MARK_MONITOR && reader->has_monitor_table
                             ? monitor_in_basic_lock(reader, object, basic_lock)
                             : monitor_in_mark(reader, mark);
    bool is_held = monitor ? hs_owns_monitor(reader, thread, monitor)
                           : (state == HS_MARK_LOCKED && hs_is_on_stack(thread, mark)) ||
                                 is_on_lock_stack(reader, thread, object);
    return is_held ? HS_HELD : HS_NOT_HELD;
}

bool hs_awaits_lock(hs_reader *reader, const hs_java_thread *thread, hs_address object)
{
    if (hs_monitor_object(reader, thread->pending_monitor) == object)
        return true;
    hs_address monitor = monitor_in_mark(reader, hs_word(reader->vm, object));
    return monitor && thread->address && !hs_owns_monitor(reader, thread, monitor);
}

bool hs_has_released_lock(hs_reader *reader, const hs_java_thread *thread, hs_address object)
{
    return hs_monitor_object(reader, thread->pending_monitor) == object ||
           (hs_monitor_object(reader, thread->waiting_monitor) == object && thread->address &&
            !hs_owns_monitor(reader, thread, thread->waiting_monitor));
}
