#pragma once

#include <algorithm>
#include <string_view>

#include "kernels/kernels.h"
#include "segment/growing.h"

namespace numen {

// Numbers strings in order of first appearance, and keeps two integers for each. The first 16 bytes of a string live in
// its entry, so that most lookups touch nothing else.
class StringTable {
 public:
  struct Key {
    uint64_t head, tail;
    const char* text;
    uint32_t length, hash;
  };

  struct Entry {
    uint64_t head, tail;
    uint32_t length, offset, value, token;
  };

  static constexpr size_t kInline = 16;

  StringTable();

  // For text that has `kInline` readable bytes from its start, however short it is.
  Key paddedKey(const char* text, size_t length) const {
    static constexpr uint64_t kOnesThenZeros[4] = {~0ull, ~0ull, 0, 0};
    const char* mask = reinterpret_cast<const char*>(kOnesThenZeros) + kInline - std::min(length, kInline);
    return keyOf(loadUnaligned<uint64_t>(text) & loadUnaligned<uint64_t>(mask),
                 loadUnaligned<uint64_t>(text + 8) & loadUnaligned<uint64_t>(mask + 8), text, length);
  }

  Key key(std::string_view text) const {
    char padded[kInline] = {};
    text.copy(padded, kInline);
    return keyOf(loadUnaligned<uint64_t>(padded), loadUnaligned<uint64_t>(padded + 8), text.data(), text.size());
  }

  // A lookup misses the cache twice. Running these over many keys, one after the other, overlaps those waits.
  void prefetchSlot(const Key& key) const { prefetch(&slots_[key.hash & mask_]); }
  void prefetchEntry(const Key& key) const { prefetch(entries_.data() + slots_[key.hash & mask_]); }

  // The string's number, from 1. The integers of a new entry are 0.
  uint32_t intern(const Key& key) {
    for (uint32_t slot = key.hash & mask_;; slot = (slot + 1) & mask_) {
      const uint32_t number = slots_[slot];
      const Entry& entry = entries_[number];
      if (((entry.head ^ key.head) | (entry.tail ^ key.tail) | (entry.length ^ key.length)) == 0) [[likely]] {
        if (key.length <= kInline || (*this)[number] == std::string_view(key.text, key.length)) return number;
      }
      if (number == 0) return add(key, slot);
    }
  }

  uint32_t& valueOf(uint32_t number) { return entries_[number].value; }
  uint32_t& tokenOf(uint32_t number) { return entries_[number].token; }

  std::string_view operator[](uint32_t number) const {
    const Entry& entry = entries_[number];
    return {entry.length <= kInline ? reinterpret_cast<const char*>(&entry) : &longTexts_[entry.offset], entry.length};
  }

 private:
  static uint64_t mix(uint64_t value) { return (value ^ value >> 32) * 0x9e3779b97f4a7c15; }

  Key keyOf(uint64_t head, uint64_t tail, const char* text, size_t length) const {
    uint64_t hash = (head ^ seed_) * 0xbf58476d1ce4e5b9 + (tail + length) * seed_;
    for (size_t end = length; end > kInline; end -= 8) hash = mix(hash ^ loadUnaligned<uint64_t>(text + end - 8));
    return {head, tail, text, static_cast<uint32_t>(length), static_cast<uint32_t>(mix(hash) >> 32)};
  }

  uint32_t add(const Key& key, uint32_t slot);

  // Differs between processes, so that no fixed text can fill one chain of the table.
  uint64_t seed_;
  uint32_t mask_ = 1023;
  Growing<uint32_t> slots_;
  // An empty slot points at the first, which equals no key.
  Growing<Entry> entries_;
  Growing<char> longTexts_;
};

}  // namespace numen
