#include "model/secrets.h"

#include "base/text.h"

#include <ctype.h>

#define NAME_LIMIT 256 /* only the end of a longer name is looked at */
#define SPACES " \t\r\n"

/* These count anywhere in a name. */
static const char *const fragments[] = {"password", "passwd",     "passphrase",    "passcode",
                                        "secret",   "token",      "credential",    "storepass",
                                        "keypass",  "apikey",     "accesskey",     "privatekey",
                                        "pwd",      "licensekey", "authorization", "cookie"};
/* These count only as a word of their own: "bypass", "keyboard" and "author" are no secrets. */
static const char *const words[] = {"pass", "pw",  "key", "keys",   "auth",   "creds",     "salt",
                                    "pin",  "dsn", "jwt", "bearer", "pepper", "signature", "sig"};

static bool is_letter(char character)
{
    return isalpha((unsigned char)character);
}

static bool is_word_boundary(const char *name, size_t length, size_t at)
{
    return at == 0 || at == length || !is_letter(name[at - 1]) || !is_letter(name[at]) ||
           (islower((unsigned char)name[at - 1]) && isupper((unsigned char)name[at]));
}

static bool stands_at(const char *name, size_t length, size_t at, const char *part)
{
    return strlen(part) <= length - at && strncasecmp(name + at, part, strlen(part)) == 0;
}

bool hs_suggests_secret(const char *name, size_t length)
{
    for (size_t at = length > NAME_LIMIT ? length - NAME_LIMIT : 0; at < length; at++) {
        for (size_t i = 0; i < HS_COUNT(fragments); i++)
            if (stands_at(name, length, at, fragments[i]))
                return true;
        /* A key store is a file, and has its own password. */
        if (!is_word_boundary(name, length, at) || stands_at(name, length, at, "keystore"))
            continue;
        for (size_t i = 0; i < HS_COUNT(words); i++)
            if (stands_at(name, length, at, words[i]) &&
                is_word_boundary(name, length, at + strlen(words[i])))
                return true;
    }
    return false;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("._-", text[length])))
        length++;
    return length;
}

/* A secret may hold any character, so it is taken to end only where another setting begins. */
static const char *end_of_secret(const char *text)
{
    for (; *text; text++) {
        size_t next = strchr("&;,", *text) ? name_length(text + 1) : 0;
        if (hs_after(text, " -") || (next && text[1 + next] == '=' && !strchr("=", text[2 + next])))
            break;
    }
    return text;
}

/* Where the secret starts that follows this name, or NULL. */
static const char *secret_after(const char *name, size_t length)
{
    const char *rest = name + length;
    rest += *rest == '"'; /* as in JSON */
    bool is_option = *name == '-' && *rest == ' ' && !hs_after(rest, " --");
    if (!(*rest == '=' || (*rest == ':' && rest[1] != '/') || is_option) || !rest[1])
        return NULL;
    size_t prefix = hs_after(name, "-D") ? 2 : 0;
    return hs_suggests_secret(name + prefix, length - prefix) ? rest + 1 : NULL;
}

/* scheme://user:password@host, and Oracle's jdbc:oracle:thin:user/password@host. Adds all up to the
 * password, masks it, and returns what follows; or returns `text`. */
static const char *mask_user(hs_buffer *out, const char *text)
{
    const char *user = hs_after(text, "://"), *oracle = hs_after(text, ":oracle:");
    if (!user && !oracle)
        return text;
    user = user ? user : oracle;
    size_t length = strnlen(user, 4 * NAME_LIMIT), reach = 0;
    while (reach < length && !strchr(SPACES, user[reach]))
        reach++;
    const char *host = memrchr(user, '@', reach);
    const char *divider = host ? memchr(user, oracle ? '/' : ':', (size_t)(host - user)) : NULL;
    if (!divider)
        return text;
    hs_buffer_add(out, text, (size_t)(divider + 1 - text));
    hs_buffer_add_string(out, HS_MASK);
    return host;
}

const char *hs_mask_within(hs_arena *arena, const char *text)
{
    HS_AUTO_BUFFER hs_buffer out = {0};
    while (*text) {
        text = mask_user(&out, text);
        size_t length = name_length(text);
        const char *secret = length ? secret_after(text, length) : NULL;
        const char *next = secret ? secret : text + length + !length;
        hs_buffer_add(&out, text, (size_t)(next - text));
        if (secret)
            hs_buffer_add_string(&out, HS_MASK);
        text = secret ? end_of_secret(secret + 1) : next;
    }
    return out.failed ? HS_MASK : hs_arena_string(arena, hs_buffer_text(&out));
}

const char *hs_mask_value(hs_arena *arena, const char *name, const char *value)
{
    return *value && hs_suggests_secret(name, strlen(name)) ? HS_MASK
                                                            : hs_mask_within(arena, value);
}

const char *hs_mask_argument(hs_arena *arena, const char *argument)
{
    const char *name = hs_after(argument, "-D"), *value = strchr(argument, '=');
    if (name && value && value[1] && hs_suggests_secret(name, (size_t)(value - name)))
        return hs_arena_format(arena, "%.*s=" HS_MASK, (int)(value - argument), argument);
    return hs_mask_within(arena, argument);
}
