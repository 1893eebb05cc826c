#include "base/quantities.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#define LARGEST 1e15

HS_PRINTF(1) static hs_quantity format(const char *pattern, ...)
{
    hs_quantity quantity;
    va_list values;
    va_start(values, pattern);
    vsnprintf(quantity.text, sizeof quantity.text, pattern, values);
    va_end(values);
    return quantity;
}

static long long rounded(double number)
{
    return (long long)((number < LARGEST ? number : LARGEST) + 0.5);
}

/* With one decimal below `fine_limit`. */
static hs_quantity with_unit(double number, long long fine_limit, const char *unit)
{
    long long tenths = rounded(10 * number);
    return tenths < 10 * fine_limit && tenths
               ? format("%lld.%lld%s", tenths / 10, tenths % 10, unit)
               : format("%lld%s", rounded(number), unit);
}

hs_quantity hs_size_text(int64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB"};
    double number = (double)bytes;
    size_t unit = 0;
    for (; number >= 1024 && unit + 1 < HS_COUNT(units); unit++)
        number /= 1024;
    return with_unit(number, unit ? 100 : 0, units[unit]);
}

hs_quantity hs_count_text(int64_t count)
{
    if (count >= 1000000)
        return with_unit((double)count / 1e6, 100, " million");
    return count >= 1000 ? format("%d,%03d", (int)(count / 1000), (int)(count % 1000))
                         : format("%d", (int)count);
}

hs_quantity hs_duration_text(double seconds)
{
    long long whole = rounded(seconds);
    if (seconds < 1)
        return with_unit(1000 * seconds, 0, " ms");
    if (whole < 120)
        return with_unit(seconds, 10, " s");
    if (whole < 3600)
        return whole % 60 == 0 ? format("%lld min", whole / 60)
                               : format("%lld min %lld s", whole / 60, whole % 60);
    return whole < 86400 ? format("%lld h %lld min", whole / 3600, whole / 60 % 60)
                         : format("%lld d %lld h", whole / 86400, whole / 3600 % 24);
}

hs_quantity hs_share_text(double part, double whole)
{
    return with_unit(whole > 0 ? 100 * part / whole : 0, 10, "%");
}
