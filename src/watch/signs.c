#include "watch/signs.h"

void hs_note_sign(hs_signs *signs, uint64_t key)
{
    hs_sign *sign = signs->items, *end = sign + signs->count;
    while (sign < end && sign->key != key)
        sign++;
    if (sign == signs->items + HS_SIGN_LIMIT)
        return;
    if (sign == end)
        signs->items[signs->count++] = (hs_sign){key, .since = hs_now()};
    sign->sightings++;
    sign->misses = 0;
}

/* Each look adds a miss to all, so one that was just found has one. */
static bool was_just_found(const hs_sign *sign)
{
    return sign->misses == 1;
}

void hs_end_look(hs_signs *signs)
{
    size_t kept = 0;
    for (hs_sign *sign = signs->items; sign < signs->items + signs->count; sign++) {
        if (sign->misses++ <= 1)
            signs->items[kept++] = *sign;
        else
            signs->has_eased |= sign->was_analyzed;
    }
    signs->count = kept;
}

bool hs_has_doubtful_sign(const hs_signs *signs)
{
    for (const hs_sign *sign = signs->items; sign < signs->items + signs->count; sign++)
        if (was_just_found(sign) ? sign->sightings < signs->least_sightings : sign->was_analyzed)
            return true;
    return false;
}

static bool is_due(const hs_signs *signs, const hs_sign *sign)
{
    return was_just_found(sign) && sign->sightings >= signs->least_sightings &&
           sign->due_at <= hs_now();
}

bool hs_has_due_sign(const hs_signs *signs)
{
    for (const hs_sign *sign = signs->items; sign < signs->items + signs->count; sign++)
        if (is_due(signs, sign))
            return true;
    return false;
}

bool hs_has_fresh_sign(const hs_signs *signs, int64_t age)
{
    for (const hs_sign *sign = signs->items; sign < signs->items + signs->count; sign++)
        if (is_due(signs, sign) && hs_now() >= sign->since + age &&
            sign->analyzed_at < sign->since + age)
            return true;
    return false;
}

/* What is no finding yet may become one, or a worse one, as it lasts. */
static int64_t next_age(int64_t age, int64_t stuck_after)
{
    if (age < HS_SECOND_ANALYSIS)
        return HS_SECOND_ANALYSIS;
    return age < stuck_after ? stuck_after : 2 * age;
}

void hs_note_analysis(hs_signs *signs, int64_t stuck_after)
{
    signs->has_eased = false;
    for (hs_sign *sign = signs->items; sign < signs->items + signs->count; sign++) {
        sign->was_analyzed = true;
        if (!is_due(signs, sign))
            continue;
        sign->analyzed_at = hs_now();
        sign->due_at = sign->since + next_age(hs_now() - sign->since, stuck_after);
    }
}
