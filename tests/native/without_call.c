/* Runs a command with some system calls denied, as a container's seccomp profile or an old kernel
 * would.
 *
 * Usage: without-call NAME[,NAME] COMMAND... */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARGUMENT(index) offsetof(struct seccomp_data, args[index])

typedef struct {
    const char *name;
    unsigned short number_test;
    unsigned number;
    unsigned error;
    /* A second test, of the word at `offset`; with none given, it always holds. */
    unsigned offset;
    unsigned short word_test;
    unsigned word;
} rule;

static int deny(const rule *call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | call->number_test | BPF_K, call->number, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, call->offset),
        BPF_JUMP(BPF_JMP | (call->offset ? call->word_test : BPF_JGE) | BPF_K, call->word, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | call->error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){6, steps});
}

int main(int argc, char **argv)
{
    static const rule calls[] = {
        {"ptrace", BPF_JEQ, SYS_ptrace, .error = EPERM},
        {"process_vm_readv", BPF_JEQ, SYS_process_vm_readv, .error = EPERM},
        {"pidfd_send_signal", BPF_JEQ, SYS_pidfd_send_signal, .error = EPERM},
        {"setns", BPF_JEQ, SYS_setns, .error = EPERM},
        {"netlink", BPF_JEQ, SYS_socket, EAFNOSUPPORT, ARGUMENT(0), BPF_JEQ, AF_NETLINK},
        {"linux-3.10", BPF_JGT, SYS_finit_module, .error = ENOSYS},
        {"linux-3.10", BPF_JEQ, SYS_waitid, EINVAL, ARGUMENT(3), BPF_JSET, __WALL},
        {"PTRACE_INTERRUPT", BPF_JEQ, SYS_ptrace, EPERM, ARGUMENT(0), BPF_JEQ, PTRACE_INTERRUPT},
        {"PTRACE_GETSIGINFO", BPF_JEQ, SYS_ptrace, EPERM, ARGUMENT(0), BPF_JEQ, PTRACE_GETSIGINFO},
        {"PTRACE_GETREGSET", BPF_JEQ, SYS_ptrace, EIO, ARGUMENT(0), BPF_JEQ, PTRACE_GETREGSET},
        {"PTRACE_CONT", BPF_JEQ, SYS_ptrace, EPERM, ARGUMENT(0), BPF_JEQ, PTRACE_CONT},
        {"PTRACE_DETACH", BPF_JEQ, SYS_ptrace, EPERM, ARGUMENT(0), BPF_JEQ, PTRACE_DETACH},
    };
    if (argc < 3 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return 125;
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++)
        if (strstr(argv[1], calls[i].name) && deny(&calls[i]) != 0)
            return 125;
    execvp(argv[2], argv + 2);
    return 127;
}
