/* The processor and the threads of a core, from one that is written here byte by byte. */
#include "access/core/core_format.h"
#include "arch/arch_list.h"
#include "arch/x86_64/registers_x86_64.h"
#include "unit.h"

#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PRSTATUS_SIZE = 336, PRPSINFO_SIZE = 136, REGISTER_MARK = 0x1000 };

static struct {
    Elf64_Ehdr header;
    Elf64_Phdr segments[2];
    uint8_t notes[2048];
} core;
static hs_target target;
static hs_core_layout layout;

static int set_up(void **state)
{
    (void)state;
    memset(&core, 0, sizeof core);
    core.header = (Elf64_Ehdr){.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
                               .e_type = ET_CORE,
                               .e_machine = EM_X86_64,
                               .e_phoff = sizeof core.header,
                               .e_phentsize = sizeof *core.segments,
                               .e_phnum = HS_COUNT(core.segments)};
    core.segments[0] =
        (Elf64_Phdr){.p_type = PT_NOTE, .p_offset = sizeof core.header + sizeof core.segments};
    core.segments[1] = (Elf64_Phdr){.p_type = PT_LOAD, .p_vaddr = 0x10000, .p_memsz = 0x1000};
    target = (hs_target){0};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    hs_arena_free(&target.arena);
    return 0;
}

/* Gives its content, which is zeros. */
static uint8_t *add_note(uint32_t type, uint32_t size)
{
    char owner[8] = "CORE";
    if (type == NT_ARM_TLS || type == NT_ARM_PAC_MASK)
        memcpy(owner, "LINUX", sizeof "LINUX");
    uint8_t *note = core.notes + core.segments[0].p_filesz;
    Elf64_Nhdr header = {(uint32_t)strlen(owner) + 1, size, type};
    memcpy(note, &header, sizeof header);
    memcpy(note + sizeof header, owner, sizeof owner);
    core.segments[0].p_filesz += sizeof header + sizeof owner + size;
    return note + sizeof header + sizeof owner;
}

/* Each register holds REGISTER_MARK plus its offset in struct user_regs_struct. */
static void add_thread(int32_t id, int16_t signal, uint32_t size)
{
    uint8_t *status = add_note(NT_PRSTATUS, size);
    memcpy(status + 12, &signal, sizeof signal);
    memcpy(status + 32, &id, sizeof id);
    for (uint64_t offset = 0; offset < size - 120; offset += 8)
        memcpy(status + 112 + offset, &(uint64_t){REGISTER_MARK + offset}, 8);
}

static hs_error *read_core(void)
{
    HS_AUTO_FD int fd = memfd_create("core", MFD_CLOEXEC);
    assert_int_equal(write(fd, &core, sizeof core), sizeof core);
    return hs_read_core_layout(fd, sizeof core, "core", &target, &layout);
}

static void reads_every_register(void **state)
{
    (void)state;
    static const uint64_t offsets[HS_X86_REGISTER_COUNT] = {
        [HS_RAX] = 80,  [HS_RCX] = 88,  [HS_RDX] = 96, [HS_RBX] = 40, [HS_RSP] = 152, [HS_RBP] = 32,
        [HS_RSI] = 104, [HS_RDI] = 112, [HS_R8] = 72,  [HS_R9] = 64,  [HS_R10] = 56,  [HS_R11] = 48,
        [HS_R12] = 24,  [HS_R13] = 16,  [HS_R14] = 8,  [HS_R15] = 0};
    add_thread(4242, 0, PRSTATUS_SIZE);
    assert_null(read_core());
    assert_ptr_equal(target.arch, hs_arch_named("amd64"));
    assert_int_equal(target.threads.count, 1);
    const hs_os_thread *thread = target.threads.items;
    assert_true(thread->has_registers);
    assert_int_equal(thread->id, 4242);
    assert_int_equal(thread->registers.pc, REGISTER_MARK + 128);
    assert_int_equal(thread->registers.thread_pointer, REGISTER_MARK + 168);
    for (size_t i = 0; i < HS_COUNT(offsets); i++)
        assert_int_equal(thread->registers.general[i], REGISTER_MARK + offsets[i]);
}

