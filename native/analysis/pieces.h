#pragma once

#include "analysis/profile.h"
#include "analysis/string_table.h"
#include "analysis/unicode.h"

namespace numen {

// Cuts a batch into pieces at the ASCII characters that always separate words, a window at a time, and starts their
// lookups in a table.
class Pieces {
 public:
  // `text` ends in enough spaces to be read in whole SIMD steps, past `size`.
  Pieces(char* text, size_t size, const Profile& profile, const StringTable& table)
      : text_(text), size_((size + 63) / 64 * 64), profile_(profile), table_(table) {
    for (char32_t byte = 0; byte < 128; byte++) {
      const uint32_t traits = Unicode::tables().traits(byte);
      const bool separates = profile.paper ? traits & Trait::kSpace : (traits & Trait::kKind) == Kind::kSeparator;
      if (separates) separators_.rows[byte & 15] |= static_cast<uint8_t>(1 << (byte >> 4));
    }
  }

  // The pieces that have not been consumed. Empty at the end of the batch.
  std::span<const StringTable::Key> available() {
    while (next_ == count_ && position_ < size_) readWindow();
    return {keys_ + next_, count_ - next_};
  }

  void consume(size_t count) { next_ += count; }

 private:
  static constexpr size_t kWindow = 1024;

  void readWindow() {
    // A piece that the last window left open has its start here already.
    const size_t open = inPiece_, size = std::min(kWindow, size_ - position_);
    const size_t edgeCount =
        open + profile_.kernels->findEdges(reinterpret_cast<const uint8_t*>(text_) + position_, size, separators_,
                                           inPiece_, static_cast<uint32_t>(position_), edges_ + open);
    position_ += size;
    next_ = 0;
    count_ = edgeCount / 2;
    if (!profile_.paper) dropVariation();
    for (size_t i = 0; i < count_; i++) {
      keys_[i] = table_.paddedKey(text_ + edges_[2 * i], edges_[2 * i + 1] - edges_[2 * i]);
      table_.prefetchSlot(keys_[i]);
    }
    for (size_t i = 0; i < count_; i++) table_.prefetchEntry(keys_[i]);
    if (inPiece_) edges_[0] = edges_[edgeCount - 1];
  }

  // `Word`, `word.` and `word` have the same words, so they may as well be one piece.
  void dropVariation() {
    for (size_t i = 0; i < count_; i++) {
      char* first = text_ + edges_[2 * i];
      const bool isCapitalised =
          (static_cast<uint8_t>(first[0] - 'A') < 26) & (static_cast<uint8_t>(first[1] - 'a') < 26);
      first[0] = static_cast<char>(first[0] | isCapitalised << 5);
      edges_[2 * i + 1] -= text_[edges_[2 * i + 1] - 1] == '.';
    }
  }

  char* text_;
  size_t size_, position_ = 0, next_ = 0, count_ = 0;
  const Profile& profile_;
  const StringTable& table_;
  AsciiSet separators_;
  bool inPiece_ = false;
  uint32_t edges_[kWindow + 65];
  StringTable::Key keys_[kWindow / 2 + 1];
};

}  // namespace numen
