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
  bool normal = false;
};

Interval interval_of(const JsonValue& parameters, const std::string& type) {
  const auto is = [&](const char* word) { return lower_case(type).find(word) != std::string::npos; };
  if (parameters.raw().is_array() && !parameters.raw().empty()) {
    const double first = parameters.items()[0].number(0, kLatestTime);
    return {is("poisson") ? 1 / std::max(first, 1e-7) : first, type.empty() || is("constant"), is("normal")};
  }
  if (const JsonValue every = parameters["updateFrequency"]) return {every.number(0, kLatestTime), true};
  if (const JsonValue mean = parameters["mean"]) {
    return {mean.number(0, kLatestTime), parameters["sd"].number_or(-1) == 0, parameters["sd"].number_or(0) > 0};
  }
  if (const JsonValue rate = parameters["numberPedsPerSecond"]) return {1 / rate.number(1e-7, 1e6), false};
  parameters.refuse(
      fmt::format("the distribution {} is not understood; use a constant, normal, Poisson or exponential one",
                  in_quotes(type.substr(type.rfind('.') + 1))));
}

/// A spawner counts groups, and a schedule counts people.
class Spawner {
 public:
  Spawner(JsonValue source, double finish, double group_size)
      : source_(std::move(source)),
        distribution_(value("distribution", "distributionParameters")),
        size_(group_size),
        start_(std::max(distribution_["spawnTime"].number_or(value("constraintsTimeStart", "startTime").number_or(0)),
                        0.0)),
        end_(std::min(value("constraintsTimeEnd", "endTime").number_or(start_), finish)),
        limit_(std::floor(value("constraintsElementsMax", "maxSpawnNumberTotal").number_or(-1))),
        most_(limit_ < 0 ? 1e12 : std::ceil(limit_ / size_)),  // The limit counts people, but cuts no group in two.
        count_(std::min(std::floor(value("eventElementCount", "spawnNumber").number_or(1)), most_)) {
    if (distribution_["spawnTime"]) end_ = std::min(start_, finish);
  }

  [[nodiscard]] std::optional<VadereSchedule> schedule() const {
    if (end_ < start_ || count_ <= 0) return {};
    if (distribution_["spawnsPerInterval"]) return time_series();
    if (end_ == start_ || count_ == most_) return one_batch();
    const JsonValue type = source_["spawner"] ? distribution_["type"] : source_["interSpawnTimeDistribution"];
    const Interval interval = source_["spawnDelay"] ? Interval{source_["spawnDelay"].number(), true}
                                                    : interval_of(distribution_, type.text());
    if (interval.mean <= 0) distribution_.refuse("the time between two events must be above 0");
    const double events = std::floor((end_ - start_) / interval.mean + 1e-9) + 1;
    if (!interval.constant || interval.mean < 0.1 || events > 100'000) return at_a_rate(interval);
    if (events == 1) return one_batch();
    const double whole = std::min(events, std::floor(most_ / count_));
    const double rest = whole < events ? most_ - whole * count_ : 0;
    const std::string last =
        rest > 0 ? fmt::format(", {{ at = {}, count = {} }}", start_ + whole * interval.mean, people(rest)) : "";
    return VadereSchedule{fmt::format("batches = [{{ at = {}, count = {}, every = {}, times = {} }}{}]\n{}", start_,
                                      people(count_), interval.mean, whole, last, total(whole * count_ + rest))};
  }

 private:
  [[nodiscard]] JsonValue value(const char* key, const char* earlier) const {
    return source_["spawner"] ? source_["spawner"][key] : source_[earlier];
  }

  [[nodiscard]] double people(double groups) const { return std::round(groups * size_); }

  /// Batches are whole people, and their rounding must not add up.
  [[nodiscard]] std::string total(double groups) const {
    return size_ == std::round(size_) ? "" : fmt::format("total = {}\n", people(groups));
  }

  [[nodiscard]] VadereSchedule one_batch() const {
    return {fmt::format("batches = [{{ at = {}, count = {} }}]\n", start_, people(count_)),
            start_ == 0 ? people(count_) : 0};
  }

  [[nodiscard]] VadereSchedule at_a_rate(const Interval& interval) const {
    return {
        fmt::format("rate = {:.9g}\nfrom = {}\nuntil = {}\n{}{}", count_ * size_ / interval.mean, start_, end_,
                    limit_ < 0 ? "" : fmt::format("count = {}\n", people(most_)),
                    interval.constant ? "arrivals = \"even\"\n" : ""),
        0,
        interval.normal || (!interval.constant && count_ > 1) ? "come one by one at random, at their mean rate" : ""};
  }

  /// Its intervals count from time 0, each has its events evenly spread, and the last goes on until the end.
  [[nodiscard]] std::optional<VadereSchedule> time_series() const {
    const double length = distribution_["intervalLength"].number(0.001, kLatestTime);
    const std::vector<JsonValue> events = distribution_["spawnsPerInterval"].items();
    if (end_ == start_) return one_batch();
    std::string batches;
    double sum = 0;
    for (size_t i = 0; i < events.size(); ++i) {
      const double from = std::max(static_cast<double>(i) * length, start_);
      const double until = i + 1 == events.size() ? end_ : std::min(static_cast<double>(i + 1) * length, end_);
      const double rate = count_ * std::floor(events[i].number(0, 1e9)) / length;
      const double groups = std::min(std::round(rate * (until - from)), most_ - sum);
      if (groups <= 0) continue;
      batches += fmt::format("  {{ at = {}, count = {}, over = {:.9g} }},\n", from, people(groups),
                             std::min(groups / rate, until - from));
      sum += groups;
    }
    if (sum == 0) return {};
    return VadereSchedule{fmt::format("batches = [\n{}]\narrivals = \"even\"\n{}", batches, total(sum))};
  }

  JsonValue source_;
  JsonValue distribution_;
  double size_;
  double start_;
  double end_;
  double limit_;
  double most_;   ///< So many groups come at most.
  double count_;  ///< So many come at each event.
};

}  // namespace

std::optional<VadereSchedule> vadere_schedule(const JsonValue& source, double finish, double group_size) {
  return Spawner(source, finish, group_size).schedule();
}

std::string vadere_wait(const JsonValue& target) {
  const JsonValue waiter = target["waiter"];
  if (!waiter && target["waitingTime"].number_or(0) > 0) return fmt::to_string(target["waitingTime"].number());
  const JsonValue distribution = waiter ? waiter["distribution"] : target["distributionParameters"];
  const bool waits = waiter ? waiter["enabled"].flag_or(false) : target["waitingBehaviour"].text() != "NO_WAITING";
  if (!waits || !distribution) return "";
  const auto [mean, constant, normal] =
      interval_of(distribution, (waiter ? distribution["type"] : target["waitingTimeDistribution"]).text());
  if (mean <= 0) return "";
  const double sd = distribution["sd"].number_or(0);
  if (constant) return fmt::to_string(mean);
  if (normal) return fmt::format("{{ mean = {}, sd = {}, min = 0 }}", mean, sd);
  return fmt::format("{{ distribution = \"exponential\", mean = {} }}", mean);
}

}  // namespace crowdsim
