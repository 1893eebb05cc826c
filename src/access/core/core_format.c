#include "access/core/core_format.h"

#include "access/elf/elf_notes.h"
#include "arch/arch_list.h"
#include "base/sort.h"
#include "base/text.h"

#include <elf.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define SEGMENT_LIMIT ((uint64_t)1 << 22)
#define NOTES_LIMIT ((uint64_t)1 << 30)
#define NOTE_SIZE_LIMIT ((uint64_t)64 << 20)
#define OFFSET_LIMIT ((uint64_t)1 << 56)
#define PAGE_SIZE_LIMIT ((uint64_t)64 << 10)
#define BATCH 512

/* sys/procfs.h, as it is for 64-bit processes. Only the size of the registers differs among them.
 */
enum {
    PRSTATUS_SIGNAL = 12,     /* pr_cursig, a short */
    PRSTATUS_THREAD_ID = 32,  /* pr_pid */
    PRSTATUS_REGISTERS = 112, /* pr_reg */
    PRSTATUS_TAIL_SIZE = 8,   /* pr_fpvalid follows them, with padding */
};
enum { PRPSINFO_PID = 24, PRPSINFO_NAME = 40, PRPSINFO_SIZE = 136 };

/* NT_FILE: a count and the page size; a start, an end and a page number for each file; the paths.
 */
enum { FILES_HEADER_SIZE = 16, FILE_ENTRY_SIZE = 24 };

static const char write_again[] = "Copy it again, or take a new one with gcore.";

static hs_error *damaged(const char *name, const char *fault)
{
    return hs_fail(HS_ERROR_BAD_INPUT, write_again, "the core %s is damaged: %s", name, fault);
}

static const char *describe_other_file(const Elf64_Ehdr *header, size_t size)
{
    static const char heap_dump[] = "JAVA PROFILE";
    if (size == 0)
        return "empty";
    return memcmp(header->e_ident, heap_dump, strlen(heap_dump)) == 0 ? "a heap dump"
                                                                      : "not in ELF format";
}

hs_error *hs_check_core_header(const char *name, const void *bytes, size_t size)
{
    static const char usage[] = "Name the executable first and the core second, or name only the "
                                "core" HS_REMEDY_END_NAME_THE_CORE ". "
                                "For several saved dumps, use analyze.";
    Elf64_Ehdr header = {0};
    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return hs_fail(HS_ERROR_BAD_INPUT, usage, "%s is not a core file: it is %s", name,
                       describe_other_file(&header, size));
    if (size < sizeof header)
        return hs_fail(HS_ERROR_BAD_INPUT, write_again,
                       "the core %s is truncated: it ends within its header", name);
    bool is_swapped = header.e_ident[EI_DATA] == ELFDATA2MSB;
    if ((is_swapped ? __builtin_bswap16(header.e_type) : header.e_type) != ET_CORE)
        return hs_fail(HS_ERROR_BAD_INPUT, usage,
                       "%s is not a core file: it is a program or a library", name);
    if (!hs_arch_of_elf(&header))
        return hs_advise(
            hs_fail(HS_ERROR_UNSUPPORTED, NULL, "the core %s is of another architecture (%s)", name,
                    hs_foreign_arch_name(&header)),
            "Only %s can be read. Use jhsdb on a machine of that kind.", hs_arch_names);
    if (header.e_phentsize != sizeof(Elf64_Phdr) || !header.e_phnum ||
        header.e_phoff > OFFSET_LIMIT)
        return damaged(name, "its header describes no valid table of segments");
    return NULL;
}

static bool read_at(int fd, uint64_t offset, void *data, size_t size)
{
    return offset < OFFSET_LIMIT && pread(fd, data, size, (off_t)offset) == (ssize_t)size;
}

static bool dumps_core(int signal)
{
    return signal == SIGQUIT || signal == SIGILL || signal == SIGABRT || signal == SIGBUS ||
           signal == SIGFPE || signal == SIGSEGV || signal == SIGXCPU || signal == SIGXFSZ ||
           signal == SIGSYS || signal == SIGTRAP;
}

static int64_t signed_at(const hs_cursor *content, size_t offset, size_t size)
{
    hs_cursor field = hs_cursor_at(content->data, content->size, offset);
    return hs_cursor_signed(&field, size);
}

