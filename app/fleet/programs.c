#include "fleet/programs.h"

#include "base/file.h"
#include "base/text.h"

#include <elf.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define OWN_PROGRAM "/proc/self/exe"

static struct processor {
    const char *name, *other_name;
    uint16_t machine;
    fleet_program program;
} processors[] = {{"x86_64", "amd64", EM_X86_64, {0}}, {"aarch64", "arm64", EM_AARCH64, {0}}};

static bool map_program(const char *path, struct processor *processor)
{
    HS_AUTO_FD int file = hs_open_regular(path);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || status.st_size < (off_t)sizeof(Elf64_Ehdr))
        return false;
    size_t size = (size_t)status.st_size;
    Elf64_Ehdr *header = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (header == MAP_FAILED)
        return false;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_machine != processor->machine) {
        munmap(header, size);
        return false;
    }
    processor->program = (fleet_program){(const char *)header, size};
    return true;
}

static bool map_from(const char *folder, struct processor *processor)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hotstack-%s", folder ? folder : "", processor->name);
    return folder && map_program(path, processor);
}

static void search_for_all(void)
{
    char own[PATH_MAX];
    const char *own_folder = realpath(OWN_PROGRAM, own) ? dirname(own) : NULL;
    for (struct processor *known = processors; known < processors + HS_COUNT(processors); known++)
        if (!map_from(getenv("HOTSTACK_PROGRAMS"), known) && !map_program(OWN_PROGRAM, known))
            map_from(own_folder, known);
}

static void search_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search_for_all);
}

hs_error *fleet_find_program(const char *name, fleet_program *program)
{
    search_once();
    for (struct processor *known = processors; known < processors + HS_COUNT(processors); known++) {
        if (!hs_equal(name, known->name) && !hs_equal(name, known->other_name))
            continue;
        *program = known->program;
        return program->data
                   ? NULL
                   : hs_advise(
                         hs_fail(HS_ERROR_UNSUPPORTED, NULL,
                                 "its architecture is %s, and there is no program for that here",
                                 known->name),
                         "Put hotstack-%s, of `make package`, beside this program, or name "
                         "its folder in HOTSTACK_PROGRAMS.",
                         known->name);
    }
    return hs_fail(HS_ERROR_UNSUPPORTED, NULL,
                   "its architecture is %.40s, and hotstack runs on x86_64 and aarch64", name);
}

fleet_program_sizes fleet_measure_programs(void)
{
    search_once();
    size_t first = processors[0].program.size, second = processors[1].program.size;
    return first > second ? (fleet_program_sizes){first, second}
                          : (fleet_program_sizes){second, first};
}
