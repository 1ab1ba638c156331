#include "sim/output/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

std::vector<std::string> fields(std::vector<std::string> texts, const std::string& prefix = "") {
  for (std::string& text : texts) text = csv_field(text.insert(0, prefix));
  return texts;
}

template <class... Values>
void add(std::string& table, fmt::format_string<Values...> format, Values&&... values) {
  fmt::format_to(std::back_inserter(table), format, std::forward<Values>(values)...);
}

std::string remaining(const Simulation& simulation, const Timeline& timeline) {
  std::string table = "time_s,remaining,arrived";
  for (const std::string& exit : fields(world_of(simulation).goals.exit_names(), "exit:")) add(table, ",{}", exit);
  for (const Timeline::Sample& sample : timeline.samples()) {
    uint64_t arrived = 0;
    for (const uint32_t count : sample.exit_counts) arrived += count;
    add(table, "\n{:.3f},{},{}", seconds_at(sample.step), sample.remaining, arrived);
    for (size_t exit = 0; exit + 1 < sample.exit_counts.size(); ++exit) add(table, ",{}", sample.exit_counts[exit]);
  }
  return table + '\n';
}

std::string states(const Simulation& simulation, const Timeline& timeline) {
  if (simulation.state_names().empty()) return "";
  std::string table = fmt::format("time_s,{}\n", fmt::join(fields(simulation.state_names(), "state:"), ","));
  for (const Timeline::Sample& sample : timeline.samples())
    add(table, "{:.3f},{}\n", seconds_at(sample.step), fmt::join(sample.states, ","));
  return table;
}

/// The step at which pre-movement ended or is due to.
uint32_t setting_off(const World& world, const SimState& state, uint32_t id) {
  if (id >= world.start_steps.size()) return 0;
  const std::vector<uint32_t>& alarmed_at = state.behaviour.alarmed_at;
  return id < alarmed_at.size() && alarmed_at[id] != 0 ? alarmed_at[id] * kStepsPerTick : world.start_steps[id];
}

/// A crowd without a name goes by its number, marked if another has that as its name.
std::string crowd_field(const World& world, size_t index) {
  if (const std::string& name = world.crowds[index].name; !name.empty()) return csv_field(name);
  std::string number = std::to_string(index + 1);
  while (std::ranges::count(world.crowds, number, &CompiledCrowd::name) > 0) number.insert(0, "#");
  return number;
}

/// A last column, in a plan with several floors.
std::string floor_field(const Plan& plan, const std::string& text) {
  return plan.floors() > 1 ? fmt::format(",{}", csv_field(text)) : "";
}

std::string travel_times(const Simulation& simulation, const Timeline& /*timeline*/) {
  const World& world = world_of(simulation);
  const SimState state = backend_of(simulation).save();
  std::vector<std::string> exits = fields(world.goals.exit_names());
  exits.emplace_back();  // the end of an errand
  std::vector<uint32_t> entries(state.arrivals.size());
  for (size_t i = 0; i < world.spawns.size(); ++i) {
    entries[world.spawns[i].mind.id] = state.entry_steps[i] == 0 ? kNone : state.entry_steps[i];
  }
  std::string table =
      "id,crowd,entered_s,started_s,arrived_s,travel_time_s,exit" + floor_field(world.plan, "floor") + '\n';
  uint32_t id = 0;
  for (size_t index = 0; index < world.crowds.size(); ++index) {
    const CompiledCrowd& compiled = world.crowds[index];
    const std::string crowd = crowd_field(world, index);
    const std::string floor = floor_field(world.plan, world.plan.levels()[compiled.level].name);
    for (const uint64_t end = id + compiled.count; id < end; ++id) {
      if (entries[id] == kNone || std::ranges::binary_search(compiled.omitted, id)) continue;
      const uint32_t start = std::max(entries[id], setting_off(world, state, id));
      add(table, "{},{},{:.3f},", id + 1, crowd, seconds_at(entries[id]));
      if (const Arrival arrival = state.arrivals[id]; arrival.step > 0) {
        add(table, "{:.3f},{:.3f},{:.3f},{}{}\n", seconds_at(start), seconds_at(arrival.step),
            seconds_at(arrival.step - start), exits[arrival.exit], floor);
      } else {
        add(table, "{},,,{}\n", start <= state.counters.step ? fmt::format("{:.3f}", seconds_at(start)) : "", floor);
      }
    }
  }
  return table;
}

