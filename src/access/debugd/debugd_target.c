#include "access/debugd/debugd_target.h"

#include "access/debugd/registry.h"
#include "access/elf/library_identity.h"
#include "proc/root.h"

#include <stdlib.h>
#include <string.h>

#define CALLS_IN_FLIGHT 128 /* few enough for the socket to take them while no answer is read */
#define PIECE_SIZE ((size_t)256 << 10)

typedef struct {
    hs_target base;
    hs_rmi rmi;
    hs_error *failure;
    int sysroot; /* or -1 */
} debugd_target;

static bool answer(debugd_target *remote, bool returns_object)
{
    if (!remote->failure)
        remote->failure = hs_rmi_answer(&remote->rmi, returns_object);
    return !remote->failure && !remote->rmi.has_thrown;
}

typedef struct {
    hs_transfer *transfer;
    size_t offset, size;
} piece;

static void read_pieces(debugd_target *remote, const piece *pieces, size_t count)
{
    for (const piece *one = pieces; one < pieces + count && !remote->failure; one++) {
        uint8_t arguments[16];
        hs_put_big_endian(arguments, 8, one->transfer->address + one->offset);
        hs_put_big_endian(arguments + 8, 8, one->size);
        hs_rmi_call(&remote->rmi, HS_BY_HASH, HS_READ_BYTES, arguments, sizeof arguments);
    }
    const hs_buffer *bytes = &remote->rmi.reply.array;
    for (const piece *one = pieces; one < pieces + count; one++)
        if (answer(remote, true) && bytes->length == one->size)
            memcpy((char *)one->transfer->data + one->offset, bytes->data, one->size);
        else
            one->transfer->done = false;
}

static void read_remote(hs_target *target, hs_transfer *transfers, size_t count)
{
    piece pieces[CALLS_IN_FLIGHT];
    size_t waiting = 0;
    for (hs_transfer *one = transfers; one < transfers + count; one++) {
        one->done = true;
        for (size_t offset = 0; offset < one->size; offset += PIECE_SIZE) {
            pieces[waiting++] = (piece){
                one, offset, one->size - offset < PIECE_SIZE ? one->size - offset : PIECE_SIZE};
            if (waiting < CALLS_IN_FLIGHT)
                continue;
            read_pieces((debugd_target *)target, pieces, waiting);
            waiting = 0;
        }
    }
    read_pieces((debugd_target *)target, pieces, waiting);
}

static hs_address find_symbol(hs_target *target, const char *name)
{
    debugd_target *remote = (debugd_target *)target;
    const hs_buffer *result = &remote->rmi.reply.blocks;
    hs_rmi_call(&remote->rmi, HS_BY_HASH, HS_LOOKUP_IN_PROCESS, NULL, 0);
    hs_rmi_add_string(&remote->rmi, "libjvm.so");
    hs_rmi_add_string(&remote->rmi, name);
    return answer(remote, false) && result->length == HS_RMI_REPLY_HEADER + 8
               ? hs_big_endian(result->data + HS_RMI_REPLY_HEADER, 8)
               : 0;
}

void hs_debugd_read_registers(hs_target *target, hs_address id_address, hs_os_thread *thread)
{
    debugd_target *remote = (debugd_target *)target;
    uint8_t arguments[9] = {[8] = true};
    hs_put_big_endian(arguments, 8, id_address);
    hs_rmi_call(&remote->rmi, HS_BY_HASH, HS_GET_REGISTERS, arguments, sizeof arguments);
    const hs_buffer *array = &remote->rmi.reply.array;
    const hs_register_order *order = &target->arch->debug_server_order;
    uint64_t words[HS_REGISTER_BLOCK_LIMIT];
    if (!answer(remote, true) || array->length < order->word_count * sizeof *words)
        return;
    for (size_t i = 0; i < order->word_count; i++)
        words[i] = hs_big_endian(array->data + 8 * i, 8);
    thread->registers = hs_unpack_registers(target->arch, order, words);
    thread->has_registers = thread->registers.pc;
}

static int open_path(hs_target *target, const char *path)
{
    int sysroot = ((debugd_target *)target)->sysroot;
    return sysroot < 0 ? -1 : hs_open_in_root(sysroot, path);
}

/* The server hands out no files, but the sysroot or this machine may have the very same one. */
static int open_mapped(hs_target *target, const hs_mapping *mapping)
{
    int fd = open_path(target, mapping->path);
    return hs_keep_if_loaded(target, mapping, fd >= 0 ? fd : hs_open_regular(mapping->path));
}

static void close_remote(hs_target *target)
{
    debugd_target *remote = (debugd_target *)target;
    hs_rmi_close(&remote->rmi);
    hs_error_free(remote->failure);
    hs_close(&remote->sysroot);
    free(remote);
}

hs_error *hs_debugd_take_failure(hs_target *target)
{
    return hs_error_take(&((debugd_target *)target)->failure);
}

hs_error *hs_debugd_open(const char *address, int64_t timeout, const char *sysroot,
                         hs_target **target)
{
    static const hs_target_operations operations = {.read = read_remote,
                                                    .find_symbol = find_symbol,
                                                    .open_mapped = open_mapped,
                                                    .open_path = open_path,
                                                    .close = close_remote};
    hs_endpoint endpoint;
    HS_TRY(hs_parse_endpoint(address, HS_DEFAULT_PORT, &endpoint));
    debugd_target *remote = calloc(1, sizeof *remote);
    if (!remote)
        return hs_out_of_memory();
    *target = &remote->base;
    remote->base.operations = &operations;
    remote->base.description =
        hs_arena_format(&remote->base.arena, "the process behind %s", endpoint.text);
    remote->rmi.fd = -1;
    remote->rmi.timeout = timeout;
    HS_TRY(hs_open_sysroot(sysroot, &remote->sysroot));
    return hs_find_debugger(&remote->rmi, &endpoint, &remote->base.arch);
}
