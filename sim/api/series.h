// These work out one sample of a line or an area at a time. Most of them are zero where there are many instruments, so
// a table is written without ever holding them all.
#pragma once
#include "sim/api/impl.h"

namespace crowdsim {

class FlowSeries {
 public:
  explicit FlowSeries(const Simulation& simulation);

  [[nodiscard]] size_t instruments() const { return crossings_.size(); }
  [[nodiscard]] size_t intervals() const { return steps_.size() - 1; }
  [[nodiscard]] LineSample at(size_t line, size_t interval) const;

 private:
  std::vector<uint32_t> steps_;  ///< The intervals lie between these.
  std::vector<std::vector<Crossing>> crossings_;
};

class AreaSeries {
 public:
  explicit AreaSeries(const Simulation& simulation);

  [[nodiscard]] size_t instruments() const { return sizes_.size(); }
  [[nodiscard]] size_t intervals() const { return steps_.size() - 1; }
  [[nodiscard]] AreaSample at(size_t area, size_t interval) const {
    return between(area, steps_[interval], steps_[interval + 1]);
  }
  /// Returns the means between the steps of two samples.
  [[nodiscard]] AreaSample between(size_t area, uint32_t from, uint32_t to) const;
  /// Returns the step of the sample that is nearest to a time.
  [[nodiscard]] uint32_t step_near(double time) const;

 private:
  std::vector<uint32_t> steps_;
  std::vector<double> sizes_;
  std::vector<std::vector<AreaSum>> sums_;  ///< For each area, these are the sums that the samples hold.
};

}  // namespace crowdsim
