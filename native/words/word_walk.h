#pragma once

#include "segment/sorted_words.h"

namespace numen {

// Follows a text through sorted words, a letter at a time, as through a trie.
class WordWalk {
 public:
  struct Wanted {
    // Besides the text itself: the words that it starts with, and those that start with it.
    bool beginnings, completions;
    // Also follows each text that is one edit away.
    bool allowsEdit;
  };

  struct Found {
    uint32_t ordinal;
    // Whether it is the text, or one of its edits, and no more or less.
    bool isEqual;
    // For a word that the text starts with: what is left of the text, and whether reaching it took the edit.
    std::string rest = {};
    bool isEdited = false;
  };

  // In ascending order. A word that the text starts with comes once for each way that it does, and any other just once.
  static std::vector<Found> along(const SortedWords& words, std::string_view text, Wanted wanted);

 private:
  // The words that start with the first `depth` bytes of the first of them. Where they end is seldom needed.
  struct Node {
    uint32_t first;
    std::string_view word;
    size_t depth;

    bool endsWord() const { return word.size() == depth; }
    std::string_view start() const { return word.substr(0, depth); }
  };

  WordWalk(const SortedWords& words, Wanted wanted) : words_(words), wanted_(wanted) {}

  uint32_t firstFrom(const Node& node, std::string_view ending);
  std::optional<Node> childOf(const Node& node, std::string_view letters);
  void follow(std::optional<Node> node, std::string_view rest, bool isLongEnough);
  void followEdits(const Node& node, std::string_view rest, size_t length);

  const SortedWords& words_;
  Wanted wanted_;
  std::vector<Found> found_;
  std::string sought_;
  bool isEditing_ = false;
};

}  // namespace numen
