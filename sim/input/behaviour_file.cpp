#include "sim/input/behaviour_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "sim/behaviour/tables.h"
#include "sim/core/limits.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr Limits kTimes{0, kLatestTime};
constexpr Limits kRates{0, 1e6};
constexpr Limits kNear{0.1, kFarthestNeighbour};
constexpr Limits kSight{0.1, 1000};

/// Returns each start with the repeats that `every` and `times` ask for. `scheduled` counts those of the whole
/// scenario.
std::vector<double> repeated(const TomlValue& table, const std::vector<double>& starts, size_t& scheduled) {
  if (!table.find("every") && !table.find("times")) return starts;
  const double every = table.get("every").number({0.1, kLatestTime});
  const uint64_t times = table.get("times").whole_number(100'000);
  scheduled += starts.size() * times;
  if (scheduled > kMostScheduled)
    table.get("times").refuse(
        fmt::format("the scenario has more than the limit of {} batches and events", with_commas(kMostScheduled)));
  std::vector<double> all;
  for (const double start : starts) {
    for (uint64_t i = 0; i < times; ++i) all.push_back(start + static_cast<double>(i) * every);
    if (!all.empty() && all.back() > kLatestTime)
      table.get("times").refuse(fmt::format("the last would be after {} s", kLatestTime));
  }
  return all;
}

void read_rates(const TomlValue& table, Crowd& crowd) {
  std::vector<FlowLimit> rates;
  const std::vector<TomlValue> items = table.get("rate").items();
  for (const TomlValue& item : items) {
    if (item.is_table()) {
      item.expect_table({"from", "rate"});
      static_cast<void>(table.one_of({"rate", "from"}));
      rates.push_back({item.get("from").number({rates.empty() ? 0 : rates.back().from, kLatestTime}),
                       item.get("rate").number(kRates)});
    } else if (items.size() == 1) {
      table.read("from", rates.emplace_back(FlowLimit{0, item.number(kRates)}).from, kTimes);
    } else {
      item.refuse("a schedule is written as [{ from = 0, rate = 1.5 }, { from = 60, rate = 0.5 }]");
    }
  }
  if (rates.empty()) table.get("rate").refuse("'rate' needs at least one entry");
  const auto count = table.find("count");
  if (!count && !table.find("until") && rates.back().flow > 0)
    table.refuse("a source with a 'rate' needs an end: 'until' or 'count'");
  double until = kLatestTime;
  table.read("until", until, {rates.front().from, kLatestTime});
  double left = count ? static_cast<double>(count->whole_number(kLargestCount)) : HUGE_VAL;
  for (size_t i = 0; i < rates.size(); ++i) {
    const auto [from, rate] = rates[i];
    const double span = std::min(i + 1 < rates.size() ? rates[i + 1].from : until, until) - from;
    const double people = std::clamp(rate * span, 0.0, left);
    crowd.inflows.push_back({from, from + (people > 0 ? people / rate : 0), people});
    left -= people;
  }
  if (count && left >= 0.5 && !table.find("until")) count->refuse("the rates never add up to this 'count'");
}

Counter read_counter(const TomlValue& table, bool gate) {
  if (gate) {
    table.expect_table({"name", "floor", "from", "to", "queue", "service", "spacing"});
  } else {
    table.expect_table({"name", "floor", "at", "queue", "service", "spacing"});
  }
  Counter counter{table.get("name").text(),
                  gate ? std::vector{table.get("from").position()} : table.get("at").positions(),
                  {},
                  table.get("service").distribution(kTimes)};
  if (gate) counter.to = table.get("to").position();
  if (!gate || table.find("queue")) {
    counter.queue = table.get("queue").positions();
    if (counter.queue.size() < 2)
      table.get("queue").refuse("'queue' is a line of two or more points, from its head to its tail");
  }
  table.read("spacing", counter.spacing, {0.4, 5});
  table.read("floor", counter.floor);
  return counter;
}

Transition read_transition(const TomlValue& table) {
  if (!table.is_table()) table.refuse("a transition is written as { after = 10, to = \"name\" }");
  const std::vector<std::string> conditions{"arrival", "after",       "chance",       "event",     "in",
                                            "sees",    "denser_than", "sparser_than", "neighbours"};
  std::vector<std::string> keys = conditions;
  keys.insert(keys.end(), {"to", "at_least", "within", "delay"});
  table.expect_table(keys);
  if (std::ranges::none_of(conditions, [&](const std::string& key) { return table.find(key).has_value(); }))
    table.refuse(fmt::format("a transition needs a condition: {}", fmt::join(conditions, ", ")));
  Transition transition{table.get("to").options(), table.source_location()};
  if (const auto arrival = table.find("arrival")) {
    transition.arrival = arrival->flag();
    if (!transition.arrival) arrival->refuse("'arrival' can only be true");
  }
  if (const auto after = table.find("after")) transition.after = after->distribution(kTimes);
  if (const auto delay = table.find("delay")) transition.delay = delay->distribution(kTimes);
  table.read("chance", transition.chance, {0, 1});
  table.read("event", transition.event);
  table.read("in", transition.in);
  table.read("sees", transition.sees);
  table.read("denser_than", transition.denser_than, {0, 100});
  table.read("sparser_than", transition.sparser_than, {0, 100});
  table.read("within", transition.within, kSight);
  if (table.find("neighbours") || table.find("at_least")) {
    for (const Option& option : table.get("neighbours").options()) transition.neighbours.push_back(option.name);
  }
  if (const auto least = table.find("at_least"))
    transition.at_least = static_cast<uint32_t>(least->whole_number(10'000));
  return transition;
}

/// `keys` are those that the table may have besides.
Behaviour read_action(const TomlValue& table, std::vector<std::string> keys, bool may_be_idle) {
  using enum Action;
  const std::vector<std::pair<std::string, Action>> named{
      {"wait", kWait},          {"go", kGo},       {"queue", kQueue},
      {"wander", kWander},      {"flee", kFlee},   {"follow", kFollow},
      {"flee_from", kFleeFrom}, {"flock", kFlock}, {"direction", kDirection}};
  std::vector<std::string> actions(named.size());
  std::ranges::transform(named, actions.begin(), [](const auto& one) { return one.first; });
  keys.insert(keys.end(), {"speed_factor", "urgency", "next"});
  std::vector<std::string> any = keys;
  any.insert(any.end(), actions.begin(), actions.end());
  any.insert(any.end(), {"choose", "range", "field_of_view", "separation", "alignment", "cohesion"});
  table.expect_table(any);

  const std::vector<std::string> moves(actions.begin() + 1, actions.end());
  const bool moving = std::ranges::any_of(moves, [&](const std::string& key) { return table.find(key).has_value(); });
  const std::string key = !may_be_idle ? table.one_of(actions) : moving ? table.one_of(moves) : "wait";
  Behaviour state{{"", table.source_location()}, named[index_in(actions, {key}, "action")].second};
  keys.push_back(key);
  const bool among_people = key == "follow" || key == "flee_from" || key == "flock";
  if (among_people) keys.emplace_back("range");
  if (key == "flock") keys.insert(keys.end(), {"field_of_view", "separation", "alignment", "cohesion"});
  if (!among_people && key != "wait" && key != "direction") keys.emplace_back("choose");
  table.expect_table(keys);

  if (key == "direction") {
    state.direction = table.get(key).direction();
  } else if (key == "flock" || (key == "wait" && !may_be_idle) ||
             ((key == "wander" || key == "flee" || key == "go") && table.get(key).is_flag())) {
    if (!table.get(key).is_flag() || !table.get(key).flag())
      table.get(key).refuse(
          fmt::format("write '{} = true'{}", key, key == "wait" ? ", and the time as 'after' in a transition" : ""));
  } else if (key != "wait") {
    state.targets = table.get(key).options();
  }
  if (const auto choose = table.find("choose"))
    state.choose = static_cast<Behaviour::Choose>(choose->choice({"quickest", "random", "least_busy"}));
  table.read("speed_factor", state.speed_factor, {0.05, 5});
  table.read("urgency", state.urgency, {0, 1});
  table.read("range", state.range, kNear);
  table.read("field_of_view", state.field_of_view, {1, 360});
  table.read("separation", state.separation, {0, 10});
  table.read("alignment", state.alignment, {0, 10});
  table.read("cohesion", state.cohesion, {0, 10});
  if (const auto next = table.find("next")) {
    for (const TomlValue& transition : next->items()) state.next.push_back(read_transition(transition));
  }
  return state;
}

Journey read_journey(const TomlValue& table) {
  table.expect_table({"name", "stops", "then"});
  Journey journey{table.get("name").text(), {}};
  table.read("then", journey.then);
  for (const TomlValue& stop : table.get("stops").items()) {
    if (!stop.is_table()) stop.refuse("a stop is written as { go = \"name\", wait = 30 }");
    journey.stops.push_back({read_action(stop, {"wait"}, true)});
    if (const auto wait = stop.find("wait")) journey.stops.back().wait = wait->distribution(kTimes);
  }
  return journey;
}

Hazard read_hazard(const TomlValue& table) {
  table.expect_table(
      {"name", "floor", "at", "area", "starts", "speed", "reach", "build_up", "cost", "speed_factor", "visibility"});
  Hazard hazard{table.get("name").text(), {}};
  if (table.one_of({"at", "area"}) == "at") hazard.at = table.get("at").position();
  table.read("area", hazard.area);
  table.read("floor", hazard.floor);
  table.read("starts", hazard.starts, kTimes);
  table.read("speed", hazard.speed, {0, 10});
  table.read("reach", hazard.reach, {0, 1e5});
  table.read("build_up", hazard.build_up, kTimes);
  table.read("cost", hazard.cost, {1, 20});
  table.read("speed_factor", hazard.speed_factor, {0.05, 1});
  table.read("visibility", hazard.visibility, kSight);
  return hazard;
}

Alarm read_alarm(const TomlValue& table) {
  table.expect_table({"state", "event", "sight", "passes", "delay"});
  Alarm alarm{table.source_location()};
  table.read("state", alarm.state);
  table.read("event", alarm.event);
  table.read("sight", alarm.sight, kSight);
  table.read("passes", alarm.passes, {0, kFarthestNeighbour});
  if (const auto delay = table.find("delay")) alarm.delay = delay->distribution(kTimes);
  return alarm;
}

}  // namespace

std::vector<double> read_times(const TomlValue& table, const std::string& key) {
  std::vector<double> times;
  if (const auto value = table.find(key)) {
    for (const TomlValue& time : value->items()) times.push_back(time.number(kTimes));
  }
  return times;
}

void read_inflows(const TomlValue& table, Crowd& crowd, size_t& scheduled) {
  crowd.area = table.get("area").text();
  if (const auto total = table.find("total")) crowd.total = total->whole_number(kLargestCount);
  if (const auto arrivals = table.find("arrivals"))
    crowd.arrivals = static_cast<Crowd::Arrivals>(arrivals->choice({"random", "even"}));
  if (table.one_of({"rate", "batches"}) == "rate") return read_rates(table, crowd);
  static_cast<void>(table.one_of({"batches", "from", "until", "count"}));
  for (const TomlValue& batch : table.get("batches").items()) {
    if (!batch.is_table()) batch.refuse("a batch is written as { at = 60, count = 400 }");
    batch.expect_table({"at", "count", "over", "every", "times"});
    double over = 0;
    batch.read("over", over, kTimes);
    const auto count = static_cast<double>(batch.get("count").whole_number(kLargestCount));
    for (const double at : repeated(batch, {batch.get("at").number(kTimes)}, scheduled))
      crowd.inflows.push_back({at, at + over, count});
  }
  if (crowd.inflows.empty()) crowd.inflows.emplace_back();
}

void read_behaviour(const TomlValue& root, Scenario& scenario, size_t& scheduled) {
  for (const TomlValue& table : root.tables("place")) {
    table.expect_table({"name", "area", "floor", "front", "spacing"});
    Place& place = scenario.places.emplace_back(Place{table.get("name").text(), table.get("area").text()});
    table.read("floor", place.floor);
    table.read("spacing", place.spacing, {0.4, 100});
    if (const auto front = table.find("front")) place.front = front->position();
  }
  for (const TomlValue& table : root.tables("counter")) scenario.counters.push_back(read_counter(table, false));
  for (const TomlValue& table : root.tables("gate")) scenario.counters.push_back(read_counter(table, true));
  for (const TomlValue& table : root.tables("event")) {
    table.expect_table({"name", "at", "lasts", "every", "times"});
    Event& event = scenario.events.emplace_back(
        Event{table.get("name").text(), repeated(table, read_times(table, "at"), scheduled)});
    if (event.at.size() > 1 && !table.find("lasts")) table.refuse("an event that comes more than once needs 'lasts'");
    table.read("lasts", event.lasts, {0.1, kLatestTime});
  }
  for (const TomlValue& table : root.tables("state")) {
    Behaviour& state = scenario.states.emplace_back(read_action(table, {"name", "endless"}, false));
    state.name = table.get("name").text();
    if (const auto endless = table.find("endless")) state.endless = endless->flag();
  }
  for (const TomlValue& table : root.tables("journey")) scenario.journeys.push_back(read_journey(table));
  for (const TomlValue& table : root.tables("hazard")) scenario.hazards.push_back(read_hazard(table));
  if (const auto table = root.find("alarm")) scenario.alarm = read_alarm(*table);
}

}  // namespace crowdsim
