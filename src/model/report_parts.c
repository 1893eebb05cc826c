#include "model/report_parts.h"

#include <stdlib.h>

static int compare_counts(const void *left_item, const void *right_item)
{
    const hs_class_count *left = left_item, *right = right_item;
    if (left->bytes != right->bytes)
        return left->bytes > right->bytes ? -1 : 1;
    return strcmp(left->name, right->name);
}

void hs_sort_class_counts(hs_class_counts *classes)
{
    if (classes->count)
        qsort(classes->items, classes->count, sizeof *classes->items, compare_counts);
}
