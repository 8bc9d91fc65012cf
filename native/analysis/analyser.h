#pragma once

#include "analysis/paper_words.h"
#include "analysis/profile.h"
#include "analysis/string_table.h"
#include "analysis/text_words.h"
#include "segment/growing.h"
#include "segment/tokens.h"

namespace numen {

// The strings of some documents, as UTF-8. Within a document, the strings of one field are adjacent.
struct TextBatch {
  // Spaces that must follow the last text, so that it can be read in whole SIMD steps.
  static constexpr size_t kPadding = 128;

  struct Text {
    // A space stands here, between this text and the next.
    uint32_t end;
    uint16_t field;
  };

  Growing<char> bytes;
  std::vector<Text> texts;
  // For each document, the position after its last text.
  std::vector<uint32_t> ends;
};

// Turns documents into token streams. Text is cut into pieces at the ASCII characters that always separate words.
// The words of a piece depend on nothing outside it, so each distinct piece is analysed once.
class Analyser : public TokenSource {
 public:
  explicit Analyser(const Profile& profile);
  Analyser(const Analyser&) = delete;

  void add(const TextBatch& batch);

  uint32_t documentCount() const { return static_cast<uint32_t>(offsets_.size() - 1); }
  uint32_t wordCount() const override { return words_.size(); }
  std::string_view word(uint32_t ordinal) const override { return words_[ordinal]; }
  Units tokensOf(uint32_t document) const override {
    return stream_.view().subspan(offsets_[document], offsets_[document + 1] - offsets_[document]);
  }

 private:
  class Edges;

  void readText(const char* bytes, uint32_t end, Edges& edges);
  void readUnusualPiece(std::string_view piece, StringTable::Entry* cached);
  void addWord(std::string_view word, bool extra);
  void endField();

  const Profile& profile_;
  AsciiSet separators_;
  TextWords textWords_;
  PaperWords paperWords_;
  StringTable words_;
  // A piece's value is its token, if it is one short token. Otherwise it is kRecord plus a position in `pieceUnits_`.
  StringTable pieces_;
  // For each such piece: its numbers of plain and of extra units, and then those units.
  Growing<uint16_t> pieceUnits_;
  Growing<uint16_t> stream_, extras_;
  std::vector<uint32_t> offsets_{0};
};

}  // namespace numen
