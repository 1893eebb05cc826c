#include "arch/x86_64/registers_x86_64.h"

const hs_arch hs_x86_64 = {.stack_pointer = HS_RSP, .frame_pointer = HS_RBP, .red_zone = 128};
