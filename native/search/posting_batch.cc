#include "search/posting_batch.h"

namespace numen {

// As `stepCell`, with a table in place of its masks.
void PostingBatch::flush() {
  size_t size = std::exchange(size_, 0);
  if (kept_) {
    const size_t all = std::exchange(size, 0);
    for (size_t at = 0; at < all; at++) {
      const uint32_t document = documents_[size] = documents_[at];
      kinds_[size] = kinds_[at];
      size += kept_[document / 32] >> document % 32 & 1;
    }
  }
  const auto [cells, levels, levelMask, own, pairing, oldest, again, paired, fresh, least] = pass_;
  uint16_t* noted = noted_;
  for (size_t at = 0; at < size; at++) {
    const uint32_t document = documents_[at], cell = cells[document], tag = cell & kTagMask;
    const uint32_t step = steps_[kinds_[at] + (tag >= pairing) + (tag >= own)];
    const uint32_t before = cell >> kTagBits & -static_cast<uint32_t>(tag >= oldest);
    const uint32_t after = std::min<uint32_t>(before + ((step * levels[document & levelMask] + 255) >> 8), kMostBound);
    cells[document] = after << kTagBits | own;
    *noted = static_cast<uint16_t>(document);
    noted += ((before - least) & (least - 1 - after)) >> 31;
  }
  noted_ = noted;
}

}  // namespace numen
