#include "fleet/ssh.h"

#include "base/clock.h"
#include "base/map.h"
#include "fleet/visit.h"

#include <ctype.h>

#define SEPARATORS ",\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

hs_error *fleet_list_hosts(hs_arena *arena, const char *hosts, fleet_places *places)
{
    hs_map listed = {0};
    if (strncmp(hosts, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        hosts += strlen(BYTE_ORDER_MARK);
    while (*(hosts += strspn(hosts, SEPARATORS " \t"))) {
        size_t length = strcspn(hosts, SEPARATORS), kept = length;
        while (isblank((unsigned char)hosts[kept - 1]))
            kept--;
        uint64_t key = hs_hash(HS_HASH_START, hosts, kept);
        if (!hs_map_get(&listed, key) && hs_map_put(arena, &listed, key, arena))
            HS_PUSH(arena, *places, (fleet_place){.name = hs_arena_text(arena, hosts, kept)});
        hosts += length;
    }
    return places->count ? NULL : hs_fail(HS_ERROR_ARGUMENT, NULL, "--ssh names no host");
}

/* ssh would take a leading dash for an option, and puts the name into the shell command of a proxy.
 */
static bool is_host_name(const char *name)
{
    for (const char *next = name; *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr("._-@:/%+=[]", *next))
            return false;
    return *name != '-' && !strstr(name, "@-");
}

static hs_error *visit_host(fleet_job *job, fleet_place *place)
{
    if (!is_host_name(place->name))
        return hs_fail(HS_ERROR_ARGUMENT, "Options for ssh belong in HOTSTACK_SSH.",
                       "that is not the name of a host");
    HS_AUTO_ARENA hs_arena arena = {0};
    fleet_visit visit = {fleet_tool_words(&arena, "ssh", "HOTSTACK_SSH"), job->words,
                         job->arguments->uses_sudo, .deadline = hs_now() + job->patience};
    HS_PUSH(&arena, visit.shell, "-T");
    /* Several prompts for a password at once could not be answered. */
    if (job->place_count > 1) {
        HS_PUSH(&arena, visit.shell, "-o");
        HS_PUSH(&arena, visit.shell, "BatchMode=yes");
    }
    HS_PUSH(&arena, visit.shell, place->name);
    HS_PUSH(&arena, visit.shell, "sh");
    if (arena.failed)
        return hs_out_of_memory();
    FLEET_AUTO_RUN fleet_run run = fleet_new_run();
    hs_error *error = fleet_pay_visit(&visit, &run);
    if (error) {
        fleet_salvage_reply(&place->answers, job->arguments, place->name, &run);
        return error;
    }
    if (job->arguments->command != COMMAND_LIST && fleet_has_found_no_jvm(job->arguments, &run))
        return fleet_no_jvm_error(job->arguments);
    return fleet_take_reply(&place->answers, job->arguments, place->name, &run);
}

void fleet_visit_host(fleet_job *job, fleet_place *place)
{
    fleet_add_failure(&place->answers, place->name, visit_host(job, place));
}
