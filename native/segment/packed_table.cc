#include "segment/packed_table.h"

#include "format_1/searchable_part.h"

namespace numen {

std::vector<uint32_t> PackedTable::pack(std::span<const uint32_t> values) {
  if (values.empty()) return {};
  std::vector<uint32_t> table{static_cast<uint32_t>(values.size()), 0};
  const auto blockAt = [&](size_t first) {
    return values.subspan(first, std::min<size_t>(kTableBlock, values.size() - first));
  };
  for (size_t first = 0; first < values.size(); first += kTableBlock) {
    const auto [least, most] = std::ranges::minmax(blockAt(first));
    table.insert(table.end(), {least, table.back() + static_cast<uint32_t>(std::bit_width((most - least) | 1))});
  }
  const size_t bitsStart = table.size();
  // Eight more bytes let a reader load as many for any value.
  table.resize(bitsStart + size_t{table.back()} * 2 + 2);
  for (size_t first = 0; first < values.size(); first += kTableBlock) {
    const uint32_t* block = &table[1 + first / kTableBlock * 2];
    const uint32_t least = block[1], width = block[2] - block[0];
    uint32_t* out = &table[bitsStart + size_t{block[0]} * 2];
    uint64_t pending = 0;
    uint32_t filled = 0;
    for (const uint32_t value : blockAt(first)) {
      pending |= uint64_t{value - least} << filled;
      filled += width;
      *out = static_cast<uint32_t>(pending);
      out += filled / 32;
      pending >>= filled & 32;
      filled %= 32;
    }
    *out = static_cast<uint32_t>(pending);
  }
  return table;
}

PackedTable::PackedTable(const Pages& pages, Extent section) : pages_(pages) {
  if (section.size == 0) return;
  count_ = loadUnaligned<uint32_t>(pages.need(section.offset, 4));
  const size_t headBytes = (blocksFor(count_) + 1) * 8;
  if (headBytes > section.size) pages.fail("a table is cut short");
  directory_ = reinterpret_cast<const uint32_t*>(pages.need(section.offset, headBytes)) + 1;
  bitsOffset_ = section.offset + headBytes;
}

uint32_t PackedTable::after(size_t position) const { return (*this)[position + 1]; }

PackedTable tableOf(const Pages& pages, const SegmentHeader& header, uint32_t section) {
  if (header.version == 1) return format1::tableOf(pages, header.sections[section]);
  return {pages, header.sections[section]};
}

}  // namespace numen
