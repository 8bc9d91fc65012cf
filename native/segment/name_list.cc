#include "segment/name_list.h"

#include "analysis/unicode.h"
#include "segment/radix_sort.h"

namespace numen {

void appendSigns(std::string_view text, size_t most, std::string& signs) {
  for (size_t at = 0; at < text.size() && signs.size() < most;) {
    const char32_t point = readPoint(text, at);
    if (point != ' ') signs.push_back(static_cast<char>(point & 15));
  }
}

NameList writeNameList(const Corpus& corpus) {
  struct Name {
    uint32_t start;
    uint16_t document, shape;
  };
  Growing<Name> names;
  std::string signs;
  uint32_t document = 0;
  const std::function addName = [&](uint32_t field, Units units) {
    signs.clear();
    uint32_t length = 0;
    for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
      const std::string_view word = corpus.wordOfToken(readToken(at, end));
      appendSigns(word, kNameStartLetters, signs);
      length += countPoints(word);
    }
    const auto shape = static_cast<uint16_t>(field << 8 | std::min(length, 255u));
    names.push({nameStartOf(signs, 0), static_cast<uint16_t>(document), shape});
  };
  for (; document < corpus.documentCount; document++) corpus.forEachName(document, addName);
  radixSort(names, 40, [](const Name& name) { return uint64_t{name.start} << 8 | (name.shape & 255); });
  NameList list;
  for (size_t at = 0; at < names.size(); at++) {
    if (at > kMostListedNames && names[at - kMostListedNames - 1].start == names[at].start) continue;
    list.starts.push(names[at].start);
    list.documents.push(names[at].document);
    list.shapes.push(names[at].shape);
  }
  return list;
}

}  // namespace numen
