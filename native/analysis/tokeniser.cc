#include "analysis/tokeniser.h"

namespace numen {
namespace {

// In bytes. Longer pieces seldom come twice: they are URLs, or sentences of a script with no spaces.
constexpr size_t kMaxCachedPiece = 48;
constexpr uint32_t kRecord = 0x80000000;

}  // namespace

Tokeniser::Tokeniser(const Profile& profile)
    : profile_(profile),
      splitter_(profile.analyser.createSplitter([this](std::string_view word, bool extra) { addWord(word, extra); })) {}

TokenBatch Tokeniser::tokenise(TextBatch& batch, TokenBatch spare) {
  profile_.analyser.blankLoneSigns({batch.bytes.data(), batch.bytes.size()}, *profile_.kernels);
  Pieces pieces(batch.bytes.view(), profile_, strings_);
  out_ = std::move(spare);
  out_.startAfter(wordCount_);
  out_.vectors = std::move(batch.vectors);
  uint32_t start = 0;
  for (const uint32_t end : batch.ends) {
    readDocument(batch, std::span(batch.texts).subspan(start, std::max(start, end) - start), pieces);
    start = std::max(start, end);
  }
  wasSlow_ = unkeptBytes_ > batch.bytes.size() / 4;
  unkeptBytes_ = 0;
  return std::move(out_);
}

void Tokeniser::readDocument(const TextBatch& batch, std::span<const TextBatch::Text> texts, Pieces& pieces) {
  int field = -1;
  for (const TextBatch::Text& text : texts) {
    if (text.field == field) {
      out_.stream.push(kItemBreak);
    } else {
      endField();
      out_.stream.push(text.field);
      field = text.field;
    }
    readText(batch.bytes.data() + text.end, pieces);
  }
  endField();
  out_.offsets.push(static_cast<uint32_t>(out_.stream.size()));
}

void Tokeniser::readText(const char* end, Pieces& pieces) {
  for (auto keys = pieces.available(); !keys.empty() && keys[0].text < end; keys = pieces.available()) {
    size_t count = readUsualPieces(keys, end);
    if (count < keys.size() && keys[count].text < end) readUnusualPiece(keys[count++]);
    pieces.consume(count);
  }
}

size_t Tokeniser::readUsualPieces(std::span<const StringTable::Key> keys, const char* end) {
  const StringTable::Prober table = strings_.prober();
  uint16_t* out = out_.stream.reserve(keys.size());
  size_t count = 0;
  for (; count < keys.size() && keys[count].text < end; count++) {
    const uint32_t value = table.quickValue(keys[count]);
    if (value == 0 || value >= kLongToken) break;
    *out++ = static_cast<uint16_t>(value);
  }
  out_.stream.setEnd(out);
  return count;
}

void Tokeniser::readUnusualPiece(const StringTable::Key& key) {
  const std::string_view piece(key.text, key.length);
  if (key.length > kMaxCachedPiece) {
    splitter_->split(piece);
    unkeptBytes_ += piece.size();
    return;
  }
  const uint32_t number = strings_.intern(key);
  uint32_t& value = strings_.valueOf(number);
  if (value == 0 && profile_.analyser.isPlainWord(piece)) value = tokenOf(number);
  if (value == 0) {
    learnPiece(piece, number);
  } else {
    replayPiece(value);
  }
}

// Splits the piece, and keeps what that wrote.
void Tokeniser::learnPiece(std::string_view piece, uint32_t number) {
  const size_t streamStart = out_.stream.size();
  const size_t extrasStart = extras_.size();
  splitter_->split(piece);
  const Units placed = out_.stream.view().subspan(streamStart);
  const Units extra = extras_.view().subspan(extrasStart);
  if (placed.size() == 1 && extra.empty()) {
    strings_.valueOf(number) = placed[0];
    return;
  }
  strings_.valueOf(number) = kRecord + static_cast<uint32_t>(pieceUnits_.size());
  pieceUnits_.push(static_cast<uint16_t>(placed.size()));
  pieceUnits_.push(static_cast<uint16_t>(extra.size()));
  pieceUnits_.append(placed);
  pieceUnits_.append(extra);
}

void Tokeniser::replayPiece(uint32_t value) {
  if (value < kRecord) {
    out_.stream.setEnd(writeToken(out_.stream.reserve(2), value));
    return;
  }
  const uint16_t* record = &pieceUnits_[value - kRecord];
  const Units placed(record + 2, record[0]);
  const Units extra(placed.data() + placed.size(), record[1]);
  out_.stream.append(placed);
  extras_.append(extra);
}

void Tokeniser::addWord(std::string_view word, bool extra) {
  const uint32_t number = strings_.intern(strings_.key(word));
  Growing<uint16_t>& target = extra ? extras_ : out_.stream;
  target.setEnd(writeToken(target.reserve(2), tokenOf(number)));
}

uint32_t Tokeniser::tokenOf(uint32_t number) {
  uint32_t& token = strings_.tokenOf(number);
  if (token == 0) {
    token = kFirstWord + wordCount_++;
    out_.wordBytes.append(strings_[number]);
    out_.wordOffsets.push(static_cast<uint32_t>(out_.wordBytes.size()));
  }
  return token;
}

void Tokeniser::endField() {
  if (extras_.size() == 0) return;
  out_.stream.push(kExtras);
  out_.stream.append(extras_.view());
  extras_.clear();
}

}  // namespace numen
