#include "engine/edit/document.h"

#include <fmt/format.h>

#include "tests/support.h"

namespace crowdsim::test {
namespace {

using engine::Document;

Position east(Position p) { return {p.x + 1, p.y}; }

}  // namespace

TEST_SUITE_BEGIN("engine");

TEST_CASE("an edit changes only its own characters") {
  const std::string head = "# Café\nversion = 1 # one\n\n";
  const std::string crowd =
      "[[crowd]] # staff\nname = 'é' \narea = '''POLYGON ((0 0, 1.50 0, 1e0 1,0 0))''' # a triangle\n";
  const std::string speed = "  [crowd.speed]\n  min = 1\n  max = 2\n";
  const std::string tail = "\n# the end\n[map]\ncell = 1";
  Document document(head + crowd + speed + tail, "a.toml");
  document.toml.set({"crowd"}, "count", "5");
  CHECK(document.toml.text() == fmt::format("{}{}count = 5\n{}{}", head, crowd, speed, tail));
  document.toml.erase({"crowd"}, "count");
  document.add("wall", "", {{"from", "[0, 0]"}, {"to", "[1, 1]"}});
  CHECK(document.toml.text() ==
        fmt::format("{}{}{}{}\n\n[[wall]]\nfrom = [0, 0]\nto = [1, 1]\n", head, crowd, speed, tail));
  document.toml.remove({"wall"});
  document.reshape({"crowd"}, [](Position p) { return p.x == 0 ? east(p) : p; });
  check_mentions(document.toml.text(), {"\narea = \"POLYGON ((1 0, 1.50 0, 1e0 1,1 0))\" # a triangle\n"});
  document.toml.remove({"crowd"});
  document.toml.set({}, "seed", "3");
  CHECK(document.toml.text() == "# Café\nversion = 1 # one\nseed = 3\n" + tail + "\n");
  const std::string before = document.toml.text();
  check_mentions(refusal([&] { document.toml.set({}, "seed", "[oops"); }), {"a.toml:"});
  CHECK(document.toml.text() == before);
}

TEST_CASE("inline tables, dotted keys and Windows line ends are edited in their own style") {
  Document document(
      "version = 1\r\nmodel.name = 'classic'\r\nline = [{ name = 'ü', from = [0, 0], to = [0, 1] }]\r\nwall = []\r\n",
      "a.toml");
  document.reshape({"line"}, east);
  document.add("line", "a \"b\"\n", {{"from", "[2, 2]"}, {"to", "[3, 3]"}});
  document.toml.erase({"line", 1}, "to");
  document.toml.set({"line", 1}, "to", "[4, 4]");
  document.toml.set({"model"}, "range", "1");
  document.add("wall", "", {{"from", "[0, 0]"}, {"to", "[1, 1]"}});
  document.toml.set({"map"}, "cell", "2");
  CHECK(document.items().size() == 3);
  CHECK(document.items()[1].parts[0][1].x == 1);
  document.toml.remove({"line", 0});
  CHECK(document.items()[1].floor == "a \"b\"\n");
  CHECK(document.items()[1].parts[0][1].x == 4);
  check_mentions(document.toml.text(), {"'classic'\r\nmodel.range = 1\r\nline = [{ name = \"line 1\"",
                                        "wall = [{ from = [0, 0], to = [1, 1] }]\r\n\r\n[map]\r\ncell = 2\r\n"});
}

TEST_CASE("walls, listed spots, omitted members and a source's total take effect") {
  const std::string room = room_with_exit(20, 10) + area_table("crowd", "a", rectangle(0, 0, 5, 5), "count = 9\n");
  const Simulation whole(from_toml(room), kCpu);
  const Simulation simulation(
      from_toml(room + "omit = [2, 9, 40]\n[[wall]]\nfrom = [10, 2]\nto = [10, 8]\nthickness = 1\n" +
                area_table("source", "b", rectangle(0, 5, 5, 10), "rate = 1\nuntil = 10\ntotal = 30\nomit = 1")),
      kCpu);
  CHECK(simulation.statistics().remaining == 7);
  CHECK(simulation.statistics().to_enter == 29);
  CHECK(simulation.people()[1].id == 3);
  CHECK(distance(simulation.people()[1].position, whole.people()[2].position) == 0);
  CHECK(simulation.can_see({{{9, 8.4}, {11, 8.4}}, {{9, 8.6}, {11, 8.6}}}) == std::vector<uint8_t>{0, 1});
  CHECK(Simulation(from_toml(room + "[[crowd]]\nat = [[7, 7], [8, 8]]"), kCpu).people().back().position.x == 8);
  check_mentions(refusal(from_toml(room + "[[wall]]\nfrom = [1, 1]\nto = [1, 1]")), {"test.toml:", "from 1 mm"});
}

TEST_SUITE_END();
}  // namespace crowdsim::test
