#include "engine/profiler.h"

#include <algorithm>
#include <numeric>

namespace crowdsim::engine {

Spread spread_of(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto percentile = [&](size_t percent) { return samples[(samples.size() * percent + 99) / 100 - 1]; };
  return {std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size()), percentile(50),
          percentile(99), samples.back()};
}

void Profiler::add_stages(const std::vector<StageTime>& stages) {
  for (const StageTime& stage : stages) {
    const auto known = std::ranges::find(stages_, stage.name, &Stage::name);
    keep((known == stages_.end() ? stages_.emplace_back(Stage{stage.name}) : *known).samples, stage.ms);
  }
}

std::vector<StageTime> Profiler::stages() const {
  std::vector<StageTime> medians;
  medians.reserve(stages_.size());
  for (const Stage& stage : stages_) medians.push_back({stage.name, spread_of(stage.samples).p50});
  return medians;
}

void Profiler::keep(std::vector<double>& samples, double ms) const {
  if (samples.size() == frames_kept_) samples.erase(samples.begin());
  samples.push_back(ms);
}

}  // namespace crowdsim::engine
