#include "tools/report/run_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/text.h"
#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "sim/io/trajectory_reader.h"
#include "tools/report/maps.h"
#include "tools/report/trajectory_density.h"
#include "tools/study/stored_files.h"

namespace crowdsim::report {
namespace {

namespace fs = std::filesystem;

/// Under earlier laws, people vanished on touching any exit.
constexpr uint32_t kFirstLawWithDoorways = 3;

/// This reads one of a run's CSV files, row by row. Columns go by their names without "_s".
class StoredTable {
 public:
  StoredTable(const fs::path& file, const std::vector<std::string>& columns)
      : text_(read_text(file, SIZE_MAX / 2)), csv_(text_, file.string(), columns) {}

  bool next_row() { return csv_.next_row(); }
  [[nodiscard]] const std::string& text(const std::string& column) const { return csv_.fields()[index_of(column)]; }
  double number(const std::string& column) { return csv_.number(index_of(column), -HUGE_VAL, HUGE_VAL); }
  /// Returns NaN for an empty field, and for a column that an older release did not write.
  double optional_number(const std::string& column) {
    return std::ranges::count(csv_.header(), column) == 0 || text(column).empty() ? NAN : number(column);
  }
  uint32_t step(const std::string& column) {
    return static_cast<uint32_t>(
        std::llround(csv_.number(index_of(column), 0, seconds_at(UINT32_MAX)) * kStepsPerSecond));
  }
  uint64_t count(const std::string& column) {
    return static_cast<uint64_t>(csv_.number(index_of(column), 0, UINT32_MAX));
  }

  /// Returns the index of the one whose name the column holds. A name that looks like a formula has an apostrophe, and
  /// the reader drops the spaces round a field.
  template <class Named>
  [[nodiscard]] uint32_t index_among(const std::vector<Named>& all, const std::string& column) {
    const std::string& field = text(column);
    if (indices_.empty()) {
      for (uint32_t i = 0; i < all.size(); ++i) indices_.try_emplace(all[i].name, i);
    }
    if (const auto known = indices_.find(field); known != indices_.end()) return known->second;
    const auto shows = [&](const std::string& name) {
      const size_t at = name.find(field);
      return at != std::string::npos && name.find_first_not_of(' ') >= at &&
             name.find_first_not_of(' ', at + field.size()) == std::string::npos;
    };
    const auto found =
        std::ranges::find_if(all, [&](const Named& one) { return shows(one.name) || shows('\'' + one.name); });
    if (found != all.end()) return indices_[field] = static_cast<uint32_t>(found - all.begin());
    csv_.refuse(fmt::format("the scenario has no {} {}", column, in_quotes(text(column))));
  }

 private:
  [[nodiscard]] size_t index_of(const std::string& column) const {
    const auto found = std::ranges::find(csv_.header(), column);
    if (found == csv_.header().end()) csv_.refuse("there is no column " + in_quotes(column));
    return static_cast<size_t>(found - csv_.header().begin());
  }

