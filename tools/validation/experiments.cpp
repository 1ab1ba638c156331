// These cases replay laboratory runs. Each is a folder with geometry.wkt, start_positions.csv and measured.json.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numbers>

#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

struct Track {
  double enters;
  Position first;
  Position last;
};

std::vector<Track> read_tracks(const fs::path& file) {
  const std::string text = read_text(file);
  CsvReader csv(text, file.string(), {"t_first", "x", "y", "x_last", "y_last"});
  const auto number = [&](const char* name) {
    return csv.number(std::ranges::find(csv.header(), name) - csv.header().begin(), -1e9, 1e9);
  };
  std::vector<Track> tracks;
  while (csv.next_row())
    tracks.push_back({number("t_first"), {number("x"), number("y")}, {number("x_last"), number("y_last")}});
  if (tracks.empty()) csv.refuse("there are no tracks");
  return tracks;
}

/// Tracks are those of heads, which lean over walls. This moves each start to the nearest spot for the body, to 5 cm.
void move_onto_floor(const Scenario& scenario, std::vector<Track>& tracks) {
  constexpr size_t kRings = 10;
  constexpr size_t kTurns = 8;
  constexpr float kLeastClearance = 0.09F;
  std::vector<Position> spots;
  for (const Track& track : tracks) {
    for (size_t ring = 0; ring < kRings; ++ring) {
      for (size_t turn = 0; turn < kTurns; ++turn) {
        const double angle = static_cast<double>(turn) * std::numbers::pi / 4;
        const double radius = 0.05 * static_cast<double>(ring);
        spots.push_back({track.first.x + radius * std::cos(angle), track.first.y + radius * std::sin(angle)});
      }
    }
  }
  const std::vector<double> distances = wall_distances(scenario, spots);
  // Going backwards leaves each track with the first of its spots that is clear.
  for (size_t i = spots.size(); i-- > 0;) {
    if (distances[i] > kLeastClearance) tracks[i / (kRings * kTurns)].first = spots[i];
  }
}

/// Everyone enters when and where their track begins, and leaves across the plan where the tracks of their side end.
void replay(Scenario& scenario, std::vector<Track> tracks) {
  move_onto_floor(scenario, tracks);
  const PlanInfo plan = describe_plan(scenario);
  const Line& line = scenario.lines[0];
  const bool along_x = std::abs(line.to.y - line.from.y) > std::abs(line.to.x - line.from.x);
  const auto axis = along_x ? &Position::x : &Position::y;
  for (const double way : {1.0, -1.0}) {
    Crowd crowd;
    std::vector<double> ends;
    for (const Track& track : tracks) {
      if ((track.last.*axis - line.from.*axis) * way < 0) continue;
      crowd.people.push_back({track.first, track.enters});
      ends.push_back(track.last.*axis);
    }
    if (ends.empty()) continue;
    std::ranges::sort(ends);
    Position low = plan.low;
    Position high = plan.high;
    Position& near_side = way > 0 ? low : high;
    near_side.*axis = ends[ends.size() / 2];
    crowd.goals = {{way > 0 ? "high" : "low"}};
    scenario.exits.push_back({crowd.goals[0], {rectangle(low.x, low.y, high.x, high.y)}});
    scenario.crowds.push_back(std::move(crowd));
  }
}

/// Where the camera saw only part of a waiting crowd, a half circle at 3 per m2 before the opening stands in for it.
void fill_half_circle(Scenario& scenario, uint64_t people, Position behind) {
  const Line& line = scenario.lines[0];
  const Position middle{(line.from.x + line.to.x) / 2, (line.from.y + line.to.y) / 2};
  const double way = behind.y < middle.y ? -1 : 1;
  const double radius = std::sqrt(2 * static_cast<double>(people) / 3 / std::numbers::pi);
  std::vector<Position> arc;
  for (int i = 0; i <= 32; ++i) {
    const double angle = i * std::numbers::pi / 32;
    arc.push_back({middle.x + radius * std::cos(angle), middle.y + way * (0.5 + radius * std::sin(angle))});
  }
  scenario.crowds.clear();
  add_crowd(scenario, "POLYGON (" + ring_of(arc) + ")", people);
}

struct Experiment {
  std::string name;
  bool bottleneck;
  double flow;
  std::vector<std::string> areas{};
  std::vector<AreaSample> measured{};
  Scenario scenario{};
};

