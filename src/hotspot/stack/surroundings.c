#include "hotspot/stack/surroundings.h"

#include "hotspot/code/oop_maps.h"
#include "hotspot/cpu/cpu_list.h"

/* How far from the address the code is read: loops that are longer have calls in them. */
#define CODE_REACH 8192
#define LOOP_LIMIT 256
#define POLL_LIMIT 64
/* In bytes: from the end of a loop to a poll that follows it, and from a poll to its back edge. */
#define POLL_AFTER_LOOP 16
#define POLL_TO_BACK_EDGE 64

typedef struct {
    hs_address start, end;
} code_range;

/* What the code near the address shows. */
typedef struct {
    code_range loops[LOOP_LIMIT]; /* from the target of a backward branch to that branch */
    hs_address polls[POLL_LIMIT];
    size_t loop_count, poll_count;
    bool reaches_pc, reaches_next; /* from the PcDesc before, and from the address */
} control_flow;

static bool encloses(code_range range, hs_address address)
{
    return address >= range.start && address < range.end;
}

static bool is_shorter(code_range range, code_range other)
{
    return !other.end || range.end - range.start < other.end - other.start;
}

static void note_branch(control_flow *flow, const hs_instruction *instruction, code_range own,
                        code_range between, hs_address pc)
{
    bool is_jump = instruction->flow == HS_FLOW_JUMP;
    hs_address target = is_jump || instruction->flow == HS_FLOW_BRANCH ? instruction->target : 0;
    if (target && target <= own.start && flow->loop_count < LOOP_LIMIT)
        flow->loops[flow->loop_count++] = (code_range){target, own.end};
    bool is_skip = target > own.start && target <= between.end;
    bool leaves = instruction->flow == HS_FLOW_RETURN || (is_jump && !is_skip);
    if (leaves && encloses(between, own.start))
        *(own.start < pc ? &flow->reaches_pc : &flow->reaches_next) = false;
}

/* A PcDesc is at the start of an instruction, which makes it a place to start decoding from. */
static void read_control_flow(hs_reader *reader, const hs_code_blob *blob, hs_address pc,
                              code_range between, control_flow *flow)
{
    const hs_hotspot_cpu *cpu = hs_hotspot_cpu_of(reader->vm->memory.target->arch);
    hs_address_space memory = hs_memory_address_space(&reader->vm->memory);
    hs_address at = hs_next_pc_desc(reader, blob, pc - CODE_REACH);
    if (pc - blob->code <= CODE_REACH)
        at = blob->code;
    else if (!at || at > pc)
        at = pc;
    flow->loop_count = flow->poll_count = 0;
    flow->reaches_pc = between.start >= at;
    flow->reaches_next = true;
    for (hs_instruction instruction;
         at < blob->stubs && at < pc + CODE_REACH && cpu->arch->decode(&memory, at, &instruction);
         at += instruction.length) {
        note_branch(flow, &instruction, (code_range){at, at + instruction.length}, between, pc);
        if (cpu->may_be_poll(&instruction) && flow->poll_count < POLL_LIMIT &&
            hs_next_pc_desc(reader, blob, at) == at)
            flow->polls[flow->poll_count++] = at;
    }
    flow->reaches_pc &= at >= pc;
    flow->reaches_next &= between.end && at >= between.end;
}

/* A poll stands for the back edge of a loop, and so all of that loop lies within the poll's method.
 * It stands next to that edge; or, where C2 has split a counted loop into strips, just after the
 * inner loop. One from a peeled iteration has no loop of its own, and gives an empty range. */
static code_range find_loop_of(const control_flow *flow, hs_address poll)
{
    code_range own = {0};
    for (const code_range *loop = flow->loops; loop < flow->loops + flow->loop_count; loop++) {
        if (poll - loop->end <= POLL_AFTER_LOOP)
            return (code_range){loop->start, poll + 1};
        if (encloses(*loop, poll) && is_shorter(*loop, own))
            own = *loop;
    }
    bool is_at_edge = own.end - poll <= POLL_TO_BACK_EDGE || poll - own.start <= POLL_TO_BACK_EDGE;
    return is_at_edge ? own : (code_range){0};
}

/* Gives the poll of the shortest such loop around `pc`, or 0. */
static hs_address find_loop_poll(const control_flow *flow, hs_address pc, code_range *loop)
{
    hs_address found = 0;
    *loop = (code_range){0};
    for (size_t i = 0; i < flow->poll_count; i++) {
        code_range own = find_loop_of(flow, flow->polls[i]);
        if (encloses(own, pc) && is_shorter(own, *loop)) {
            *loop = own;
            found = flow->polls[i];
        }
    }
    return found;
}

static const hs_site *site_at(hs_reader *reader, hs_address pc)
{
    return pc ? hs_compiled_site(reader, pc) : NULL;
}

hs_surroundings hs_find_surroundings(hs_reader *reader, const hs_code_blob *blob, hs_address pc)
{
    code_range between = {hs_previous_pc_desc(reader, blob, pc), hs_next_pc_desc(reader, blob, pc)};
    /* A PcDesc without an oop map is no safepoint. It describes the code that leads up to it. */
    bool is_dense =
        between.end && (!hs_has_oop_map(reader, blob, between.end) ||
                        (between.start && !hs_has_oop_map(reader, blob, between.start)));
    if (is_dense || between.end == pc) {
        const hs_site *site = site_at(reader, between.end);
        return (hs_surroundings){site, site, is_dense};
    }
    control_flow flow;
    code_range loop;
    read_control_flow(reader, blob, pc, between, &flow);
    hs_address poll = find_loop_poll(&flow, pc, &loop);
    bool has_before = flow.reaches_pc && (!poll || encloses(loop, between.start));
    bool has_after = flow.reaches_next && (!poll || encloses(loop, between.end));
    return (hs_surroundings){.before = site_at(reader, has_before ? between.start : poll),
                             .after = site_at(reader, has_after ? between.end : poll)};
}

size_t hs_count_shared_scopes(const hs_surroundings *around)
{
    const hs_site *left = around->before, *right = around->after;
    size_t shared = 1;
    for (; left && right && shared < left->scopes.count && shared < right->scopes.count; shared++) {
        const hs_scope_desc *ours = &left->scopes.items[left->scopes.count - 1 - shared],
                            *theirs = &right->scopes.items[right->scopes.count - 1 - shared];
        /* Two calls of one method are two scopes. */
        if (ours->method != theirs->method || ours[1].bci != theirs[1].bci)
            break;
    }
    return shared;
}

static bool has_lock(const hs_site *site, const hs_monitor_value *wanted)
{
    for (size_t i = 0; site && i < site->scopes.count; i++)
        HS_EACH (lock, site->scopes.items[i].monitors)
            if (lock->basic_lock.at == wanted->basic_lock.at &&
                lock->owner.kind == wanted->owner.kind && lock->owner.at == wanted->owner.at)
                return true;
    return false;
}

bool hs_is_locked_throughout(const hs_surroundings *around, const hs_monitor_value *lock)
{
    return has_lock(around->before, lock) && has_lock(around->after, lock);
}