static void blames_the_first_thread_and_skips_a_short_note(void **state)
{
    (void)state;
    add_thread(1, SIGABRT, PRSTATUS_SIZE);
    add_thread(2, SIGABRT, PRSTATUS_SIZE - 4);
    add_thread(3, SIGABRT, PRSTATUS_SIZE);
    assert_null(read_core());
    assert_int_equal(target.threads.count, 2);
    assert_int_equal(target.threads.items[0].signal, SIGABRT);
    assert_int_equal(target.threads.items[1].id, 3);
    assert_int_equal(target.threads.items[1].signal, 0);
}

static void reads_the_process(void **state)
{
    (void)state;
    uint8_t *process = add_note(NT_PRPSINFO, PRPSINFO_SIZE);
    memcpy(process + 24, &(int32_t){77}, 4);
    memcpy(process + 40, "java", sizeof "java");
    assert_null(read_core());
    assert_int_equal(layout.pid, 77);
    assert_string_equal(layout.name, "java");
}

/* As a kernel writes it that has pages of 64 KiB, and 42 bits of address. */
static void reads_a_core_of_aarch64(void **state)
{
    (void)state;
    const uint64_t mask = UINT64_C(0x007ffc0000000000);
    core.header.e_machine = EM_AARCH64;
    for (int32_t id = 1; id <= 2; id++) {
        add_thread(id, 0, 392);
        memcpy(add_note(NT_ARM_TLS, 8 * (uint32_t)id), &(int64_t){0x7000 + id}, 8);
    }
    memcpy(add_note(NT_ARM_PAC_MASK, 16), (uint64_t[]){0, mask}, 16);
    memcpy(add_note(NT_AUXV, 32), (uint64_t[]){AT_PAGESZ, 65536, AT_PAGESZ, 12345}, 32);
    assert_null(read_core());
    assert_ptr_equal(target.arch, hs_arch_named("arm64"));
    assert_int_equal(target.threads.count, 2);
    const hs_registers *registers = &target.threads.items[1].registers;
    for (uint64_t i = 0; i < 32; i++)
        assert_int_equal(registers->general[i], REGISTER_MARK + 8 * i);
    assert_int_equal(registers->pc, REGISTER_MARK + 256);
    assert_int_equal(target.threads.items[0].registers.thread_pointer, 0x7001);
    assert_int_equal(registers->thread_pointer, 0x7002);
    assert_int_equal(hs_signature_bits(&target), UINT64_MAX << 42);
    assert_int_equal(layout.page_size, 65536);
}

static void assert_foreign(const char *message)
{
    HS_AUTO_ERROR hs_error *error = read_core();
    assert_non_null(error);
    assert_int_equal(hs_error_get_code(error), HS_ERROR_UNSUPPORTED);
    assert_string_equal(hs_error_message(error), message);
}

static void names_another_processor(void **state)
{
    (void)state;
    core.header.e_ident[EI_CLASS] = ELFCLASS32;
    assert_foreign("the core core is of another architecture (an unknown one)");
    core.header.e_machine = EM_386;
    assert_foreign("the core core is of another architecture (32-bit x86)");
    core.header.e_ident[EI_CLASS] = ELFCLASS64;
    core.header.e_ident[EI_DATA] = ELFDATA2MSB;
    core.header.e_type = __builtin_bswap16(ET_CORE);
    core.header.e_machine = __builtin_bswap16(EM_S390);
    assert_foreign("the core core is of another architecture (s390)");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_GROUP(core_notes, TEST(reads_every_register),
           TEST(blames_the_first_thread_and_skips_a_short_note), TEST(reads_the_process),
           TEST(reads_a_core_of_aarch64), TEST(names_another_processor))
