#include "words/word_walk.h"

#include "analysis/name_match.h"
#include "analysis/unicode.h"

namespace numen {
namespace {

// No word holds this byte, so it sorts after every ending.
constexpr std::string_view kPastEndings = "\xff";
// Most nodes have fewer words than this.
constexpr uint32_t kNearWords = 8;

std::string_view tailOf(std::string_view text, size_t depth) { return text.substr(std::min(depth, text.size())); }
std::string_view firstLetter(std::string_view text) { return text.substr(0, text.empty() ? 0 : nextPoint(text, 0)); }

char32_t firstPoint(std::string_view text) {
  size_t at = 0;
  return text.empty() ? 0 : readPoint(text, at);
}

}  // namespace

std::vector<WordWalk::Found> WordWalk::along(const SortedWords& words, std::string_view text, Wanted wanted) {
  if (words.size() == 0) return {};
  WordWalk walk(words, wanted);
  std::optional<Node> node = Node{0, words[0], 0};
  walk.follow(node, text, true);
  walk.isEditing_ = true;
  for (std::string_view rest = text; wanted.allowsEdit && node;) {
    walk.followEdits(*node, rest, countPoints(text));
    if (rest.empty()) break;
    node = walk.childOf(*node, firstLetter(rest));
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

// The first word that does not sort before the node's start with this ending.
uint32_t WordWalk::firstFrom(const Node& node, std::string_view ending) {
  sought_.assign(node.start()).append(ending);
  uint32_t first = node.first, end = std::min(first + kNearWords, words_.size());
  if (end < words_.size() && words_[end] < sought_) return words_.firstFrom(sought_);
  while (first < end) {
    const uint32_t middle = first + (end - first) / 2;
    if (words_[middle] < sought_) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

std::optional<WordWalk::Node> WordWalk::childOf(const Node& node, std::string_view letters) {
  const size_t depth = node.depth + letters.size();
  const int order = node.word.substr(node.depth, letters.size()).compare(letters);
  if (order == 0) return Node{node.first, node.word, depth};
  const uint32_t first = order < 0 ? firstFrom(node, letters) : words_.size();
  if (first >= words_.size()) return {};
  const std::string_view word = words_[first];
  return word.starts_with(sought_) ? std::optional(Node{first, word, depth}) : std::nullopt;
}

void WordWalk::follow(std::optional<Node> node, std::string_view rest, bool isLongEnough) {
  while (!rest.empty() && node) {
    if (wanted_.beginnings && node->endsWord()) found_.push_back({node->first, false, std::string(rest), isEditing_});
    const std::string_view step = wanted_.beginnings ? firstLetter(rest) : rest;
    node = childOf(*node, step);
    rest.remove_prefix(step.size());
  }
  if (!node) return;
  if (node->endsWord()) found_.push_back({node->first, true});
  if (!wanted_.completions || !isLongEnough) return;
  const uint32_t end = firstFrom(*node, kPastEndings);
  for (uint32_t ordinal = node->first + node->endsWord(); ordinal < end; ordinal++) found_.push_back({ordinal, false});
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
  for (uint32_t next = node.first + node.endsWord(); next < words_.size();) {
    const std::string_view word = words_[next], other = firstLetter(tailOf(word, node.depth));
    if (!word.starts_with(node.start()) || firstPoint(other) >= 0x2000) break;
    const Node child{next, word, node.depth + other.size()};
    // A damaged list may be out of order.
    next = std::max(firstFrom(child, kPastEndings), next + 1);
    if (!isEditable(firstPoint(other))) continue;
    follow(child, rest, length + 1 >= kLeastEdited);
    if (isLetter && other != typed) follow(child, after, length >= kLeastEdited);
  }
}

}  // namespace numen
