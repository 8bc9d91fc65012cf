#pragma once

#include <memory>

#include "search/holders.h"

namespace numen {

struct ListedWord {
  std::string_view word;
  uint32_t documents;
};

// The words that start with a prefix and that the most documents under the masks hold. Ties go to the lesser bytes.
// A word that the live documents have only as an extra word is left out.
std::vector<ListedWord> commonestCompletions(std::span<const std::shared_ptr<SegmentReader>> segments,
                                             std::span<const Bitmap> masks, std::span<const Bitmap> live,
                                             std::string_view prefix, size_t limit);

}  // namespace numen
