// The columns of each table are defined here once, for the CSV files and for Python.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "crowdsim/output.h"
#include "sim/api/series.h"
#include "sim/core/text.h"
#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "sim/io/own_tables.h"

namespace crowdsim {
namespace {

constexpr int kWhole = 0;
constexpr int kMilliseconds = 3;

/// This makes a table whose columns share one list of records. `Rows` has size() and operator[].
template <class Rows>
class TableBuilder {
 public:
  using Row = Rows::value_type;

  explicit TableBuilder(Rows rows) : table{rows.size(), {}}, rows_(std::make_shared<const Rows>(std::move(rows))) {}

  /// `get` is a member of Row, or a function of one.
  template <class Get>
  void number(std::string name, int decimals, Get get) {
    const auto value = [rows = rows_, get](size_t row) { return static_cast<double>(std::invoke(get, (*rows)[row])); };
    table.columns.push_back({std::move(name), value, decimals});
  }
  /// `get` gives an index into `labels`, or kNoIndex.
  template <class Get>
  void text(std::string name, std::vector<std::string> labels, Get get) {
    number(std::move(name), kWhole, [get](const Row& row) {
      const auto index = static_cast<uint32_t>(std::invoke(get, row));
      return index == kNoIndex ? NAN : static_cast<double>(index);
    });
    table.columns.back().labels = std::move(labels);
  }
  /// Only a plan with several floors has this column.
  void floor(const Layout& layout) {
    if (layout.plan.floors > 1) text("floor", names_of(layout.plan.levels), &Row::level);
  }

  Table table;

 private:
  std::shared_ptr<const Rows> rows_;
};

/// This is a record of one line or area among several.
template <class Record>
struct Owned : Record {
  uint32_t owner;
};

template <class Record>
std::vector<Owned<Record>> flattened(const std::vector<std::vector<Record>>& lists) {
  std::vector<Owned<Record>> rows;
  rows.reserve(std::transform_reduce(lists.begin(), lists.end(), size_t{0}, std::plus(), std::ranges::size));
  for (uint32_t owner = 0; owner < lists.size(); ++owner) {
    for (const Record& record : lists[owner]) rows.push_back({record, owner});
  }
  return rows;
}

/// These are the rows of a FlowSeries or an AreaSeries, each worked out when it is read.
template <class Series>
struct SeriesRows {
  using value_type = Owned<decltype(std::declval<Series>().at(0, 0))>;

  [[nodiscard]] size_t size() const { return series.instruments() * series.intervals(); }
  value_type operator[](size_t row) const {
    const size_t owner = row / series.intervals();
    return {series.at(owner, row % series.intervals()), static_cast<uint32_t>(owner)};
  }

  Series series;
};

Table remaining(const Simulation& simulation) {
  TableBuilder built(simulation.count_series());
  built.number("time_s", kMilliseconds, &CountSample::time);
  built.number("remaining", kWhole, &CountSample::remaining);
  built.number("arrived", kWhole, &CountSample::arrived);
  const std::vector<ExitInfo>& exits = simulation.layout().exits;
  for (size_t i = 0; i < exits.size(); ++i)
    built.number("exit:" + exits[i].name, kWhole, [i](const CountSample& sample) { return sample.exits[i]; });
  return built.table;
}

Table states(const Simulation& simulation) {
  const std::vector<std::string>& names = simulation.state_names();
  TableBuilder built(names.empty() ? std::vector<CountSample>{} : simulation.count_series());
  built.number("time_s", kMilliseconds, &CountSample::time);
  for (size_t i = 0; i < names.size(); ++i)
    built.number("state:" + names[i], kWhole, [i](const CountSample& sample) { return sample.states[i]; });
  return built.table;
}

/// A crowd without a name goes by its number, which is marked if another has that as its name.
std::vector<std::string> crowd_labels(const std::vector<CrowdInfo>& crowds) {
  std::vector<std::string> labels = names_of(crowds);
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!labels[i].empty()) continue;
    labels[i] = std::to_string(i + 1);
    while (std::ranges::count(crowds, labels[i], &CrowdInfo::name) > 0) labels[i].insert(0, "#");
  }
  return labels;
}

Table travel_times(const Simulation& simulation) {
  const Layout& layout = simulation.layout();
  TableBuilder built(simulation.travel_times());
  built.number("id", kWhole, &TravelTime::id);
  built.text("crowd", crowd_labels(layout.crowds), &TravelTime::crowd);
  built.number("entered_s", kMilliseconds, &TravelTime::entered);
  built.number("started_s", kMilliseconds, &TravelTime::started);
  built.number("arrived_s", kMilliseconds, &TravelTime::arrived);
  built.number("travel_time_s", kMilliseconds, &TravelTime::duration);
  built.text("exit", names_of(layout.exits), &TravelTime::exit);
  built.number("due_s", kMilliseconds, &TravelTime::due);
  built.number("entry_wait_s", kMilliseconds, &TravelTime::entry_wait);
  built.floor(layout);
  return built.table;
}

