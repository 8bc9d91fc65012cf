#pragma once

#include "analysis/analyser.h"
#include "analysis/fold.h"

namespace numen {

// Splits text into the words of the `text` profile.
class TextWords final : public WordSplitter {
 public:
  TextWords(WordSink sink, uint32_t version) : sink_(std::move(sink)), version_(version), text_(version) {}
  void split(std::string_view source) override;

 private:
  void emit(size_t start, size_t end, bool extra);
  size_t readSigns(size_t start);
  template <typename Change>
  void emitPoints(size_t start, size_t end, Change change);
  size_t readChain(size_t first);
  void emitWord(size_t start, size_t end);
  size_t wordEnd(size_t start) const;
  size_t articleLength(size_t start, size_t end) const;
  void emitCamelParts(size_t start, size_t end);
  void emitDigitParts(size_t start, size_t end);
  size_t runEnd(size_t start, size_t limit) const;
  bool isBetweenDigits(size_t at) const;
  bool isPoint(size_t at) const { return text_.point(at) == '.' && isBetweenDigits(at); }
  void emitJoined(size_t start, size_t end, size_t hyphens);
  void emitNumbers(size_t start, size_t end, bool isLinked);
  size_t readCharacters(size_t start);
  size_t readClusters(size_t start);
  size_t readSymbol(size_t start);

  WordSink sink_;
  uint32_t version_;
  FoldedText text_;
  char word_[kMaxWordLength * 4];
};

}  // namespace numen
