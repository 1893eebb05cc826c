/* libhotstack: thread dumps of HotSpot JVMs on Linux, with no JDK.
 *
 * A function that can fail returns NULL on success, or an error that the caller frees. Nothing
 * here exits, prints, or changes the caller's credentials or namespaces. A handle is for one
 * thread at a time. Strings from a JVM are untrusted, and may hold control characters.
 *
 * A struct that the caller allocates never changes its size. New options come as functions on a
 * handle, such as hs_options. Enumerations grow at their end. */
#ifndef HOTSTACK_H
#define HOTSTACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define HOTSTACK_VERSION "0.2.0"

/* ---- Errors ---- */

typedef struct hs_error hs_error;

/* New codes are added at the end. */
typedef enum {
    HS_ERROR_SYSTEM = 1,
    HS_ERROR_NO_MEMORY,
    HS_ERROR_ARGUMENT,
    HS_ERROR_NO_PROCESS, /* none with that id, a zombie, or it exited meanwhile */
    HS_ERROR_NOT_JVM,    /* not a HotSpot JVM */
    HS_ERROR_PERMISSION,
    HS_ERROR_STOPPED,
    HS_ERROR_ATTACH_DISABLED,
    HS_ERROR_ATTACH_UNAVAILABLE, /* no usable socket, and none can be asked for */
    HS_ERROR_TIMEOUT,
    HS_ERROR_PROTOCOL,
    HS_ERROR_COMMAND_FAILED, /* the JVM answered with a failure */
    HS_ERROR_INTERRUPTED,
    HS_ERROR_OUTPUT,      /* the sink failed */
    HS_ERROR_UNSUPPORTED, /* a JVM whose layout is not understood */
    HS_ERROR_BAD_INPUT,
    HS_ERROR_UNREACHABLE, /* an unknown host, or no connection */
    HS_ERROR_NOT_RMI,     /* the port speaks something else */
} hs_error_code;

hs_error_code hs_error_get_code(const hs_error *error);
const char *hs_error_message(const hs_error *error);
/* What to try next, or NULL. It names no flag of the hotstack program. */
const char *hs_error_hint(const hs_error *error);

/* What a hint can suggest that only the calling program can offer. */
typedef enum {
    HS_REMEDY_NONE,
    HS_REMEDY_READ_FROM_OUTSIDE, /* HS_DUMP_FORCE */
    HS_REMEDY_ASK_THE_JVM,       /* no HS_DUMP_FORCE */
    HS_REMEDY_MORE_TIME,         /* a longer timeout */
    HS_REMEDY_NAME_THE_CORE,     /* say that the file is a core */
    HS_REMEDY_SYSROOT,
    HS_REMEDY_LIST_JVMS,
} hs_remedy;

/* The remedies that the hint suggests, in its order; HS_REMEDY_NONE once `index` is past the last.
 * `*end`, if asked for, is where the words for it end in the hint: the place to add " with -F". */
hs_remedy hs_error_remedy(const hs_error *error, size_t index, size_t *end);
/* Like every other *_free and *_close here, it accepts NULL. */
void hs_error_free(hs_error *error);

/* ---- Output ---- */

/* `write` takes all `size` bytes and returns 0, or returns an errno value to give up. */
typedef struct {
    int (*write)(void *context, const char *data, size_t size);
    void *context;
} hs_sink;

/* ---- Finding JVMs ---- */

typedef struct hs_jvm_list hs_jvm_list;

/* Owned by its list. Fields may be added at the end. Unknown strings are "". */
typedef struct {
    pid_t pid; /* in the caller's pid namespace */
    uid_t uid;
    const char *user;
    const char *version;
    const char *main_class; /* or jar; the program's name for an embedded JVM */
    const char *command;    /* the main class with its arguments */
    /* Why that way of dumping would fail, or NULL if it should work. */
    const hs_error *attach_obstacle;
    const hs_error *outside_obstacle;
    gid_t gid;
} hs_jvm_info;

