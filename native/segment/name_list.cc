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
    uint32_t start, document;
  };
  Growing<Name> names;
  std::string signs;
  uint32_t document = 0;
  const std::function addName = [&](Units units) {
    signs.clear();
    for (const uint16_t *at = units.data(), *end = at + units.size(); at < end && signs.size() < kNameStartLetters;)
      appendSigns(corpus.wordOfToken(readToken(at, end)), kNameStartLetters, signs);
    names.push({nameStartOf(signs, 0), document});
  };
  for (; document < corpus.documentCount; document++) corpus.forEachName(document, addName);
  radixSort(names, 32, [](const Name& name) { return name.start; });
  NameList list;
  for (size_t at = 0; at < names.size(); at++) {
    if (at > kMostListedNames && names[at - kMostListedNames - 1].start == names[at].start) continue;
    list.starts.push(names[at].start);
    list.documents.push(static_cast<uint16_t>(names[at].document));
  }
  return list;
}

}  // namespace numen
