#include "search/word_walk.h"

#include "analysis/name_match.h"
#include "analysis/unicode.h"

namespace numen {
namespace {

// Where the ordinals for which `isBefore` holds end.
template <typename IsBefore>
uint32_t partitionPoint(uint32_t first, uint32_t end, IsBefore isBefore) {
  while (first < end) {
    const uint32_t middle = first + (end - first) / 2;
    if (isBefore(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

std::string_view tailOf(std::string_view text, size_t depth) { return text.substr(std::min(depth, text.size())); }
std::string_view firstLetter(std::string_view text) { return text.substr(0, text.empty() ? 0 : nextPoint(text, 0)); }

char32_t firstPoint(std::string_view text) {
  size_t at = 0;
  return text.empty() ? 0 : readPoint(text, at);
}

}  // namespace

std::vector<WordWalk::Found> WordWalk::along(const SegmentReader& segment, std::string_view text, Wanted wanted) {
  WordWalk walk(segment, wanted);
  Node node{0, segment.wordCount(), 0};
  walk.follow(node, text, true);
  walk.isEditing_ = true;
  for (std::string_view rest = text; wanted.allowsEdit && node.first < node.end;) {
    walk.followEdits(node, rest, countPoints(text));
    if (rest.empty()) break;
    node = walk.childOf(node, firstLetter(rest));
    rest.remove_prefix(firstLetter(rest).size());
  }
  std::vector<Found>& found = walk.found_;
  if (wanted.allowsEdit) {
    std::ranges::sort(found, {}, [](const Found& item) { return uint64_t{item.ordinal} * 2 + !item.isEqual; });
    const auto repeats = [](const Found& a, const Found& b) {
      return a.ordinal == b.ordinal && a.rest == b.rest && a.isEdited == b.isEdited;
    };
    found.erase(std::ranges::unique(found, repeats).begin(), found.end());
  }
  return std::move(found);
}

bool WordWalk::endsWord(const Node& node) const {
  return node.first < node.end && segment_.word(node.first).size() == node.depth;
}

WordWalk::Node WordWalk::childOf(Node node, std::string_view letters) const {
  for (size_t at = 0; at < letters.size() && node.first < node.end; at++, node.depth++) {
    const int wanted = static_cast<uint8_t>(letters[at]);
    const auto byteOf = [&](uint32_t ordinal) {
      const std::string_view word = segment_.word(ordinal);
      return node.depth < word.size() ? static_cast<uint8_t>(word[node.depth]) : -1;
    };
    if (byteOf(node.first) < wanted)
      node.first = partitionPoint(node.first + 1, node.end, [&](uint32_t ordinal) { return byteOf(ordinal) < wanted; });
    const bool isThere = node.first < node.end && byteOf(node.first) == wanted;
    node.end =
        isThere ? partitionPoint(node.first + 1, node.end, [&](uint32_t ordinal) { return byteOf(ordinal) == wanted; })
                : node.first;
  }
  return node;
}

void WordWalk::follow(Node node, std::string_view rest, bool isLongEnough) {
  while (!rest.empty() && node.first < node.end) {
    if (wanted_.beginnings && endsWord(node)) found_.push_back({node.first, false, std::string(rest), isEditing_});
    const std::string_view step = wanted_.beginnings ? firstLetter(rest) : rest;
    node = childOf(node, step);
    rest.remove_prefix(step.size());
  }
  if (endsWord(node)) found_.push_back({node.first++, true});
  if (!wanted_.completions || !isLongEnough) return;
  for (uint32_t ordinal = node.first; ordinal < node.end; ordinal++) found_.push_back({ordinal, false});
}

// Each edit of the first letter of `rest`. `length` is that of the whole text.
void WordWalk::followEdits(const Node& node, std::string_view rest, size_t length) {
  const std::string_view typed = firstLetter(rest), after = rest.substr(typed.size());
  const bool isLetter = isEditable(firstPoint(typed));
  if (isLetter) follow(node, after, length > kLeastEdited);
  if (isLetter && isEditable(firstPoint(after))) {
    const std::string_view second = firstLetter(after);
    follow(node, std::string(second).append(typed).append(after.substr(second.size())), length >= kLeastEdited);
  }
  for (uint32_t next = node.first + endsWord(node); next < node.end;) {
    const std::string_view other = firstLetter(tailOf(segment_.word(next), node.depth));
    if (firstPoint(other) >= 0x2000) break;
    const Node child = childOf({next, node.end, node.depth}, other);
    // A damaged list may be out of order.
    next = std::max(child.end, next + 1);
    if (!isEditable(firstPoint(other))) continue;
    follow(child, rest, length + 1 >= kLeastEdited);
    if (isLetter && other != typed) follow(child, after, length >= kLeastEdited);
  }
}

}  // namespace numen