/* The JVMs below process `ancestor`, or all when it is 0, in order of pid. Disturbs none. */
hs_error *hs_list_jvms(pid_t ancestor, hs_jvm_list **list);
size_t hs_jvm_list_count(const hs_jvm_list *list);
const hs_jvm_info *hs_jvm_list_at(const hs_jvm_list *list, size_t index);
/* Why JVMs may be missing from it, or NULL. */
const char *hs_jvm_list_note(const hs_jvm_list *list);
void hs_jvm_list_free(hs_jvm_list *list);

/* Remembers the processes that it has seen, so that searching each second costs little. */
typedef struct hs_jvm_finder hs_jvm_finder;

hs_error *hs_jvm_finder_create(hs_jvm_finder **finder);
/* As hs_list_jvms, but it gives each JVM only once, when that has started. */
hs_error *hs_list_new_jvms(hs_jvm_finder *finder, pid_t ancestor, hs_jvm_list **list);
void hs_jvm_finder_free(hs_jvm_finder *finder);

/* ---- Options ---- */

typedef struct hs_options hs_options;

/* Called while a compressed core is unpacked. `total` is 0 for a pipe. */
typedef void hs_progress_report(void *context, uint64_t done, uint64_t total);

/* Each option starts at its default, to which NULL or 0 sets it back. Strings are copied. A
 * function that takes options passes over those that are not for it, keeps none, and accepts NULL.
 */
hs_error *hs_options_create(hs_options **options);
void hs_options_free(hs_options *options);
/* For a core: the JVM's bin/java. The JDK around it supplies the pages that the core lacks. */
hs_error *hs_options_set_executable(hs_options *options, const char *path);
/* For a core or a debug server: where the files of its machine are. */
hs_error *hs_options_set_sysroot(hs_options *options, const char *directory);
void hs_options_set_progress(hs_options *options, hs_progress_report *report, void *context);
/* For a debug server: how long to wait for each answer. The default is 10 s. */
void hs_options_set_timeout(hs_options *options, double seconds);
/* For hs_jvm_vitals: leave values unmasked although their names suggest a secret. */
void hs_options_set_unmasked(hs_options *options, bool is_unmasked);
/* For hs_jvm_inspect: the levels of fields and elements to read. The default is 2; here 0 stands
 * for none. */
void hs_options_set_depth(hs_options *options, unsigned depth);
/* For hs_analyze_with: how long a thread must have waited for that alone to be a finding. The
 * default is 10 s; then a wait without a timeout also counts if it lasts through a series. */
void hs_options_set_stuck_after(hs_options *options, double seconds);

/* ---- Opening a JVM ----
 *
 * A process, a core or a debug server is opened once, and answers any number of questions. What
 * only a process can do gives HS_ERROR_ARGUMENT for the others. */

typedef struct hs_jvm hs_jvm;

/* `pid` may be the id of any thread. The handle stays with that process if the id is reused. */
hs_error *hs_jvm_open(pid_t pid, hs_jvm **jvm);
/* The file may be compressed. */
hs_error *hs_jvm_open_core(const char *path, const hs_options *options, hs_jvm **jvm);
/* Connects to the JDK's debug server at [server_id@]host[:port][/servername]. */
hs_error *hs_jvm_open_remote(const char *address, const hs_options *options, hs_jvm **jvm);
void hs_jvm_close(hs_jvm *jvm);
/* -1 for a debug server, and for a core that does not say. */
pid_t hs_jvm_pid(const hs_jvm *jvm);
/* False for a core and a debug server. */
bool hs_jvm_has_exited(hs_jvm *jvm);
/* The longest that any reading may hold a thread of a process at a time. What cannot fit is read
 * without a pause, or left out, and is then not complete. Nor is the JVM asked for a dump, unless
 * HS_DUMP_NO_FALLBACK says so, since it pauses itself for as long as that takes.
 * 0 restores the default: HS_USUAL_MAX_PAUSE, which a reading overruns if it must. */
void hs_jvm_set_max_pause(hs_jvm *jvm, double seconds);
#define HS_USUAL_MAX_PAUSE 0.1
/* If the JVM made the last dump itself: the seconds until it began to answer, which include its
 * pause. Else 0. */
