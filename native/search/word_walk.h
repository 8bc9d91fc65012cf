#pragma once

#include "segment/reader.h"

namespace numen {

// Follows a text through a segment's sorted words, a letter at a time, as through a trie.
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
  static std::vector<Found> along(const SegmentReader& segment, std::string_view text, Wanted wanted);

 private:
  // The words that share their first `depth` bytes.
  struct Node {
    uint32_t first, end;
    size_t depth;
  };

  WordWalk(const SegmentReader& segment, Wanted wanted) : segment_(segment), wanted_(wanted) {}

  bool endsWord(const Node& node) const;
  Node childOf(Node node, std::string_view letters) const;
  void follow(Node node, std::string_view rest, bool isLongEnough);
  void followEdits(const Node& node, std::string_view rest, size_t length);

  const SegmentReader& segment_;
  Wanted wanted_;
  std::vector<Found> found_;
  bool isEditing_ = false;
};

}  // namespace numen
