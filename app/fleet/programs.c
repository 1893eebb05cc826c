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

static void search(struct processor *processor)
{
    char own[PATH_MAX];
    if (!map_from(getenv("HOTSTACK_PROGRAMS"), processor) && !map_program(OWN_PROGRAM, processor) &&
        realpath(OWN_PROGRAM, own))
        map_from(dirname(own), processor);
}

hs_error *fleet_find_program(const char *name, fleet_program *program)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (struct processor *known = processors; known < processors + HS_COUNT(processors); known++) {
        if (!hs_equal(name, known->name) && !hs_equal(name, known->other_name))
            continue;
        pthread_mutex_lock(&lock);
        if (!known->program.data)
            search(known);
        *program = known->program;
        pthread_mutex_unlock(&lock);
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

size_t fleet_program_size(void)
{
    struct stat status;
    return stat(OWN_PROGRAM, &status) == 0 ? (size_t)status.st_size : 0;
}
