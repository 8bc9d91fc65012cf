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
  for (const Group& group : groups_) {
    writeGroup(group);
    documents_[group.list].clear();
    if (group.count < kSmallCounts) smallGroups_[group.field * kSmallCounts + group.count] = 0;
  }
  groups_.clear();
  if (!largeGroups_.empty()) largeGroups_.clear();
  ends.push_back(static_cast<uint32_t>(bytes.size()));
}

void PostingsWriter::writeGroup(const Group& group) {
  const std::span<const uint16_t> documents = documents_[group.list].view();
  bytes.push(static_cast<uint8_t>(group.field));
  writeNumber(group.count);
  writeNumber(static_cast<uint32_t>(documents.size()));
  if (!isBitmap(documents.size(), documentCount_)) {
    return bytes.append({reinterpret_cast<const uint8_t*>(documents.data()), documents.size_bytes()});
  }
  const size_t size = blockCount(documentCount_) * 4;
  uint8_t* bits = bytes.reserve(size);
  bytes.setEnd(std::fill_n(bits, size, 0));
  for (const uint16_t document : documents) bits[document / 8] |= static_cast<uint8_t>(1 << document % 8);
}

}  // namespace numen
