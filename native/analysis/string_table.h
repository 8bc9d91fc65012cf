#pragma once

#include <algorithm>
#include <string_view>

#include "kernels/kernels.h"
#include "platform/growing.h"

namespace numen {

// Numbers strings in order of first appearance, and keeps two integers for each. The first 16 bytes of a string live in
// its entry, so that most lookups touch nothing else.
class StringTable {
 public:
  struct Key {
    uint64_t head, tail;
    const char* text;
    uint32_t length, hash;
    // The number that it most likely has, once `prefetchEntry` has looked.
    uint32_t guess;
  };

  struct Entry {
    uint64_t head, tail;
    uint32_t length, offset, value, token;

    bool startsAs(const Key& key) const { return ((head ^ key.head) | (tail ^ key.tail) | (length ^ key.length)) == 0; }
  };

  static constexpr size_t kInline = 16;

  // The table's read-only half, by value, so that a hot loop keeps it in registers. Valid until the next new entry.
  struct Prober {
    const uint32_t* slots;
    const Entry* entries;
    uint64_t seed;
    uint32_t mask;

    // In place: a returned key is copied with wide loads, which stall on the narrow stores that made it.
    void makeKey(Key& key, uint64_t head, uint64_t tail, const char* text, size_t length) const {
      uint64_t hash = (head ^ seed) * 0xbf58476d1ce4e5b9 + (tail + length) * seed;
      for (size_t end = length; end > kInline; end -= 8) hash = mix(hash ^ loadUnaligned<uint64_t>(text + end - 8));
      key.head = head;
      key.tail = tail;
      key.text = text;
      key.length = static_cast<uint32_t>(length);
      key.hash = static_cast<uint32_t>(mix(hash) >> 32);
    }

    // A lookup misses the cache twice. Running these over many keys, one after the other, overlaps those waits.
    void prefetchSlot(const Key& key) const { prefetch(slots + (key.hash & mask)); }
    void prefetchEntry(Key& key) const {
      const uint32_t first = slots[key.hash & mask], second = slots[(key.hash & mask) + 1];
      key.guess = ((first ^ key.hash) <= mask ? first : second) & mask;
      prefetch(entries + key.guess);
    }

    // The value of a short string, if the guess is right. Otherwise 0.
    uint32_t quickValue(const Key& key) const {
      const Entry& entry = entries[key.guess];
      return entry.startsAs(key) && key.length <= kInline ? entry.value : 0;
    }
  };

  StringTable();

  Prober prober() const { return {slots_.data(), entries_.data(), seed_, mask_}; }

  // A key's head and tail, from text that has `kInline` readable bytes from its start, however short it is.
  static std::pair<uint64_t, uint64_t> firstBytes(const char* text, size_t length) {
    static constexpr uint64_t kOnesThenZeros[4] = {~0ull, ~0ull, 0, 0};
    const char* mask = reinterpret_cast<const char*>(kOnesThenZeros) + kInline - std::min(length, kInline);
    return {loadUnaligned<uint64_t>(text) & loadUnaligned<uint64_t>(mask),
            loadUnaligned<uint64_t>(text + 8) & loadUnaligned<uint64_t>(mask + 8)};
  }

  Key key(std::string_view text) const {
    // Overlapping loads, in place of a loop whose length could not be predicted.
    const auto load = [](const char* from, size_t size) -> uint64_t {
      if (size >= 8) return loadUnaligned<uint64_t>(from);
      if (size >= 4)
        return loadUnaligned<uint32_t>(from) | uint64_t{loadUnaligned<uint32_t>(from + size - 4)} << (size - 4) * 8;
      const auto byte = [&](size_t at) { return uint64_t{static_cast<uint8_t>(from[at])} << at * 8; };
      return size == 0 ? 0 : byte(0) | byte(size / 2) | byte(size - 1);
    };
    const uint64_t head = load(text.data(), text.size()),
                   tail = text.size() > 8 ? load(text.data() + 8, text.size() - 8) : 0;
    Key made{};
    prober().makeKey(made, head, tail, text.data(), text.size());
    return made;
  }

  // The string's number, from 1. The integers of a new entry are 0.
  uint32_t intern(const Key& key) {
    for (uint32_t slot = key.hash & mask_;; slot = (slot + 1) & mask_) {
      const uint32_t number = slots_[slot] & mask_;
      if (number == 0) return add(key, slot);
      if ((slots_[slot] ^ key.hash) > mask_ || !entries_[number].startsAs(key)) continue;
      if (key.length <= kInline || (*this)[number] == std::string_view(key.text, key.length)) return number;
    }
  }

  // As `intern` for each of textAt(first) to textAt(end - 1), with their cache misses overlapped.
  template <typename TextAt, typename Visit>
  void internEach(uint32_t first, uint32_t end, TextAt textAt, Visit visit) {
    constexpr uint32_t kWindow = 32;
    for (Key keys[kWindow]; first < end; first += kWindow) {
      const uint32_t count = std::min(kWindow, end - first);
      for (uint32_t i = 0; i < count; i++) prober().prefetchSlot(keys[i] = key(textAt(first + i)));
      for (uint32_t i = 0; i < count; i++) prober().prefetchEntry(keys[i]);
      for (uint32_t i = 0; i < count; i++) visit(first + i, intern(keys[i]));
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

  uint32_t add(const Key& key, uint32_t slot);

  // Differs between processes, so that no fixed text can fill one chain of the table.
  uint64_t seed_;
  uint32_t mask_ = 2047;
  // Each holds a number in the bits of the mask, and its string's hash in the rest. One more, at the end, stays empty.
  Growing<uint32_t> slots_;
  // An empty slot points at the first, which equals no key.
  Growing<Entry> entries_;
  Growing<char> longTexts_;
};

}  // namespace numen