std::string crossings(const Simulation& simulation, const Timeline& /*timeline*/) {
  const std::vector<std::string> names = fields(world_of(simulation).measure_setup.line_names);
  if (names.empty()) return "";
  std::string table = "line,id,time_s,direction\n";
  size_t line = 0;
  for (const std::vector<Passage>& passages : passages_of(simulation)) {
    for (const Passage& p : passages)
      add(table, "{},{},{:.3f},{}\n", names[line], p.id, seconds_at(p.step), p.rightwards ? 1 : -1);
    ++line;
  }
  return table;
}

std::string flows(const Simulation& simulation, const Timeline& timeline) {
  const std::vector<std::string> names = fields(world_of(simulation).measure_setup.line_names);
  if (names.empty()) return "";
  const std::vector<Timeline::Sample>& samples = timeline.samples();
  std::string table = "line,time_s,crossed,flow_per_s\n";
  size_t line = 0;
  for (const std::vector<Passage>& passages : passages_of(simulation)) {
    const auto by = [&](size_t i) {
      return std::ranges::upper_bound(passages, samples[i].step, {}, &Passage::step) - passages.begin();
    };
    for (size_t i = 1; i < samples.size(); ++i) {
      add(table, "{},{:.3f},{},{:.4f}\n", names[line], seconds_at(samples[i].step), by(i),
          static_cast<double>(by(i) - by(i - 1)) / seconds_at(samples[i].step - samples[i - 1].step));
    }
    ++line;
  }
  return table;
}

std::string areas(const Simulation& simulation, const Timeline& timeline) {
  const std::vector<std::string> names = fields(world_of(simulation).measure_setup.area_names);
  if (names.empty()) return "";
  const std::vector<Timeline::Sample>& samples = timeline.samples();
  std::string table = "area,time_s,density_per_m2,speed_m_s\n";
  for (size_t area = 0; area < names.size(); ++area) {
    for (size_t i = 1; i < samples.size(); ++i) {
      const Occupancy mean = timeline.occupancy(area, samples[i - 1], samples[i]);
      add(table, "{},{:.3f},{:.4f},{}\n", names[area], seconds_at(samples[i].step), mean.density,
          mean.speed ? fmt::format("{:.4f}", *mean.speed) : "");
    }
  }
  return table;
}

std::string map(const Simulation& simulation, const Timeline& /*timeline*/) {
  if (world_of(simulation).measure_setup.map_sizes.empty()) return "";
  const Plan& plan = world_of(simulation).plan;
  std::string table = "x,y,area_m2,mean_density_per_m2,peak_density_per_m2,mean_level,peak_level,above_threshold_s" +
                      floor_field(plan, "floor") + '\n';
  for (const MapResult& cell : map_of(simulation)) {
    add(table, "{},{},{:.4f},{:.5f},{:.4f},{},{},{:.3f}{}\n", cell.centre.x, cell.centre.y, cell.size,
        cell.mean_density, cell.peak_density, level_of_service(cell.mean_density), level_of_service(cell.peak_density),
        cell.seconds_crowded, floor_field(plan, plan.levels()[cell.level].name));
  }
  return table;
}

}  // namespace

void write_tables(const std::filesystem::path& folder, const Simulation& simulation, const Timeline& timeline) {
  constexpr std::array kMakers{remaining, travel_times, crossings, flows, areas, map, states};
  static_assert(kMakers.size() == kTableFiles.size());
  for (size_t i = 0; i < kMakers.size(); ++i) {
    if (const std::string table = kMakers[i](simulation, timeline); !table.empty())
      write_whole(folder / kTableFiles[i], table);
  }
}

}  // namespace crowdsim