/* The thread that got the signal comes first. */
static void take_thread(hs_target *target, const hs_cursor *content)
{
    const hs_register_order *order = &target->arch->kernel_order;
    uint64_t words[HS_REGISTER_BLOCK_LIMIT];
    size_t size = order->word_count * sizeof *words;
    if (content->size < PRSTATUS_REGISTERS + size + PRSTATUS_TAIL_SIZE)
        return;
    memcpy(words, content->data + PRSTATUS_REGISTERS, size);
    pid_t id = (pid_t)signed_at(content, PRSTATUS_THREAD_ID, 4);
    int signal = (int)signed_at(content, PRSTATUS_SIGNAL, 2);
    hs_os_thread thread = {.id = id,
                           .inner_id = id,
                           .has_registers = true,
                           .registers = hs_unpack_registers(target->arch, order, words),
                           .signal = !target->threads.count && dumps_core(signal) ? signal : 0};
    HS_PUSH(&target->arena, target->threads, thread);
}

static void take_files(hs_target *target, hs_cursor *content, hs_core_layout *layout)
{
    uint64_t count = hs_cursor_unsigned(content, 8), page_size = hs_cursor_unsigned(content, 8);
    if (count > content->size / FILE_ENTRY_SIZE)
        return;
    hs_cursor names =
        hs_cursor_at(content->data, content->size, FILES_HEADER_SIZE + FILE_ENTRY_SIZE * count);
    for (const char *previous = ""; count-- > 0;) {
        hs_mapping file = {.start = hs_cursor_unsigned(content, 8), .readable = true};
        file.end = hs_cursor_unsigned(content, 8);
        file.file_offset = hs_cursor_unsigned(content, 8) * page_size;
        const char *path = hs_cursor_string(&names);
        file.deleted = hs_ends_with(path, HS_DELETED_MARK);
        size_t length = strlen(path) - (file.deleted ? strlen(HS_DELETED_MARK) : 0);
        previous = file.path =
            hs_equal(path, previous) ? previous : hs_arena_text(&target->arena, path, length);
        if (names.failed ||
            (file.start < file.end && !HS_PUSH(&target->arena, layout->files, file)))
            return;
    }
}

static bool is_page_size(uint64_t size)
{
    return size >= HS_PAGE_SIZE && size <= PAGE_SIZE_LIMIT && (size & (size - 1)) == 0;
}

/* These follow the NT_PRSTATUS of their thread. */
static void take_register_set(hs_target *target, hs_elf_note *note)
{
    uint64_t words[2];
    for (size_t i = 0; i < HS_COUNT(words); i++)
        words[i] = hs_cursor_unsigned(&note->content, 8);
    if (target->threads.count)
        hs_take_register_set(target, &target->threads.items[target->threads.count - 1], note->type,
                             words);
}

static void take_note(hs_target *target, hs_elf_note *note, hs_core_layout *layout)
{
    hs_cursor *content = &note->content;
    if (note->type == NT_PRSTATUS) {
        take_thread(target, content);
    } else if (note->type == NT_FILE) {
        take_files(target, content, layout);
    } else if (note->type == NT_PRPSINFO && content->size >= PRPSINFO_SIZE) {
        layout->pid = signed_at(content, PRPSINFO_PID, 4);
        memcpy(layout->name, content->data + PRPSINFO_NAME, sizeof layout->name - 1);
    } else if (note->type == NT_AUXV) {
        while (!content->failed) {
            uint64_t key = hs_cursor_unsigned(content, 8), value = hs_cursor_unsigned(content, 8);
            layout->vdso = key == AT_SYSINFO_EHDR ? value : layout->vdso;
            if (key == AT_PAGESZ && is_page_size(value))
                layout->page_size = value;
        }
    }
}

/* One at a time: most of their bulk is vector registers, which are passed over. */
static void read_notes(int fd, const Elf64_Phdr *segment, uint64_t *budget, hs_target *target,
                       hs_core_layout *layout)
{
    HS_AUTO_BUFFER hs_buffer room = {0};
    Elf64_Nhdr header;
    for (uint64_t at = 0, size;
         at < segment->p_filesz && read_at(fd, segment->p_offset + at, &header, sizeof header);
         at += size) {
        size = sizeof header + (((uint64_t)header.n_namesz + 3) & ~UINT64_C(3)) +
               (((uint64_t)header.n_descsz + 3) & ~UINT64_C(3));
        if (!header.n_namesz || size > NOTE_SIZE_LIMIT || size > *budget)
            return;
        *budget -= size;
        bool is_register_set =
            header.n_type && (header.n_type == target->arch->thread_pointer_note ||
                              header.n_type == target->arch->signature_note);
        if (header.n_namesz != sizeof "CORE" && !is_register_set)
            continue;
        char *bytes = hs_buffer_reserve(&room, size);
        hs_cursor notes = hs_cursor_at(bytes, size, 0);
        hs_elf_note note;
        if (!bytes || !read_at(fd, segment->p_offset + at, bytes, size) ||
            !hs_next_elf_note(&notes, &note))
            continue;
        if (hs_equal(note.owner, "CORE"))
            take_note(target, &note, layout);
        else if (is_register_set && hs_equal(note.owner, "LINUX"))
            take_register_set(target, &note);
    }
}

