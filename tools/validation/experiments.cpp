// These cases replay laboratory runs. Each is a folder with geometry.wkt, start_positions.csv and measured.json.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numbers>
#include <ranges>

#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// The default model was fitted to these runs. Any other is held out.
constexpr std::array kFittedRuns{"bottleneck_050_wuppertal2018_040",
                                 "bottleneck_050_wuppertal2018_250",
                                 "bottleneck_300_hermes2009",
                                 "circle_antipode_64_0",
                                 "corner_300",
                                 "corner_eo-240-150-240",
                                 "corridor_bi_bo-360-090-090",
                                 "corridor_bi_bo-360-160-160",
                                 "corridor_bi_bot-300-100-100",
                                 "corridor_bi_bot-360-250-250",
                                 "corridor_uni_uo-050-180-180",
                                 "corridor_uni_uo-145-240-240",
                                 "corridor_uni_uo-180-180-070",
                                 "corridor_uni_uo-180-180-180",
                                 "corridor_uni_uo-240-240-160",
                                 "corridor_uni_uo-300-300-300",
                                 "tjunction_240_120_240"};

struct Track {
  double enters;
  Position first;
  Position last;
  std::string goal;  ///< It names exits, with '|' between them. Empty means any.
};

std::vector<Track> read_tracks(const fs::path& file) {
  const std::string text = read_text(file);
  CsvReader csv(text, file.string(), {"t_first", "x", "y", "x_last", "y_last"});
  const auto column = [&](const char* name) {
    return static_cast<size_t>(std::ranges::find(csv.header(), name) - csv.header().begin());
  };
  const auto number = [&](const char* name) { return csv.number(column(name), -1e9, 1e9); };
  std::vector<Track> tracks;
  while (csv.next_row()) {
    tracks.push_back({number("t_first"),
                      {number("x"), number("y")},
                      {number("x_last"), number("y_last")},
                      column("goal") < csv.header().size() ? csv.fields()[column("goal")] : ""});
  }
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

/// Where a run names no exits, people leave across the plan where the tracks of their side end.
void infer_exits(Scenario& scenario, std::vector<Track>& tracks) {
  const PlanInfo plan = describe_plan(scenario);
  const Line& line = scenario.lines[0];
  const bool along_x = std::abs(line.to.y - line.from.y) > std::abs(line.to.x - line.from.x);
  const auto axis = along_x ? &Position::x : &Position::y;
  for (const double way : {1.0, -1.0}) {
    const std::string name = way > 0 ? "high" : "low";
    Numbers ends;
    for (Track& track : tracks) {
      if ((track.last.*axis - line.from.*axis) * way < 0) continue;
      track.goal = name;
      ends.push_back(track.last.*axis);
    }
    if (ends.empty()) continue;
    Position low = plan.low;
    Position high = plan.high;
    Position& near_side = way > 0 ? low : high;
    near_side.*axis = percentile(ends, 0.5);
    scenario.exits.push_back({{name}, {rectangle(low.x, low.y, high.x, high.y)}});
  }
}

/// Everyone enters when and where their track begins. Those with the same goal form a crowd.
void replay(Scenario& scenario, const std::vector<Track>& tracks) {
  std::map<std::string, Crowd> crowds;
  for (const Track& track : tracks) crowds[track.goal].people.push_back({track.first, track.enters});
  for (auto& [goal, crowd] : crowds) {
    for (const auto name : std::views::split(goal, '|')) crowd.goals.push_back({std::string(name.begin(), name.end())});
    scenario.crowds.push_back(std::move(crowd));
  }
}

std::string box_of(const std::array<double, 4>& box) { return rectangle(box[0], box[1], box[2], box[3]); }

/// Replays a run with a counting line and areas. A bottleneck sets the flow; elsewhere the replay imposes it, and only
/// a jam can lower it.
Case stream_case(const std::string& name, const Json& data, Scenario scenario, std::vector<Track> tracks) {
  const std::array<std::array<double, 2>, 2> line = data.at("line");
  add_line(scenario, {line[0][0], line[0][1]}, {line[1][0], line[1][1]});
  std::vector<std::pair<std::string, AreaSample>> areas;
  for (const auto& [label, area] : data.at("areas").items()) {
    add_area(scenario, box_of(area.at("xmin_ymin_xmax_ymax")));
    // Heads sway and simulated people do not, so the speed over 2 s is the fairer one.
    areas.emplace_back(
        data.at("areas").size() > 1 ? label + ' ' : "",
        AreaSample{0, area.at("density_per_m2"), area.value("speed_over_2_s_m_s", area.at("speed_m_s").get<double>())});
  }
  move_onto_floor(scenario, tracks);
  if (const auto exits = data.find("exits_xmin_ymin_xmax_ymax"); exits != data.end()) {
    for (const auto& [label, box] : exits->items()) scenario.exits.push_back({{label}, {box_of(box)}});
  } else {
    infer_exits(scenario, tracks);
  }
  // Before a wide bottleneck the camera saw only part of the waiting crowd.
  if (name.starts_with("bottleneck") && data.at("people_in_first_frame") < tracks.size()) {
    add_half_circle(scenario, tracks.size(), tracks[0].first.y < line[0][1] ? -1 : 1);
  } else {
    replay(scenario, tracks);
  }
  // Participants were told to pass the bottleneck, though some plans leave a way round its barriers.
  if (name.starts_with("bottleneck")) scenario.avoid_jams = 0;
  if (data.at("note").get<std::string>().find("Hermes") != std::string::npos || name.ends_with("hermes2009")) {
    for (Crowd& crowd : scenario.crowds) crowd.speed = kHermesSpeed;
  }
  const double flow = data.at("flow_10_90_per_s");
  const auto judge = [=](const Runs& runs) {
    const Numbers& means = runs[0];
    Checks checks{close_to("flow", means[1], flow, "1/s", "Experiments")};
    for (size_t i = 0; i < areas.size(); ++i) {
      const auto& [label, real] = areas[i];
      checks.push_back(close_to(label + "density", means[2 + 2 * i], real.density, "1/m2", "Experiments"));
      checks.push_back(close_to(label + "speed", means[3 + 2 * i], real.speed, "m/s", "Experiments"));
    }
    checks.push_back(between("runs that lock", means[0], 0, 0, "%"));
    return checks;
  };
  return {name, 3, {{scenario, flow_and_areas}}, judge, scenario.exits.size() > 1 ? 40 : 10};
}

/// People hurry from a circle to its opposite point. Their free speed was not measured, so their time is only noted.
Case circle_case(const std::string& name, const Json& data, Scenario scenario, const std::vector<Track>& tracks) {
  constexpr double kUntimed = 0.5;  // The first and the last so many metres do not count.
  Crowd& crowd = scenario.crowds.emplace_back();
  crowd.speed = Distribution::normal(2.4, 0.3, 1.5, 3.3);
  for (const Track& track : tracks) crowd.people.push_back({.position = track.first, .destination = track.last});
  const auto observe = [tracks](Simulation& simulation) {
    Numbers times(tracks.size());
    Numbers lengths(tracks.size());
    Numbers sides(tracks.size());
    run_until(simulation, 60, [&] {
      for (const Person& person : simulation.people()) {
        const Track& track = tracks[person.id - 1];
        const auto [x, y] = person.position;
        if (std::min(distance(person.position, track.first), distance(person.position, track.last)) < kUntimed)
          continue;
        times[person.id - 1] += simulation.layout().interval;
        lengths[person.id - 1] += distance(person.velocity, {}) * simulation.layout().interval;
        sides[person.id - 1] +=
            (x - track.first.x) * (track.last.y - track.first.y) - (y - track.first.y) * (track.last.x - track.first.x);
      }
    });
    for (double& side : sides) side = side > 0 ? 100 : 0;
    return Numbers{simulation.statistics().finished() ? 0.0 : 100.0, mean_of(lengths), mean_of(sides), mean_of(times)};
  };
  const double length = data.at("route_length_m");
  const double right = 100 * data.at("share_passing_right").get<double>();
  const double time = data.at("travel_time_s");
  const auto judge = [=](const Runs& runs) {
    Checks checks{close_to("length of the way", runs[0][1], length, "m"),
                  noted("pass the middle on the right", runs[0][2], "%"), noted("time", runs[0][3], "s"),
                  between("runs that lock", runs[0][0], 0, 0, "%")};
    checks[1].reference = right;
    checks[2].reference = time;
    return checks;
  };
  return {name, 3, {{scenario, observe}}, judge};
}

Case read_experiment(const fs::path& folder) try {
  const Json data = Json::parse(read_text(folder / "measured.json"));
  const std::string name = folder.filename();
  Scenario scenario = plan_of(read_text(folder / "geometry.wkt"), {});
  scenario.walkable.place = folder / "geometry.wkt";
  const std::vector<Track> tracks = read_tracks(folder / "start_positions.csv");
  Case test = data.contains("route_length_m") ? circle_case(name, data, scenario, tracks)
                                              : stream_case(name, data, scenario, tracks);
  test.name = "Experiment " + name;
  test.fitted = std::ranges::count(kFittedRuns, name) > 0;
  return test;
} catch (const Json::exception& error) {
  throw InputError(folder / "measured.json", error.what());
}

}  // namespace

void add_experiments(Suite& suite, const Options& options) {
  if (options.data.empty()) {
    suite.skipped.emplace_back("Experiments: --data names the folder that holds them");
    return;
  }
  std::error_code ignored;
  std::vector<fs::path> folders;
  for (const char* root : {"experiments", "experiments-2"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(options.data / root, ignored)) {
      if (fs::exists(entry.path() / "measured.json", ignored)) folders.push_back(entry.path());
    }
  }
  if (folders.empty())
    return suite.skipped.push_back(fmt::format("Experiments: there are none in {}; --data names the folder",
                                               (options.data / "experiments").string()));
  std::ranges::sort(folders, {}, &fs::path::filename);
  for (const fs::path& folder : folders) suite.cases.push_back(read_experiment(folder));
}

}  // namespace crowdsim::validation
