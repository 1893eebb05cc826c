#include "base/shared_work.h"

#include "base/clock.h"
#include "base/worker.h"

#include <sched.h>
#include <stdatomic.h>

#define LEAST_SHARED_TIME ((size_t)HS_MILLISECOND)
#define TURN_TIME ((size_t)(50 * HS_MICROSECOND))
#define LONG_TURN (500 * HS_MICROSECOND) /* of another thread: the processor is not idle */

typedef struct {
    hs_work_step *step;
    void *context;
    size_t count, steps_per_turn;
    atomic_size_t next;
} shared_work;

/* False if nothing was left. */
static bool take_turn(shared_work *work)
{
    size_t first = atomic_fetch_add(&work->next, work->steps_per_turn);
    for (size_t i = first; i < work->count && i < first + work->steps_per_turn; i++)
        work->step(work->context, i);
    return first < work->count;
}

/* It may have taken the JVM's last idle processor. A thread that wakes would then wait for the end
 * of its slice, which is longer than our pause; so it gives way after each turn. */
static void *help(void *work)
{
    while (take_turn(work)) {
        int64_t start = hs_now();
        sched_yield();
        if (hs_now() - start > LONG_TURN)
            break;
    }
    return NULL;
}

static bool has_second_processor(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) > 1;
}

void hs_share_work(hs_work_step *step, void *context, size_t count, size_t step_time)
{
    shared_work work = {step, context, count, .steps_per_turn = 1 + TURN_TIME / step_time};
    pthread_t helper;
    bool is_shared = count >= LEAST_SHARED_TIME / step_time && has_second_processor() &&
                     hs_start_thread(&helper, help, &work) == 0;
    while (take_turn(&work))
        continue;
    if (is_shared)
        pthread_join(helper, NULL);
}
