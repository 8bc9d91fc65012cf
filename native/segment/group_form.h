// The three forms in which a group of a posting list holds its documents: a list, a packed list and a bitmap.
#pragma once

#include "kernels/kernels.h"

namespace numen {

// For groups that are never packed. Packing needs the documents in order, and those of a feature are not.
inline constexpr uint32_t kNeverPacked = ~0u;

inline size_t blockCount(uint32_t documentCount) { return (documentCount + kBlock - 1) / kBlock; }

// A group is a bitmap when that is smaller than its list.
inline bool isBitmap(size_t size, uint32_t documentCount) { return size * 2 > blockCount(documentCount) * 4; }

// A packed list is in Elias-Fano form: the low byte of each document, and then these bytes of marks. A document sets
// the bit whose number is its high byte plus its position in the list.
inline size_t markBytes(size_t size, uint32_t documentCount) { return (size + documentCount / 256 + 63) / 64 * 8; }

}  // namespace numen
