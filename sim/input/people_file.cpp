#include "sim/input/people_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/first_release.h"
#include "sim/core/limits.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/io/csv.h"
#include "sim/io/files.h"
#include "sim/model/person.h"

namespace crowdsim {
namespace {

enum Column : uint8_t { kX, kY, kZ, kTime, kSpeed, kGoal, kPremovement, kGoalX, kGoalY, kFirstIgnored };

/// People who are this many metres above each other are on different floors.
constexpr double kStorey = 2;

const std::vector<std::string>& column_names() {
  static const std::vector<std::string> names{"x",      "y",      "z",  "t",    "speed",   "goal", "premovement",
                                              "goal_x", "goal_y", "id", "name", "comment", "note"};
  return names;
}

/// Refuses an unknown column that seems meant for one which the file lacks, being misspelt or in another unit. To
/// ignore it would change the result.
void require_no_slip(const CsvReader& csv, const std::string& name) {
  const std::string stem = name.substr(0, name.find_first_of(" _([/"));
  for (size_t i = 0; i < kFirstIgnored; ++i) {
    const std::string& known = column_names()[i];
    if (std::ranges::count(csv.header(), known) > 0) continue;
    const bool is_misspelt = known.size() > 1 && name[0] == known[0] && unknown("", name, {known}).ends_with('?');
    if (stem == known || is_misspelt || (known == "t" && stem == "time"))
      csv.refuse(
          fmt::format("in the header: unknown column {}; did you mean {}? Values are in metres and seconds. If "
                      "not, give it a name less like that",
                      in_quotes(name), in_quotes(known)));
  }
}

/// Adds the names of the columns that are not known to `ignored`.
std::vector<Column> columns_of(const CsvReader& csv, std::vector<std::string>& ignored) {
  std::vector<Column> columns;
  for (const std::string& name : csv.header()) {
    const auto found = std::ranges::find(column_names(), name.empty() ? "id" : name);
    if (found == column_names().end()) {
      require_no_slip(csv, name);
      ignored.push_back(name);
    }
    const auto column = static_cast<Column>(found - column_names().begin());
    if (column < kFirstIgnored && std::ranges::count(columns, column) > 0)
      csv.refuse("duplicate column " + in_quotes(name));
    columns.push_back(column);
  }
  return columns;
}

void read_number(CsvReader& csv, size_t index, Column column, ListedPerson& person) {
  const auto coordinate = [&] { return csv.number(index, -kLargestCoordinate, kLargestCoordinate); };
  if (column == kX) person.position.x = coordinate();
  if (column == kY) person.position.y = coordinate();
  if (csv.fields()[index].empty()) return;
  if (column == kGoalX || column == kGoalY) {
    Position& destination = person.destination ? *person.destination : person.destination.emplace(Position{NAN, NAN});
    (column == kGoalX ? destination.x : destination.y) = coordinate();
  }
  if (column == kTime) person.enters = csv.number(index, 0, kLatestTime);
  if (column == kPremovement) person.premovement = csv.number(index, 0, kLatestTime);
  if (column == kSpeed) person.speed = csv.number(index, 0, kHighestSpeed);
  // A first column without a name is a data frame's index.
  if (index > 0 && csv.header()[index].empty()) csv.refuse(fmt::format("column {} has a value but no name", index + 1));
}

void require_one_floor(CsvReader& csv, size_t index, std::optional<double>& first) {
  const double z = csv.number(index, -kLargestCoordinate, kLargestCoordinate);
  if (!first) first = z;
  if (std::abs(z - *first) > kStorey)
    csv.refuse(fmt::format("'z' is {} here and {} above; give each floor a crowd and a file of its own", z, *first));
}

void require_one_goal(const CsvReader& csv, const ListedPerson& person) {
  if (!person.destination) return;
  if (std::isnan(person.destination->x + person.destination->y)) csv.refuse("'goal_x' and 'goal_y' go together");
  if (person.goal) csv.refuse("a row may have a 'goal' or a 'goal_x' and 'goal_y', not both");
}

/// Returns a field that reads back as exactly the person's value, or an empty one if the person has the default.
std::string field_of(const Crowd& crowd, const ListedPerson& person, Column column) {
  const auto number = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  if (column == kX) return number(person.position.x);
  if (column == kY) return number(person.position.y);
  if (column == kTime && person.enters != 0) return number(person.enters);
  if (column == kSpeed) return number(person.speed);
  if (column == kPremovement) return number(person.premovement);
  if (column == kGoal && person.goal) return csv_quoted(crowd.listed_goals[*person.goal].value);
  if (column == kGoalX && person.destination) return number(person.destination->x);
  if (column == kGoalY && person.destination) return number(person.destination->y);
  return "";
}

}  // namespace

std::vector<std::string> parse_people(std::string_view text, const std::string& file, Crowd& crowd) {
  CsvReader csv(text, file, {"x", "y"});
  const std::string header = csv.source_location();
  std::vector<std::string> ignored;
  const std::vector<Column> columns = columns_of(csv, ignored);
  const uint64_t room = people_that_fit_host();
  std::map<std::string, uint32_t> goals;
  std::optional<double> height;
  crowd.people_file = file;
  while (csv.next_row()) {
    if (crowd.people.size() >= room) csv.refuse(fmt::format("only {} fit the memory", count_of_people(room)));
    ListedPerson& person = crowd.people.emplace_back();
    person.line = csv.line();
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::string& field = csv.fields()[i];
      read_number(csv, i, columns[i], person);
      if (columns[i] == kZ && !field.empty()) require_one_floor(csv, i, height);
      if (columns[i] == kGoal && !field.empty()) {
        const auto [goal, is_new] = goals.emplace(field, goals.size());
        if (is_new) crowd.listed_goals.push_back({field, csv.source_location()});
        person.goal = goal->second;
      }
    }
    require_one_goal(csv, person);
  }
  // The first release ran such a file, and its results are tied to it.
  if (crowd.people.empty() && !StoredInputScope::active())
    throw InputError(header, "nobody is listed under this header");
  if (ignored.empty()) return {};
  return {fmt::format("{}: {}: {}", header, kIgnoredColumns, listed(ignored))};
}

std::string used_columns_of_people_file(const std::filesystem::path& file) {
  Crowd crowd;
  parse_people(read_text(file), file.string(), crowd);
  std::vector<Column> columns{kX, kY};
  std::string text = "x,y";
  for (const Column column : {kTime, kSpeed, kGoal, kPremovement, kGoalX, kGoalY}) {
    const auto has_value = [&](const ListedPerson& person) { return !field_of(crowd, person, column).empty(); };
    if (std::ranges::none_of(crowd.people, has_value)) continue;
    columns.push_back(column);
    text += ',' + column_names()[column];
  }
  for (const ListedPerson& person : crowd.people) {
    for (const Column column : columns) text += (column == kX ? '\n' : ',') + field_of(crowd, person, column);
  }
  return text + '\n';
}

}  // namespace crowdsim
