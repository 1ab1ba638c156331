#include "sim/input/scenario_file.h"

#include "sim/input/people_file.h"
#include "sim/io/files.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// `rest` starts at line 7.
std::string refusal_of(const std::string& rest) {
  return refusal([&] {
    const Simulation simulation(from_toml(R"toml([world]
walkable = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
[[exit]]
name = "east"
area = "POLYGON ((8 0, 9 0, 9 9, 8 9, 8 0))"
)toml" + rest),
                                kCpu);
  });
}

std::string crowd(const std::string& keys) {
  return "[[crowd]]\narea = 'POLYGON ((0 0, 5 0, 5 5, 0 5, 0 0))'\n" + keys;
}

std::string csv_refusal(const std::string& text) {
  Crowd listed;
  return refusal([&] { parse_people(text, "p.csv", listed); });
}

}  // namespace

TEST_CASE("a mistake in a scenario is named with file, line and cause") {
  CHECK(refusal_of(crowd("count = 5")) == "accepted");
  check_mentions(refusal_of(crowd("cuont = 5")), {"test.toml:9:", "did you mean 'count'"});
  check_mentions(refusal_of(crowd("count = -5")), {"test.toml:9:", "whole number"});
  check_mentions(refusal_of(crowd("count = 'five'")), {"test.toml:9:", "'five'"});
  check_mentions(refusal_of(crowd("count = 5\ndensity = 1")), {"test.toml:10:", "not both"});
  check_mentions(refusal_of(crowd("count = 5\nspeed = nan")), {"test.toml:10:", "speed"});
  check_mentions(refusal_of(crowd("count = 5\ngoal = 'esat'")), {"test.toml:10:", "did you mean 'east'"});
  check_mentions(refusal_of(crowd("")), {"test.toml:7:", "'count' or 'density'"});
  check_mentions(refusal_of("[[crowd]]\ncount = 5\narea = 'POLYGON ((0 0, 5 0'"), {"test.toml:9:"});
  check_mentions(refusal_of("[[crowd]]\npeople = 'absent.csv'"), {"test.toml:8:", "absent.csv"});
  check_mentions(refusal_of("[model]\nname = 'clasic'"), {"test.toml:8:", "did you mean 'classic'"});
  check_mentions(refusal_of("[model]\nrelaxation = 0"), {"test.toml:8:", "relaxation"});
  check_mentions(refusal_of("[[crowd"), {"test.toml:7:"});
  check_mentions(refusal([] { parse_scenario("version = 2\nfuture = 1", "f"); }), {"f:1:", "version 1, not 2"});
}

TEST_CASE("people are read from CSV, in any order of columns") {
  Crowd listed;
  parse_people("goal, Y ,x,t,speed\r\n\"a, \"\"b\"\"\",2,1,3.5,1.25\r\n\r\n,4,+3,,\r\n", "p.csv", listed);
  REQUIRE(listed.people.size() == 2);
  CHECK(distance(listed.people[0].position, {1, 2}) == 0);
  CHECK(listed.people[0].enters == 3.5);
  CHECK(listed.people[0].speed == 1.25);
  CHECK(listed.listed_goals.at(0).value == "a, \"b\"");
  CHECK(distance(listed.people[1].position, {3, 4}) == 0);
  CHECK_FALSE(listed.people[1].goal);
  CHECK(listed.people[1].line == 4);

  check_mentions(csv_refusal("Title\nx,y,note\n1,2,\"a\r\nb\"\n1,,\n"), {"p.csv:5", "'y'"});
  check_mentions(csv_refusal("x,y\n1,2" + std::string(2000, ',')), {"p.csv:2", "more than 1000 fields"});
  check_mentions(csv_refusal("x,y\n1,2\n1,two\n"), {"p.csv:3", "'y'", "'two'"});
  check_mentions(csv_refusal("x,y\n1,inf\n"), {"p.csv:2"});
  check_mentions(csv_refusal("x,y\n1,2,3\n"), {"p.csv:2", "3 fields"});
  check_mentions(csv_refusal("x,y,sped\n"), {"p.csv:1", "did you mean 'speed'"});
}

TEST_CASE("the used columns of a people file hold the same people, and nothing else") {
  const std::filesystem::path file = draft_of(std::filesystem::temp_directory_path() / "crowdsim-people.csv");
  write_whole(file,
              "Staff of ward 3\n"
              "Name;Y [m];X [m];z;t;speed;goal;premovement;goal_x;goal_y;note\n"
              "Ada;0,1;5712345,678901234;3;;1,25;\" =Süd; \"\"B\"\"\";;;;asthma\n"
              "# Bob is away\n"
              "Cy;-2;1e-7;3;4,5;;;;7;8,5;\n");
  const std::string used = used_columns_of_people_file(file);
  CHECK(used ==
        "x,y,t,speed,goal,goal_x,goal_y\n"
        "5712345.678901234,0.1,,1.25,\" =Süd; \"\"B\"\"\",,\n"
        "1e-07,-2,4.5,,,7,8.5\n");
  Crowd before;
  Crowd after;
  parse_people(read_text(file), "before.csv", before);
  parse_people(used, "after.csv", after);
  std::filesystem::remove(file);
  REQUIRE(after.people.size() == 2);
  const auto values = [](const ListedPerson& p) {
    const Position to = p.destination.value_or(Position{-1, -1});
    return std::tuple(p.position.x, p.position.y, p.enters, p.speed, p.premovement, p.goal, to.x, to.y);
  };
  for (size_t i = 0; i < 2; ++i) CHECK(values(after.people[i]) == values(before.people[i]));
  CHECK(after.listed_goals.at(0).value == before.listed_goals.at(0).value);
}

}  // namespace crowdsim::test
