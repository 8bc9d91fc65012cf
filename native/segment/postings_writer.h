#pragma once

#include <unordered_map>
#include <vector>

#include "kernels/kernels.h"
#include "platform/growing.h"
#include "segment/format.generated.h"

namespace numen {

inline size_t blockCount(uint32_t documentCount) { return (documentCount + kBlock - 1) / kBlock; }

// A group is a bitmap when that is smaller than its list.
inline bool isBitmap(size_t size, uint32_t documentCount) { return size * 2 > blockCount(documentCount) * 4; }

// Writes posting lists. Each sorts its documents into groups of one field and one count, so a search adds one constant
// for a whole group, and no count is ever too large to store.
class PostingsWriter {
 public:
  explicit PostingsWriter(uint32_t documentCount) : documentCount_(documentCount) {}

  void add(uint32_t place, uint32_t count) {
    documents_[listOf(place >> 16, count)].push(static_cast<uint16_t>(place));
  }

  // As `add` for each place with `countOf(place)`, but faster where most have the field and count of the first.
  template <typename CountOf>
  void addAll(std::span<const uint32_t> places, CountOf countOf) {
    if (places.empty()) return;
    const uint32_t usualField = places[0] >> 16, usualCount = countOf(places[0]), list = listOf(usualField, usualCount);
    uint16_t* out = documents_[list].reserve(places.size());
    *out++ = static_cast<uint16_t>(places[0]);
    for (const uint32_t place : places.subspan(1)) {
      const uint32_t count = countOf(place);
      if (count == usualCount && place >> 16 == usualField) [[likely]] {
        *out++ = static_cast<uint16_t>(place);
      } else {
        add(place, count);
      }
    }
    documents_[list].setEnd(out);
  }

  void writeNumber(uint32_t value) {
    uint8_t* out = bytes.reserve(5);
    for (; value >= 128; value >>= 7) *out++ = static_cast<uint8_t>(value | 128);
    *out++ = static_cast<uint8_t>(value);
    bytes.setEnd(out);
  }

  // The whole posting list of a word that occurs once.
  void writeLoneWord(uint32_t place, uint8_t count) {
    const auto byte = [&](int shift) { return static_cast<uint8_t>(place >> shift); };
    const uint8_t postings[] = {1, 1, byte(16), count, 1, byte(0), byte(8)};
    bytes.append(postings);
    ends.push_back(static_cast<uint32_t>(bytes.size()));
  }

  // Writes what was added since the last posting list.
  void endList();

  Growing<uint8_t> bytes;
  std::vector<uint32_t> ends;

 private:
  // Groups with a count below this are found by table.
  static constexpr uint32_t kSmallCounts = 64;

  struct Group {
    uint32_t field, count, list;
  };

  static uint64_t keyOf(uint64_t field, uint32_t count) { return field << 32 | count; }
  uint32_t listOf(uint32_t field, uint32_t count) {
    const uint32_t group = count < kSmallCounts ? smallGroups_[field * kSmallCounts + count] : 0;
    return (group != 0 ? group : findGroup(field, count)) - 1;
  }

  uint32_t findGroup(uint32_t field, uint32_t count);
  void writeGroup(const Group& group);

  uint32_t documentCount_;
  // Each holds one plus the position of a group's list.
  std::vector<uint32_t> smallGroups_ = std::vector<uint32_t>(kMaxFields * kSmallCounts);
  std::unordered_map<uint64_t, uint32_t> largeGroups_;
  Growing<Group> groups_;
  std::vector<Growing<uint16_t>> documents_;
};

}  // namespace numen
