#include "sim/api/series.h"

#include <algorithm>

namespace crowdsim {

FlowSeries::FlowSeries(const Simulation& simulation) : crossings_(simulation.crossings()) {
  const Simulation::Impl& impl = Simulation::Impl::of(simulation);
  for (const Timeline::Sample& sample : impl.log.timeline.up_to_now(*impl.backend)) steps_.push_back(sample.step);
}

LineSample FlowSeries::at(size_t line, size_t interval) const {
  const std::vector<Crossing>& crossed = crossings_[line];
  const auto by = [&](uint32_t step) {
    return static_cast<uint64_t>(std::ranges::upper_bound(crossed, step, {}, &Crossing::step) - crossed.begin());
  };
  const uint32_t from = steps_[interval];
  const uint32_t to = steps_[interval + 1];
  const uint64_t count = by(to);
  return {seconds_at(to), count, static_cast<double>(count - by(from)) / seconds_at(to - from)};
}

AreaSeries::AreaSeries(const Simulation& simulation) {
  const Simulation::Impl& impl = Simulation::Impl::of(simulation);
  for (const Region& region : impl.world.measure_setup.area_regions) sizes_.push_back(region.area);
  sums_.resize(sizes_.size());
  for (const Timeline::Sample& sample : impl.log.timeline.up_to_now(*impl.backend)) {
    steps_.push_back(sample.step);
    for (const AreaSum& sum : sample.areas) sums_[sum.area].push_back(sum);
  }
}

AreaSample AreaSeries::between(size_t area, uint32_t from, uint32_t to) const {
  const auto by = [&](uint32_t step) {
    const auto later = std::ranges::upper_bound(sums_[area], step, {}, &AreaSum::step);
    return later == sums_[area].begin() ? AreaSum{} : *std::prev(later);
  };
  const AreaSum first = by(from);
  const AreaSum last = by(to);
  if (last.people == first.people) return {seconds_at(to)};
  return {
      seconds_at(to), static_cast<double>(last.load - first.load) / kPersonWeight / (to - from) / sizes_[area],
      static_cast<double>(last.speed - first.speed) / static_cast<double>(last.people - first.people) * kVelocityUnit};
}

uint32_t AreaSeries::step_near(double time) const {
  const double within = std::clamp(time, 0.0, seconds_at(steps_.back()));
  return std::ranges::min(steps_, {}, [&](uint32_t step) { return std::abs(seconds_at(step) - within); });
}

}  // namespace crowdsim
