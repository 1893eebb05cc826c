/* The JNI half of tests/java/Natives.java and Leak.java. Built without frame pointers. */
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define DISTINCT __attribute__((noinline))

JNIEXPORT jlong JNICALL Java_Natives_countSignals(JNIEnv *env, jclass self);
JNIEXPORT void JNICALL Java_Natives_sleepUninterruptibly(JNIEnv *env, jclass self);
JNIEXPORT void JNICALL Java_Natives_block(JNIEnv *env, jobject self);
JNIEXPORT void JNICALL Java_Natives_callBack(JNIEnv *env, jclass self, jobject task);
JNIEXPORT void JNICALL Java_Natives_blockInHandler(JNIEnv *env, jclass self);
JNIEXPORT void JNICALL Java_Natives_startNativeThread(JNIEnv *env, jclass self);
JNIEXPORT void JNICALL Java_Natives_enterMonitor(JNIEnv *env, jclass self, jobject lock);
JNIEXPORT void JNICALL Java_Natives_crash(JNIEnv *env, jclass self);
JNIEXPORT void JNICALL Java_Leak_keepGlobally(JNIEnv *env, jclass self, jobject object);
JNIEXPORT void natives_call(void (*callback)(void));

static atomic_long signal_count;
static volatile int is_forever = 1;

static void count_signal(int number)
{
    (void)number;
    signal_count++;
}

jlong Java_Natives_countSignals(JNIEnv *env, jclass self)
{
    (void)env, (void)self;
    sigaction(SIGRTMIN + 5, &(struct sigaction){.sa_handler = count_signal, .sa_flags = SA_RESTART},
              NULL);
    return signal_count;
}

/* A parent waits for its vfork child in state D. */
void Java_Natives_sleepUninterruptibly(JNIEnv *env, jclass self)
{
    (void)env, (void)self;
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (vfork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sleep(100);
        _exit(0);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    wait(NULL);
}

DISTINCT static void inner_wait(void)
{
    while (is_forever)
        pause();
}

DISTINCT static void outer_wait(void)
{
    inner_wait();
}

void Java_Natives_block(JNIEnv *env, jobject self)
{
    (void)env, (void)self;
    outer_wait();
}

DISTINCT static void run_task(JNIEnv *env, jobject task)
{
    (*env)->CallVoidMethod(
        env, task, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V"));
}

void Java_Natives_callBack(JNIEnv *env, jclass self, jobject task)
{
    (void)self;
    run_task(env, task);
}

static void blocking_handler(int number)
{
    (void)number;
    outer_wait();
}

void Java_Natives_blockInHandler(JNIEnv *env, jclass self)
{
    (void)env, (void)self;
    sigaction(SIGRTMIN + 6, &(struct sigaction){.sa_handler = blocking_handler}, NULL);
    raise(SIGRTMIN + 6);
}

static void *native_thread_body(void *unused)
{
    pthread_setname_np(pthread_self(), "plain native");
    outer_wait();
    return unused;
}

void Java_Natives_startNativeThread(JNIEnv *env, jclass self)
{
    (void)env, (void)self;
    pthread_t thread;
    pthread_create(&thread, NULL, native_thread_body, NULL);
}

void Java_Natives_enterMonitor(JNIEnv *env, jclass self, jobject lock)
{
    (void)self;
    (*env)->MonitorEnter(env, lock);
}

DISTINCT static void faulty_store(volatile int *address)
{
    *address = 1; // NOLINT(clang-analyzer-core.NullDereference): the crash under test
}

void Java_Natives_crash(JNIEnv *env, jclass self)
{
    (void)env, (void)self;
    static int *volatile nowhere;
    faulty_store(nowhere);
}

void natives_call(void (*callback)(void))
{
    callback();
}

void Java_Leak_keepGlobally(JNIEnv *env, jclass self, jobject object)
{
    (void)self;
    (*env)->NewGlobalRef(env, object);
}
