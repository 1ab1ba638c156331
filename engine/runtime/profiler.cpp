#include "engine/runtime/profiler.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

namespace crowdsim::engine {

TimingSummary summarise_times(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto percentile = [&](size_t percent) { return samples[(samples.size() * percent + 99) / 100 - 1]; };
  return {std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size()), percentile(50),
          percentile(99), samples.back()};
}

void Profiler::add_stages(const std::vector<StageTime>& stages) {
  for (const StageTime& stage : stages) {
    auto known = std::ranges::find(stages_, stage.name, &Stage::name);
    if (known == stages_.end())
      known = stages_.insert(
          open_.empty() ? stages_.begin() : std::ranges::find(stages_, open_.back().name, &Stage::name) + 1,
          {stage.name});
    std::vector<double>& samples = known->samples;
    if (samples.size() == frames_kept_) samples.erase(samples.begin());
    samples.push_back(stage.ms);
    open_.push_back(stage);
  }
}

void Profiler::add_frame(double ms) {
  if (frames_.size() == frames_kept_) frames_.pop_front();
  frames_.push_back({clock_.ms(), ms, std::exchange(open_, {})});
}

TimingSummary Profiler::spread() const {
  std::vector<double> samples(frames_.size());
  std::ranges::transform(frames_, samples.begin(), &Frame::ms);
  return summarise_times(std::move(samples));
}

std::vector<StageTime> Profiler::stages() const {
  std::vector<StageTime> medians;
  medians.reserve(stages_.size());
  for (const Stage& stage : stages_) medians.push_back({stage.name, summarise_times(stage.samples).p50});
  return medians;
}

std::string Profiler::trace() const {
  nlohmann::json events = {{{"name", "process_name"}, {"ph", "M"}, {"pid", 1}, {"args", {{"name", "crowdsim"}}}}};
  const auto in_us = [](double ms) { return static_cast<int64_t>(1000 * ms); };
  const auto add = [&](const std::string& name, int64_t start, int64_t length) {
    events.push_back({{"name", name}, {"ph", "X"}, {"pid", 1}, {"tid", 1}, {"ts", start}, {"dur", length}});
  };
  int64_t free_from = 0;  // Slices must nest in a trace, although the GPU's stages overlap the CPU's.
  for (const Frame& frame : frames_) {
    int64_t length = 0;
    for (const StageTime& stage : frame.stages) length += in_us(stage.ms);
    length = std::max(length, in_us(frame.ms));
    int64_t at = std::max(free_from, in_us(frame.end) - length);
    add("frame", at, length);
    free_from = at + length;
    for (const StageTime& stage : frame.stages)
      add(stage.name, std::exchange(at, at + in_us(stage.ms)), in_us(stage.ms));
  }
  return nlohmann::json{{"displayTimeUnit", "ms"}, {"traceEvents", events}}.dump();
}

}  // namespace crowdsim::engine
