#pragma once

#include "analysis/paper_words.h"
#include "analysis/pieces.h"
#include "analysis/text_words.h"
#include "segment/growing.h"
#include "segment/tokens.h"

namespace numen {

// The strings of some documents. Within a document, the strings of one field are adjacent.
struct TextBatch {
  struct Text {
    // A space stands here, between this text and the next.
    uint32_t end;
    uint16_t field;
  };

  // UTF-8, with Pieces::kPadding spaces after its end.
  Growing<char> bytes;
  std::vector<Text> texts;
  // For each document, the position after its last text.
  std::vector<uint32_t> ends;
  // A row for each document, or none.
  Growing<uint8_t> vectors;
};

// Turns documents into token streams. The words of a piece depend on nothing outside it, so each distinct piece is
// analysed once.
class Analyser : public TokenSource {
 public:
  explicit Analyser(const Profile& profile);
  Analyser(const Analyser&) = delete;

  // The batch's documents take the place of the last one's. Words keep their tokens. The batch must outlive its use.
  void analyse(const TextBatch& batch);

  uint32_t wordCount() const override { return static_cast<uint32_t>(words_.size()); }
  std::string_view wordOfToken(uint32_t token) const override { return strings_[words_[token - kFirstWord]]; }
  Units tokensOf(uint32_t document) const override {
    return stream_.view().subspan(offsets_[document], offsets_[document + 1] - offsets_[document]);
  }

  std::span<const uint8_t> vectorOf(uint32_t document) const override {
    const size_t rowBytes = vectors_.size() / (offsets_.size() - 1);
    return vectors_.subspan(document * rowBytes, rowBytes);
  }

 private:
  void readText(const char* end, Pieces& pieces);
  void readUnusualPiece(const StringTable::Key& key);
  // `number` is the piece's in `strings_`, or 0 if it is too long to keep.
  void learnPiece(std::string_view piece, uint32_t number);
  uint32_t tokenOf(uint32_t number);
  void addWord(std::string_view word, bool extra);
  void endField();

  const Profile& profile_;

  TextWords textWords_;
  PaperWords paperWords_;
  // Pieces and words share it, since most pieces are words. A piece's value is its token if it has just one, and
  // otherwise kRecord plus a position in `pieceUnits_`.
  StringTable strings_;
  // In token order, each word's number in `strings_`.
  Growing<uint32_t> words_;
  // For each such piece: its numbers of plain and of extra units, and then those units.
  Growing<uint16_t> pieceUnits_;
  Growing<uint16_t> stream_, extras_;
  std::span<const uint8_t> vectors_;

  std::vector<uint32_t> offsets_{0};
};

}  // namespace numen
