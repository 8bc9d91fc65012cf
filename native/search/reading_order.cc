#include "search/reading_order.h"

namespace numen {
namespace {

// Deferring a term lets more documents of the others through, and each costs as much as this many of its postings.
constexpr double kPostingsPerNoted = 4;
// What one posting adds, over its term's weight, as a rule lies between these.
constexpr double kLowPosting = 0.3, kHighPosting = 1.2;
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
  const auto weightOf = [&](const Reading& reading) { return reading.ceiling / (query.saturation + 1); };
  // Of the essential terms: their postings, and the sum of those postings' weights.
  double postings = 0, weights = 0;
  for (const Reading& reading : readings) {
    postings += static_cast<double>(search.placed[reading.term].documents);
    weights += static_cast<double>(search.placed[reading.term].documents) * weightOf(reading);
  }
  std::ranges::sort(readings, {}, [&](const Reading& reading) {
    return (reading.ceiling + planned[reading.term].bonuses) / search.placed[reading.term].documents;
  });
  double spent = 0;
  for (const Reading& reading : readings) {
    const auto own = static_cast<double>(search.placed[reading.term].documents);
    double most = reading.ceiling;
    if (spent + most >= budget || own < kLeastDeferred) continue;
    planned[reading.term].role = Role::kDeferred;
    // A document that the essential terms lack can earn only the bonuses that need none of them.
    for (const auto& [phrase, weight] : query.bonuses) {
      const auto isDeferred = [&](uint32_t term) { return planned[term].role == Role::kDeferred; };
      if (std::ranges::count(phrase, reading.term) > 0 && std::ranges::all_of(phrase, isDeferred)) most += weight;
    }
    const double others = postings - own, ofOthers = weights - own * weightOf(reading);
    const auto notedAt = [&](double needed) {
      const double perWeight = needed * others / std::max(ofOthers, 1e-9);
      return others * std::clamp((kHighPosting - perWeight) / (kHighPosting - kLowPosting), 0.0, 1.0);
    };
    const double lowered = budget - spent - reading.ceiling - planned[reading.term].bonuses;
    if (spent + most < budget && own >= kPostingsPerNoted * (notedAt(lowered) - notedAt(budget - spent))) {
      spent += most;
      std::tie(postings, weights) = std::pair(others, ofOthers);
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