double hs_jvm_answer_time(const hs_jvm *jvm);
/* For a process: a list with that one JVM, or an error that says what else it is. */
hs_error *hs_jvm_describe(hs_jvm *jvm, hs_jvm_list **list);

/* ---- Asking a process: Dynamic Attach ----
 *
 * The first request to a JVM sends it one SIGQUIT. Meanwhile the calling thread holds back SIGINT,
 * SIGTERM, SIGHUP and SIGQUIT until the trigger file is removed, as it does for any other file
 * that it makes in the JVM's /tmp; block them in other threads too.
 * A sink should not stall: the JVM serves one client at a time. */

/* How long to wait for a process; a debug server has hs_options_set_timeout. 0 restores the
 * defaults: 3 s for a dump that can be read from outside instead, 10 s for another and for
 * properties, 60 s for commands and agents, 120 s for virtual threads. */
void hs_jvm_set_timeout(hs_jvm *jvm, double seconds);

enum {
    HS_DUMP_LOCKS = 1 << 0,       /* jstack -l */
    HS_DUMP_EXTENDED = 1 << 1,    /* jstack -e */
    HS_DUMP_FORCE = 1 << 2,       /* read from outside, without asking */
    HS_DUMP_NO_FALLBACK = 1 << 3, /* ask, and never read from outside */
    HS_DUMP_MIXED = 1 << 4,       /* native frames too; implies HS_DUMP_FORCE */
    HS_DUMP_VIRTUAL = 1 << 5,     /* virtual threads too */
    HS_DUMP_LOCALS = 1 << 6,      /* the values of each frame; implies HS_DUMP_FORCE */
    HS_DUMP_WAITS = 1 << 7,       /* what each thread waits on, and since when */
    /* That, and all else that an analysis can use: the vital signs; which busy threads are in a
     * loop, which takes another third of a second; and if the heap is full, what keeps it so. */
    HS_DUMP_VITALS = 1 << 8,
    HS_DUMP_VALUES = 1 << 9, /* with either: statements and patterns, the application's data */
};

/* Streams the JVM's own thread dump, untouched. */
hs_error *hs_jvm_ask_dump(hs_jvm *jvm, unsigned flags, hs_sink sink);
/* Runs a diagnostic command line, such as "GC.heap_info". */
hs_error *hs_jvm_command(hs_jvm *jvm, const char *line, hs_sink sink);

/* Loads a jar, a native agent, or one of the JVM's own libraries by name. `options` may be NULL.
 * A file that the JVM cannot see is copied into its /tmp and stays there, as agents read their
 * own file later; then `*copy`, if asked for, is that path, for the caller to free. */
hs_error *hs_jvm_load_agent(hs_jvm *jvm, const char *agent, const char *options, char **copy);

typedef enum { HS_SYSTEM_PROPERTIES, HS_AGENT_PROPERTIES } hs_property_set;
typedef void hs_property_visitor(void *context, const char *key, const char *value);

/* Calls `visit` for each property, decoded to UTF-8, in order of key. */
hs_error *hs_jvm_properties(hs_jvm *jvm, hs_property_set set, hs_property_visitor *visit,
                            void *context);

/* ---- Dumps ----
 *
 * A dump owns its threads, frames and strings. docs/json.md explains the terms.
 */

typedef struct hs_dump hs_dump;
typedef struct hs_thread hs_thread;
typedef struct hs_frame hs_frame;
typedef struct hs_object hs_object; /* a Java object that serves as a lock */

typedef enum { HS_FORMAT_TEXT, HS_FORMAT_JSON, HS_FORMAT_COLLAPSED, HS_FORMAT_HTML } hs_format;

/* What to show, and how. Zero-initialise. */
typedef struct {
    hs_format format;
    const char *thread; /* a part of a name, a pattern for it, or an id in decimal or hex */
    const char *state;  /* java.lang.Thread.State names, with commas between */
    bool group;         /* fold threads that have the same stack */
    size_t busiest;     /* if not 0, only so many, in order of CPU use; see hs_jvm_survey */
    size_t depth;       /* if not 0, the frames to show for each of the busiest */
} hs_view;

