#include "sample/cpu_counts.h"

#include <inttypes.h>

#define FEW_STACKS 100
#define NOTED_SHARE 20 /* a flaw is noted if it affects one part in so many */

static void close_accounts(hs_cpu_sampler *cpu)
{
    hs_sampler *sampler = cpu->sampler;
    /* If the JVM has gone, the clocks stay as they were last read. */
    hs_error_free(hs_list_sampled_threads(&sampler->list, &sampler->stacks));
    hs_read_process_clock(&cpu->threads);
    HS_EACH (item, sampler->list.selected) {
        hs_sampled_thread *thread = *item;
        hs_thread model = hs_named_model(thread);
        hs_read_thread_clock(&cpu->threads, thread);
        if (hs_is_only_named(sampler, thread))
            hs_ledger_close_exact(&cpu->ledger, &thread->account, hs_shown_stack(sampler, &model));
        else
            hs_ledger_close(&cpu->ledger, &thread->account);
    }
}

static void count_remainder(hs_cpu_sampler *cpu, uint64_t counts, const char *label)
{
    hs_profile *profile = cpu->sampler->profile;
    /* In which state that time was used is not known. */
    if (counts && !cpu->sampler->options->state)
        hs_profile_count(hs_profile_remark(profile, label), counts);
}

static void note_flaws(const hs_cpu_sampler *cpu, hs_cpu_remainder rest, uint64_t explained)
{
    hs_profile *profile = cpu->sampler->profile;
    uint64_t taken = cpu->sampler->taken, missed = rest.unsampled + rest.ended;
    if (missed > 2 && missed > explained / NOTED_SHARE)
        hs_profile_add_note(profile, "no stack was seen for %" PRIu64 "%% of the CPU time: %s",
                            100 * missed / (missed + explained),
                            rest.ended > rest.unsampled
                                ? "its threads ended too soon"
                                : "its threads were seldom found on a processor");
    if (taken && taken < FEW_STACKS && taken * 3 < explained)
        hs_profile_add_note(profile,
                            "the counts rest on only %" PRIu64 " stacks: record for longer", taken);
    if (cpu->runnable_samples > taken / NOTED_SHARE)
        hs_profile_add_note(profile,
                            "this kernel does not tell which threads are on a processor: under "
                            "load, the calls in which they wait for one count for too much");
    if (cpu->skewed_samples > taken / NOTED_SHARE)
        hs_profile_add_note(
            profile,
            "many samples are of threads that had been pushed off their processor, "
            "which can skew the share of system calls. Give hotstack a processor of its own");
}

hs_error *hs_count_cpu_samples(hs_cpu_sampler *cpu)
{
    hs_sampler *sampler = cpu->sampler;
    close_accounts(cpu);
    /* The process's clock has the time of threads that were not asked for. */
    int64_t process_time = sampler->options->thread ? 0 : cpu->threads.used_time;
    hs_cpu_remainder rest = hs_ledger_settle(&cpu->ledger, process_time, cpu->period);
    note_flaws(cpu, rest, sampler->profile->root.total);
    count_remainder(cpu, rest.unsampled, "not sampled");
    count_remainder(cpu, rest.ended, "threads that ended");
    hs_profile_drop_uncounted(sampler->profile);
    return cpu->ledger.arena.failed ? hs_out_of_memory() : NULL;
}
