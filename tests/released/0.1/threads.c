/* Prints the Java version and the thread dump of a JVM.
 *
 *     cc threads.c $(pkg-config --cflags --libs --static hotstack) */
#include <errno.h>
#include <hotstack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int print(void *file, const char *data, size_t size)
{
    return fwrite(data, 1, size, file) == size ? 0 : EIO;
}

static void print_version(void *file, const char *key, const char *value)
{
    if (strcmp(key, "java.version") == 0)
        fprintf(file, "Java %s\n", value);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s PID\n", argv[0]);
        return 2;
    }
    hs_jvm *jvm;
    hs_error *error = hs_jvm_open((pid_t)strtol(argv[1], NULL, 10), &jvm);
    if (!error)
        error = hs_jvm_properties(jvm, HS_SYSTEM_PROPERTIES, print_version, stdout);
    if (!error)
        error = hs_jvm_ask_dump(jvm, HS_DUMP_LOCKS, (hs_sink){print, stdout});
    hs_jvm_close(jvm);
    if (!error)
        return 0;
    fprintf(stderr, "%s\n", hs_error_message(error));
    hs_error_free(error);
    return 1;
}
