#pragma once

#include <array>
#include <cstdint>

namespace numen {

// For each byte of widths, the shuffle that spreads eight units of one or two bytes over 16. An index of 0xff gives 0.
alignas(16) inline constexpr auto kUnitShuffles = [] {
  std::array<std::array<uint8_t, 16>, 256> shuffles{};
  for (uint32_t widths = 0; widths < 256; widths++) {
    uint8_t from = 0;
    for (uint32_t unit = 0; unit < 8; unit++) {
      shuffles[widths][unit * 2] = from++;
      shuffles[widths][unit * 2 + 1] = widths >> unit & 1 ? from++ : uint8_t{0xff};
    }
  }
  return shuffles;
}();

}  // namespace numen