Table crossings(const Simulation& simulation) {
  TableBuilder built(flattened(simulation.crossings()));
  built.text("line", names_of(simulation.layout().lines), &Owned<Crossing>::owner);
  built.number("id", kWhole, &Crossing::id);
  built.number("time_s", kMilliseconds, &Crossing::time);
  built.number("direction", kWhole, [](const Crossing& crossing) { return crossing.rightwards ? 1 : -1; });
  return built.table;
}

Table flows(const Simulation& simulation) {
  TableBuilder built(SeriesRows<FlowSeries>{FlowSeries(simulation)});
  built.text("line", names_of(simulation.layout().lines), &Owned<LineSample>::owner);
  built.number("time_s", kMilliseconds, &LineSample::time);
  built.number("crossed", kWhole, &LineSample::crossed);
  built.number("flow_per_s", 4, &LineSample::flow);
  return built.table;
}

Table areas(const Simulation& simulation) {
  TableBuilder built(SeriesRows<AreaSeries>{AreaSeries(simulation)});
  built.text("area", names_of(simulation.layout().areas), &Owned<AreaSample>::owner);
  built.number("time_s", kMilliseconds, &AreaSample::time);
  built.number("density_per_m2", 4, &AreaSample::density);
  built.number("speed_m_s", 4, &AreaSample::speed);
  return built.table;
}

Table map(const Simulation& simulation) {
  const std::vector<std::string> levels{"A", "B", "C", "D", "E", "F"};
  TableBuilder built(simulation.density_map());
  built.number("x", -1, [](const DensityCell& cell) { return cell.centre.x; });
  built.number("y", -1, [](const DensityCell& cell) { return cell.centre.y; });
  built.number("area_m2", 4, &DensityCell::area);
  built.number("mean_density_per_m2", 5, &DensityCell::mean_density);
  built.number("peak_density_per_m2", 4, &DensityCell::peak_density);
  built.text("mean_level", levels, [](const DensityCell& cell) { return level_of_service(cell.mean_density) - 'A'; });
  built.text("peak_level", levels, [](const DensityCell& cell) { return level_of_service(cell.peak_density) - 'A'; });
  built.number("above_threshold_s", kMilliseconds, &DensityCell::seconds_crowded);
  built.number("peak_pressure_n_m", kWhole, &DensityCell::peak_pressure);
  built.number("dangerous_pressure_s", kMilliseconds, &DensityCell::seconds_dangerous);
  built.number("dangerous_from_s", kMilliseconds, &DensityCell::dangerous_from);
  built.floor(simulation.layout());
  return built.table;
}

bool is_measured(const Simulation& simulation, std::string_view table) {
  const Layout& layout = simulation.layout();
  if (table == "crossings" || table == "flows") return !layout.lines.empty();
  if (table == "areas") return !layout.areas.empty();
  if (table == "map") return layout.has_map;
  return table != "states" || !simulation.state_names().empty();
}

void append_field(std::string& text, const Column& column, size_t row) {
  const double value = column.value(row);
  if (std::isnan(value)) return;
  if (column.labels) {
    text += (*column.labels)[static_cast<size_t>(value)];
  } else if (column.decimals == kWhole) {
    text += fmt::format_int(static_cast<int64_t>(value)).c_str();
  } else if (column.decimals > 0) {
    fmt::format_to(std::back_inserter(text), "{:.{}f}", value, column.decimals);
  } else {
    fmt::format_to(std::back_inserter(text), "{}", value);
  }
}

void write_csv(OutputFile& file, Table table) {
  std::string text;
  for (Column& column : table.columns) {
    text += csv_field(column.name) + ',';
    if (column.labels)
      std::ranges::transform(*column.labels, column.labels->begin(),
                             [](const std::string& label) { return csv_field(label); });
  }
  text.back() = '\n';
  for (size_t row = 0; row < table.rows; ++row) {
    if (text.size() > kMebibyte) file.append(std::exchange(text, {}));
    for (const Column& column : table.columns) {
      append_field(text, column, row);
      text += ',';
    }
    text.back() = '\n';
  }
  file.append(text);
}

}  // namespace

Table make_table(const Simulation& simulation, const std::string& name) {
  constexpr std::array kMakers{remaining, travel_times, crossings, flows, areas, map, states};
  static_assert(kMakers.size() == kTableNames.size());
  return kMakers.at(index_in({kTableNames.begin(), kTableNames.end()}, {name}, "table"))(simulation);
}

void write_tables(const std::filesystem::path& folder, const Simulation& simulation, bool overwrite) {
  make_folder(folder);
  // An earlier run's table that this run does not measure would be taken for this run's.
  std::vector<std::string> names(kTableNames.begin(), kTableNames.end());
  std::erase_if(names, [&](const std::string& name) {
    return !is_measured(simulation, name) && is_foreign_table(folder / (name + ".csv"));
  });
  for (const std::string& name : names) require_free(folder / (name + ".csv"), overwrite, "'overwrite'");
  for (const std::string& name : names) {
    if (is_measured(simulation, name))
      write_whole(folder / (name + ".csv"), [&](OutputFile& file) { write_csv(file, make_table(simulation, name)); });
  }
  for (const std::string& name : names) {
    if (!is_measured(simulation, name)) std::filesystem::remove(folder / (name + ".csv"));
  }
}

}  // namespace crowdsim
