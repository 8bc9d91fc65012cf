// Stands in for the compiler's header, so that SIMDe computes each intrinsic in plain C++.
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>
