/* The static libraries of elfutils 0.192, as in Debian 13, lack their own wrappers of <search.h>.
 * Each is given a struct that begins with the tree's root. These take no lock, since hotstack
 * shares none of elfutils' handles between threads; and are weak, for a build that was mended. */
#include <elfutils/version.h>
#include <search.h>
#include <stddef.h>

#if _ELFUTILS_VERSION == 192

#define WEAK __attribute__((weak))

typedef int comparison(const void *left, const void *right);

WEAK void eu_search_tree_init(void **root);
WEAK void eu_search_tree_fini(void **root, void (*free_key)(void *key));
WEAK void *eu_tsearch(const void *key, void **root, comparison *compare);
WEAK void *eu_tfind(const void *key, void **root, comparison *compare);
WEAK void *eu_tdelete(const void *key, void **root, comparison *compare);

void eu_search_tree_init(void **root)
{
    *root = NULL;
}

void eu_search_tree_fini(void **root, void (*free_key)(void *key))
{
    tdestroy(*root, free_key);
}

void *eu_tsearch(const void *key, void **root, comparison *compare)
{
    return tsearch(key, root, compare);
}

void *eu_tfind(const void *key, void **root, comparison *compare)
{
    return tfind(key, root, compare);
}

void *eu_tdelete(const void *key, void **root, comparison *compare)
{
    return tdelete(key, root, compare);
}

#endif
