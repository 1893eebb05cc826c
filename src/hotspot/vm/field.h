/* A field of one of the VM's C++ types. */
#ifndef HS_HOTSPOT_VM_FIELD_H
#define HS_HOTSPOT_VM_FIELD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool exists;
    uint8_t size; /* of an integer or pointer, in bytes */
    bool is_signed;
    bool is_handle; /* an OopHandle, where older VMs have the oop itself */
    bool is_static;
    uint64_t at; /* an offset, or the address of a static */
} hs_field;

#endif