/* Asks the JVM; if it cannot answer, stops its threads briefly and reads it from outside. That is
 * done with ptrace, by a thread of the library's own: meanwhile the caller gets SIGCHLD, and must
 * not wait for children other than by their pid. A JVM in another time zone also costs a
 * short-lived child, as it does for a core or a server. Those two are always read. */
hs_error *hs_jvm_dump(hs_jvm *jvm, unsigned flags, hs_dump **dump);
/* As hs_jvm_dump and hs_dump_render, except that the JVM's own text is streamed through untouched;
 * `*dump` is then NULL. A dump that is returned is the caller's, even with an error. */
hs_error *hs_jvm_print_dump(hs_jvm *jvm, unsigned flags, hs_format format, hs_sink sink,
                            hs_dump **dump);

/* A dump for analysis: it watches the threads' CPU use for `seconds` first, and takes the way that
 * tells most about locks, which is from outside where that is allowed. It implies HS_DUMP_WAITS. A
 * signal that is handled meanwhile gives HS_ERROR_INTERRUPTED. A core or a debug server is not
 * watched. */
hs_error *hs_jvm_survey(hs_jvm *jvm, unsigned flags, double seconds, hs_dump **dump);

/* Zero-initialise. */
typedef struct {
    const char *executable; /* the JDK around it supplies the pages that the core lacks */
    const char *sysroot;    /* where the files of the core's machine are */
    hs_progress_report *progress;
    void *context;
} hs_core_options;

/* Opens a core file, dumps it and closes it. `options` may be NULL. */
hs_error *hs_core_dump(const char *path, const hs_core_options *options, unsigned flags,
                       hs_dump **dump);

/* The same for a debug server. `timeout` is in seconds, for each answer; 0 means 10. */
hs_error *hs_remote_dump(const char *address, double timeout, unsigned flags, hs_dump **dump);

/* Gets a dump, and must free it. */
typedef void hs_dump_receiver(void *context, hs_dump *dump);

/* Reads every dump in a log, a saved file or a bundle, from where `fd` stands to its end; or in the
 * folder that it is open on. `name` is for messages. It is an error if there is none, or if a part
 * cannot be read, though others may have been. docs/saved-dumps.md lists the forms and limits. */
hs_error *hs_read_dumps(int fd, const char *name, hs_dump_receiver *receive, void *context);
/* Whether the file is one for hs_core_dump: ELF, perhaps compressed. */
bool hs_is_core_file(const char *path);

hs_error *hs_dump_render(const hs_dump *dump, hs_format format, hs_sink sink);
hs_error *hs_dump_render_view(const hs_dump *dump, const hs_view *view, hs_sink sink);
void hs_dump_free(hs_dump *dump);
/* Such as "web-1: pid 4242"; or NULL. */
const char *hs_dump_origin(const hs_dump *dump);
/* For a dump that was fetched from that host or pod, whatever it says of itself. Call it before the
 * dump is analyzed. */
hs_error *hs_dump_set_host(hs_dump *dump, const char *host);
/* How many of its threads the view's `thread` and `state` select. */
size_t hs_dump_count_selected(const hs_dump *dump, const hs_view *view);

/* False if a stack breaks off, or something else could not be read. The notes say what. A stack
 * that is cut where the JVM's own dump cuts it does not count. */
bool hs_dump_is_complete(const hs_dump *dump);
/* The longest that we held any thread at a time, in seconds; negative if it was not read in a pause
 * of ours. The time for which we waited for the JVM's collections is no part of it. */
double hs_dump_pause(const hs_dump *dump);
double hs_dump_collection_wait(const hs_dump *dump);

/* Each of these gives NULL once `index` is past the last. */
const char *hs_dump_note(const hs_dump *dump, size_t index);
const hs_thread *hs_dump_thread(const hs_dump *dump, size_t index);
const hs_thread *hs_dump_deadlocked_thread(const hs_dump *dump, size_t deadlock, size_t index);
const hs_frame *hs_thread_frame(const hs_thread *thread, size_t index); /* innermost first */

