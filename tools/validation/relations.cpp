// These cases compare with tables of measured means, for which no tracks are at hand.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

namespace fs = std::filesystem;

/// This is one row of a table, by the names of its columns.
struct Row {
  std::map<std::string, std::string> words;
  std::map<std::string, double> numbers;
};
using Rows = std::vector<Row>;

/// Reads the named columns, whose names lack the last unit as CsvReader's do. An empty number is 0.
Rows read_rows(const fs::path& file, const std::vector<std::string>& words, const std::vector<std::string>& numbers) {
  const std::string text = read_text(file);
  CsvReader csv(text, file.string(), {});
  const auto column = [&](const std::string& name) {
    const auto found = std::ranges::find(csv.header(), name);
    if (found == csv.header().end()) csv.refuse(fmt::format("the column '{}' is missing", name));
    return static_cast<size_t>(found - csv.header().begin());
  };
  Rows rows;
  while (csv.next_row()) {
    Row& row = rows.emplace_back();
    for (const std::string& name : words) row.words[name] = csv.fields()[column(name)];
    for (const std::string& name : numbers)
      row.numbers[name] = csv.fields()[column(name)].empty() ? 0 : csv.number(column(name), 0, 1e4);
  }
  if (rows.empty()) csv.refuse("there are no rows");
  return rows;
}

/// The participants' free speed is taken to be that of a series' fastest run, and to vary as in the Hermes runs.
Distribution free_speed_of(const Rows& rows, const std::string& column) {
  double fastest = 0;
  for (const Row& row : rows) fastest = std::max(fastest, row.numbers.at(column));
  const double scale = fastest / (kHermesSpeed.mean - kHermesSpeed.sd / 2);
  return Distribution::normal(scale * kHermesSpeed.mean, scale * kHermesSpeed.sd, scale * kHermesSpeed.min,
                              scale * kHermesSpeed.max);
}

Check compared(std::string name, double measured, double reference, std::string unit) {
  Check check = noted(std::move(name), measured, std::move(unit));
  check.reference = reference;
  return check;
}

/// A periodic corridor at each run's density stands in for the run. A width of 0 means single file, with a density for
/// each metre. Near a standstill an error in percent says little, so the bound is on the mean error in m/s.
Case speed_series(const std::string& name, const Rows& rows, bool two_ways, const Distribution& free_speed) {
  constexpr double kLength = 16;
  Case test{"Relation " + name, 1, {}, [=](const Runs& speeds) {
              Checks checks;
              Numbers errors;
              for (size_t i = 0; i < rows.size(); ++i) {
                const double real = rows[i].numbers.at("speed");
                checks.push_back(compared(fmt::format("speed at a density of {}", rows[i].numbers.at("density")),
                                          speeds[i][0], real, "m/s"));
                errors.push_back(std::abs(speeds[i][0] - real));
              }
              checks.push_back(between("mean error of speed", mean_of(errors), -HUGE_VAL, 0.15, "m/s"));
              return checks;
            }};
  for (const Row& row : rows) {
    const double width = row.numbers.at("width");
    const double density = row.numbers.at("density");
    const auto people = std::max(1L, std::lround(density * kLength * (width > 0 ? width : 1)));
    Scenario scenario = width > 0 ? periodic_corridor(kLength, width)
                                  : single_file(static_cast<double>(people) / density, static_cast<int>(people));
    if (width > 0 && !two_ways) add_crowd(scenario, scenario.walkable.value, people).direction = {1, 0};
    if (two_ways) {
      add_crowd(scenario, scenario.walkable.value, people / 2).direction = {1, 0};
      add_crowd(scenario, scenario.walkable.value, people - people / 2).direction = {-1, 0};
    }
    for (Crowd& crowd : scenario.crowds) crowd.speed = free_speed;
    test.trials.push_back(
        {scenario, [](Simulation& simulation) { return Numbers{forward_speed(simulation, 15, 35)}; }});
  }
  return test;
}

void add_speed_series(Suite& suite, const fs::path& file) {
  std::map<std::string, Rows> series;
  for (const Row& row : read_rows(file, {"series", "run"}, {"width", "density", "speed"})) {
    // Before a merge people wait for the other stream, which no corridor shows. The experiments replay that.
    const std::string& name = row.words.at("series");
    if (name != "tjunction" || row.words.at("run").ends_with("id_1")) series[name].push_back(row);
  }
  for (const auto& [name, rows] : series) {
    // No run at the junction was sparse enough to show the free speed, which is known for the Hermes runs.
    const Distribution free_speed = name == "tjunction" ? kHermesSpeed : free_speed_of(rows, "speed");
    suite.cases.push_back(speed_series(name, rows, name.starts_with("counterflow"), free_speed));
    suite.cases.back().fitted = name.starts_with("single_file");
  }
}

/// Returns the mean speed in a file, and the standard deviation of one person's speed from second to second.
Numbers speed_and_waves(Simulation& simulation) {
  run_until(simulation, 20);
  std::vector<Numbers> speeds(simulation.people().size());
  run_until(simulation, 80, [&] {
    for (const Person& person : simulation.people()) speeds[person.id - 1].push_back(person.velocity.x);
  });
  Numbers means;
  Numbers variances;
  for (const Numbers& own : speeds) {
    means.push_back(mean_of(own));
    for (const double speed : own) variances.push_back((speed - means.back()) * (speed - means.back()));
  }
  return {mean_of(means), std::sqrt(mean_of(variances))};
}

