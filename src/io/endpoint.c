#include "io/endpoint.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <stdio.h>

void hs_set_endpoint(hs_endpoint *endpoint, const char *host, int port)
{
    memmove(endpoint->host, host, strnlen(host, sizeof endpoint->host - 1) + 1);
    endpoint->host[sizeof endpoint->host - 1] = '\0';
    endpoint->port = port;
    bool is_ipv6 = strchr(endpoint->host, ':');
    snprintf(endpoint->text, sizeof endpoint->text, is_ipv6 ? "[%s]:%d" : "%s:%d", endpoint->host,
             port);
}

static bool copy_part(char *part, size_t size, const char *text, size_t length)
{
    snprintf(part, size, "%.*s", (int)(length < size ? length : size), text);
    return length < size;
}

hs_error *hs_parse_endpoint(const char *text, int default_port, hs_endpoint *endpoint)
{
    *endpoint = (hs_endpoint){0};
    const char *at = memrchr(text, '@', strcspn(text, "/")), *host = at ? at + 1 : text;
    bool fits = copy_part(endpoint->id, sizeof endpoint->id, text, at ? (size_t)(at - text) : 0);
    bool has_brackets = *host == '[';
    size_t length = strcspn(host += has_brackets, has_brackets ? "]" : ":/");
    fits &= length > 0 && copy_part(endpoint->host, sizeof endpoint->host, host, length) &&
            (!has_brackets || host[length]);
    const char *rest = host + length + (has_brackets && host[length]);
    char port[8] = "";
    if (*rest == ':') {
        fits &= copy_part(port, sizeof port, rest + 1, length = strcspn(rest + 1, "/")) && length;
        rest += length + 1;
    }
    if (*rest)
        fits &= *rest == '/' &&
                copy_part(endpoint->name, sizeof endpoint->name, rest + 1, strlen(rest + 1));
    int number = *port ? hs_parse_count(port) : default_port;
    hs_set_endpoint(endpoint, endpoint->host, number);
    if (fits && number >= 0 && number <= UINT16_MAX)
        return NULL;
    return hs_fail(
        HS_ERROR_ARGUMENT,
        "The form is [server_id@]host[:port][/servername], with an IPv6 address in brackets.",
        "'%s' is no address of a server", text);
}

bool hs_is_loopback(const char *host)
{
    struct in_addr four;
    struct in6_addr six;
    return strcasecmp(host, "localhost") == 0 ||
           (inet_pton(AF_INET, host, &four) == 1 && ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET) ||
           (inet_pton(AF_INET6, host, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}