/* What is not known is NULL, or -1. */
const char *hs_thread_name(const hs_thread *thread);
int64_t hs_thread_nid(const hs_thread *thread);
const char *hs_thread_state(const hs_thread *thread); /* a java.lang.Thread.State */
int64_t hs_thread_id(const hs_thread *thread);        /* Java's */
bool hs_thread_is_virtual(const hs_thread *thread);
const hs_thread *hs_thread_carrier(const hs_thread *thread); /* of a mounted virtual thread */
const char *hs_frame_class(const hs_frame *frame);
const char *hs_frame_method(const hs_frame *frame);
const char *hs_frame_file(const hs_frame *frame);
int hs_frame_line(const hs_frame *frame);
/* For a native frame, whose class is NULL and whose method is its function. */
const char *hs_frame_library(const hs_frame *frame);

/* ---- Locks, waits and owners ---- */

/* False if the source does not show locks: that a thread has none here then means nothing. */
bool hs_dump_has_lock_data(const hs_dump *dump);

/* What a frame has locked or waits for, as jstack lists it; NULL once `index` is past the last.
 * `*kind`, if asked for, is "locked", "waiting_to_lock" and so on, as in docs/json.md. */
const hs_object *hs_frame_lock(const hs_frame *frame, size_t index, const char **kind);
/* The java.util.concurrent locks that it holds, in a dump with HS_DUMP_LOCKS; likewise. */
const hs_object *hs_thread_synchronizer(const hs_thread *thread, size_t index);

/* The one lock that it cannot go on without, or NULL. `*kind`, if asked for, is "monitor" or
 * "synchronizer". */
const hs_object *hs_thread_waits_for(const hs_thread *thread, const char **kind);
/* The thread that holds that lock; NULL if that is not known, or it has ended. */
const hs_thread *hs_thread_lock_owner(const hs_thread *thread);
/* The name of a thread that has ended without releasing that lock, or NULL. */
const char *hs_thread_ended_lock_owner(const hs_thread *thread);

/* It tells objects apart within one dump. 0 if it is not known. */
uint64_t hs_object_address(const hs_object *object);
const char *hs_object_class(const hs_object *object);
/* For a java.lang.Class, the class that it stands for; else NULL. */
const char *hs_object_mirror_of(const hs_object *object);

/* ---- Values ----
 *
 * These are the application's data. Only HS_DUMP_LOCALS, HS_DUMP_VALUES and hs_jvm_inspect read
 * any. */

typedef enum {
    HS_VALUE_UNAVAILABLE, /* its text says why */
    HS_VALUE_NULL,
    HS_VALUE_BOOLEAN, /* these four may be boxed, and then have a class */
    HS_VALUE_INTEGER,
    HS_VALUE_FLOAT,
    HS_VALUE_CHAR,
    HS_VALUE_STRING,
    HS_VALUE_ENUM,  /* its text is the constant's name */
    HS_VALUE_CLASS, /* a java.lang.Class; its text is the name of the class that it stands for */
    HS_VALUE_OBJECT /* any other object, which has no text */
} hs_value_kind;

/* A variable, a field or an element. It is owned by its dump or report, and fields may be added at
 * the end. What does not apply is NULL, 0 for the address, and otherwise -1. */
typedef struct hs_value hs_value;
struct hs_value {
    const hs_value *next;    /* of the same frame or object */
    const char *name, *type; /* as it was declared; an element has neither */
    const char *text;        /* in UTF-8, where a NUL takes the two bytes c0 80 */
    const char *class_name;
    uint64_t address;
    int64_t size; /* the characters of a string, or the elements of an array or a collection */
    const hs_value *fields, *elements; /* the first of each, if it `is_expanded` */
    const hs_value *key;               /* of an element of a map */
    hs_value_kind kind;
    int32_t slot; /* of a variable */
    bool is_argument;
    bool is_expanded, is_map;
    bool is_cut;             /* only the start of its text or its members is here */
    bool is_size_partial;    /* it has at least that many elements */
    bool is_repeated;        /* its members are at another value with the same address */
    bool is_scalar_replaced; /* the JIT never allocated it, so it has no address */
};

