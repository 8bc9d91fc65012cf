#include "analysis/analyser.h"

namespace numen {
namespace {

// In bytes. Longer pieces seldom come twice: they are URLs, or sentences of a script with no spaces.
constexpr size_t kMaxCachedPiece = 48;
constexpr uint32_t kRecord = 0x10000;

}  // namespace

// The starts and ends of a batch's pieces, found a window at a time.
class Analyser::Edges {
 public:
  Edges(const TextBatch& batch, const Kernels& kernels, const AsciiSet& separators)
      : text_(reinterpret_cast<const uint8_t*>(batch.bytes.data())),
        size_((batch.bytes.size() - TextBatch::kPadding + 63) / 64 * 64),
        kernels_(kernels),
        separators_(separators) {}

  // Pairs of start and end that have not been consumed. Empty at the end of the batch.
  std::span<const uint32_t> available() {
    while (count_ - next_ < 2 && position_ < size_) {
      if (count_ > next_) edges_[0] = edges_[next_];
      count_ -= next_;
      next_ = 0;
      const size_t size = std::min(kWindow, size_ - position_);
      count_ += kernels_.findEdges(text_ + position_, size, separators_, inPiece_, static_cast<uint32_t>(position_),
                                   edges_ + count_);
      position_ += size;
    }
    return {edges_ + next_, (count_ - next_) & ~size_t{1}};
  }

  void consume(size_t count) { next_ += count; }

 private:
  static constexpr size_t kWindow = 4096;

  const uint8_t* text_;
  size_t size_, position_ = 0, next_ = 0, count_ = 0;
  const Kernels& kernels_;
  const AsciiSet& separators_;
  bool inPiece_ = false;
  uint32_t edges_[kWindow + 65];
};

Analyser::Analyser(const Profile& profile)
    : profile_(profile),
      textWords_([this](std::string_view word, bool extra) { addWord(word, extra); }),
      paperWords_([this](std::string_view word) { addWord(word, false); }) {
  for (char32_t byte = 0; byte < 128; byte++) {
    const uint32_t traits = Unicode::tables().traits(byte);
    const bool separates = profile.paper ? traits & Trait::kSpace : (traits & Trait::kKind) == Kind::kSeparator;
    if (separates) separators_.rows[byte & 15] |= static_cast<uint8_t>(1 << (byte >> 4));
  }
}

void Analyser::add(const TextBatch& batch) {
  Edges edges(batch, *profile_.kernels, separators_);
  size_t item = 0;
  for (const uint32_t end : batch.ends) {
    for (int field = -1; item < end; field = batch.texts[item++].field) {
      const TextBatch::Text text = batch.texts[item];
      if (text.field != field) endField();
      stream_.push(text.field == field ? uint16_t{kItemBreak} : text.field);
      readText(batch.bytes.data(), text.end, edges);
    }
    endField();
    offsets_.push_back(static_cast<uint32_t>(stream_.size()));
  }
}

void Analyser::readText(const char* bytes, uint32_t end, Edges& edges) {
  for (auto found = edges.available(); !found.empty() && found[0] < end; found = edges.available()) {
    uint16_t* out = stream_.reserve(found.size());
    size_t at = 0;
    for (; at < found.size() && found[at] < end; at += 2) {
      const StringTable::Key piece = StringTable::paddedKey(bytes + found[at], found[at + 1] - found[at]);
      StringTable::Entry* cached = piece.text.size() <= kMaxCachedPiece ? &pieces_.intern(piece) : nullptr;
      if (cached && cached->value - 1 < kRecord - 1) [[likely]] {
        *out++ = static_cast<uint16_t>(cached->value);
        continue;
      }
      stream_.setEnd(out);
      readUnusualPiece(piece.text, cached);
      out = stream_.reserve(found.size());
    }
    stream_.setEnd(out);
    edges.consume(at);
  }
}

void Analyser::readUnusualPiece(std::string_view piece, StringTable::Entry* cached) {
  if (cached && cached->value != 0) {
    const uint16_t* record = &pieceUnits_[cached->value - kRecord];
    stream_.append({record + 2, record[0]});
    extras_.append({record + 2 + record[0], record[1]});
    return;
  }
  const size_t streamStart = stream_.size(), extrasStart = extras_.size();
  profile_.paper ? paperWords_.split(piece) : textWords_.split(piece);
  if (!cached) return;
  const Units plain = stream_.view().subspan(streamStart), extra = extras_.view().subspan(extrasStart);
  if (plain.size() == 1 && extra.empty()) {
    cached->value = plain[0];
    return;
  }
  cached->value = kRecord + static_cast<uint32_t>(pieceUnits_.size());
  pieceUnits_.push(static_cast<uint16_t>(plain.size()));
  pieceUnits_.push(static_cast<uint16_t>(extra.size()));
  pieceUnits_.append(plain);
  pieceUnits_.append(extra);
}

void Analyser::addWord(std::string_view word, bool extra) {
  Growing<uint16_t>& target = extra ? extras_ : stream_;
  target.setEnd(writeToken(target.reserve(2), kFirstWord + words_.ordinalOf(word)));
}

void Analyser::endField() {
  if (extras_.size() == 0) return;
  stream_.push(kExtras);
  stream_.append(extras_.view());
  extras_.clear();
}

}  // namespace numen
