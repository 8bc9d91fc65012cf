#include "segment/name_list.h"

#include "analysis/unicode.h"
#include "segment/radix_sort.h"

namespace numen {

void Outline::append(std::string_view word) {
  size_t at = 0;
  while (at < word.size() && length < kOutlineLetters)
    signs |= uint64_t{readPoint(word, at) & 15} << (64 - ++length * kSignBits);
  length += countPoints(word.substr(at));
  if (length - 1 < kOutlineLetters) ends |= 1 << (length - 1);
}

void Outline::append(const Outline& word) {
  if (length < kOutlineLetters) signs |= word.signs >> length * kSignBits;
  length += word.length;
  if (length - 1 < kOutlineLetters) ends |= 1 << (length - 1);
}

NameList writeNameList(const Corpus& corpus) {
  constexpr uint32_t kHashBits = 12;
  struct Name {
    uint32_t start, tail, shape;
    uint16_t document, hash;
  };
  Growing<Name> names;
  // By token, each made when it is first needed.
  std::vector<Outline> words(kFirstWord + corpus.wordCount());
  uint32_t document = 0;
  const std::function addName = [&](uint32_t field, Units units) {
    Outline outline;
    for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
      const uint32_t token = readToken(at, end);
      if (words[token].length == 0) words[token].append(corpus.wordOfToken(token));
      outline.append(words[token]);
    }
    const uint32_t tail = static_cast<uint32_t>(outline.signs), shape = outline.shapeIn(field);
    const auto hash = static_cast<uint16_t>((tail * 0x9e3779b1 + shape * 0x85ebca6b) >> (32 - kHashBits));
    names.push({static_cast<uint32_t>(outline.signs >> 32), tail, shape, static_cast<uint16_t>(document), hash});
  };
  for (; document < corpus.documentCount; document++) corpus.forEachName(document, addName);
  // The hash brings together those that look alike.
  radixSort(names, 32 + kHashBits, [](const Name& name) { return uint64_t{name.start} << kHashBits | name.hash; });
  const auto looksOf = [&](size_t at) { return std::tie(names[at].start, names[at].tail, names[at].shape); };
  NameList list;
  for (size_t at = 0, repeats = 0; at < names.size(); at++) {
    repeats = at > 0 && looksOf(at) == looksOf(at - 1) ? repeats + 1 : 0;
    if (repeats > kMostListedNames) continue;
    list.starts.push(names[at].start);
    list.tails.push(names[at].tail);
    list.shapes.push(names[at].shape);
    list.documents.push(names[at].document);
  }
  return list;
}

}  // namespace numen