/* The first of its arguments and locals, or NULL. */
const hs_value *hs_frame_locals(const hs_frame *frame);
/* Takes them, and what HS_DUMP_VALUES adds, out of a dump that was stored with them. False if it
 * had none. */
bool hs_dump_drop_locals(hs_dump *dump);

/* ---- Reports: vital signs, objects and the heap ----
 *
 * These are read from outside, from a process, a core or a debug server. A report owns all that it
 * leads to, and those structs may get more fields at their end. What is not known is NULL, or -1.
 * docs/inside.md explains the terms. */

typedef struct hs_report hs_report;

/* Text or JSON. */
hs_error *hs_report_render(const hs_report *report, hs_format format, hs_sink sink);
/* False if something that is there could not be read. The notes say what. */
bool hs_report_is_complete(const hs_report *report);
/* Like every function here that takes an index, it gives NULL once that is past the last. */
const char *hs_report_note(const hs_report *report, size_t index);
/* As for a dump. */
double hs_report_pause(const hs_report *report);
double hs_report_collection_wait(const hs_report *report);
void hs_report_free(hs_report *report);

/* In bytes, or a count. `max` is -1 also where there is no limit. */
typedef struct {
    int64_t used, committed, max;
} hs_usage;

typedef struct {
    const char *vm_name, *vm_version;
    const char *command;          /* the main class or jar, with its arguments */
    const char *const *arguments; /* the JVM's own; NULL follows the last */
    double uptime;                /* all times here are in seconds */
    hs_usage heap, metaspace, class_space, code_cache, direct_memory;
    int64_t resident_memory;

    const char *collector, *last_cause;
    int64_t collections, full_collections;
    double collection_time;           /* of their pauses */
    double recent_share, recent_time; /* from 0 to 1, of that much time up to now */
    bool is_concurrent;               /* that share is of cycles that run beside the application */
    bool is_collecting;               /* in a pause */

    const char *safepoint; /* "none", "synchronizing" or "reached" */
    const char *awaited;   /* the name of a thread that it waits for */
    bool is_stopped, is_frozen, is_shutting_down;
    bool awaits_debugger; /* at its start, as JDWP's suspend=y asks */
    int64_t tracer;       /* the pid of a native debugger, or 0 */
    int64_t java_threads;
    int64_t suspended_threads; /* by a Java debugger */
    hs_usage threads, descriptors;

    int cgroup_version;
    double cpu_quota; /* in processors */
    int64_t cpu_periods, throttled_periods;
    double throttled_time;
    hs_usage cgroup_memory, cgroup_tasks;
    int64_t cgroup_inactive_files; /* the part of its memory that is easily reclaimed */
} hs_vitals;

typedef struct {
    const char *name, *text;
    const char *origin; /* "default", "command line", "ergonomic" and so on */
    hs_value_kind kind; /* a boolean, an integer, a float or a string */
} hs_flag;

typedef struct {
    const char *key, *value;
} hs_property;

/* It does not stop the JVM. */
hs_error *hs_jvm_vitals(hs_jvm *jvm, const hs_options *options, hs_report **report);
const hs_vitals *hs_report_vitals(const hs_report *report);           /* NULL for another report */
const hs_flag *hs_report_flag(const hs_report *report, size_t index); /* the set ones first */
const hs_property *hs_report_property(const hs_report *report, size_t index); /* in order of key */

/* One screen of `top`, for a dump of hs_jvm_survey: vital signs, the busiest pools, and the busiest
 * threads, whose stacks share what is left of `rows` lines of `columns` (0 for any width). With 0
 * rows nothing is cut, and the view's `busiest` and `depth` say how much is shown. `earlier` has
 * the vital signs from before the survey, which tell whether the JVM is throttled now. Either
 * report may be NULL. A format other than text is written as by hs_dump_render_view. */
