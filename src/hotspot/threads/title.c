#include "hotspot/threads/title.h"

#include "base/text.h"
#include "hotspot/heap/system_properties.h"

#include <stdlib.h>

#define TITLE_FORMAT "Full thread dump %s (%s %s)"
#define FIRST_RELEASE_WITH_JDK_LINE 26
#define FIRST_RELEASE_WITH_BACKPORT 17
#define STRING_WINDOW ((size_t)32 << 10)
#define STRING_REACH ((uint64_t)512 << 10)

static bool maps_class_archive(hs_vm *vm)
{
    hs_target *target = vm->memory.target;
    if (target->operations->find_symbol)
        return hs_vm_read(vm, target->operations->find_symbol(target, "UseSharedSpaces"), 1);
    HS_EACH (mapping, target->mappings)
        if (hs_ends_with(mapping->path, ".jsa"))
            return true;
    return false;
}

/* For JDK 8, whose properties are kept differently, and where the heap cannot be read. */
static const char *infer_mode(hs_vm *vm, hs_arena *arena)
{
    const char *mode = "mixed";
    if (!hs_vm_flag(vm, "UseCompiler", 1, true))
        mode = "interpreted";
    else if (!hs_vm_flag(vm, "UseInterpreter", 1, true))
        mode = "compiled";
    bool shares = hs_vm_flag(vm, "UseSharedSpaces", 1, maps_class_archive(vm));
    return hs_arena_format(arena, "%s mode%s", mode, shares ? ", sharing" : "");
}

/* The title lost its colon when it gained a line for the JDK, and that change is being backported,
 * so the version cannot tell. Its format string can: the linker puts the strings of threads.cpp a
 * little before those of vmStructs.cpp. */
static bool has_jdk_line(hs_vm *vm)
{
    if (vm->release < FIRST_RELEASE_WITH_BACKPORT || vm->release >= FIRST_RELEASE_WITH_JDK_LINE)
        return vm->release >= FIRST_RELEASE_WITH_JDK_LINE;
    char window[STRING_WINDOW + sizeof TITLE_FORMAT];
    for (uint64_t back = STRING_WINDOW;
         back <= STRING_REACH &&
         hs_target_read(vm->memory.target, vm->layout.table_names - back, window, sizeof window);
         back += STRING_WINDOW) {
        const char *format = memmem(window, sizeof window - 1, TITLE_FORMAT, strlen(TITLE_FORMAT));
        if (format)
            return format[strlen(TITLE_FORMAT)] != ':';
    }
    return false;
}

/* JDK_Version::to_string: at least two numbers, and the third and fourth only if they count. */
static void add_version_numbers(hs_buffer *out, const char *version)
{
    long numbers[4] = {0};
    char *rest = (char *)version;
    for (size_t i = 0; i < HS_COUNT(numbers) && (i == 0 || *rest++ == '.'); i++)
        numbers[i] = strtol(rest, &rest, 10);
    hs_buffer_format(out, "%ld.%ld", numbers[0], numbers[1]);
    if (numbers[2] || numbers[3])
        hs_buffer_format(out, ".%ld", numbers[2]);
    if (numbers[3])
        hs_buffer_format(out, ".%ld", numbers[3]);
    long build = strchr(version, '+') ? strtol(strchr(version, '+') + 1, NULL, 10) : 0;
    if (build)
        hs_buffer_format(out, "+%ld", build);
}

static const char *describe_jdk(hs_reader *reader)
{
    const char *name = hs_system_property(reader, "java.runtime.name");
    const char *vendor = hs_system_property(reader, "java.vendor.version");
    const char *build = hs_system_property(reader, "java.runtime.version");
    HS_AUTO_BUFFER hs_buffer text = {0};
    hs_buffer_format(&text, "%s%s%s (", name ? name : "", vendor ? " " : "", vendor ? vendor : "");
    add_version_numbers(&text, reader->vm->version);
    hs_buffer_format(&text, ") (build %s)", build ? build : reader->vm->version);
    return hs_arena_string(reader->results, hs_buffer_text(&text));
}

hs_vm_title hs_read_title(hs_reader *reader)
{
    hs_vm *vm = reader->vm;
    const char *mode = hs_system_property(reader, "java.vm.info");
    return (hs_vm_title){
        .name = vm->name[0] ? hs_arena_string(reader->results, vm->name) : NULL,
        .version = hs_arena_string(reader->results, vm->version),
        .mode = mode ? mode : infer_mode(vm, reader->results),
        .jdk = has_jdk_line(vm) ? describe_jdk(reader) : NULL,
    };
}
