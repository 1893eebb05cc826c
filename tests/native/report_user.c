/* Reads a Shelf through the public API: its vital signs, a value, its heap and its main's locals.
 * Usage: report-user PID */
#include <hotstack.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(hs_error *error)
{
    if (!error)
        return;
    fprintf(stderr, "%s\n", hs_error_message(error));
    hs_error_free(error);
    exit(1);
}

static void print_vitals(hs_jvm *jvm, const hs_options *options)
{
    hs_report *report;
    check(hs_jvm_vitals(jvm, options, &report));
    printf("heap %" PRId64 "\n", hs_report_vitals(report)->heap.max);
    const hs_flag *flag;
    for (size_t i = 0; (flag = hs_report_flag(report, i)); i++)
        printf("flag %s %s %s\n", flag->name, flag->text, flag->origin);
    const hs_property *property;
    for (size_t i = 0; (property = hs_report_property(report, i)); i++)
        printf("property %s %s\n", property->key, property->value);
    hs_report_free(report);
}

static void print_value(hs_jvm *jvm, const hs_options *options)
{
    hs_report *report;
    check(hs_jvm_inspect(jvm, "Shelf.GATE", options, &report));
    for (const hs_value *field = hs_report_inspected(report, 0)->value->fields; field;
         field = field->next)
        printf("field %s %s\n", field->name, field->kind == HS_VALUE_NULL ? "-" : field->text);
    hs_report_free(report);
}

static void print_heap(hs_jvm *jvm)
{
    hs_report *report;
    check(hs_jvm_histogram(jvm, &report));
    check(hs_jvm_find_keepers(jvm, report));
    const hs_class_count *count;
    for (size_t i = 0; (count = hs_report_class(report, i)); i++)
        printf("class %s %" PRId64 "\n", count->name, count->instances);
    printf("keeper %s\n", hs_report_keeper(report, 0)->root);
    hs_report_free(report);
}

static void print_locals(hs_jvm *jvm)
{
    hs_dump *dump;
    check(hs_jvm_dump(jvm, HS_DUMP_LOCALS, &dump));
    const hs_thread *thread;
    const hs_frame *frame;
    for (size_t i = 0; (thread = hs_dump_thread(dump, i)); i++)
        for (size_t j = 0; (frame = hs_thread_frame(thread, j)); j++)
            if (strcmp(hs_frame_class(frame), "Shelf") == 0)
                printf("local %s\n", hs_frame_locals(frame)->type);
    hs_dump_free(dump);
}

int main(int argc, char **argv)
{
    hs_jvm *jvm;
    hs_options *options;
    if (argc != 2)
        return 2;
    check(hs_jvm_open((pid_t)strtol(argv[1], NULL, 10), &jvm));
    check(hs_options_create(&options));
    print_vitals(jvm, NULL);
    hs_options_set_unmasked(options, true);
    print_vitals(jvm, options);
    print_value(jvm, options);
    print_heap(jvm);
    print_locals(jvm);
    hs_options_free(options);
    hs_jvm_close(jvm);
    return 0;
}
