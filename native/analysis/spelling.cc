#include "analysis/spelling.h"

#include <array>

namespace numen {
namespace {

constexpr size_t kLetters = 26, kFollowers = 32;

// The sound of a letter, given the next one, or 0 for none. `thenIsClue` settles the two cases that need a third
// letter: the t of -ght and the o of -tio. The letter x is left to the caller, as the only one with two sounds.
constexpr char soundOf(char letter, char next, bool thenIsClue) {
  switch (letter) {
    case 'c':
      return next == 'e' || next == 'i' || next == 'y' ? 's' : 'k';
    case 'g':
      return next == 'h' && thenIsClue ? 0 : 'g';
    case 'h':
      return 0;
    case 'p':
      return next == 'h' ? 'f' : 'p';
    case 'q':
    case 'x':
      return 'k';
    case 't':
      return next == 'i' && thenIsClue ? 's' : 't';
    case 'y':
      return 'i';
    case 'z':
      return 's';
    default:
      return letter;
  }
}

// A table, since every new word is respelt and a branch on each letter would mostly be mispredicted.
constexpr auto kSounds = [] {
  std::array<std::array<std::array<char, 2>, kFollowers>, kLetters> table{};
  for (size_t letter = 0; letter < kLetters; letter++) {
    for (size_t next = 0; next < kFollowers; next++) {
      for (const bool clue : {false, true}) {
        table[letter][next][clue] = soundOf(static_cast<char>('a' + letter), static_cast<char>(0x60 + next), clue);
      }
    }
  }
  return table;
}();

constexpr uint32_t kVowels = 1 << ('a' & 31) | 1 << ('e' & 31) | 1 << ('i' & 31) | 1 << ('o' & 31) | 1 << ('u' & 31);

}  // namespace

Respelling::Respelling(std::string_view word) {
  if (word.size() > kMaxSpellingLength) return;
  char letters[kMaxSpellingLength + 2] = {}, last = 0;
  word.copy(letters, word.size());
  size_t soundCount = 0, consonantCount = 0;
  const auto add = [&](char sound) {
    const bool isNew = (sound != 0) & (sound != last), isVowel = kVowels >> (sound & 31) & 1;
    consonants_[consonantCount] = isVowel ? 'a' : sound;
    consonantCount += isNew & (!isVowel | (soundCount == 0));
    sounds_[soundCount] = sound;
    soundCount += isNew;
    last = isNew ? sound : last;
  };
  if (letters[0] == 'h') add('h');
  for (size_t at = 0; at < word.size(); at++) {
    const auto letter = static_cast<uint8_t>(letters[at] - 'a');
    if (letter >= kLetters) return;
    add(kSounds[letter][letters[at + 1] & 31][letters[at + 2] == (letters[at] == 'g' ? 't' : 'o')]);
    if (letters[at] == 'x') add('s');
  }
  soundCount_ = soundCount;
  consonantCount_ = consonantCount;
}

}  // namespace numen
