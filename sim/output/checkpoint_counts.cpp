#include "sim/output/checkpoint_counts.h"

#include <algorithm>
#include <array>

#include "sim/io/columns.h"

namespace crowdsim {
namespace {

template <class T>
std::vector<T> stored_list(ColumnReader& columns, const std::string& name) {
  std::vector<T> values;
  columns.list(name, values);
  return values;
}

void migrate_areas(ColumnReader& columns, CheckpointData& checkpoint) {
  std::vector<std::vector<std::array<uint64_t, 2>>> samples;
  columns.lists("samples.areas", samples);
  for (size_t i = 0; i < std::min(samples.size(), checkpoint.samples.size()); ++i) {
    Timeline::Sample& sample = checkpoint.samples[i];
    for (uint32_t area = 0; area < samples[i].size(); ++area) {
      const auto [people, speed] = samples[i][area];
      sample.areas.push_back({people, speed, people * kPersonWeight, area, sample.step});
    }
  }
  for (AreaSum& sum : checkpoint.sums.areas) {
    if (sum.load == 0 && sum.people > 0)
      sum = {sum.people, sum.speed, sum.people * kPersonWeight, 0, checkpoint.state.counters.step};
  }
}

void migrate_map(ColumnReader& columns, MeasureSums& sums) {
  for (const uint32_t count : stored_list<uint32_t>(columns, "map.now")) sums.map_now.push_back(count * kPersonWeight);
  const auto totals = stored_list<uint64_t>(columns, "map.total");
  const auto peaks = stored_list<uint32_t>(columns, "map.peak");
  for (size_t i = 0; i < std::min({totals.size(), peaks.size(), sums.map.size()}); ++i) {
    sums.map[i].total = totals[i] * kPersonWeight;
    sums.map[i].peak = peaks[i] * kPersonWeight;
  }
}

}  // namespace

void migrate_counts(ColumnReader& columns, CheckpointData& checkpoint) {
  const auto table = stored_list<uint32_t>(columns, "crossings");
  if (const size_t ids = checkpoint.state.arrivals.size(); !table.empty() && ids > 0)
    checkpoint.sums.crossings = crossings_in(table, table.size() / ids);
  migrate_areas(columns, checkpoint);
  migrate_map(columns, checkpoint.sums);
}

}  // namespace crowdsim
