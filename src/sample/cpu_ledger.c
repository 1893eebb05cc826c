#include "sample/cpu_ledger.h"

#include "base/clock.h"

#define SHORTEST_RUNS (8 * HS_MICROSECOND)
/* A thread with the CPU time for fewer samples than this is scaled together with others like it. */
#define ENOUGH_SAMPLES 20
/* A sample stands for at most so many times the usual CPU time. More would be a guess. */
#define STRETCH_LIMIT 4
/* Threads that end before they are ever listed may have done something else than those seen. */
#define ENDED_STRETCH_LIMIT 1.5

typedef struct hs_weighed_stack {
    hs_call *call;
    double weight;
    struct hs_weighed_stack *next;
} weighed_stack;

/* Accounts that are scaled as one. */
typedef struct {
    double time, weight;
} pool;

size_t hs_run_class(const hs_cpu_account *account)
{
    size_t run_class = 0;
    for (int64_t limit = SHORTEST_RUNS;
         run_class < HS_LONG_RUNS && account->cpu_time >= limit * account->runs; limit *= 4)
        run_class++;
    return run_class;
}

static void add_stack(hs_cpu_ledger *ledger, hs_cpu_account *account, hs_call *call, double weight)
{
    if (!account->number)
        account->number = ++ledger->account_count;
    uint64_t key = hs_mix(hs_mix(HS_HASH_START, account->number), (uintptr_t)call);
    weighed_stack *stack = hs_map_get(&ledger->stacks, key);
    if (!stack) {
        stack =
            hs_map_put(&ledger->arena, &ledger->stacks, key, HS_NEW(&ledger->arena, weighed_stack));
        if (!stack)
            return;
        *stack = (weighed_stack){call, .next = account->stacks};
        account->stacks = stack;
    }
    stack->weight += weight;
    account->weight += weight;
}

void hs_ledger_add(hs_cpu_ledger *ledger, hs_cpu_account *account, hs_call *call, double weight)
{
    add_stack(ledger, account, call, weight);
    if (account->kind == HS_ACCOUNT_EXACT)
        return;
    ledger->weight += weight;
    ledger->squared_weight += weight * weight;
}

void hs_ledger_close(hs_cpu_ledger *ledger, hs_cpu_account *account)
{
    if (account->stacks)
        HS_PUSH(&ledger->arena, ledger->closed, *account);
    else if (account->kind == HS_ACCOUNT_ENDED)
        ledger->ended_time += account->cpu_time;
    else
        ledger->unsampled_time[hs_run_class(account)] += account->cpu_time;
    ledger->closed_time += account->cpu_time;
    *account = (hs_cpu_account){0};
}

void hs_ledger_close_exact(hs_cpu_ledger *ledger, hs_cpu_account *account, hs_call *call)
{
    account->kind = HS_ACCOUNT_EXACT;
    add_stack(ledger, account, call, 1);
    hs_ledger_close(ledger, account);
}

/* The CPU time that a sample of weight 1 stands for, over all threads that needed samples. */
static double usual_time(const hs_cpu_ledger *ledger, int64_t period)
{
    double time = 0;
    for (size_t i = 0; i < HS_RUN_CLASSES; i++)
        time += (double)ledger->unsampled_time[i];
    HS_EACH (account, ledger->closed)
        time += account->kind == HS_ACCOUNT_EXACT ? 0 : (double)account->cpu_time;
    return ledger->weight > 0 && time / ledger->weight > (double)period ? time / ledger->weight
                                                                        : (double)period;
}

/* Leaves at most `limit` of time for each unit of weight. Returns the rest. */
static double cut_to(pool *accounts, double limit)
{
    double rest = accounts->time - limit * accounts->weight;
    if (rest <= 0)
        return 0;
    accounts->time -= rest;
    return rest;
}

/* Each stack hands its fraction on to the next, so that rounding loses nothing. */
static void count_stacks(const hs_cpu_account *account, double counts_per_weight, double *fraction)
{
    for (const weighed_stack *stack = account->stacks; stack; stack = stack->next) {
        if (!stack->call)
            continue;
        *fraction += stack->weight * counts_per_weight;
        uint64_t whole = (uint64_t)*fraction;
        *fraction -= (double)whole;
        hs_profile_count(stack->call, whole);
    }
}

/* The last pool is for threads that have ended. NULL if the account has the time to stand alone:
 * to go by its samples would favour the threads that were lucky. */
static pool *pool_of(const hs_cpu_account *account, pool *pools, double enough_time)
{
    if (account->kind == HS_ACCOUNT_EXACT || (double)account->cpu_time >= enough_time)
        return NULL;
    return &pools[account->kind == HS_ACCOUNT_ENDED ? HS_RUN_CLASSES : hs_run_class(account)];
}

hs_cpu_remainder hs_ledger_settle(const hs_cpu_ledger *ledger, int64_t process_time, int64_t period)
{
    double usual = usual_time(ledger, period), unit = (double)period;
    /* Samples of unequal weight tell as much as fewer equal ones. */
    double enough_time =
        ENOUGH_SAMPLES * usual * (ledger->weight > 0 ? ledger->squared_weight / ledger->weight : 1);
    int64_t unlisted = process_time > ledger->closed_time ? process_time - ledger->closed_time : 0;
    pool pools[HS_RUN_CLASSES + 1] = {[HS_RUN_CLASSES].time =
                                          (double)(ledger->ended_time + unlisted)};
    HS_EACH (account, ledger->closed) {
        pool *shared = pool_of(account, pools, enough_time);
        if (shared) {
            shared->time += (double)account->cpu_time;
            shared->weight += account->weight;
        }
    }
    double unsampled = 0, fraction = 0.5;
    for (size_t i = 0; i < HS_RUN_CLASSES; i++) {
        pools[i].time += (double)ledger->unsampled_time[i];
        unsampled += cut_to(&pools[i], STRETCH_LIMIT * usual);
    }
    double ended = cut_to(&pools[HS_RUN_CLASSES], ENDED_STRETCH_LIMIT * usual);
    HS_EACH (account, ledger->closed) {
        const pool *shared = pool_of(account, pools, enough_time);
        pool own = shared ? *shared : (pool){(double)account->cpu_time, account->weight};
        if (!shared && account->kind != HS_ACCOUNT_EXACT)
            unsampled += cut_to(&own, STRETCH_LIMIT * usual);
        count_stacks(account, own.time / own.weight / unit, &fraction);
    }
    return (hs_cpu_remainder){(uint64_t)(unsampled / unit + 0.5), (uint64_t)(ended / unit + 0.5)};
}
