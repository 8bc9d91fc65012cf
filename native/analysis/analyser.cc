#include "analysis/analyser.h"

#include "analysis/paper_words.h"
#include "analysis/text_words.h"

namespace numen {

std::unique_ptr<WordSplitter> Analyser::createSplitter(WordSink sink) const {
  if (name == Name::kPaper) return std::make_unique<PaperWords>(std::move(sink));
  return std::make_unique<TextWords>(std::move(sink), version);
}

bool Analyser::isPlainWord(std::string_view piece) const {
  size_t runs = 0;
  bool wasDigit = false;
  for (const char byte : piece) {
    const bool isDigit = byte >= '0' && byte <= '9';
    if (!isDigit && (byte < 'a' || byte > 'z')) return false;
    runs += runs == 0 || isDigit != wasDigit;
    wasDigit = isDigit;
  }
  const bool mayHaveDigitParts = version >= 2 && runs > 1 && runs <= kMaxMixedRuns;
  return runs > 0 && !mayHaveDigitParts;
}

AsciiSet Analyser::separators() const {
  AsciiSet set;
  for (char32_t byte = 0; byte < 128; byte++) {
    const uint32_t traits = Unicode::tables().traits(byte);
    const bool separates = name == Name::kPaper ? traits & Trait::kSpace : (traits & Trait::kKind) == Kind::kSeparator;
    if (separates) set.rows[byte & 15] |= static_cast<uint8_t>(1 << (byte >> 4));
  }
  return set;
}

}  // namespace numen
