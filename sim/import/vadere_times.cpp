// This file reads Vadere's distributions of time, with the keys of 2.4 and later or those of earlier releases.
#include <fmt/format.h>

#include <algorithm>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/vadere.h"

namespace crowdsim {
namespace {

struct Interval {
  double mean;
  bool constant;
};

Interval interval_of(const JsonValue& parameters, const std::string& type) {
  const auto is = [&](const char* word) { return lower_case(type).find(word) != std::string::npos; };
  if (parameters.raw().is_array() && !parameters.raw().empty()) {
    const double first = parameters.items()[0].number(0, kLatestTime);
    return {is("poisson") ? 1 / std::max(first, 1e-7) : first, type.empty() || is("constant")};
  }
  if (const JsonValue every = parameters["updateFrequency"]) return {every.number(0, kLatestTime), true};
  if (const JsonValue mean = parameters["mean"]) return {mean.number(0, kLatestTime), false};
  if (const JsonValue rate = parameters["numberPedsPerSecond"]) return {1 / rate.number(1e-7, 1e6), false};
  parameters.refuse(
      fmt::format("the distribution {} is not understood; use a constant, normal, Poisson or exponential one",
                  in_quotes(type.substr(type.rfind('.') + 1))));
}

VadereSchedule one_batch(double at, double count) {
  return {fmt::format("batches = [{{ at = {}, count = {} }}]\n", at, count), at == 0 ? count : 0};
}

VadereSchedule time_series(const JsonValue& series, double start, double end, double most) {
  const double length = series["intervalLength"].number(0.001, kLatestTime);
  std::string keys = "batches = [\n";
  double at = start;
  for (const JsonValue& count : series["spawnsPerInterval"].items()) {
    const double people = std::min(std::floor(count.number(0, 1e9)), most);
    if (at <= end) keys += fmt::format("  {{ at = {}, count = {}, over = {} }},\n", at, people, length);
    most -= people;
    at += length;
  }
  return {keys + "]\n"};
}

}  // namespace

std::optional<VadereSchedule> vadere_schedule(const JsonValue& source, double finish) {
  const JsonValue spawner = source["spawner"];
  const auto value = [&](const char* key, const char* earlier) { return spawner ? spawner[key] : source[earlier]; };
  const JsonValue distribution = value("distribution", "distributionParameters");
  const double start =
      std::max(distribution["spawnTime"].number_or(value("constraintsTimeStart", "startTime").number_or(0)), 0.0);
  const double end = std::min(value("constraintsTimeEnd", "endTime").number_or(start), finish);
  const double limit = std::floor(value("constraintsElementsMax", "maxSpawnNumberTotal").number_or(-1));
  const double most = limit < 0 ? 1e12 : limit;
  const double count = std::min(std::floor(value("eventElementCount", "spawnNumber").number_or(1)), most);
  if (start > finish) return {};
  if (distribution["spawnsPerInterval"]) return time_series(distribution, start, end, most);
  if (count <= 0) return {};
  if (end <= start || count == most || distribution["spawnTime"]) return one_batch(start, count);
  const auto [mean, constant] =
      source["spawnDelay"]
          ? Interval{source["spawnDelay"].number(), true}
          : interval_of(distribution, (spawner ? distribution["type"] : source["interSpawnTimeDistribution"]).text());
  if (mean <= 0) distribution.refuse("the time between two events must be above 0");
  const double events = std::floor((end - start) / mean + 1e-9) + 1;
  if (!constant || mean < 0.1 || events > 100'000) {
    return VadereSchedule{fmt::format("rate = {:.9g}\nfrom = {}\nuntil = {}\n{}{}", count / mean, start, end,
                                      limit < 0 ? "" : fmt::format("count = {}\n", limit),
                                      constant ? "arrivals = \"even\"\n" : "")};
  }
  if (events == 1) return one_batch(start, count);
  const double whole = std::min(events, std::floor(most / count));
  const double rest = whole < events ? most - whole * count : 0;
  return VadereSchedule{
      fmt::format("batches = [{{ at = {}, count = {}, every = {}, times = {} }}{}]\n", start, count, mean, whole,
                  rest > 0 ? fmt::format(", {{ at = {}, count = {} }}", start + whole * mean, rest) : "")};
}

std::string vadere_wait(const JsonValue& target) {
  const JsonValue waiter = target["waiter"];
  if (!waiter) return target["waitingTime"].number_or(0) > 0 ? fmt::to_string(target["waitingTime"].number()) : "";
  const JsonValue distribution = waiter["distribution"];
  if (!waiter["enabled"].flag_or(false) || !distribution) return "";
  const auto [mean, constant] = interval_of(distribution, distribution["type"].text());
  if (mean <= 0) return "";
  const double sd = distribution["sd"].number_or(-1);
  if (constant || sd == 0) return fmt::to_string(mean);
  if (sd > 0) return fmt::format("{{ mean = {}, sd = {} }}", mean, sd);
  return fmt::format("{{ distribution = \"exponential\", mean = {} }}", mean);
}

}  // namespace crowdsim
