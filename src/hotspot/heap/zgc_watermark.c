/* A collection does not fix a thread's stack at once, but lazily, from the top. The frames that it
 * has reached have the colour of the current phase. Those below keep the colour of the last phase
 * that reached them, and the thread's ZStackWatermark records how far each of those got. */
#include "hotspot/heap/zgc_watermark.h"

#include "hotspot/heap/zgc_colours.h"

#define THREAD_SIZE_LIMIT 8192

/* stackWatermark.hpp: the state is an epoch, which for ZGC is a colour, above a bit for "done". */
enum { STATE_IS_DONE = 1, STATE_EPOCH_SHIFT = 1 };
/* zStackWatermark.hpp: a ZColorWatermark is a colour, and the stack address that it reaches to. */
enum { OLD_COLOUR = 0, OLD_LIMIT = 8, OLD_SIZE = 16, OLD_COUNT = 3 };
/* The index of the newest follows their array. */
enum { OLD_NEWEST = OLD_COUNT * OLD_SIZE };

static bool is_watermark_of(hs_vm *vm, hs_address watermark, hs_address thread)
{
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(vm->memory.target->arch);
    hs_address olds = watermark + cpu->z.old_watermarks;
    return watermark > HS_PAGE_SIZE && watermark % 8 == 0 &&
           hs_word(vm, watermark + HS_WATERMARK_THREAD) == thread &&
           hs_z_is_colour(cpu,
                          hs_vm_read(vm, watermark + HS_WATERMARK_STATE, 4) >> STATE_EPOCH_SHIFT) &&
           hs_vm_read(vm, olds + OLD_NEWEST, 4) < OLD_COUNT &&
           hs_z_is_colour(cpu, hs_word(vm, olds + OLD_COLOUR));
}

/* JavaThread::_stack_watermarks is not listed, and moves from release to release. It comes after
 * _cont_entry (javaThread.hpp). Gives 0 if it is not there. */
static hs_address find_watermark(hs_vm *vm, hs_address thread)
{
    hs_field *field = &vm->unlisted.stack_watermarks;
    for (uint64_t at = vm->layout.thread_cont_entry.at;
         !field->exists && at < vm->layout.java_thread_size && at < THREAD_SIZE_LIMIT; at += 8)
        if (is_watermark_of(vm, hs_word(vm, thread + at), thread))
            *field = (hs_field){.exists = true, .size = 8, .at = at};
    hs_address watermark = hs_get(vm, thread, *field);
    return is_watermark_of(vm, watermark, thread) ? watermark : 0;
}

uint64_t hs_z_stack_colour(hs_vm *vm, hs_address thread, hs_address sp)
{
    hs_address watermark = find_watermark(vm, thread);
    if (!watermark)
        return 0;
    uint64_t state = hs_vm_read(vm, watermark + HS_WATERMARK_STATE, 4);
    uint64_t epoch = state >> STATE_EPOCH_SHIFT;
    hs_address iterator = hs_word(vm, watermark + HS_WATERMARK_ITERATOR);
    if (state & STATE_IS_DONE || !iterator ||
        sp <= hs_word(vm, iterator + HS_WATERMARK_ITERATOR_CALLER))
        return epoch;
    hs_address olds = watermark + hs_hotspot_cpu_of(vm->memory.target->arch)->z.old_watermarks;
    /* zStackWatermark.cpp, prev_frame_color: newest first. A limit of 0 covers the whole stack. */
    for (uint64_t i = hs_vm_read(vm, olds + OLD_NEWEST, 4); i < OLD_COUNT; i--) {
        hs_address old = olds + OLD_SIZE * i;
        hs_address limit = hs_word(vm, old + OLD_LIMIT);
        if (limit == 0 || sp <= limit)
            return hs_word(vm, old + OLD_COLOUR);
    }
    return epoch;
}
