/* Descriptors that close themselves, and bounded reads and writes. */
#ifndef HS_BASE_FILE_H
#define HS_BASE_FILE_H

#include "base/buffer.h"

#include <dirent.h>

/* These three keep errno. */
void hs_close(int *fd);
void hs_close_directory(DIR **directory);
void hs_free_pointer(void *pointer_address);
#define HS_AUTO_FD __attribute__((cleanup(hs_close)))
#define HS_AUTO_DIR __attribute__((cleanup(hs_close_directory)))
#define HS_AUTO_FREE __attribute__((cleanup(hs_free_pointer)))

/* Hands over a descriptor that is held in an HS_AUTO_FD variable. */
static inline int hs_take_fd(int *fd)
{
    int taken = *fd;
    *fd = -1;
    return taken;
}

/* A path that names the file behind `fd`, whatever has become of its own name. */
typedef struct {
    char text[32];
} hs_fd_path;
hs_fd_path hs_path_of(int fd);

/* Opens for reading what the O_PATH descriptor `handle` names, if it is a regular file: opening
 * a device or a FIFO could block or have effects. Gives -1 and errno otherwise. */
int hs_reopen_regular(int handle);
int hs_open_regular(const char *path);
/* A private file to read and write, which goes with its descriptor. Gives -1 and errno otherwise.
 */
int hs_open_nameless(const char *directory);
/* NULL and errno on failure. */
DIR *hs_open_directory(int parent, const char *name);

/* These return 0 or an errno value. Reading stops quietly after `limit` bytes. */
int hs_read_all(int fd, size_t limit, hs_buffer *content);
int hs_read_file(int directory, const char *name, size_t limit, hs_buffer *content);
int hs_write_all(int fd, const void *data, size_t size);
/* Copies all of the file `from`, whatever its position. */
int hs_copy_file(int from, int to);
/* A descriptor may be kept open only if it is below this. That leaves half of them to whatever
 * program we are part of. */
int hs_kept_descriptor_limit(void);

#endif
