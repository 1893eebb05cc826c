#include "waits/kernel_look.h"

#include "base/clock.h"

#define LISTING_TIME (150 * HS_MILLISECOND)

const hs_sockets *hs_sockets_of(hs_kernel_look *look)
{
    if (!look->sockets.is_read)
        hs_read_sockets(look->process, &look->sockets);
    return &look->sockets;
}

const hs_open_files *hs_files_of(hs_kernel_look *look)
{
    if (look->has_files)
        return &look->files;
    look->has_files = true;
    look->files = hs_list_open_files(look->process, hs_now() + LISTING_TIME, &look->arena);
    HS_EACH (file, look->files) {
        uint64_t inode = hs_inode_in_link(file->link, "socket");
        if (inode)
            hs_map_put(&look->arena, &look->own_sockets, inode, file);
    }
    return &look->files;
}

const hs_pids *hs_children_of(hs_kernel_look *look)
{
    if (!look->has_children)
        look->children = hs_list_children(look->process, &look->arena);
    look->has_children = true;
    return &look->children;
}

bool hs_is_own_socket(hs_kernel_look *look, const hs_socket *socket)
{
    return socket && hs_files_of(look)->count && hs_map_get(&look->own_sockets, socket->inode);
}

void hs_kernel_look_free(hs_kernel_look *look)
{
    hs_close_sockets(&look->sockets);
    hs_arena_free(&look->arena);
}
