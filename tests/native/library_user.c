/* Opens a JVM once through the public API, dumps it twice, and prints each lock, wait and owner.
 * Usage: library-user pid|core|remote NAME [SYSROOT] */
#include <hotstack.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *known(const char *text)
{
    return text ? text : "-";
}

static void print_object(const hs_thread *thread, const char *kind, const hs_object *object)
{
    printf("%s\t%s\t0x%016" PRIx64 "\t%s\t%s", known(hs_thread_name(thread)), kind,
           hs_object_address(object), known(hs_object_class(object)),
           known(hs_object_mirror_of(object)));
}

static void print_locks(const hs_thread *thread)
{
    const hs_object *object;
    const hs_frame *frame;
    const char *kind;
    for (size_t i = 0; (frame = hs_thread_frame(thread, i)); i++)
        for (size_t j = 0; (object = hs_frame_lock(frame, j, &kind)); j++) {
            print_object(thread, kind, object);
            putchar('\n');
        }
    for (size_t i = 0; (object = hs_thread_synchronizer(thread, i)); i++) {
        print_object(thread, "holds", object);
        putchar('\n');
    }
    if ((object = hs_thread_waits_for(thread, &kind))) {
        const hs_thread *owner = hs_thread_lock_owner(thread);
        print_object(thread, kind, object);
        printf("\t%s\n", known(owner ? hs_thread_name(owner) : hs_thread_ended_lock_owner(thread)));
    }
}

static hs_error *print_dump(hs_jvm *jvm, unsigned flags)
{
    hs_dump *dump;
    hs_error *error = hs_jvm_dump(jvm, flags, &dump);
    if (error)
        return error;
    printf("dump of %d, %s lock data\n", hs_jvm_pid(jvm),
           hs_dump_has_lock_data(dump) ? "with" : "no");
    const hs_thread *thread;
    for (size_t i = 0; (thread = hs_dump_thread(dump, i)); i++)
        print_locks(thread);
    hs_dump_free(dump);
    return NULL;
}

static hs_error *open_jvm(char **argv, hs_jvm **jvm)
{
    if (strcmp(argv[1], "pid") == 0)
        return hs_jvm_open((pid_t)strtol(argv[2], NULL, 10), jvm);
    hs_options *options;
    hs_error *error = hs_options_create(&options);
    if (!error)
        error = hs_options_set_sysroot(options, argv[3]);
    if (!error) {
        hs_options_set_timeout(options, 60);
        error = strcmp(argv[1], "core") == 0 ? hs_jvm_open_core(argv[2], options, jvm)
                                             : hs_jvm_open_remote(argv[2], options, jvm);
    }
    hs_options_free(options);
    return error;
}

static void print_error(const hs_error *error)
{
    fprintf(stderr, "%s\n%s\n", hs_error_message(error), known(hs_error_hint(error)));
    size_t end;
    hs_remedy remedy;
    for (size_t i = 0; (remedy = hs_error_remedy(error, i, &end)) != HS_REMEDY_NONE; i++)
        fprintf(stderr, "remedy %d after: %.*s\n", (int)remedy, (int)end, hs_error_hint(error));
}

static int discard(void *context, const char *data, size_t size)
{
    (void)context, (void)data, (void)size;
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    hs_jvm *jvm = NULL;
    hs_error *error = open_jvm(argv, &jvm);
    for (int i = 0; i < 2 && !error; i++)
        error = print_dump(jvm, HS_DUMP_LOCKS | HS_DUMP_FORCE);
    if (!error)
        error = hs_jvm_command(jvm, "VM.uptime", (hs_sink){discard, NULL});
    hs_jvm_close(jvm);
    if (!error)
        return 0;
    print_error(error);
    hs_error_free(error);
    return 1;
}
