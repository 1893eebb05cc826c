/* Errors as values. Whoever receives a non-NULL hs_error owns it. */
#ifndef HS_BASE_ERROR_H
#define HS_BASE_ERROR_H

#include "hotstack.h"

#define HS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define HS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define HS_TRY(call)                                                                               \
    do {                                                                                           \
        hs_error *hs_try_error = (call);                                                           \
        if (hs_try_error)                                                                          \
            return hs_try_error;                                                                   \
    } while (0)

/* The library's hints name no command-line flag. One of these marks follows the words for each
 * hs_remedy, and is taken out of the text; a program can put its own flag there. */
#define HS_REMEDY_END_READ_FROM_OUTSIDE "\001"
#define HS_REMEDY_END_ASK_THE_JVM "\002"
#define HS_REMEDY_END_MORE_TIME "\003"
#define HS_REMEDY_END_NAME_THE_CORE "\004"
#define HS_REMEDY_END_SYSROOT "\005"
#define HS_REMEDY_END_LIST_JVMS "\006"

#define HS_HINT_READ_FROM_OUTSIDE "Read it from outside" HS_REMEDY_END_READ_FROM_OUTSIDE
#define HS_HINT_MORE_TIME "allow more time" HS_REMEDY_END_MORE_TIME
#define HS_HINT_ASK_THE_JVM "ask the JVM itself" HS_REMEDY_END_ASK_THE_JVM
#define HS_HINT_LIST_JVMS "List the JVMs that can be seen from here" HS_REMEDY_END_LIST_JVMS "."

/* `hint` is the user's next step, or NULL; it may have marks, so it must be text of our own. The
 * result is never NULL. */
__attribute__((returns_nonnull)) hs_error *hs_fail(hs_error_code code, const char *hint,
                                                   const char *format, ...) HS_PRINTF(3);
/* As hs_fail, with the text of `number` appended and the code derived from it. */
__attribute__((returns_nonnull)) hs_error *hs_fail_errno(int number, const char *hint,
                                                         const char *format, ...) HS_PRINTF(3);
__attribute__((returns_nonnull)) hs_error *hs_out_of_memory(void);
/* These three return `error`. The first replaces its hint, and takes no marks, so its values may be
 * from the target. The others add to the hint. */
__attribute__((returns_nonnull)) hs_error *hs_advise(hs_error *error, const char *format, ...)
    HS_PRINTF(2);
__attribute__((returns_nonnull)) hs_error *hs_add_hint(hs_error *error, const char *hint);
__attribute__((returns_nonnull)) hs_error *hs_add_hint_of(hs_error *error, const hs_error *other);

bool hs_error_suggests(const hs_error *error, hs_remedy remedy);

void hs_error_release(hs_error **error);
#define HS_AUTO_ERROR __attribute__((cleanup(hs_error_release)))

/* Hands over an error that is held in an HS_AUTO_ERROR variable. */
static inline hs_error *hs_error_take(hs_error **error)
{
    hs_error *taken = *error;
    *error = NULL;
    return taken;
}

/* Discards the outcome of an optional step, and tells whether it worked. */
static inline bool hs_succeeded(hs_error *error)
{
    bool succeeded = error == NULL;
    hs_error_free(error);
    return succeeded;
}

#endif
