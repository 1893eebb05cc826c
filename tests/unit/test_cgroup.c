/* A machine has one version of cgroups or the other, so here each is laid out as plain files. */
#include "unit.h"

#include "base/file.h"
#include "model/report.h"
#include "proc/cgroup.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A path and its content; a directory has none. */
static const char *const files[][2] = {
    {"two", NULL},
    {"two/pod", NULL},
    {"two/pod/cpu.max", "150000 100000\n"},
    {"two/pod/cpu.stat", "usage_usec 9\nnr_periods 40\nnr_throttled 10\nthrottled_usec 2500000\n"},
    {"two/pod/memory.max", "2000\n"},
    {"two/pod/memory.current", "900\n"},
    {"two/pod/app", NULL},
    {"two/pod/app/cpu.max", "max 100000\n"},
    {"two/pod/app/memory.max", "1000\n"},
    {"two/pod/app/memory.current", "800\n"},
    {"two/pod/app/memory.stat", "anon 1\nactive_file 2\ninactive_file 300\n"},
    {"two/pod/app/pids.max", "max\n"},
    {"two/pod/app/pids.current", "30\n"},
    {"cpu", NULL},
    {"cpu/cpu.cfs_quota_us", "50000\n"},
    {"cpu/cpu.cfs_period_us", "100000\n"},
    {"cpu/cpu.stat", "nr_periods 8\nnr_throttled 2\nthrottled_time 3000000000\n"},
    {"memory", NULL},
    {"memory/memory.limit_in_bytes", "9223372036854771712\n"},
    {"memory/memory.usage_in_bytes", "700\n"},
    {"memory/memory.stat",
     "inactive_file 1\nhierarchical_memory_limit 4096\ntotal_inactive_file 5\n"},
};
static const char new_groups[] = "0::/pod/app\n",
                  new_mounts[] = "30 25 0:26 / /two rw,nosuid shared:4 - cgroup2 cgroup2 rw\n",
                  old_groups[] = "5:cpuset:/\n4:cpuacct,cpu:/docker/1\n3:memory:/docker/1\n0::/\n",
                  old_mounts[] = "1 0 0:1 / /cpuset ro - cgroup cgroup rw,cpuset\n"
                                 "2 0 0:2 /docker/1 /cpu ro - cgroup cgroup rw,cpuacct,cpu\n"
                                 "3 0 0:3 /docker/1 /memory ro - cgroup cgroup rw,memory\n";

static hs_vitals read_laid_out(const char *groups, const char *mounts)
{
    char path[] = "/tmp/hotstack-cgroup-XXXXXX";
    assert_non_null(mkdtemp(path));
    HS_AUTO_FD int root = open(path, O_PATH | O_CLOEXEC);
    for (size_t i = 0; i < HS_COUNT(files); i++) {
        const char *name = files[i][0], *text = files[i][1];
        HS_AUTO_FD int fd = text ? openat(root, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
        assert_int_equal(text ? hs_write_all(fd, text, strlen(text)) : mkdirat(root, name, 0700),
                         0);
    }
    hs_report *report = hs_report_create(HS_REPORT_VITALS, HS_SOURCE_PROCESS, 0);
    hs_vitals vitals = report->vitals;
    hs_report_free(report);
    hs_read_cgroup_below(root, groups, mounts, &vitals);
    for (size_t i = HS_COUNT(files); i-- > 0;)
        unlinkat(root, files[i][0], files[i][1] ? 0 : AT_REMOVEDIR);
    rmdir(path);
    return vitals;
}

static void version_2_has_the_tightest_limits_of_the_groups_above(void **state)
{
    (void)state;
    hs_vitals it = read_laid_out(new_groups, new_mounts);
    assert_true(it.cgroup_version == 2 && it.cpu_quota == 1.5 && it.throttled_time == 2.5);
    assert_true(it.cpu_periods == 40 && it.throttled_periods == 10);
    assert_true(it.cgroup_memory.used == 800 && it.cgroup_memory.max == 1000);
    assert_true(it.cgroup_inactive_files == 300);
    assert_true(it.cgroup_tasks.used == 30 && it.cgroup_tasks.max == HS_UNKNOWN);
}

static void version_1_as_a_container_sees_it(void **state)
{
    (void)state;
    hs_vitals it = read_laid_out(old_groups, old_mounts);
    assert_true(it.cgroup_version == 1 && it.cpu_quota == 0.5 && it.throttled_time == 3);
    assert_true(it.cgroup_memory.used == 700 && it.cgroup_memory.max == 4096);
    assert_true(it.cgroup_inactive_files == 5 && it.cgroup_tasks.used == HS_UNKNOWN);
}

static void damaged_lists_give_a_true_quota_or_none(void **state)
{
    (void)state;
    for (int round = 0; round < 100; round++) {
        char groups[sizeof old_groups], mounts[sizeof old_mounts];
        mutate(memcpy(groups, old_groups, sizeof groups), sizeof groups - 1);
        mutate(memcpy(mounts, old_mounts, sizeof mounts), sizeof mounts - 1);
        double quota = read_laid_out(groups, mounts).cpu_quota;
        assert_true(quota == 0.5 || quota == HS_UNKNOWN);
    }
}

UNIT_GROUP(cgroup, cmocka_unit_test(version_2_has_the_tightest_limits_of_the_groups_above),
           cmocka_unit_test(version_1_as_a_container_sees_it),
           cmocka_unit_test(damaged_lists_give_a_true_quota_or_none))
