#include "vectors/code_search.h"

#include <bit>

#include "kernels/code_block.h"

namespace numen {
namespace {

// As in code-search.ts.
constexpr double kPatience = 3, kMargin = 2, kCodeError = 0.6, kFirstRound = 2000, kRoundGrowth = 1.25;
constexpr size_t kHitsPerMiss = 32;

}  // namespace

void QueryTables::set(std::span<const float> rotated) {
  byteUnit = roundToBytes(rotated, bytes.data());
  const size_t groups = rotated.size() / 4;
  float widest = 0;
  squares = absoluteSum = 0;
  for (size_t group = 0; group < groups; group++) {
    const float* v = &rotated[group * 4];
    const float size = std::abs(v[0]) + std::abs(v[1]) + std::abs(v[2]) + std::abs(v[3]);
    widest = std::max(widest, size);
    absoluteSum += size;
    squares += v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3];
  }
  tableUnit = 2 * widest / static_cast<float>(std::min<size_t>(kMostInTable, UINT16_MAX / groups));
  if (!std::isnormal(tableUnit) || !std::isfinite(absoluteSum)) return std::fill(tables.begin(), tables.end(), 0);
  for (size_t group = 0; group < groups; group++) {
    float entries[16] = {0.5f}, steps[4];
    for (size_t bit = 0; bit < 4; bit++) {
      steps[bit] = 2 * rotated[group * 4 + bit] / tableUnit;
      entries[0] -= std::min(steps[bit], 0.0f);
    }
    for (size_t bit = 0; bit < 4; bit++) {
      for (size_t low = 0; low < size_t{1} << bit; low++) entries[low + (size_t{1} << bit)] = entries[low] + steps[bit];
    }
    for (size_t code = 0; code < 16; code++) tables[group * 16 + code] = static_cast<uint8_t>(entries[code]);
  }
}

CodeSearch::CodeSearch(const Profile& profile, std::span<const VectorScope> scopes, double effort)
    : profile_(profile),
      width_(profile.vectors.width()),
      patience_(1 + kPatience * effort),
      margin_(static_cast<float>(std::max(0.0, kMargin + std::log2(effort) / 4))),
      rotation_(profile.vectors),
      query_(width_) {
  for (const VectorScope& scope : scopes) {
    const size_t count = scope.segment->countOf(Section::kClusters) / 3, stride = width_ + sizeof(float);
    const auto centres = scope.segment->items<uint8_t>(Section::kCentres, 0, count * stride);
    const auto clusters = scope.segment->items<Cluster>(Section::kClusters, 0, count);
    for (size_t at = 0; at < count; at++) {
      clusters_.push_back({&scope, clusters[at]});
      centres_.push_back(&centres[at * stride]);
    }
  }
  products_.resize(clusters_.size());
}

void CodeSearch::rankClusters() {
  const auto* bytes = reinterpret_cast<const uint8_t*>(query_.bytes.data());
  profile_.kernels->multiply[Precision::kInt8]({centres_, bytes, 1, width_, width_, products_.data()});
  probes_.resize(clusters_.size());
  for (uint32_t at = 0; at < clusters_.size(); at++) {
    products_[at] *= query_.byteUnit * loadUnaligned<float>(centres_[at] + width_);
    const float priority = products_[at] * clusters_[at].cluster.longest;
    probes_[at] = {std::isnan(priority) ? 0 : priority, at};
  }
  std::make_heap(probes_.begin(), probes_.end());
}

size_t CodeSearch::probe(uint32_t number, float threshold) {
  const VectorScope* scope = clusters_[number].scope;
  const Cluster& cluster = clusters_[number].cluster;
  const SegmentReader& segment = *scope->segment;
  const CodeBlock layout{width_};
  const size_t blockCount = (size_t{cluster.size} + kCodeBlock - 1) / kCodeBlock;
  const auto blocks = segment.items<uint8_t>(Section::kCodes, cluster.firstBlock * layout.bytes(),
                                             (cluster.firstBlock + blockCount) * layout.bytes());
  const float product = products_[number], across = std::max(0.0f, query_.squares - product * product);
  const float rounding = query_.tableUnit * query_.tableUnit * static_cast<float>(width_) / 48;
  const float error = std::sqrt(static_cast<float>(kCodeError * kCodeError) * across + rounding);
  const CodeQuery query{query_.tables.data(),
                        layout,
                        query_.tableUnit,
                        margin_ * error - query_.absoluteSum,
                        product,
                        query_.byteUnit * cluster.longest};
  size_t passing = 0;
  for (size_t at = 0; at < blockCount; at++) {
    const uint8_t* block = &blocks[at * layout.bytes()];
    const auto documentAt = [&](size_t place) {
      const auto document = loadUnaligned<uint16_t>(block + layout.documents() + 2 * place);
      if (document >= segment.documentCount()) segment.pages().fail("a code names no document");
      return document;
    };
    const size_t filled = std::min<size_t>(kCodeBlock, cluster.size - at * kCodeBlock);
    uint32_t allowed = scope->mask->empty() ? ~0u >> (kCodeBlock - filled) : 0;
    if (!scope->mask->empty()) {
      for (size_t place = 0; place < filled; place++)
        allowed |= uint32_t{hasBit(*scope->mask, documentAt(place))} << place;
    }
    if (allowed == 0) continue;
    passing += std::popcount(allowed);
    float bounds[kCodeBlock];
    profile_.kernels->boundCodes(query, block, bounds);
    for (uint32_t marks = allowed & profile_.kernels->markAtLeast(bounds, threshold); marks != 0; marks &= marks - 1)
      candidates_.push_back({bounds[std::countr_zero(marks)], documentAt(std::countr_zero(marks)), scope});
  }
  return passing;
}

void CodeSearch::rescore(ExactScan& scan, const TopHits& top) {
  const auto isBetter = [](const Candidate& a, const Candidate& b) { return a.bound > b.bound; };
  for (size_t count = 2 * top.limit(); !candidates_.empty(); count *= 2) {
    const auto end = candidates_.begin() + std::min(count, candidates_.size());
    std::nth_element(candidates_.begin(), end, candidates_.end(), isBetter);
    for (auto next = candidates_.begin(); next != end; next++) {
      if (end - next > 2) next[2].scope->segment->prefetchVector(next[2].document);
      scan.add(*next->scope, next->document);
      scan.flush();
    }
    candidates_.erase(candidates_.begin(), end);
    std::erase_if(candidates_, [&](const Candidate& candidate) { return candidate.bound < top.threshold(); });
  }
}

void CodeSearch::run(const uint8_t* query, TopHits& top) {
  query_.set(rotation_.of(query));
  rankClusters();
  ExactScan scan(profile_, query, {&top, 1});
  struct Round {
    size_t seen, gains;
  };
  std::vector<Round> rounds;
  for (size_t seen = 0, settled = 0; !probes_.empty();) {
    const double end = std::max<double>(kFirstRound, kRoundGrowth * seen);
    for (; seen < end && !probes_.empty(); probes_.pop_back()) {
      std::pop_heap(probes_.begin(), probes_.end());
      seen += probe(probes_.back().cluster, top.threshold());
    }
    rescore(scan, top);
    rounds.push_back({seen, top.gains()});
    while (rounds[settled].gains + top.size() / kHitsPerMiss < top.gains()) settled++;
    if (seen >= rounds[settled].seen * patience_) break;
  }
}

}  // namespace numen
