#include "watching/store.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/quantities.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT ".hotstack-draft-"
#define DIGITS "[0-9][0-9]"
#define INCIDENT_PATTERN DIGITS DIGITS DIGITS DIGITS "T" DIGITS DIGITS DIGITS "Z-[0-9]*-[a-z]*"
#define BLOCK_SIZE 4096
#define LOCK_TRIES 50
#define NAMESAKE_LIMIT 100

static int64_t in_blocks(int64_t size)
{
    return (size + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

static watch_folder path_in(const watch_store *store, const char *name)
{
    watch_folder folder;
    snprintf(folder.path, sizeof folder.path, "%s/%s", store->path, name);
    return folder;
}

/* Gives the size of all that is in the folder, to which a hook may have added. */
static int64_t walk(watch_folder folder, bool removes)
{
    int64_t size = 0;
    FTS *tree =
        fts_open((char *[]){folder.path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_F)
            size += in_blocks(entry->fts_statp->st_size);
        if (removes && entry->fts_info != FTS_D)
            remove(entry->fts_path);
    }
    if (tree)
        fts_close(tree);
    return size;
}

static int make_directories(const char *path)
{
    char parent[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
}

hs_error *watch_open_store(watch_store *store, const char *path, int64_t size_limit, watch_log *log)
{
    *store = (watch_store){.size_limit = size_limit, log, PTHREAD_MUTEX_INITIALIZER};
    int number = *path ? make_directories(path) : ENOENT;
    if (!number && !realpath(path, store->path))
        number = errno;
    if (!number && access(path_in(store, ".").path, W_OK | X_OK) != 0)
        number = errno;
    return number ? hs_fail_errno(number, "Name another folder with --dir.",
                                  "cannot keep incidents in %s", path)
                  : NULL;
}

static int is_of_watch(const struct dirent *entry)
{
    return hs_after(entry->d_name, DRAFT) || fnmatch(INCIDENT_PATTERN, entry->d_name, 0) == 0;
}

static bool is_own_folder(const watch_folder *folder)
{
    struct stat status;
    return lstat(folder->path, &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid();
}

/* It goes in one step too. */
static void remove_incident(watch_store *store, const watch_folder *folder)
{
    watch_folder draft = path_in(store, DRAFT "XXXXXX");
    bool has_moved = mkdtemp(draft.path) && rename(folder->path, draft.path) == 0;
    walk(has_moved ? draft : *folder, true);
    watch_log_event(store->log, (watch_event){"removed", .folder = folder->path},
                    "removed %s, to stay within %s", folder->path,
                    hs_size_text(store->size_limit).text);
}

/* Keeps the newest incidents that fit beside `needed`. With the lock, a draft is one that a watch
 * left when it was killed. */
static void make_room(watch_store *store, int64_t needed, bool has_lock)
{
    struct dirent **entries;
    int count = scandir(store->path, &entries, is_of_watch, versionsort);
    for (int i = count; i-- > 0; free(entries[i])) {
        watch_folder folder = path_in(store, entries[i]->d_name);
        if (!is_own_folder(&folder))
            continue;
        if (hs_after(entries[i]->d_name, DRAFT))
            walk(folder, has_lock);
        else if ((needed += walk(folder, false)) > store->size_limit)
            remove_incident(store, &folder);
    }
    if (count >= 0)
        free(entries);
}

/* Against other watches of that directory. One that does not let go must not hold us up. */
static bool lock_directory(int directory)
{
    for (int i = 0; i < LOCK_TRIES; i++, hs_sleep(20 * HS_MILLISECOND))
        if (flock(directory, LOCK_EX | LOCK_NB) == 0)
            return true;
    return false;
}

static int count_bytes(void *total, const char *data, size_t size)
{
    (void)data;
    *(int64_t *)total += (int64_t)size;
    return 0;
}

static hs_error *measure(const watch_file *files, size_t count, int64_t *total)
{
    *total = BLOCK_SIZE;
    for (size_t i = 0; i < count; i++) {
        int64_t size = 0;
        HS_TRY(files[i].render(files[i].subject, (hs_sink){count_bytes, &size}));
        *total += in_blocks(size);
    }
    return NULL;
}

typedef struct {
    int fd, failure;
} open_file;

static int write_to_file(void *context, const char *data, size_t size)
{
    open_file *file = context;
    return file->failure = hs_write_all(file->fd, data, size);
}

/* These two return 0 or an errno value. */
static int write_file(int folder, const watch_file *file)
{
    HS_AUTO_FD int fd = openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    open_file written = {fd, 0};
    if (fd < 0)
        return errno;
    if (!hs_succeeded(file->render(file->subject, (hs_sink){write_to_file, &written})))
        return written.failure ? written.failure : ENOMEM;
    return fdatasync(fd) != 0 && errno != EINVAL ? errno : 0;
}

static int write_draft(watch_folder *draft, const watch_file *files, size_t count)
{
    HS_AUTO_FD int folder = open(draft->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int number = folder < 0 ? errno : 0;
    for (size_t i = 0; i < count && !number; i++)
        number = write_file(folder, &files[i]);
    if (!number)
        fsync(folder);
    return number;
}

static int publish(const watch_store *store, const watch_folder *draft, pid_t pid, const char *kind,
                   watch_folder *folder)
{
    char stamp[32], name[128];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    int length = snprintf(name, sizeof name, "%s-%d-%s", stamp, pid, kind);
    for (int number = 2; number < NAMESAKE_LIMIT; number++) {
        *folder = path_in(store, name);
        if (rename(draft->path, folder->path) == 0)
            return 0;
        if (errno != ENOTEMPTY && errno != EEXIST)
            break;
        snprintf(name + length, sizeof name - (size_t)length, "-%d", number);
    }
    return errno;
}

hs_error *watch_add_folder(watch_store *store, pid_t pid, const char *kind, const watch_file *files,
                           size_t count, watch_folder *folder)
{
    int64_t size;
    HS_TRY(measure(files, count, &size));
    if (size > store->size_limit)
        return hs_fail(HS_ERROR_BAD_INPUT, "Allow more with --max-size.",
                       "the incident takes %s, and %s may hold only %s", hs_size_text(size).text,
                       store->path, hs_size_text(store->size_limit).text);
    pthread_mutex_lock(&store->lock);
    make_directories(store->path); /* a cleaner of /tmp may have been here */
    HS_AUTO_FD int directory = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    make_room(store, size, lock_directory(directory));
    watch_folder draft = path_in(store, DRAFT "XXXXXX");
    bool has_draft = mkdtemp(draft.path);
    int number = has_draft ? write_draft(&draft, files, count) : errno;
    if (!number)
        number = publish(store, &draft, pid, kind, folder);
    if (number && has_draft)
        walk(draft, true);
    hs_close(&directory);
    pthread_mutex_unlock(&store->lock);
    return number ? hs_fail_errno(number, "The watch goes on.", "cannot write an incident to %s",
                                  store->path)
                  : NULL;
}
