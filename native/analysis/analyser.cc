#include "analysis/analyser.h"

#include "analysis/paper_words.h"
#include "analysis/signs.h"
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
    if (separates && !(readsSigns() && isSign(byte))) set.add(static_cast<uint8_t>(byte));
  }
  return set;
}

void Analyser::blankLoneSigns(std::span<char> text, const Kernels& kernels) const {
  if (!readsSigns()) return;
  constexpr size_t kWindow = 1024;
  // The signs that link no words. The kernel finds the runs of those, and of bytes past ASCII.
  static const AsciiSet others = [] {
    AsciiSet set;
    for (uint8_t byte = 0; byte < 128; byte++) {
      if (!isSign(byte) || (Unicode::tables().traits(byte) & Trait::kKind) != Kind::kSeparator) set.add(byte);
    }
    return set;
  }();
  auto* const bytes = reinterpret_cast<uint8_t*>(text.data());
  const auto isPlain = [](uint8_t byte) { return byte < 128 && !isSign(byte); };
  const auto isDigit = [](uint8_t byte) { return byte >= '0' && byte <= '9'; };
  uint32_t edges[kWindow + 65];
  for (size_t from = 0; from < text.size(); from += kWindow) {
    bool inRun = false;
    const size_t size = std::min(kWindow, (text.size() - from + 63) / 64 * 64);
    const size_t count = kernels.findEdges(bytes + from, size, others, inRun, static_cast<uint32_t>(from), edges);
    for (size_t edge = 0; edge < count; edge += 2) {
      uint8_t* const sign = bytes + edges[edge];
      if (sign == bytes || *sign >= 128 || *sign == '@' || !isPlain(sign[-1]) || !isPlain(sign[1])) continue;
      if (*sign != '/' || !isDigit(sign[-1]) || !isDigit(sign[1])) *sign = ' ';
    }
  }
}

}  // namespace numen
