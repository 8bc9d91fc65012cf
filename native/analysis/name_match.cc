#include "analysis/name_match.h"

#include <algorithm>

#include "analysis/unicode.h"
#include "analysis/utf8.h"

namespace numen {
namespace {

bool isDigitUnit(char16_t unit) { return unit >= '0' && unit <= '9'; }

double worthOf(const NameKey& key, const Letters& name, size_t length, bool isRespaced) {
  const double part = std::ranges::find(name.ends, length) != name.ends.end() ? key.start : key.unfinished;
  const double level = length == name.text.size() ? (isRespaced ? key.respacedWhole : key.whole)
                                                  : part * (isRespaced ? key.respacedShare : 1);
  return level * (1 + key.coverageShare * static_cast<double>(length) / static_cast<double>(name.text.size()));
}

bool isRespaced(const Letters& typed, const Letters& name) {
  const size_t last = typed.ends.size() - 1;
  if (name.ends.size() <= last) return true;
  return !std::equal(typed.ends.begin(), typed.ends.end() - 1, name.ends.begin()) || name.ends[last] < typed.ends[last];
}

double worthWithEdit(const NameKey& key, std::u16string_view typed, const Letters& name, size_t same) {
  const std::u16string_view text = name.text;
  const auto unitAt = [](std::u16string_view units, size_t at) { return at < units.size() ? units[at] : u'\0'; };
  const bool typedIsLetter = isEditable(unitAt(typed, same)), nameIsLetter = isEditable(unitAt(text, same));
  double best = 0;
  const auto resume = [&](size_t typedFrom, size_t nameFrom) {
    const size_t length = nameFrom + typed.size() - typedFrom;
    if (length < std::min(kLeastEdited, text.size()) || !text.substr(nameFrom).starts_with(typed.substr(typedFrom)))
      return;
    best = std::max(best, worthOf(key, name, length, false));
  };
  if (typedIsLetter) resume(same + 1, same);
  if (nameIsLetter) resume(same, same + 1);
  if (typedIsLetter && nameIsLetter) {
    resume(same + 1, same + 1);
    if (typed[same] == unitAt(text, same + 1) && unitAt(typed, same + 1) == text[same]) resume(same + 2, same + 2);
  }
  return best;
}

}  // namespace

Letters Letters::ofKey(const NameKey& key) {
  Letters letters;
  const std::string_view words = key.text;
  for (size_t start = 0, end = 0; start <= words.size(); start = end + 1) {
    end = std::min(words.find(' ', start), words.size());
    letters.append(words.substr(start, end - start));
  }
  return letters;
}

void Letters::clear() {
  text.clear();
  ends.clear();
}

void Letters::append(std::string_view word) {
  if (!text.empty() && !word.empty() && isDigitUnit(text.back()) && isDigitUnit(word[0])) text += u' ';
  for (size_t at = 0; at < word.size();) {
    const char32_t point = readPoint(word, at);
    if (point > 0xffff) text += static_cast<char16_t>(0xd7c0 + (point >> 10));
    text += static_cast<char16_t>(point > 0xffff ? 0xdc00 + (point & 0x3ff) : point);
  }
  ends.push_back(text.size());
}

std::string Letters::utf8() const {
  std::string bytes(text.size() * 3 + 1, 0);
  bytes.resize(writeUtf8(text, bytes.data()) - bytes.data());
  return bytes;
}

bool mayStartMatch(const NameKey& key, const Letters& typed, const Letters& start) {
  const auto agree = [&](size_t typedFrom, size_t startFrom) {
    size_t same = 0;
    for (; typedFrom + same < typed.text.size() && startFrom + same < start.text.size(); same++)
      if (typed.text[typedFrom + same] != start.text[startFrom + same]) return false;
    return true;
  };
  const size_t same = std::ranges::mismatch(typed.text, start.text).in1 - typed.text.begin();
  if (agree(same, same)) return true;
  return key.allowsEdit && (agree(same + 1, same) || agree(same, same + 1) || agree(same + 2, same + 2));
}

double nameWorth(const NameKey& key, const Letters& typed, const Letters& name) {
  if (name.text.empty()) return 0;
  const size_t same = std::ranges::mismatch(typed.text, name.text).in1 - typed.text.begin();
  const double asTyped = same == typed.text.size() ? worthOf(key, name, same, isRespaced(typed, name)) : 0;
  return asTyped == 0 && key.allowsEdit ? worthWithEdit(key, typed.text, name, same) : asTyped;
}

}  // namespace numen
