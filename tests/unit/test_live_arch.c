/* The processor of a live process is its program's, which need not be the kernel's. */
#include "access/live/live_target.h"
#include "unit.h"

#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOAD_ADDRESS 0x10000000

/* A 32-bit x86 program that stops itself. */
static int write_program(void)
{
    struct program {
        Elf32_Ehdr header;
        Elf32_Phdr segment;
        char code[24];
    } program = {.header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_EXEC,
                            .e_machine = EM_386,
                            .e_entry = LOAD_ADDRESS + offsetof(struct program, code),
                            .e_phoff = offsetof(struct program, segment),
                            .e_phentsize = sizeof(Elf32_Phdr),
                            .e_phnum = 1},
                 .segment = {.p_type = PT_LOAD,
                             .p_vaddr = LOAD_ADDRESS,
                             .p_filesz = sizeof program,
                             .p_memsz = sizeof program,
                             .p_flags = PF_R | PF_X},
                 .code = "\xb8\x14\0\0\0\xcd\x80"   /* mov eax, SYS_getpid; int 0x80 */
                         "\x89\xc3\xb9\x13\0\0\0"   /* mov ebx, eax; mov ecx, SIGSTOP */
                         "\xb8\x25\0\0\0\xcd\x80"}; /* mov eax, SYS_kill; int 0x80 */
    int fd = memfd_create("program", MFD_CLOEXEC);
    assert_int_equal(write(fd, &program, sizeof program), sizeof program);
    return fd;
}

static hs_error *open_and_close(pid_t pid)
{
    hs_process process;
    hs_target *target = NULL;
    hs_error *error = hs_process_open(pid, &process);
    if (!error)
        error = hs_live_open(&process, &target);
    hs_target_close(&target);
    hs_process_close(&process);
    return error;
}

static void refuses_a_32_bit_process(void **state)
{
    (void)state;
    HS_AUTO_FD int program = write_program();
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0) {
        fexecve(program, (char *[]){"program", NULL}, (char *[]){NULL});
        _exit(1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, WUNTRACED), child);
    if (!WIFSTOPPED(status))
        skip(); /* this kernel runs no such program */
    HS_AUTO_ERROR hs_error *error = open_and_close(child);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_non_null(error);
    assert_non_null(strstr(hs_error_message(error), "is of another architecture (32-bit x86)"));
}

static void is_not_misled_by_a_mapped_file(void **state)
{
    (void)state;
    HS_AUTO_FD int program = write_program();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it must lie below this program
    void *mapped = mmap((void *)LOAD_ADDRESS, 1, PROT_READ, MAP_PRIVATE, program, 0);
    assert_ptr_not_equal(mapped, MAP_FAILED);
    assert_null(open_and_close(getpid()));
    munmap(mapped, 1);
}

UNIT_GROUP(live_arch, cmocka_unit_test(refuses_a_32_bit_process),
           cmocka_unit_test(is_not_misled_by_a_mapped_file))
