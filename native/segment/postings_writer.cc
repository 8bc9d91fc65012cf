#include "segment/postings_writer.h"

namespace numen {

uint32_t PostingsWriter::findGroup(uint32_t field, uint32_t count) {
  uint32_t& group =
      count < kSmallCounts ? smallGroups_[field * kSmallCounts + count] : largeGroups_[keyOf(field, count)];
  if (group != 0) return group;
  const auto list = static_cast<uint32_t>(groups_.size());
  groups_.push({field, count, list});
  if (list == documents_.size()) documents_.emplace_back();
  return group = list + 1;
}

void PostingsWriter::endList() {
  std::sort(groups_.begin(), groups_.end(),
            [](const Group& a, const Group& b) { return keyOf(a.field, a.count) < keyOf(b.field, b.count); });
  Group previous{};
  for (const Group& group : groups_) {
    const std::span<const uint16_t> documents = documents_[group.list].view();
    writeHead(std::exchange(previous, group), group, static_cast<uint32_t>(documents.size()));
    writeDocuments(documents);
    documents_[group.list].clear();
    if (group.count < kSmallCounts) smallGroups_[group.field * kSmallCounts + group.count] = 0;
  }
  groups_.clear();
  if (!largeGroups_.empty()) largeGroups_.clear();
  ends.push_back(static_cast<uint32_t>(bytes.size()));
}

void PostingsWriter::writeHead(const Group& previous, const Group& group, uint32_t size) {
  const auto inHead = [](uint32_t value) { return value <= kMostInHead ? value : 0; };
  const uint32_t rise = group.field == previous.field ? inHead(group.count - previous.count) : 0;
  uint8_t* out = bytes.reserve(2 + 2 * kMaxNumberBytes);
  *out++ = static_cast<uint8_t>(rise << 4 | inHead(size));
  if (rise == 0) {
    *out++ = static_cast<uint8_t>(group.field);
    out = writeNumber(out, group.count);
  }
  bytes.setEnd(inHead(size) == 0 ? writeNumber(out, size) : out);
}

void PostingsWriter::writeDocuments(std::span<const uint16_t> documents) {
  const auto appendZeros = [&](size_t size) {
    uint8_t* start = bytes.reserve(size);
    bytes.setEnd(std::fill_n(start, size, 0));
    return start;
  };
  const auto setBit = [](uint8_t* bits, size_t bit) { bits[bit / 8] |= static_cast<uint8_t>(1 << bit % 8); };
  const size_t size = documents.size();
  if (isBitmap(size, documentCount_)) {
    uint8_t* bits = appendZeros(blockCount(documentCount_) * 4);
    for (const uint16_t document : documents) setBit(bits, document);
  } else if (size >= leastPacked_) {
    uint8_t* lowBytes = appendZeros(size + markBytes(size, documentCount_));
    for (size_t at = 0; at < size; at++) {
      lowBytes[at] = static_cast<uint8_t>(documents[at]);
      setBit(lowBytes + size, documents[at] / 256 + at);
    }
  } else {
    bytes.append({reinterpret_cast<const uint8_t*>(documents.data()), documents.size_bytes()});
  }
}

}  // namespace numen