/* A count too large for the header is in a section header at the file's end. If that is cut off,
 * the table still ends where the kernel's notes begin. */
static uint64_t count_segments(int fd, const Elf64_Ehdr *header)
{
    Elf64_Shdr section;
    Elf64_Phdr first;
    if (header->e_phnum != PN_XNUM)
        return header->e_phnum;
    if (header->e_shoff && read_at(fd, header->e_shoff, &section, sizeof section))
        return section.sh_info;
    return read_at(fd, header->e_phoff, &first, sizeof first)
               ? (first.p_offset - header->e_phoff) / sizeof first
               : PN_XNUM;
}

static bool has_overlap(const hs_core_layout *layout)
{
    for (size_t i = 1; i < layout->segments.count; i++)
        if (layout->segments.items[i].start < layout->segments.items[i - 1].end)
            return true;
    return false;
}

hs_error *hs_read_core_layout(int fd, uint64_t size, const char *name, hs_target *target,
                              hs_core_layout *layout)
{
    Elf64_Ehdr header;
    *layout = (hs_core_layout){.pid = -1, .page_size = HS_PAGE_SIZE};
    ssize_t got = pread(fd, &header, sizeof header, 0);
    HS_TRY(hs_check_core_header(name, &header, got < 0 ? 0 : (size_t)got));
    target->arch = hs_arch_of_elf(&header);
    uint64_t count = count_segments(fd, &header), budget = NOTES_LIMIT;
    if (count > SEGMENT_LIMIT)
        return damaged(name, "it claims more segments than a process can have");
    if (header.e_phoff + count * sizeof(Elf64_Phdr) > size)
        return hs_fail(
            HS_ERROR_BAD_INPUT, write_again,
            "the core %s is truncated or damaged: its table of segments lies beyond its %zu bytes",
            name, (size_t)size);
    Elf64_Phdr batch[BATCH];
    for (uint64_t i = 0; i < count; i++) {
        if (i % BATCH == 0 && !read_at(fd, header.e_phoff + i * sizeof *batch, batch,
                                       (count - i < BATCH ? count - i : BATCH) * sizeof *batch))
            return damaged(name, "its table of segments cannot be read");
        const Elf64_Phdr *segment = &batch[i % BATCH];
        if (segment->p_type != PT_LOAD && segment->p_type != PT_NOTE)
            continue;
        if (segment->p_offset > OFFSET_LIMIT || segment->p_filesz > OFFSET_LIMIT ||
            (segment->p_type == PT_LOAD &&
             (segment->p_filesz > segment->p_memsz ||
              segment->p_vaddr + segment->p_memsz < segment->p_vaddr)))
            return damaged(name, "one of its segments has an impossible size");
        if (segment->p_filesz && segment->p_offset + segment->p_filesz > layout->full_size)
            layout->full_size = segment->p_offset + segment->p_filesz;
        if (segment->p_type == PT_NOTE)
            read_notes(fd, segment, &budget, target, layout);
        else if (segment->p_memsz)
            HS_PUSH(&target->arena, layout->segments,
                    (hs_core_segment){segment->p_vaddr, segment->p_vaddr + segment->p_memsz,
                                      segment->p_offset, segment->p_filesz, segment->p_flags});
    }
    if (!layout->segments.count)
        return damaged(name, "it holds no memory");
    HS_SORT(layout->segments, start);
    if (has_overlap(layout))
        HS_PUSH(&target->arena, target->notes,
                hs_arena_format(&target->arena,
                                "the core %s is damaged: two of its segments claim the same memory",
                                name));
    return target->arena.failed ? hs_out_of_memory() : NULL;
}

const hs_core_segment *hs_core_segment_at(const hs_core_layout *layout, hs_address address)
{
    for (size_t low = 0, high = layout->segments.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const hs_core_segment *segment = &layout->segments.items[middle];
        if (address >= segment->start && address < segment->end)
            return segment;
        if (address < segment->start)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
