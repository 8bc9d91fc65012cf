// Memory for the large arrays of a build. A page fault costs more than the work on its 4 KiB, above all in a virtual
// machine, so large blocks ask for huge pages. They also go straight back to the system when freed.
#pragma once

#include <cstddef>

namespace numen {

// Moves a block, which may be null, to one of at least `wanted` bytes, and updates `size`. Throws std::bad_alloc.
void* growBlock(void* block, size_t& size, size_t wanted);

// A new block that will not grow. Its end is not rounded up to a huge page, which could cost several times its size.
void* exactBlock(size_t& size);

void freeBlock(void* block, size_t size);

}  // namespace numen
