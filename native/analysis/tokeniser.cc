#include "analysis/tokeniser.h"

namespace numen {
namespace {

// In bytes. Longer pieces seldom come twice: they are URLs, or sentences of a script with no spaces.
constexpr size_t kMaxCachedPiece = 48;
constexpr uint32_t kRecord = 0x80000000;

}  // namespace

Tokeniser::Tokeniser(const Profile& profile)
    : profile_(profile),
      textWords_([this](std::string_view word, bool extra) { addWord(word, extra); }),
      paperWords_([this](std::string_view word) { addWord(word, false); }) {}

TokenBatch Tokeniser::analyse(TextBatch& batch, TokenBatch spare) {
  Pieces pieces(batch.bytes.view(), profile_, strings_);
  out_ = std::move(spare);
  out_.startAfter(wordCount_);
  out_.vectors = std::move(batch.vectors);
  size_t item = 0;
  for (const uint32_t end : batch.ends) {
    for (int field = -1; item < end; field = batch.texts[item++].field) {
      const TextBatch::Text text = batch.texts[item];
      if (text.field != field) endField();
      out_.stream.push(text.field == field ? uint16_t{kItemBreak} : text.field);
      readText(batch.bytes.data() + text.end, pieces);
    }
    endField();
    out_.offsets.push(static_cast<uint32_t>(out_.stream.size()));
  }
  wasSlow_ = std::exchange(unkeptBytes_, 0) > batch.bytes.size() / 4;
  return std::move(out_);
}

void Tokeniser::readText(const char* end, Pieces& pieces) {
  for (auto found = pieces.available(); !found.empty() && found[0].text < end; found = pieces.available()) {
    const StringTable::Prober table = strings_.prober();
    uint16_t* out = out_.stream.reserve(found.size());
    size_t at = 0;
    for (; at < found.size() && found[at].text < end; at++) {
      const uint32_t token = table.quickValue(found[at]);
      if (token - 1 >= kLongToken - 1) break;
      *out++ = static_cast<uint16_t>(token);
    }
    out_.stream.setEnd(out);
    if (at < found.size() && found[at].text < end) readUnusualPiece(found[at++]);
    pieces.consume(at);
  }
}

void Tokeniser::readUnusualPiece(const StringTable::Key& key) {
  const uint32_t number = key.length <= kMaxCachedPiece ? strings_.intern(key) : 0;
  const std::string_view piece(key.text, key.length);
  const auto isPlain = [](char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9'); };
  uint32_t& value = strings_.valueOf(number);
  if (value == 0 && number != 0 && !piece.empty() && std::ranges::all_of(piece, isPlain)) value = tokenOf(number);
  if (value >= kRecord) {
    const uint16_t* record = &pieceUnits_[value - kRecord];
    out_.stream.append({record + 2, record[0]});
    extras_.append({record + 2 + record[0], record[1]});
  } else if (value != 0) {
    out_.stream.setEnd(writeToken(out_.stream.reserve(2), value));
  } else {
    learnPiece(piece, number);
  }
}

void Tokeniser::learnPiece(std::string_view piece, uint32_t number) {
  const size_t streamStart = out_.stream.size(), extrasStart = extras_.size();
  profile_.paper ? paperWords_.split(piece) : textWords_.split(piece);
  if (number == 0) return void(unkeptBytes_ += piece.size());
  const Units plain = out_.stream.view().subspan(streamStart), extra = extras_.view().subspan(extrasStart);
  if (plain.size() == 1 && extra.empty()) {
    strings_.valueOf(number) = plain[0];
    return;
  }
  strings_.valueOf(number) = kRecord + static_cast<uint32_t>(pieceUnits_.size());
  pieceUnits_.push(static_cast<uint16_t>(plain.size()));
  pieceUnits_.push(static_cast<uint16_t>(extra.size()));
  pieceUnits_.append(plain);
  pieceUnits_.append(extra);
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
