#pragma once

#include <array>
#include <deque>

#include "segment/sorted_words.h"

namespace numen {

// Lays sections out behind a header, for a segment or a word list. What it is given must last until `finish`.
class SectionWriter {
 public:
  // Appends to the section.
  void put(uint32_t section, const auto& items) {
    contents_[section].emplace_back(reinterpret_cast<const uint8_t*>(items.data()),
                                    items.size() * sizeof *items.data());
  }

  void putTable(uint32_t section, std::span<const uint32_t> values) {
    put(section, tables_.emplace_back(PackedTable::pack(values)));
  }

  // What `SortedWords` reads.
  void putWords(std::span<const uint32_t> offsets, std::span<const char> bytes);
  Growing<uint8_t> finish(uint32_t documentCount, uint32_t totalLength, size_t threads) const;

 private:
  std::array<std::vector<std::span<const uint8_t>>, kSectionCount> contents_;
  std::deque<std::vector<uint32_t>> tables_;
  std::vector<uint64_t> wordSamples_;
  uint32_t wordCount_ = 0;
};

}  // namespace numen
