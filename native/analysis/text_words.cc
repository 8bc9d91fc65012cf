#include "analysis/text_words.h"

#include <algorithm>

#include "analysis/signs.h"
#include "analysis/spelling_words.h"

namespace numen {
namespace {

constexpr char32_t kAlef = 0x627, kLam = 0x644;
constexpr size_t kNone = SIZE_MAX;

bool startsWord(uint32_t kind) { return kind == Kind::kLetter || kind == Kind::kDigit; }

// A longer part is found inside its word, and would count twice.
bool isShortPart(size_t length) { return length > 1 && length < kMinFragment; }

// Wa, bi, ka and fa, which Arabic writes in front of the article.
bool isArabicParticle(char32_t point) { return point == 0x648 || point == 0x628 || point == 0x643 || point == 0x641; }

}  // namespace

void TextWords::split(std::string_view source) {
  text_.read(source);
  for (size_t at = 0; at < text_.size();) {
    const uint32_t kind = text_.kind(at);
    if (startsWord(kind)) {
      at = readChain(at);
    } else if (kind == Kind::kCharacter) {
      at = readCharacters(at);
    } else if (kind == Kind::kCluster) {
      at = readClusters(at);
    } else if (kind == Kind::kEmoji || kind == Kind::kFlag) {
      at = readSymbol(at);
    } else if (version_ >= 3 && isSign(text_.point(at))) {
      at = readSigns(at);
    } else {
      at++;
    }
  }
}

void TextWords::emit(size_t start, size_t end, bool extra) {
  char* out = word_;
  for (size_t at = start; at < std::min(end, start + kMaxWordLength); at++) out = writePoint(out, text_.point(at));
  sink_({word_, out}, extra);
}

template <typename Change>
void TextWords::emitPoints(size_t start, size_t end, Change change) {
  char* out = word_;
  for (size_t at = start; at < end; at++) out = writePoint(out, change(text_.point(at)));
  sink_({word_, out}, true);
}

size_t TextWords::readSigns(size_t start) {
  if (isAddressSign(text_, start)) sink_({word_, writePoint(word_, '@' + kFullWidthOffset)}, false);
  size_t runEnd = start + 1;
  while (isSign(text_.point(runEnd))) runEnd++;
  if (const size_t flag = flagStart(text_, start, runEnd); flag < runEnd) {
    const size_t end = readChain(runEnd);
    emitJoined(runEnd, end, runEnd - flag);
    return end;
  }
  const size_t end = operatorEnd(text_, start, runEnd);
  if (end > start) emitPoints(start, end, [](char32_t point) { return point + kFullWidthOffset; });
  return runEnd;
}

// Reads words linked by -'._ and then gives their joined form.
size_t TextWords::readChain(size_t first) {
  for (size_t start = first, previousLength = 0;;) {
    const size_t end = wordEnd(start);
    const bool linked = text_.kind(end) == Kind::kLink && startsWord(text_.kind(end + 1));
    // The s of baker's and the l of l'hôtel would match every text of their language.
    const bool isClitic = end - start == 1 && text_.kind(start) == Kind::kLetter &&
                          ((previousLength > 1 && text_.point(start - 1) == '\'') ||
                           (linked && text_.point(end) == '\'' && text_.kind(end + 2) == Kind::kLetter));
    if (!isClitic) emitWord(start + articleLength(start, end), end);
    emitCamelParts(start, end);
    if (version_ >= 2) emitDigitParts(start, end);
    if (!linked) {
      if (start > first) emitJoined(first, end, 0);
      if (version_ >= 3) emitNumbers(first, end, start > first);
      return end;
    }
    previousLength = end - start;
    start = end + 1;
  }
}

void TextWords::emitWord(size_t start, size_t end) {
  emit(start, end, false);
  // The plus of S24+, and not of a+b, x1++ or n+=.
  const bool hasPlus = text_.point(end) == '+' && version_ >= 3 && !startsWord(text_.kind(end + 1)) &&
                       text_.point(end + 1) != '+' && text_.point(end + 1) != '=';
  if (!text_.hasAccents() && !hasPlus) return;
  char* const out = writeSpellingWord(word_, text_, start, end, hasPlus);
  if (out != word_) sink_({word_, out}, true);
}

// C++ and C# keep their signs.
size_t TextWords::wordEnd(size_t start) const {
  size_t end = start + 1;
  while (startsWord(text_.kind(end)) || text_.kind(end) == Kind::kMark) end++;
  if (text_.kind(end) != Kind::kSign || text_.kind(end - 1) != Kind::kLetter) return end;
  if (text_.point(end) == '#') return end - start == 1 && text_.kind(end + 1) != Kind::kLetter ? end + 1 : end;
  return text_.point(end + 1) == '+' && text_.kind(end + 2) != Kind::kLetter ? end + 2 : end;
}

// Arabic joins its article to the front of a word, where it would hide the word from a search by prefix.
size_t TextWords::articleLength(size_t start, size_t end) const {
  const char32_t first = text_.point(start);
  if (end - start < 4 || first < kAlef) return 0;
  if ((first == kAlef || first == kLam) && text_.point(start + 1) == kLam) return 2;
  const bool afterParticle = end - start >= 5 && text_.point(start + 1) == kAlef && text_.point(start + 2) == kLam;
  return afterParticle && isArabicParticle(first) ? 3 : 0;
}

// A part starts at the capital of getUser, and at the last capital of XMLParser.
void TextWords::emitCamelParts(size_t start, size_t end) {
  size_t from = start;
  for (size_t at = start + 1; at < end; at++) {
    if (!text_.wasUpper(at)) continue;
    const bool endsAcronym = text_.wasUpper(at - 1) && at + 2 < end && text_.wasLower(at + 1) && text_.wasLower(at + 2);
    if (!endsAcronym && !text_.wasLower(at - 1)) continue;
    if (isShortPart(at - from)) emit(from, at, true);
    from = at;
  }
  if (from > start && isShortPart(end - from)) emit(from, end, true);
}

// Gives the 512 of 512GB. A longer number is found inside its word.
void TextWords::emitDigitParts(size_t start, size_t end) {
  size_t runs = 0;
  for (size_t at = start; at < end && runs <= kMaxMixedRuns; at = runEnd(at, end)) runs++;
  if (runs == 1 || runs > kMaxMixedRuns) return;
  for (size_t at = start, next; at < end; at = next) {
    next = runEnd(at, end);
    if (text_.kind(at) == Kind::kDigit && next - at < kMinFragment) emit(at, next, true);
  }
}

// The end of a run of digits, or of a run with none.
size_t TextWords::runEnd(size_t start, size_t limit) const {
  const bool isDigit = text_.kind(start) == Kind::kDigit;
  size_t end = start + 1;
  while (end < limit && (text_.kind(end) == Kind::kDigit) == isDigit) end++;
  return end;
}

bool TextWords::isBetweenDigits(size_t at) const {
  return text_.kind(at - 1) == Kind::kDigit && text_.kind(at + 1) == Kind::kDigit;
}

// A dot between digits stays, so that 3.5 is not 35. From analyser 3 on, so does any link between digits beside such a
// dot, so that 1.2-3 is not 1.23. A flag's `hyphens` go in front.
void TextWords::emitJoined(size_t start, size_t end, size_t hyphens) {
  char* out = std::fill_n(word_, hyphens, '-');
  bool hasPoint = false;
  for (size_t at = start; at < end && !hasPoint && version_ >= 3; at++) hasPoint = isPoint(at);
  for (size_t at = start, length = hyphens; at < end && length < kMaxWordLength; at++) {
    if (text_.kind(at) != Kind::kLink || isPoint(at)) {
      out = writePoint(out, text_.point(at));
    } else if (hasPoint && isBetweenDigits(at)) {
      *out++ = '-';
    } else {
      continue;
    }
    length++;
  }
  sink_({word_, out}, true);
}

// Gives the 7.88.1 of curl-7.88.1, and a fraction that starts with the chain.
void TextWords::emitNumbers(size_t start, size_t end, bool isLinked) {
  for (size_t at = start; isLinked && at < end; at++) {
    const size_t from = at, firstEnd = digitsEnd(text_, from);
    for (at = firstEnd; at > from && isPoint(at);) at = digitsEnd(text_, at + 1);
    if (at > firstEnd && at - from < end - start) emit(from, at, true);
  }
  const size_t fraction = fractionEnd(text_, start, end);
  if (fraction > start) emitPoints(start, fraction, [](char32_t point) { return point < 128 ? point : U'/'; });
}

size_t TextWords::readCharacters(size_t start) {
  size_t at = start;
  for (; text_.kind(at) == Kind::kCharacter; at++) {
    emit(at, at + 1, false);
    if (at > start) emit(at - 1, at + 1, true);
  }
  return at;
}

// Gives each pair and triple of clusters, or the cluster itself when it stands alone.
size_t TextWords::readClusters(size_t start) {
  size_t twoBack = kNone, oneBack = kNone, at = start;
  while (text_.kind(at) == Kind::kCluster) {
    size_t end = at + 1;
    while (text_.kind(end) == Kind::kMark) end++;
    if (oneBack != kNone) emit(oneBack, end, false);
    if (twoBack != kNone) emit(twoBack, end, true);
    // A consonant with its vowel mark can be a whole word.
    if (end - at > 1 && (oneBack != kNone || text_.kind(end) == Kind::kCluster)) emit(at, end, true);
    twoBack = oneBack;
    oneBack = at;
    at = end;
  }
  if (twoBack == kNone) emit(start, at, false);
  return at;
}

size_t TextWords::readSymbol(size_t start) {
  const bool isFlag = text_.kind(start) == Kind::kFlag && text_.kind(start + 1) == Kind::kFlag;
  const size_t end = start + (isFlag ? 2 : 1);
  emit(start, end, false);
  return end;
}

}  // namespace numen
