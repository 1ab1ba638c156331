#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sim/core/text.h"
#include "sim/io/csv.h"
#include "sim/io/scenario_file.h"
#include "sim/model/person.h"

namespace crowdsim {
namespace {

enum Column : uint8_t { kX, kY, kTime, kSpeed, kGoal, kPremovement, kId, kGoalX, kGoalY };

const std::vector<std::string>& column_names() {
  static const std::vector<std::string> names{"x", "y", "t", "speed", "goal", "premovement", "id", "goal_x", "goal_y"};
  return names;
}

std::vector<Column> read_header(CsvReader& csv) {
  if (!csv.next_row()) csv.refuse("the file is empty; it needs a header such as x,y");
  std::vector<Column> columns;
  for (std::string name : csv.fields()) {
    if (name.find_first_of(";\t") != std::string::npos) csv.refuse("columns must be separated by commas");
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    const auto found = std::ranges::find(column_names(), name);
    if (found == column_names().end()) csv.refuse("in the header: " + unknown("column", name, column_names()));
    const auto column = static_cast<Column>(found - column_names().begin());
    if (std::ranges::count(columns, column) > 0) csv.refuse("duplicate column " + in_quotes(name));
    columns.push_back(column);
  }
  if (std::ranges::count(columns, kX) + std::ranges::count(columns, kY) < 2)
    csv.refuse("the header needs the columns x and y");
  return columns;
}

void read_number(const CsvReader& csv, size_t index, Column column, ListedPerson& person) {
  const auto number = [&](double min, double max) { return csv.number(index, column_names()[column], min, max); };
  if (column == kX) person.position.x = number(-1e9, 1e9);
  if (column == kY) person.position.y = number(-1e9, 1e9);
  if (csv.fields()[index].empty()) return;
  if (column == kGoalX || column == kGoalY) {
    Position& destination = person.destination ? *person.destination : person.destination.emplace(Position{NAN, NAN});
    (column == kGoalX ? destination.x : destination.y) = number(-1e9, 1e9);
  }
  if (column == kTime) person.enters = number(0, kLatestTime);
  if (column == kPremovement) person.premovement = static_cast<float>(number(0, kLatestTime));
  if (column == kSpeed) person.speed = static_cast<float>(number(0, kHighestSpeed));
}

}  // namespace

void parse_people(std::string_view text, const std::string& file, Crowd& crowd) {
  CsvReader csv(text, file);
  const std::vector<Column> columns = read_header(csv);
  std::map<std::string, int32_t> goals;
  crowd.people_file = file;
  while (csv.next_row()) {
    if (csv.fields().size() != columns.size()) {
      csv.refuse(fmt::format("this row has {} fields, and the header {}", csv.fields().size(), columns.size()));
    }
    ListedPerson& person = crowd.people.emplace_back();
    person.line = csv.line();
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::string& field = csv.fields()[i];
      read_number(csv, i, columns[i], person);
      if (columns[i] == kGoal && !field.empty()) {
        const auto [goal, is_new] = goals.emplace(field, goals.size());
        if (is_new) crowd.listed_goals.push_back({field, csv.place()});
        person.goal = goal->second;
      }
    }
    if (!person.destination) continue;
    if (std::isnan(person.destination->x + person.destination->y)) csv.refuse("'goal_x' and 'goal_y' go together");
    if (person.goal >= 0) csv.refuse("a row may have a 'goal' or a 'goal_x' and 'goal_y', not both");
  }
}

}  // namespace crowdsim