Experiment read_experiment(const fs::path& folder) try {
  const Json data = Json::parse(read_text(folder / "measured.json"));
  const std::string name = folder.filename();
  Experiment run{name, name.starts_with("bottleneck"), data.at("flow_10_90_per_s")};
  run.scenario = plan_of(read_text(folder / "geometry.wkt"), {});
  run.scenario.walkable.place = folder / "geometry.wkt";
  const std::array<std::array<double, 2>, 2> line = data.at("line");
  add_line(run.scenario, {line[0][0], line[0][1]}, {line[1][0], line[1][1]});
  for (const auto& [label, area] : data.at("areas").items()) {
    const std::array<double, 4> box = area.at("xmin_ymin_xmax_ymax");
    add_area(run.scenario, rectangle(box[0], box[1], box[2], box[3]));
    run.areas.push_back(label);
    run.measured.push_back({0, area.at("density_per_m2"), area.at("speed_m_s").get<double>()});
  }
  const std::vector<Track> tracks = read_tracks(folder / "start_positions.csv");
  replay(run.scenario, tracks);
  if (run.bottleneck && data.at("people_in_first_frame") < tracks.size())
    fill_half_circle(run.scenario, tracks.size(), tracks[0].first);
  return run;
} catch (const Json::exception& error) {
  throw InputError(folder / "measured.json", error.what());
}

/// Returns 100 if the run locked and 0 if not, the flow, and then the density and speed of each area.
Numbers observe(Simulation& simulation) {
  run_until(simulation, simulation.layout().last_start + 200);
  const Flow flow = steady_flow(simulation.crossings()[0]).value_or(Flow{NAN, 0, 0});
  Numbers numbers{simulation.statistics().finished() ? 0.0 : 100.0, flow.per_second};
  for (size_t area = 0; area < simulation.layout().areas.size(); ++area) {
    const AreaSample mean = simulation.area_mean(area, flow.from, flow.to);
    numbers.insert(numbers.end(), {mean.density, mean.speed});
  }
  return numbers;
}

/// This is a figure that the model is known to miss by more than the tolerance. Its limit lies just beyond the model's
/// error, so that the error cannot grow.
struct KnownError {
  std::string_view experiment;
  std::string_view figure;
  double limit;  ///< It is relative to the measurement, and negative where the model is too low.
};
constexpr std::array<KnownError, 4> kKnownErrors{{{"bottleneck_050_wuppertal2018_040", "front density", -0.33},
                                                  {"bottleneck_050_wuppertal2018_040", "front_wide density", -0.33},
                                                  {"bottleneck_300_hermes2009", "front speed", -0.25},
                                                  {"corridor_uni_uo-100-180-180", "density", 0.33}}};

/// Compares a figure with the measurement. A known error moves the bound on its own side, and shows in the name.
Check compare(const Experiment& run, const std::string& figure, double measured, double reference, const char* unit,
              const char* group = "") {
  for (const KnownError& known : kKnownErrors) {
    if (known.experiment != run.name || known.figure != figure) continue;
    Check check = between(fmt::format("{} (known error: too {})", figure, known.limit < 0 ? "low" : "high"), measured,
                          (1 + std::min(known.limit, -kTolerance)) * reference,
                          (1 + std::max(known.limit, kTolerance)) * reference, unit);
    check.reference = reference;
    check.group = group;
    return check;
  }
  return close_to(figure, measured, reference, unit, group);
}

/// A bottleneck sets the flow, so there the flow is tested too. In a corridor the replay imposes it.
Checks judge(const Experiment& run, const Numbers& means) {
  Checks checks;
  if (run.bottleneck) checks.push_back(compare(run, "flow", means[1], run.flow, "1/s"));
  for (size_t area = 0; area < run.areas.size(); ++area) {
    const std::string label = run.areas.size() > 1 ? run.areas[area] + ' ' : "";
    const AreaSample real = run.measured[area];
    checks.push_back(compare(run, label + "speed", means[3 + 2 * area], real.speed, "m/s",
                             run.bottleneck ? "" : "Experiments' speeds"));
    checks.push_back(compare(run, label + "density", means[2 + 2 * area], real.density, "1/m2"));
  }
  checks.push_back(between("runs that lock", means[0], 0, 0, "%"));
  return checks;
}

}  // namespace

void add_experiments(Suite& suite, const Options& options) {
  if (options.data.empty()) {
    suite.skipped.emplace_back("Experiments: --data names the folder that holds them");
    return;
  }
  const fs::path root = options.data / "experiments";
  std::error_code ignored;
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(root, ignored)) {
    if (fs::exists(entry.path() / "measured.json", ignored)) folders.push_back(entry.path());
  }
  if (folders.empty())
    return suite.skipped.push_back(
        fmt::format("Experiments: there are none in {}; --data names the folder", root.string()));
  std::ranges::sort(folders);
  for (const fs::path& folder : folders) {
    const Experiment run = read_experiment(folder);
    const auto judge_run = [=](const Runs& means) { return judge(run, means[0]); };
    // A few runs of dense counterflow nearly lock, so that a mean of 40 still varies by 4 %.
    const bool counterflow = run.scenario.exits.size() > 1;
    suite.cases.push_back({"Experiment " + run.name, 4, {{run.scenario, observe}}, judge_run, counterflow ? 200 : 10});
  }
}

}  // namespace crowdsim::validation
