#include "dumps.h"

#include "model/deadlocks.h"
#include "model/owners.h"

hs_dump *new_dump(void)
{
    hs_dump *dump = hs_dump_create(HS_SOURCE_ATTACH);
    dump->release = 17;
    dump->has_lock_data = true;
    return dump;
}

static void add_frame(hs_arena *arena, hs_thread *thread, const char *text, size_t length)
{
    const char *dot = memrchr(text, '.', length);
    hs_routine *routine = HS_NEW(arena, hs_routine);
    routine->class_name = hs_arena_text(arena, text, (size_t)(dot - text));
    routine->name = hs_arena_text(arena, dot + 1, strcspn(dot + 1, "* "));
    routine->is_native_method = text[length - 1] == '*';
    HS_PUSH(arena, thread->frames, (hs_frame){routine, .line = 1});
}

hs_thread *add_thread(hs_dump *dump, const char *name, const char *state, const char *stack)
{
    hs_thread *thread = hs_new_thread(&dump->arena);
    thread->name = hs_arena_string(&dump->arena, name);
    thread->number = (int64_t)dump->threads.count + 1;
    thread->is_java = true;
    thread->state = state;
    for (; *stack; stack += strspn(stack, " ")) {
        size_t length = strcspn(stack, " ");
        add_frame(&dump->arena, thread, stack, length);
        stack += length;
    }
    HS_PUSH(&dump->arena, dump->threads, thread);
    return thread;
}

void add_lock(hs_dump *dump, hs_thread *thread, hs_lock_role role, uint64_t address,
              const char *class_name)
{
    hs_frame *top = thread->frames.items;
    hs_lock *locks = hs_arena_array(&dump->arena, top->lock_count + 1U, sizeof *locks);
    for (size_t i = 0; i < top->lock_count; i++)
        locks[i] = hs_locks_of(top)[i];
    locks[top->lock_count++] = (hs_lock){role, {address, .class_name = class_name}};
    top->only_locks = locks;
}

void link_dump(hs_dump *dump)
{
    dump->deadlocks.count = 0;
    hs_link_owners(dump);
    hs_find_deadlocks(dump, NULL);
}
