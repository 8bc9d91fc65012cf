#pragma once

#include <cstdint>
#include <numeric>

#include "platform/growing.h"

namespace numen {

// Sorts, stably, by the low `bits` bits of each item's key.
template <typename Item, typename KeyOf>
void radixSort(Growing<Item>& items, uint32_t bits, KeyOf keyOf) {
  constexpr uint32_t kDigitBits = 11, kMask = (1 << kDigitBits) - 1;
  Growing<Item> spare(items.size());
  for (uint32_t shift = 0; shift < bits; shift += kDigitBits) {
    uint32_t next[kMask + 2] = {};
    for (const Item& item : items) next[(keyOf(item) >> shift & kMask) + 1]++;
    std::partial_sum(std::begin(next), std::end(next), next);
    for (const Item& item : items) spare[next[keyOf(item) >> shift & kMask]++] = item;
    std::swap(items, spare);
  }
}

}  // namespace numen
