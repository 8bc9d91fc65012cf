#include "analysis/string_table.h"

#include <random>

namespace numen {

StringTable::StringTable() : slots_(mask_ + 1) {
  static const uint64_t seed = mix(mix(std::random_device()())) | 1;
  seed_ = seed;
}

StringTable::Entry& StringTable::add(const Key& key, uint32_t hash, uint32_t slot) {
  const auto length = static_cast<uint32_t>(key.text.size());
  entries_.push_back({key.head, key.tail, length, static_cast<uint32_t>(longTexts_.size()), 0, hash});
  if (length > kInline) longTexts_.append(key.text);
  slots_[slot] = size();
  // A sparse table is the cheaper kind: a second probe is a mispredicted branch.
  if (size() > mask_ / 4) {
    mask_ = mask_ * (mask_ < 1 << 18 ? 4 : 2) | 3;
    slots_.assign(size_t{mask_} + 1, 0);
    for (uint32_t ordinal = 0; ordinal < size(); ordinal++) {
      uint32_t free = entries_[ordinal].hash & mask_;
      while (slots_[free] != 0) free = (free + 1) & mask_;
      slots_[free] = ordinal + 1;
    }
  }
  return entries_.back();
}

}  // namespace numen
