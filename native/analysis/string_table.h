#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/kernels.h"

namespace numen {

// Numbers strings in order of first appearance, and keeps one value for each. The first 16 bytes of a string live in
// its entry, so that most lookups touch nothing else.
class StringTable {
 public:
  struct Key {
    uint64_t head, tail;
    std::string_view text;
  };

  struct Entry {
    uint64_t head, tail;
    uint32_t length, offset, value, hash;
  };

  static constexpr size_t kInline = 16;

  // For text that has `kInline` readable bytes from its start, however short it is.
  static Key paddedKey(const char* text, size_t length) {
    static constexpr uint64_t kOnesThenZeros[4] = {~0ull, ~0ull, 0, 0};
    const char* mask = reinterpret_cast<const char*>(kOnesThenZeros) + kInline - std::min(length, kInline);
    return {loadUnaligned<uint64_t>(text) & loadUnaligned<uint64_t>(mask),
            loadUnaligned<uint64_t>(text + 8) & loadUnaligned<uint64_t>(mask + 8),
            {text, length}};
  }

  static Key key(std::string_view text) {
    char padded[kInline] = {};
    text.copy(padded, kInline);
    return {loadUnaligned<uint64_t>(padded), loadUnaligned<uint64_t>(padded + 8), text};
  }

  StringTable();

  // The string's entry, valid until the next call. A new entry has the value 0.
  Entry& intern(const Key& key) {
    const uint32_t hash = hashOf(key);
    for (uint32_t slot = hash & mask_;; slot = (slot + 1) & mask_) {
      if (slots_[slot] == 0) return add(key, hash, slot);
      Entry& entry = entries_[slots_[slot] - 1];
      if (((entry.head ^ key.head) | (entry.tail ^ key.tail) | (entry.length ^ key.text.size())) != 0) continue;
      if (key.text.size() <= kInline || textOf(entry) == key.text) return entry;
    }
  }

  uint32_t ordinalOf(std::string_view text) {
    const Entry& entry = intern(key(text));
    return static_cast<uint32_t>(&entry - entries_.data());
  }

  uint32_t size() const { return static_cast<uint32_t>(entries_.size()); }
  std::string_view operator[](uint32_t ordinal) const { return textOf(entries_[ordinal]); }

 private:
  static uint64_t mix(uint64_t value) { return (value ^ value >> 32) * 0x9e3779b97f4a7c15; }

  uint32_t hashOf(const Key& key) const {
    uint64_t hash = mix(key.head ^ seed_) + (key.tail + key.text.size()) * seed_;
    for (size_t end = key.text.size(); end > kInline; end -= 8) {
      hash = mix(hash ^ loadUnaligned<uint64_t>(key.text.data() + end - 8));
    }
    return static_cast<uint32_t>(mix(hash) >> 32);
  }

  std::string_view textOf(const Entry& entry) const {
    return {entry.length <= kInline ? reinterpret_cast<const char*>(&entry) : longTexts_.data() + entry.offset,
            entry.length};
  }

  Entry& add(const Key& key, uint32_t hash, uint32_t slot);

  // Differs between processes, so that no fixed text can fill one chain of the table.
  uint64_t seed_;
  uint32_t mask_ = 1023;
  std::vector<uint32_t> slots_;
  std::vector<Entry> entries_;
  std::string longTexts_;
};

}  // namespace numen