hs_error *hs_dump_render_top(const hs_dump *dump, const hs_report *vitals, const hs_report *earlier,
                             const hs_view *view, size_t rows, size_t columns, hs_sink sink);

typedef struct {
    const hs_value *value; /* a class has its static fields as its own */
    const char *loader;    /* that of the class at the start of the path; NULL for an address */
} hs_inspected;

/* `path` is a.Class, a.Class.FIELD.field[3], or 0xADDRESS. A process is stopped briefly. */
hs_error *hs_jvm_inspect(hs_jvm *jvm, const char *path, const hs_options *options,
                         hs_report **report);
/* One for each loader that has the class. */
const hs_inspected *hs_report_inspected(const hs_report *report, size_t index);

typedef struct {
    int64_t instances, bytes;
    bool is_exact;       /* the heap stood still, and all of it was read */
    bool counts_garbage; /* else only what can be reached */
} hs_histogram;

typedef struct {
    const char *name; /* as Class.getName gives it */
    int64_t instances, bytes;
} hs_class_count;

/* A root, and what is reached through it. */
typedef struct {
    const char *kind;              /* "static", "thread" and so on */
    const char *root;              /* a static field, or a thread's name */
    const char *const *path;       /* the steps from there; NULL follows the last */
    hs_class_count kept;           /* the objects at the end of the path */
    int64_t bytes;                 /* of those, with all that they and their container lead to */
    const hs_class_count *classes; /* the largest among all that */
    size_t class_count;
} hs_keeper;

/* Counts the objects of each class. It does not stop the JVM, unless its collector is ZGC or
 * Shenandoah: then it does as hs_jvm_find_keepers does. */
hs_error *hs_jvm_histogram(hs_jvm *jvm, hs_report **report);
/* Adds the keepers to that JVM's histogram. A process is stopped briefly, for its stacks. */
hs_error *hs_jvm_find_keepers(hs_jvm *jvm, hs_report *report);
/* The end of a histogram's text, for a program that wrote the rest before it had the keepers. */
hs_error *hs_report_render_keepers(const hs_report *report, hs_sink sink);
const hs_histogram *hs_report_histogram(const hs_report *report); /* NULL for another report */
const hs_class_count *hs_report_class(const hs_report *report, size_t index); /* largest first */
const hs_keeper *hs_report_keeper(const hs_report *report, size_t index);     /* likewise */

/* ---- Analysis ---- */

typedef struct hs_analysis hs_analysis;
typedef struct hs_finding hs_finding;

/* Dumps that have no times come oldest first. They may be of several JVMs, and must outlive the
 * analysis. */
hs_error *hs_analyze(const hs_dump *const *dumps, size_t count, hs_analysis **analysis);
hs_error *hs_analyze_with(const hs_dump *const *dumps, size_t count, const hs_options *options,
                          hs_analysis **analysis);
/* What the report calls a host, such as "pod". It then counts those, if each has one JVM. */
hs_error *hs_analysis_name_hosts(hs_analysis *analysis, const char *noun);
/* Notes a host whose JVMs could not be read, for the report and hs_analysis_unseen. */
hs_error *hs_analysis_add_unreached(hs_analysis *analysis, const char *host, const char *cause);
/* The JVMs that share a trouble are folded. */
hs_error *hs_analysis_render(const hs_analysis *analysis, const hs_view *view, hs_sink sink);
void hs_analysis_free(hs_analysis *analysis);

/* What the dumps do not show. Only where there is nothing does a lack of findings clear the JVMs.
 * NULL once `index` is past the last. */
const char *hs_analysis_unseen(const hs_analysis *analysis, size_t index);
/* Worst first, for each JVM. These two give NULL once `index` is past the last. */
const hs_finding *hs_analysis_finding(const hs_analysis *analysis, size_t index);
const hs_thread *hs_finding_thread(const hs_finding *finding, size_t index);
const char *hs_finding_kind(const hs_finding *finding); /* as in docs/analysis.md */
const char *hs_finding_summary(const hs_finding *finding);
const hs_frame *hs_finding_frame(const hs_finding *finding); /* the one that matters, or NULL */

