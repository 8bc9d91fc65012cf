#pragma once

#include "words/vocabulary.h"

namespace numen {

struct ListedWord {
  std::string_view word;
  uint32_t documents;
};

// The words that start with a prefix and that the most documents under the masks hold. Ties go to the lesser bytes.
// A word that the live documents have only as an extra word is left out.
std::vector<ListedWord> commonestCompletions(const Vocabulary& vocabulary, const Masks& masks, const Masks& live,
                                             std::string_view prefix, size_t limit);

}  // namespace numen
