#pragma once

#include <unordered_map>
#include <vector>

#include "kernels/kernels.h"
#include "platform/growing.h"
#include "segment/group_form.h"
#include "segment/numbers.h"

namespace numen {

// Writes posting lists. Each sorts its documents into groups of one field and one count, so a search adds one constant
// for a whole group, and no count is ever too large to store.
class PostingsWriter {
 public:
  PostingsWriter(uint32_t documentCount, uint32_t leastPacked)
      : documentCount_(documentCount), leastPacked_(leastPacked) {}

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

  // What a word's posting list starts with.
  void writeStatistics(uint32_t documents, uint32_t occurrences) {
    uint8_t* out = writeNumber(bytes.reserve(2 * kMaxNumberBytes), documents * 2 + (occurrences > documents));
    bytes.setEnd(occurrences > documents ? writeNumber(out, occurrences - documents) : out);
  }

  // The whole posting list of a word that occurs once.
  void writeLoneWord(uint32_t place, uint32_t count) {
    writeStatistics(1, 1);
    const auto document = static_cast<uint16_t>(place);
    writeHead({}, {place >> 16, count, 0}, 1);
    writeDocuments({&document, 1});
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
  void writeHead(const Group& previous, const Group& group, uint32_t size);
  void writeDocuments(std::span<const uint16_t> documents);

  uint32_t documentCount_, leastPacked_;
  // Each holds one plus the position of a group's list.
  std::vector<uint32_t> smallGroups_ = std::vector<uint32_t>(kMaxFields * kSmallCounts);
  std::unordered_map<uint64_t, uint32_t> largeGroups_;
  Growing<Group> groups_;
  std::vector<Growing<uint16_t>> documents_;
};

}  // namespace numen