typedef enum { HS_SEVERITY_WARNING = 1, HS_SEVERITY_CRITICAL } hs_severity;

hs_severity hs_finding_severity(const hs_finding *finding);
bool hs_finding_is_proven(const hs_finding *finding);  /* else it is likely */
const char *hs_finding_key(const hs_finding *finding); /* the same in every dump of that trouble */
const char *hs_finding_advice(const hs_finding *finding);
/* Each of these gives NULL once `index` is past the last. */
const hs_thread *hs_finding_culprit(const hs_finding *finding, size_t index);
const hs_thread *hs_finding_victim(const hs_finding *finding, size_t index);
const char *hs_finding_evidence(const hs_finding *finding, size_t index);
/* The blocking call, the library's entry and the application's own, as far as there are such. */
const hs_frame *hs_finding_frame_at(const hs_finding *finding, size_t index);

/* ---- Watching ----
 *
 * A watcher tells when a process is worth an analysis, without pausing it. docs/watch.md says what
 * it notices, and what that costs. */

typedef struct hs_watcher hs_watcher;

typedef enum {
    HS_PROBE_QUIET,      /* nothing new */
    HS_PROBE_EASED,      /* something that suggested trouble at the last analysis is gone */
    HS_PROBE_SUSPICIOUS, /* it is time for an analysis */
} hs_probe_result;

/* The JVM must outlive it. It takes hs_options_set_stuck_after, and keeps a descriptor for each
 * thread while half of the process's are free. */
hs_error *hs_watcher_open(hs_jvm *jvm, const hs_options *options, hs_watcher **watcher);
/* Call it once a second. It gives HS_ERROR_NO_PROCESS once the JVM has exited. */
hs_error *hs_watcher_probe(hs_watcher *watcher, hs_probe_result *result);
/* Why the last probe could not see into the JVM, or NULL. Such probes are suspicious every few
 * seconds. */
const hs_error *hs_watcher_obstacle(const hs_watcher *watcher);
/* False while another survey would bring the JVM's pauses above 1% of its time, or surveys
 * above 5% of a processor. */
bool hs_watcher_may_pause(const hs_watcher *watcher);
/* As hs_jvm_survey. With HS_DUMP_VITALS, it is the analysis that a probe has asked for. The dump
 * keeps the watcher's `stuck_after`, for any analysis that is given none. */
hs_error *hs_watcher_survey(hs_watcher *watcher, unsigned flags, hs_dump **dump);
void hs_watcher_close(hs_watcher *watcher);

/* ---- Sampling ---- */

typedef struct hs_profile hs_profile;

/* Zero-initialise. */
typedef struct {
    double duration;            /* in seconds */
    double rate;                /* samples a second */
    bool wall_clock;            /* every thread, not only those on a processor */
    unsigned flags;             /* HS_DUMP_MIXED, or 0 */
    const char *thread, *state; /* as in hs_view */
    /* Called between samples, on the library's thread, with the number of stacks taken so far.
     * Returning false ends the recording. */
    bool (*goes_on)(void *context, double elapsed, uint64_t samples);
    void *context;
} hs_record_options;

/* Samples from outside, as hs_jvm_dump reads. If the JVM exits, the profile so far is kept. */
hs_error *hs_jvm_record(hs_jvm *jvm, const hs_record_options *options, hs_profile **profile);
/* Text is the same as collapsed. */
hs_error *hs_profile_render(const hs_profile *profile, hs_format format, hs_sink sink);
/* A table of the `count` methods that have the most samples of their own. */
hs_error *hs_profile_render_hottest(const hs_profile *profile, size_t count, hs_sink sink);
uint64_t hs_profile_samples(const hs_profile *profile);
/* False if a failure ended it early. The notes say which. */
bool hs_profile_is_complete(const hs_profile *profile);
const char *hs_profile_note(const hs_profile *profile, size_t index);
void hs_profile_free(hs_profile *profile);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
