#pragma once

#include "analysis/profile.h"
#include "analysis/string_table.h"
#include "analysis/unicode.h"

namespace numen {

// Cuts a batch into pieces at the ASCII characters that always separate words, a window at a time, and starts their
// lookups in a table.
class Pieces {
 public:
  // Spaces that must follow the text, so that it can be read in whole SIMD steps.
  static constexpr size_t kPadding = 128;

  Pieces(std::span<const char> text, const Profile& profile, const StringTable& table)
      : text_(text.data()),
        size_((text.size() + 63) / 64 * 64),
        profile_(profile),
        table_(table),
        separators_(profile.analyser.separators()) {}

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
    profile_.analyser.ignoresSentenceForm() ? makeKeys<true>() : makeKeys<false>();
    if (inPiece_) edges_[0] = edges_[edgeCount - 1];
  }

  // With `kUnifies`, the pieces `Word`, `word.` and `word` get one key.
  template <bool kUnifies>
  void makeKeys() {
    const StringTable::Prober table = table_.prober();
    const char* const text = text_;
    const size_t count = count_;
    for (size_t i = 0; i < count; i++) {
      const uint32_t start = edges_[2 * i], end = edges_[2 * i + 1];
      // After a sign, the dot may be part of an operator.
      const bool endsSentence =
          (text[end - 1] == '.') & (static_cast<uint8_t>((text[end - 1 - (end > 1)] | 32) - 'a') < 26);
      const uint32_t length = end - start - (kUnifies && endsSentence);
      auto [head, tail] = StringTable::firstBytes(text + start, length);
      const bool isCapitalised =
          (static_cast<uint8_t>(head - 'A') < 26) & (static_cast<uint8_t>((head >> 8) - 'a') < 26);
      if (kUnifies) head |= uint64_t{isCapitalised} << 5;
      table.makeKey(keys_[i], head, tail, text + start, length);
      table.prefetchSlot(keys_[i]);
    }
    for (size_t i = 0; i < count; i++) table.prefetchEntry(keys_[i]);
  }

  const char* text_;
  size_t size_, position_ = 0, next_ = 0, count_ = 0;
  const Profile& profile_;
  const StringTable& table_;
  AsciiSet separators_;
  bool inPiece_ = false;
  uint32_t edges_[kWindow + 65];
  StringTable::Key keys_[kWindow / 2 + 1];
};

}  // namespace numen
