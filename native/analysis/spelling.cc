#include "analysis/spelling.h"

namespace numen {
namespace {

std::string_view soundAt(std::string_view word, size_t at) {
  const std::string_view rest = word.substr(at + 1);
  switch (word[at]) {
    case 'c':
      return rest.starts_with('e') || rest.starts_with('i') || rest.starts_with('y') ? "s" : "k";
    case 'g':
      return rest.starts_with("ht") ? "" : "g";
    case 'h':
      return at == 0 ? "h" : "";
    case 'p':
      return rest.starts_with('h') ? "f" : "p";
    case 'q':
      return "k";
    case 't':
      return rest.starts_with("io") ? "s" : "t";
    case 'x':
      return "ks";
    case 'y':
      return "i";
    case 'z':
      return "s";
    default:
      return word.substr(at, 1);
  }
}

}  // namespace

std::string respell(std::string_view word) {
  std::string sounds;
  for (size_t at = 0; at < word.size(); at++) {
    if (word[at] < 'a' || word[at] > 'z') return {};
    for (const char sound : soundAt(word, at)) {
      if (!sounds.ends_with(sound)) sounds.push_back(sound);
    }
  }
  return sounds;
}

std::string skeleton(std::string_view sounds) {
  std::string consonants;
  for (size_t at = 0; at < sounds.size(); at++) {
    const char sound = sounds[at];
    const bool isVowel = sound == 'a' || sound == 'e' || sound == 'i' || sound == 'o' || sound == 'u';
    if (!isVowel || at == 0) consonants.push_back(isVowel ? 'a' : sound);
  }
  return consonants;
}

}  // namespace numen
