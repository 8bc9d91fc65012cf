#include "analysis/string_table.h"

#include <random>

namespace numen {

StringTable::StringTable() : slots_(mask_ + 2, 0), entries_(1, {0, 0, UINT32_MAX, 0, 0, 0}) {
  static const uint64_t seed = mix(mix(std::random_device()())) | 1;
  seed_ = seed;
}

uint32_t StringTable::add(const Key& key, uint32_t slot) {
  const auto added = static_cast<uint32_t>(entries_.size());
  entries_.push({key.head, key.tail, key.length, static_cast<uint32_t>(longTexts_.size()), 0, 0});
  if (key.length > kInline) longTexts_.append({key.text, key.length});
  slots_[slot] = (key.hash & ~mask_) | added;
  // A small table grows early and fast, since a guess that is wrong costs a mispredicted branch. A large one stays
  // dense, since a cache miss costs more.
  const bool isSmall = mask_ < 1 << 16;
  if (added > mask_ / (isSmall ? 4 : 2)) {
    mask_ = mask_ * (isSmall ? 4 : 2) | 3;
    slots_.assign(size_t{mask_} + 2, 0);
    for (uint32_t number = 1; number <= added; number++) {
      const Entry& entry = entries_[number];
      Key again;
      prober().makeKey(again, entry.head, entry.tail, (*this)[number].data(), entry.length);
      uint32_t free = again.hash & mask_;
      while (slots_[free] != 0) free = (free + 1) & mask_;
      slots_[free] = (again.hash & ~mask_) | number;
    }
  }
  return added;
}

}  // namespace numen
