#pragma once

#include "analysis/batch.h"
#include "analysis/pieces.h"

namespace numen {

// Turns documents into token streams. The words of a piece depend on nothing outside it, so each distinct piece is
// analysed once.
class Tokeniser {
 public:
  explicit Tokeniser(const Profile& profile);
  Tokeniser(const Tokeniser&) = delete;

  // Words keep their tokens from one batch to the next. The result takes the vectors, and the memory of `spare`.
  TokenBatch tokenise(TextBatch& batch, TokenBatch spare);
  // Whether much of the last batch was in pieces too long to keep, which are many times slower.
  bool wasSlow() const { return wasSlow_; }

 private:
  void readDocument(const TextBatch& batch, std::span<const TextBatch::Text> texts, Pieces& pieces);
  void readText(const char* end, Pieces& pieces);
  // Reads the leading pieces that are each one known word with a short token, and tells how many there were.
  size_t readUsualPieces(std::span<const StringTable::Key> keys, const char* end);
  void readUnusualPiece(const StringTable::Key& key);
  // `number` is the piece's in `strings_`.
  void learnPiece(std::string_view piece, uint32_t number);
  void replayPiece(uint32_t value);
  uint32_t tokenOf(uint32_t number);
  void addWord(std::string_view word, bool extra);
  void endField();

  const Profile& profile_;

  const std::unique_ptr<WordSplitter> splitter_;
  // Pieces and words share it, since most pieces are words. A piece's value is 0 until it has been split. Then it is
  // its token if it has just one, and otherwise kRecord plus a position in `pieceUnits_`.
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
