#include "tools/study/outcome.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "sim/core/text.h"

namespace crowdsim::study {
namespace {

constexpr std::array kStatusNames{"cleared", "until", "stalled", "refused", "failed"};

std::vector<double> curve_of(const std::vector<uint32_t>& arrivals, size_t people) {
  std::vector<double> curve;
  for (size_t part = 0; part <= kCurveParts; ++part) {
    const size_t count = std::max<size_t>((people * part + kCurveParts - 1) / kCurveParts, 1);
    if (count <= arrivals.size()) curve.push_back(std::round(100 * seconds_at(arrivals[count - 1])) / 100);
  }
  return curve;
}

}  // namespace

Overrides Job::applied_to(Overrides overrides) const {
  overrides.seed = seed;
  for (const auto& [name, value] : choice) {
    if (name == "agents") {
      overrides.agents = static_cast<uint64_t>(value);
    } else {
      overrides.settings[name] = value;
    }
  }
  return overrides;
}

std::vector<Job> jobs_for(const std::vector<Choice>& choices, uint64_t first_seed, size_t runs) {
  std::vector<Job> jobs;
  for (const Choice& choice : choices) {
    for (size_t run = 0; run < runs; ++run) jobs.push_back({choice, first_seed + run});
  }
  return jobs;
}

double Outcome::result(const std::string& name) const {
  const auto found = std::ranges::find(results, name, &std::pair<std::string, double>::first);
  return found == results.end() ? NAN : found->second;
}

const char* Outcome::status_name() const { return kStatusNames.at(static_cast<size_t>(status)); }

Outcome outcome_of(const Job& job, Simulation& simulation, bool stalled) {
  using enum Outcome::Status;
  const Layout& layout = simulation.layout();
  const Statistics end = simulation.statistics();
  std::vector<uint32_t> arrivals;
  uint64_t sum = 0;
  for (const Arrival& arrival : simulation.take_arrivals()) sum += arrivals.emplace_back(arrival.step);

  Outcome outcome{job, end.finished() ? kCleared : stalled ? kStalled : kUntil, "", hash_text(simulation.state_hash())};
  outcome.curve = curve_of(arrivals, layout.people);
  outcome.results = {
      {kClearTime, end.finished() ? end.time() : NAN},
      {"mean_arrival_s",
       arrivals.empty() || !end.finished() ? NAN : seconds_at(sum) / static_cast<double>(arrivals.size())},
      {"time_s", end.time()},
      {"spawned", end.spawned},
      {"arrived", end.arrived},
      {"remaining", end.remaining}};
  for (size_t i = 0; i < end.exits.size(); ++i)
    outcome.results.emplace_back("exit:" + layout.exits[i].name, end.exits[i]);
  auto line = layout.lines.begin();
  for (const std::vector<Crossing>& crossings : simulation.crossings())
    outcome.results.emplace_back("flow:" + line++->name, steady_flow(crossings).value_or(Flow{NAN, 0, 0}).per_second);
  if (layout.entering_later > 0) outcome.results.emplace_back("mean_entry_wait_s", entry_waits(simulation).mean);
  return outcome;
}

void to_json(Json& json, const Job& job) { json = {{"seed", job.seed}, {"choice", job.choice}}; }

void from_json(const Json& json, Job& job) { job = {json.at("choice").get<Choice>(), json.at("seed").get<uint64_t>()}; }

void to_json(Json& json, const Outcome& outcome) {
  json = outcome.job;
  json.update({{"status", outcome.status_name()},
               {"error", outcome.error},
               {"state_hash", outcome.hash},
               {"results", Json::object()},
               {"curve", outcome.curve}});
  // The names are known to differ, and adding each by name would search all before it.
  auto& results = json["results"].get_ref<Json::object_t&>();
  for (const auto& [name, value] : outcome.results) results.emplace_back(name, value);
}

void from_json(const Json& json, Outcome& outcome) {
  const uint32_t status =
      index_in({kStatusNames.begin(), kStatusNames.end()}, {json.at("status").get<std::string>()}, "status");
  outcome = {json.get<Job>(), static_cast<Outcome::Status>(status), json.at("error").get<std::string>(),
             json.at("state_hash").get<std::string>()};
  json.at("curve").get_to(outcome.curve);
  for (const auto& [name, value] : json.at("results").items())
    outcome.results.emplace_back(name, value.is_null() ? NAN : value.get<double>());
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace crowdsim::study
