#pragma once

#include "analysis/batch.h"
#include "analysis/paper_words.h"
#include "analysis/pieces.h"
#include "analysis/text_words.h"

namespace numen {

// Turns documents into token streams. The words of a piece depend on nothing outside it, so each distinct piece is
// analysed once.
class Tokeniser {
 public:
  explicit Tokeniser(const Profile& profile);
  Tokeniser(const Tokeniser&) = delete;

  // Words keep their tokens from one batch to the next. The result takes the vectors, and the memory of `spare`.
  TokenBatch analyse(TextBatch& batch, TokenBatch spare);
  // Whether much of the last batch was in pieces too long to keep, which are many times slower.
  bool wasSlow() const { return wasSlow_; }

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
  uint32_t wordCount_ = 0;
  // For each such piece: its numbers of plain and of extra units, and then those units.
  Growing<uint16_t> pieceUnits_;
  size_t unkeptBytes_ = 0;
  bool wasSlow_ = false;
  Growing<uint16_t> extras_;
  TokenBatch out_;
};

}  // namespace numen
