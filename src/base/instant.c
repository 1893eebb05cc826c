#include "base/instant.h"

#include "base/text.h"

#include <stdio.h>

#define DATE_AND_TIME "%Y-%m-%dT%H:%M:%S"

int64_t hs_parse_instant(const char *text)
{
    struct tm parts = {0};
    const char *rest = strptime(text, DATE_AND_TIME, &parts);
    if (!rest)
        return -1;
    double fraction = *rest == '.' ? hs_parse_decimal(rest) : 0;
    rest += *rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0;
    if (!strptime(rest, "%z", &parts))
        return -1;
    int64_t offset = parts.tm_gmtoff, seconds = timegm(&parts) - offset;
    return seconds < 0 ? -1 : 1000 * seconds + (int64_t)(1000 * fraction + 1e-6);
}

hs_instant_text hs_format_instant(int64_t instant)
{
    hs_instant_text result = {""};
    time_t seconds = instant / 1000;
    struct tm parts;
    size_t length = gmtime_r(&seconds, &parts)
                        ? strftime(result.text, sizeof result.text, DATE_AND_TIME, &parts)
                        : 0;
    snprintf(result.text + length, sizeof result.text - length, ".%03dZ", (int)(instant % 1000));
    return result;
}
