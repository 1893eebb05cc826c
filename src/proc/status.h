/* The status and stat files of a process or a thread. */
#ifndef HS_PROC_STATUS_H
#define HS_PROC_STATUS_H

#include "base/file.h"

typedef struct {
    char name[64];
    char state; /* as in ps: R, S, D, T, t, Z */
    pid_t process, parent, tracer;
    pid_t inner_id;      /* what the task calls itself, in its own pid namespace; 0 if not known */
    bool is_nested;      /* that namespace is not ours */
    bool lists_inner_id; /* Linux before 4.1 does not, nor does gVisor */
    bool lists_signals;  /* gVisor does not; the three masks are then 0 */
    uid_t uid;           /* effective, as is gid */
    gid_t gid;
    int threads;
    bool has_seccomp_filter;
    uint64_t caught_signals, ignored_signals, pending_signals, capabilities;
} hs_status;

/* Reads a status file. Returns 0 or an errno value. */
int hs_read_status(int directory, const char *name, hs_status *status);
/* Field `number`, counted from 1 as in proc(5), of the text of a stat file; "" if absent. */
const char *hs_stat_field(const char *stat, int number);
/* Nanoseconds since the task of that stat file started, or -1. */
int64_t hs_stat_age(const char *stat);
/* The next entry of `directory` that is a number, or 0 at the end. */
pid_t hs_next_id(DIR *directory);
/* The number that follows `lead` and any blanks; -1 if there is none, as for "unlimited". */
int64_t hs_number_after(const char *text, const char *lead);

#endif
