#include "search/reading_order.h"

namespace numen {
namespace {

// Deferring a term lets more documents of the others through. That pays if it has this share of as many postings, or
// if it takes no more than this share of the budget.
constexpr double kLeastPostingShare = 0.7, kSlightShare = 0.2;
constexpr size_t kLeastDeferred = 64;

enum class Role : uint8_t { kUnread, kEssential, kDeferred };

struct Planned {
  Role role = Role::kUnread;
  uint32_t reading = 0;
  // The weights of the bonuses that it is part of.
  double bonuses = 0;
};

double topSimilarity(const SegmentSearch& search, uint32_t term) {
  const PlacedTerm& placed = search.placed[term];
  const uint32_t ofWords = placed.words.empty() ? 0 : placed.words[0].similarity;
  const uint32_t ofCompletions = placed.hasCompletions() ? search.terms[term].completions->similarity : 0;
  return std::max(ofWords, ofCompletions) / double{kFullSimilarity};
}

void defer(const SegmentSearch& search, const TextQuery& query, double budget, std::span<Planned> planned,
           std::span<Reading> readings) {
  size_t postings = 0;
  for (const Reading& reading : readings) postings += search.placed[reading.term].documents;
  std::ranges::sort(readings, {}, [&](const Reading& reading) {
    return (reading.ceiling + planned[reading.term].bonuses) / search.placed[reading.term].documents;
  });
  double spent = 0;
  for (const Reading& reading : readings) {
    const size_t own = search.placed[reading.term].documents;
    double most = reading.ceiling;
    if (spent + most >= budget || own < kLeastDeferred) continue;
    planned[reading.term].role = Role::kDeferred;
    // A document that the essential terms lack can earn only the bonuses that need none of them.
    for (const auto& [phrase, weight] : query.bonuses) {
      const auto isDeferred = [&](uint32_t term) { return planned[term].role == Role::kDeferred; };
      if (std::ranges::count(phrase, reading.term) > 0 && std::ranges::all_of(phrase, isDeferred)) most += weight;
    }
    const bool isSlight = spent + reading.ceiling + planned[reading.term].bonuses < kSlightShare * budget;
    if (spent + most < budget && (isSlight || own >= kLeastPostingShare * (postings - own))) {
      spent += most;
      postings -= own;
    } else {
      planned[reading.term].role = Role::kEssential;
    }
  }
}

void charge(const SegmentSearch& search, const Bonus& bonus, std::span<const Planned> planned,
            std::span<Reading> readings) {
  const auto readingOf = [&](uint32_t term) { return planned[term].reading; };
  const uint32_t last = readingOf(std::ranges::max(bonus.phrase, {}, readingOf));
  std::optional<uint32_t> partner;
  for (const uint32_t term : bonus.phrase) {
    if (readingOf(term) != last) partner = std::max(partner.value_or(0), readingOf(term));
  }
  Reading& reading = readings[last];
  if (bonus.phrase.size() == 2) {
    reading.pairs += bonus.weight * topSimilarity(search, readings[partner.value_or(last)].term);
  } else {
    reading.phrases += bonus.weight;
  }
  reading.partner = !partner || reading.partner == last ? last : std::min(reading.partner, *partner);
}

}  // namespace

void chooseReadings(const SegmentSearch& search, const TextQuery& query, double budget, std::span<const uint8_t> only,
                    ReadingOrder& order) {
  thread_local std::vector<Planned> buffer;
  std::vector<Planned>& planned = buffer;
  planned.assign(query.terms.size(), {});
  const auto isHere = [&](uint32_t term) { return !search.placed[term].isAbsent() && (only.empty() || only[term]); };
  for (const auto& [phrase, weight] : query.bonuses) {
    if (!std::ranges::all_of(phrase, isHere)) continue;
    for (const uint32_t term : phrase) planned[term].bonuses += weight;
  }
  std::vector<Reading>& readings = order.readings;
  readings.clear();
  for (uint32_t term = 0; term < query.terms.size(); term++) {
    const double ceiling = ceilingOf(query.terms[term], query.saturation);
    if (!isHere(term) || ceiling + planned[term].bonuses == 0) continue;
    planned[term].role = Role::kEssential;
    readings.push_back({term, ceiling});
  }
  if (budget > 0) defer(search, query, budget, planned, readings);
  std::ranges::sort(readings, {}, [&](const Reading& reading) {
    const auto [role, _, bonuses] = planned[reading.term];
    return std::tuple(role, role == Role::kDeferred ? -reading.ceiling - bonuses : 0, reading.term);
  });
  order.essential = 0;
  for (uint32_t at = 0; at < readings.size(); at++) {
    planned[readings[at].term].reading = at;
    order.essential += planned[readings[at].term].role == Role::kEssential;
  }
  for (const Bonus& bonus : query.bonuses) {
    if (bonus.weight > 0 && std::ranges::all_of(bonus.phrase, isHere)) charge(search, bonus, planned, readings);
  }
}

}  // namespace numen
