#include "format_1/searchable_part.h"

namespace numen::format1 {

bool isUsedBy(const Pages& pages) { return std::memcmp(pages.need(0, 4), "NUMS", 4) == 0; }

SegmentHeader readHeader(const Pages& pages) {
  constexpr size_t kSections = 13;
  uint32_t integers[4 + 2 * kSections];
  std::memcpy(integers, pages.need(0, sizeof integers), sizeof integers);
  SegmentHeader header{1, integers[1], integers[2], integers[3], {}};
  for (size_t tag = 0; tag < kSections; tag++) header.sections[tag] = {integers[4 + 2 * tag], integers[5 + 2 * tag]};
  return header;
}

// It is a packed table whose blocks are all 32 bits wide, and count from 0.
PackedTable tableOf(const Pages& pages, Extent section) {
  const uint32_t count = section.size / 4;
  std::vector<uint32_t> directory(PackedTable::blocksFor(count) * 2 + 1);
  for (uint32_t block = 0; block * 2 < directory.size(); block++) directory[block * 2] = block * 32;
  return {pages, section.offset, count, std::move(directory)};
}

}  // namespace numen::format1
