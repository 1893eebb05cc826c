#include "hotspot/threads/thread_object.h"

#include "base/text.h"
#include "hotspot/heap/objects.h"

#define THREAD "java.lang.Thread"
#define HOLDER "java.lang.Thread$FieldHolder"

void hs_set_thread_status(hs_thread *model, int64_t status)
{
    static const struct {
        int64_t status;
        const char *state, *detail;
    } states[] = {
        {HS_STATUS_NEW, "NEW", NULL},
        {HS_STATUS_TERMINATED, "TERMINATED", NULL},
        {HS_STATUS_RUNNABLE, "RUNNABLE", NULL},
        {HS_STATUS_SLEEPING, "TIMED_WAITING", "sleeping"},
        {HS_STATUS_WAITING, "WAITING", "on object monitor"},
        {HS_STATUS_WAITING_TIMED, "TIMED_WAITING", "on object monitor"},
        {HS_STATUS_PARKED, "WAITING", "parking"},
        {HS_STATUS_PARKED_TIMED, "TIMED_WAITING", "parking"},
        {HS_STATUS_BLOCKED, "BLOCKED", "on object monitor"},
    };
    for (size_t i = 0; i < HS_COUNT(states); i++)
        if (states[i].status == status) {
            model->state = states[i].state;
            model->state_detail = states[i].detail;
        }
}

int64_t hs_thread_number(hs_reader *reader, hs_address object)
{
    static const hs_java_field number = HS_FIELD(THREAD, "tid");
    return hs_integer_field(reader, object, &number, 8, HS_UNKNOWN);
}

/* JDK 19 moved these into an object that virtual threads do without. */
static const hs_java_field holder = HS_OPTIONAL_FIELD(THREAD, "holder");
static const struct {
    hs_java_field priority, daemon, status;
} fields[] = {{HS_OPTIONAL_FIELD(THREAD, "priority"), HS_OPTIONAL_FIELD(THREAD, "daemon"),
               HS_OPTIONAL_FIELD(THREAD, "threadStatus")},
              {HS_OPTIONAL_FIELD(HOLDER, "priority"), HS_OPTIONAL_FIELD(HOLDER, "daemon"),
               HS_OPTIONAL_FIELD(HOLDER, "threadStatus")}};

hs_address hs_thread_status_slot(hs_reader *reader, hs_address object)
{
    bool has_holder = hs_field_slot(reader, object, &holder);
    return hs_field_slot(reader, has_holder ? hs_reference_field(reader, object, &holder) : object,
                         &fields[has_holder].status);
}

void hs_describe_thread_object(hs_reader *reader, hs_address object, hs_thread *model)
{
    static const hs_java_field name = HS_FIELD(THREAD, "name");
    hs_address text = hs_reference_field(reader, object, &name);
    model->name = hs_java_string(reader, text);
    reader->unresolved += text && !model->name;
    model->object = object;
    model->number = hs_thread_number(reader, object);
    bool has_holder = hs_field_slot(reader, object, &holder);
    hs_address owner = has_holder ? hs_reference_field(reader, object, &holder) : object;
    model->priority =
        (int)hs_integer_field(reader, owner, &fields[has_holder].priority, 4, HS_UNKNOWN);
    model->is_daemon = hs_integer_field(reader, owner, &fields[has_holder].daemon, 1, false);
    int64_t status = hs_integer_field(reader, owner, &fields[has_holder].status, 4, HS_UNKNOWN);
    hs_set_thread_status(model, status);
    if (!model->state && hs_class_of(reader, owner))
        hs_lose(reader, "the state of some threads is not understood");
}

const char *hs_name_if_ended(hs_reader *reader, hs_address object)
{
    static const hs_java_field eetop = HS_FIELD(THREAD, "eetop"), name = HS_FIELD(THREAD, "name"),
                               state = HS_FIELD("java.lang.VirtualThread", "state");
    /* eetop is the JavaThread, which is cleared when the thread exits. */
    int64_t virtual_state = hs_integer_field(reader, object, &state, 4, HS_UNKNOWN);
    bool has_ended = virtual_state >= 0 ? virtual_state == HS_VIRTUAL_TERMINATED
                                        : hs_integer_field(reader, object, &eetop, 8, 1) == 0;
    return has_ended ? hs_java_string(reader, hs_reference_field(reader, object, &name)) : NULL;
}

hs_address hs_park_blocker(hs_reader *reader, hs_address object)
{
    static const hs_java_field blocker = HS_FIELD(THREAD, "parkBlocker");
    return hs_reference_field(reader, object, &blocker);
}

static const hs_java_field exclusive_owner =
    HS_FIELD(HS_SYNCHRONIZER_CLASS, "exclusiveOwnerThread");

hs_address hs_synchronizer_owner(hs_reader *reader, hs_address object)
{
    return hs_reference_field(reader, object, &exclusive_owner);
}

/* Latches and semaphores have the field for an owner, but never set it. */
hs_address hs_ownable_park_blocker(hs_reader *reader, hs_address object)
{
    hs_address blocker = hs_park_blocker(reader, object);
    const hs_class *class = hs_class_of(reader, blocker);
    if (!class)
        return 0;
    const char *name = class->name;
    if (!hs_field_slot(reader, blocker, &exclusive_owner))
        return hs_is_lock_class(name) ? blocker : 0;
    return hs_after(name, "java.util.concurrent.CountDownLatch$") ||
                   hs_after(name, "java.util.concurrent.Semaphore$")
               ? 0
               : blocker;
}