void add_oval(Suite& suite, const fs::path& file) {
  const Rows rows = read_rows(file, {}, {"people", "length", "speed", "speed_sd_over_time"});
  Case test{
      "Relation oval",
      2,
      {},
      [=](const Runs& runs) {
        Checks checks;
        for (size_t i = 0; i < rows.size(); ++i) {
          const auto& real = rows[i].numbers;
          checks.push_back(
              compared(fmt::format("speed of {}", real.at("people")), runs[i][0], real.at("speed"), "m/s"));
          checks.push_back(compared(fmt::format("its variation among {}", real.at("people")), runs[i][1],
                                    real.at("speed_sd_over_time"), "m/s"));
        }
        const double waves = rows.back().numbers.at("speed_sd_over_time");
        checks.push_back(between("stop-and-go waves in the densest", runs.back()[1], waves / 1.5, waves * 1.5, "m/s"));
        return checks;
      },
      10,
      true};
  for (const Row& row : rows) {
    Scenario scenario = single_file(row.numbers.at("length"), static_cast<int>(row.numbers.at("people")));
    scenario.crowds[0].speed = free_speed_of(rows, "speed");
    test.trials.push_back({scenario, speed_and_waves});
  }
  suite.cases.push_back(test);
}

/// Adds a trial for each row, which compares the flow, and the density and speed in one area, with three columns.
void add_bottlenecks(Suite& suite, const std::string& name, const Rows& rows, const std::array<std::string, 2>& columns,
                     const std::function<std::pair<std::string, Scenario>(const Row&)>& set_up) {
  for (const Row& row : rows) {
    const auto [label, scenario] = set_up(row);
    const auto judge = [=, real = row.numbers](const Runs& runs) {
      return Checks{close_to("flow", runs[0][1], real.at("flow_per"), "1/s"),
                    compared("density", runs[0][2], real.at(columns[0]), "1/m2"),
                    compared("speed", runs[0][3], real.at(columns[1]), "m/s")};
    };
    suite.cases.push_back({fmt::format("Relation {} {}", name, label), 3, {{scenario, flow_and_areas}}, judge});
  }
}

void add_wide_bottlenecks(Suite& suite, const fs::path& file) {
  const Rows rows = read_rows(file, {}, {"width", "people", "flow_per", "density_before_per_m2", "speed_before"});
  add_bottlenecks(suite, "bottleneck", rows, {"density_before_per_m2", "speed_before"}, [](const Row& row) {
    const double half = row.numbers.at("width") / 2;
    Scenario scenario = plan_of(
        joined({rectangle(-10, -11.5, 10, -0.5), rectangle(-half, -0.5, half, 0.5), rectangle(-10, 0.5, 10, 8)}),
        {rectangle(-10, 6, 10, 8)});
    add_line(scenario, {-half, 0}, {half, 0});
    add_area(scenario, rectangle(-1.4, -2.6, 1.4, -0.6));
    const auto people = static_cast<uint64_t>(row.numbers.at("people"));
    add_half_circle(scenario, people, -1.0).speed = kHermesSpeed;
    return std::pair{fmt::format("{:.1f} m", 2 * half), scenario};
  });
}

void add_entrances(Suite& suite, const fs::path& file) {
  const Rows rows =
      read_rows(file, {"run", "motivation"}, {"corridor_width", "people", "flow_per", "density_per_m2", "speed"});
  add_bottlenecks(suite, "entrance", rows, {"density_per_m2", "speed"}, [](const Row& row) {
    const double half = row.numbers.at("corridor_width") / 2;
    const double people = row.numbers.at("people");
    const double depth = 0.5 + people / (2 * half) / 2.5;
    Scenario scenario = plan_of(joined({rectangle(-half, 0, half, std::max(depth, 3.0)),
                                        rectangle(-0.25, -1.1, 0.25, 0), rectangle(-3, -4, 3, -1.1)}),
                                {rectangle(-3, -4, 3, -3)});
    add_line(scenario, {-0.25, -0.5}, {0.25, -0.5});
    add_area(scenario, rectangle(-half, 0.5, half, 2.5));
    add_crowd(scenario, rectangle(-half, 0.5, half, depth), static_cast<uint64_t>(people)).urgency =
        row.words.at("motivation") == "high" ? kKeen : 0;
    return std::pair{fmt::format("{}, {} motivation", row.words.at("run"), row.words.at("motivation")), scenario};
  });
}

/// A festival crowd strolls both ways. Those who stand are left out of the measured speed.
void add_field_clips(Suite& suite, const fs::path& file) {
  Rows rows = read_rows(file, {}, {"density_per_m2", "speed_of_walkers"});
  for (Row& row : rows)
    row.numbers = {
        {"width", 3.5}, {"density", row.numbers.at("density_per_m2")}, {"speed", row.numbers.at("speed_of_walkers")}};
  suite.cases.push_back(speed_series("festival", rows, true, free_speed_of(rows, "speed")));
}

}  // namespace

void add_relations(Suite& suite, const Options& options) {
  using Reader = void (*)(Suite&, const fs::path&);
  constexpr std::array<std::pair<const char*, Reader>, 5> kTables{{{"speed_density_runs.csv", add_speed_series},
                                                                   {"single_file_oval.csv", add_oval},
                                                                   {"wide_bottlenecks.csv", add_wide_bottlenecks},
                                                                   {"entrance_motivation.csv", add_entrances},
                                                                   {"lyon_2022_field.csv", add_field_clips}}};
  std::vector<std::string> missing;
  for (const auto& [name, add] : kTables) {
    const fs::path file = options.data / "relations" / name;
    if (std::error_code ignored; options.data.empty() || !fs::exists(file, ignored)) {
      missing.emplace_back(name);
    } else {
      add(suite, file);
    }
  }
  if (!missing.empty())
    suite.skipped.push_back(
        fmt::format("Relations: --data names no folder with {} in 'relations'", fmt::join(missing, ", ")));
}

}  // namespace crowdsim::validation
