#include <array>

#include "kernels/kernels.h"

namespace numen {
namespace {

// Row n gives the effect of a byte that n more bytes follow, so several bytes can be looked up at once.
using CrcTable = std::array<std::array<uint32_t, 256>, 8>;

constexpr CrcTable makeTable(uint32_t polynomial) {
  CrcTable table{};
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ polynomial : crc >> 1;
    table[0][byte] = crc;
  }
  for (size_t row = 1; row < table.size(); row++) {
    for (size_t byte = 0; byte < 256; byte++) {
      table[row][byte] = table[row - 1][byte] >> 8 ^ table[0][table[row - 1][byte] & 255];
    }
  }
  return table;
}

constexpr CrcTable kZlib = makeTable(0xedb88320);
constexpr CrcTable kCastagnoli = makeTable(0x82f63b78);

uint32_t fourBytes(const CrcTable& table, size_t row, uint32_t word) {
  return table[row + 3][word & 255] ^ table[row + 2][word >> 8 & 255] ^ table[row + 1][word >> 16 & 255] ^
         table[row][word >> 24];
}

uint32_t compute(const CrcTable& table, const uint8_t* bytes, size_t size) {
  uint32_t crc = ~0u;
  for (; size >= 8; bytes += 8, size -= 8) {
    crc = fourBytes(table, 4, crc ^ loadUnaligned<uint32_t>(bytes)) ^
          fourBytes(table, 0, loadUnaligned<uint32_t>(bytes + 4));
  }
  if (size >= 4) {
    crc = fourBytes(table, 0, crc ^ loadUnaligned<uint32_t>(bytes));
    bytes += 4;
    size -= 4;
  }
  for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ table[0][(crc ^ bytes[i]) & 255];
  return ~crc;
}

}  // namespace

uint32_t crc32ByTable(const uint8_t* bytes, size_t size) { return compute(kZlib, bytes, size); }

uint32_t crc32cByTable(const uint8_t* bytes, size_t size) { return compute(kCastagnoli, bytes, size); }

}  // namespace numen