  std::string text_;
  CsvReader csv_;
  std::map<std::string, uint32_t>
      indices_;  ///< index_among() serves one column of a table, and keeps its answers here.
};

/// A table that was cut short or replaced would give a page with wrong figures.
void require_agreement(const fs::path& file, uint64_t found, uint64_t stated, const std::string& what) {
  if (found != stated)
    throw InputError(
        file.string(),
        fmt::format("it has {} {}, where there should be {}; it is cut short or another run's", found, what, stated));
}

/// Checks the tables against the summary and each other. That is all that shows a cut in those that have no checksum,
/// and it also shows a summary that has been changed.
void require_consistency(const fs::path& folder, const study::Json& summary, const RunFigures& figures) {
  const size_t samples = figures.counts.size();
  for (const auto& [name, rows] :
       std::map<std::string, uint64_t>{{"remaining.csv", samples},
                                       {"states.csv", summary.contains("states") ? samples : 0},
                                       {"travel_times.csv", summary.at("spawned")},
                                       {"flows.csv", figures.layout.lines.size() * (samples - 1)},
                                       {"areas.csv", figures.layout.areas.size() * (samples - 1)}}) {
    // A file that the run did not write may be the user's own.
    if (rows > 0) require_agreement(folder / name, study::rows_in(folder / name).value_or(rows), rows, "rows");
  }
  if (!figures.layout.lines.empty()) study::rows_in(folder / "crossings.csv");
  const CountSample& last = figures.counts.back();
  const study::Json& cleared = summary.at("clear_time_s");
  if (summary.at("arrived") != last.arrived || summary.at("remaining") != last.remaining ||
      (!cleared.is_null() && (cleared != summary.at("time_s") || last.remaining > 0)))
    throw InputError((folder / "summary.json").string(), "its counts or times are not those of remaining.csv");
}

std::vector<Stream> empty_streams(const Layout& layout) {
  std::vector<Stream> streams;
  streams.reserve(layout.exits.size() + layout.lines.size());
  for (const Feature& exit : layout.exits) streams.push_back({"Exit " + exit.name, {}});
  for (const LineInfo& line : layout.lines) streams.push_back({"Line " + line.name, {}});
  return streams;
}

std::vector<CountSample> stored_counts(const fs::path& file, double end) {
  StoredTable table(file, {"time", "remaining", "arrived"});
  std::vector<CountSample> counts;
  while (table.next_row())
    counts.push_back({seconds_at(table.step("time")), table.count("remaining"), table.count("arrived"), {}, {}});
  if (counts.empty()) require_agreement(file, 0, 1, "rows");
  require_agreement(file, first_step_from(counts.back().time), first_step_from(end), "steps");
  return counts;
}

std::vector<Stream> stored_streams(const fs::path& folder, const Layout& layout, const study::Json& summary) {
  std::vector<Stream> streams = empty_streams(layout);
  const fs::path times = folder / "travel_times.csv";
  for (StoredTable table(times, {"arrived", "exit"}); table.next_row();) {
    if (!table.text("exit").empty())
      streams[table.index_among(layout.exits, "exit")].crossings.push_back({0, table.step("arrived")});
  }
  auto stream = streams.begin();
  for (const Feature& exit : layout.exits) {
    std::ranges::sort(stream->crossings, {}, &Crossing::step);
    require_agreement(times, stream++->crossings.size(), summary.at("exits").at(exit.name),
                      "people at " + in_quotes(exit.name));
  }
  if (layout.lines.empty()) return streams;
  const fs::path crossings = folder / "crossings.csv";
  for (StoredTable table(crossings, {"line", "time"}); table.next_row();)
    stream[table.index_among(layout.lines, "line")].crossings.push_back({0, table.step("time")});
  std::map<std::string, uint64_t> stated;
  for (const auto& [name, line] : summary.at("lines").items()) stated[name] = line.at("crossed");
  for (const LineInfo& line : layout.lines)
    require_agreement(crossings, stream++->crossings.size(), stated[line.name], "people at " + in_quotes(line.name));
  return streams;
}

std::vector<DensityCell> stored_cells(const fs::path& file, const PlanInfo& plan) {
  std::vector<DensityCell> cells;
  for (StoredTable table(file, {"x", "y", "area_m2"}); table.next_row();) {
    cells.push_back({{table.number("x"), table.number("y")},
                     table.number("area_m2"),
                     table.number("mean_density_per_m2"),
                     table.number("peak_density_per_m2"),
                     table.number("above_threshold"),
                     plan.floors > 1 ? table.index_among(plan.levels, "floor") : 0,
                     table.optional_number("peak_pressure_n"),
                     table.optional_number("dangerous_pressure"),
                     table.optional_number("dangerous_from")});
  }
  return cells;
}

std::vector<Jam> stored_jams(const study::Json& summary, const PlanInfo& plan) {
  std::vector<Jam> jams;
  for (const study::Json& jam : summary.at("jams")) {
    jams.push_back({{jam.at("x"), jam.at("y")},
                    jam.at("people"),
                    jam.contains("floor") ? index_in(names_of(plan.levels), {jam["floor"]}, "floor") : 0});
  }
  return jams;
}

}  // namespace

Scenario stored_scenario(const fs::path& folder, const study::RunManifest& manifest) {
  const bool copied = manifest.scenario == study::kScenarioCopy;
  return load_scenario(copied ? (folder / manifest.scenario).string() : manifest.scenario, manifest.overrides);
}

RunFigures stored_figures(const fs::path& folder, const study::Json& summary, const study::RunManifest& manifest,
                          const Compute& compute) {
  Scenario scenario = stored_scenario(folder, manifest);
  if (const auto map = summary.find("map"); map != summary.end())
    scenario.map = DensityMap{map->at("cell_m"), map->at("threshold_per_m2")};
  const bool has_map = scenario.map.has_value();
  const DensityMap map = has_map ? *scenario.map : DensityMap{map_cell_for(describe_plan(scenario), DensityMap{}.cell)};
  scenario.map = map;
  // This only tells the shapes of the plan and of the map's cells.
  const Simulation unstarted(scenario, compute);
  const Layout& layout = unstarted.layout();
  const double end = summary.at("time_s");
  RunFigures figures{layout,
                     end,
                     stored_counts(folder / "remaining.csv", end),
                     stored_streams(folder, layout, summary),
                     map,
                     {},
                     "",
                     stored_jams(summary, layout.plan)};

  require_consistency(folder, summary, figures);
  figures.exits_are_doors = study::law_version_of(summary) >= kFirstLawWithDoorways;
  if (has_map) {
    study::rows_in(folder / "map.csv");
    figures.cells = stored_cells(folder / "map.csv", layout.plan);
    require_agreement(folder / "map.csv", figures.cells.size(), unstarted.density_map().size(), "cells");
  } else if (const fs::path file = folder / "trajectory.sqlite"; is_trajectory_file(file)) {
    const TrajectoryReader trajectory(file);
    figures.cells = density_of(trajectory, layout, map, unstarted.density_map());
    figures.map_note = fmt::format("The run stored no map, so the densities come from the {} of its trajectory.",
                                   count_of(trajectory.frames(), "frame"));
  } else {
    figures.map_note =
        "This page cannot show densities or jams: the run stored neither a map nor an SQLite trajectory.";
  }
  return figures;
}

RunFigures figures_of(Simulation& simulation, const DensityMap& map, bool stalled) {
  const Layout& layout = simulation.layout();
  std::vector<Stream> streams = empty_streams(layout);
  for (const auto [id, step, exit] : simulation.take_arrivals()) {
    if (exit != kNoIndex) streams[exit].crossings.push_back({id, step});
  }
  auto line = streams.begin() + std::ssize(layout.exits);
  for (std::vector<Crossing>& crossings : simulation.crossings()) line++->crossings = std::move(crossings);
  return {layout,
          simulation.statistics().time(),
          simulation.count_series(),
          std::move(streams),
          map,
          simulation.density_map(),
          "",
          stalled ? simulation.jams() : std::vector<Jam>{}};
}

}  // namespace crowdsim::report
