#include <unistd.h>

#include "engine/runtime/editor.h"
#include "sim/api/internal.h"
#include "sim/io/files.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

namespace fs = std::filesystem;
using engine::Tool;

/// A session in a folder of its own, with an editor.
struct Desk {
  explicit Desk(const std::string& scenario, const Overrides& overrides = {})
      : session({prepared(scenario), overrides, kCpu}, 1 << 26) {
    session.settle();
  }
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;
  ~Desk() { fs::remove_all(folder); }

  [[nodiscard]] std::string prepared(const std::string& scenario) const {
    fs::create_directories(folder / "other");
    write_whole(folder / "plan.wkt", rectangle(0, 0, 30, 10));
    write_whole(folder / "a.toml", scenario);
    return scenario.starts_with("version") ? (folder / "a.toml").string()
           : scenario == "plan"            ? (folder / "plan.wkt").string()
                                           : scenario;
  }
  void draw(Tool tool, glm::dvec2 from, glm::dvec2 to) {
    editor.choose(tool);
    editor.press({from, 0.3});
    editor.release({to, 0.3});
    session.settle();
  }
  void run(double seconds) {
    session.playback().seek(simulation().statistics().time() + seconds);
    session.settle();
  }
  void change_outside(const std::string& name, const std::string& text) {
    const auto before = fs::last_write_time(folder / name);
    write_whole(folder / name, text);
    fs::last_write_time(folder / name, before + std::chrono::seconds(1));
    session.watch_files();
    session.settle();
  }
  /// The saved file, run from its start, ends as the window's run does after a restart.
  void check_saved_run(const fs::path& file) {
    session.save(file);
    session.settle();
    CHECK_FALSE(session.unsaved());
    session.restart();
    session.settle();
    run(3);
    Simulation saved(load_scenario(file), kCpu);
    saved.step(3 * kStepsPerSecond);
    CHECK(saved.state_hash() == simulation().state_hash());
  }
  [[nodiscard]] const Simulation& simulation() const { return session.playback().simulation(); }
  [[nodiscard]] const std::string& text() const { return session.document()->toml.text(); }

  fs::path folder = fs::temp_directory_path() / ("crowdsim-test-" + std::to_string(getpid()));
  engine::Session session;
  engine::Editor editor{session};
};

std::string room() {
  return "version = 1\n[world]\nfile = 'plan.wkt' # kept\n" + area_table("exit", "east", rectangle(29, 0, 30, 10)) +
         area_table("crowd", "all", rectangle(1, 1, 27, 9), "count = 100");
}

}  // namespace

TEST_SUITE_BEGIN("engine");

TEST_CASE("each tool draws on a bare plan, and the saved scenario runs the same") {
  Desk desk("plan");
  desk.draw(Tool::kCrowd, {1.04, 0.97}, {9, 9});
  CHECK(desk.session.is_draft());  // there is no exit yet
  check_mentions(desk.text(), {"POLYGON ((1 1, 9 1,"});
  desk.draw(Tool::kExit, {29, 3}, {30.2, 7});
  CHECK(desk.simulation().statistics().remaining == 96);
  desk.draw(Tool::kWall, {15, -0.2}, {15, 10.2});
  check_mentions(desk.session.notice.text, {"cannot reach", "undo"});
  desk.draw(Tool::kDoor, {15.1, 4}, {14.9, 6});
  CHECK_FALSE(desk.session.is_draft());
  CHECK(desk.simulation().can_see({{{14, 5.9}, {16, 5.9}}, {{14, 6.1}, {16, 6.1}}}) == std::vector<uint8_t>{1, 0});
  desk.draw(Tool::kSource, {20, 8}, {20, 8});
  desk.draw(Tool::kLine, {18, 0}, {18, 10});
  desk.draw(Tool::kArea, {12, 3}, {14, 7});
  desk.draw(Tool::kBrush, {22, 2}, {26, 2});
  const uint64_t painted = desk.simulation().statistics().remaining - 96;
  CHECK(painted > 8);
  desk.draw(Tool::kEraser, {21, 2}, {23, 2});
  CHECK(desk.simulation().statistics().remaining < 96 + painted - 3);
  for (const Person& person : desk.simulation().people()) CHECK(distance(person.position, {22, 2}) > 0.8);
  desk.check_saved_run(desk.folder / "other/b.toml");
  check_mentions(desk.text(), {"file = \"../plan.wkt\"", "[[source]]", "[[line]]", "[[area]]"});
}

TEST_CASE("corners, edges and whole things move, and undo and redo retrace that") {
  Desk desk(room());
  const std::string first = desk.text();
  desk.draw(Tool::kMove, {29.5, 5}, {26.5, 5});
  check_mentions(desk.text(), {"((26 0, 27 0, 27 10, 26 10, 26 0))"});
  desk.draw(Tool::kMove, {0, 5}, {-2, 5});
  desk.draw(Tool::kMove, {30, 10}, {32, 12});
  check_mentions(desk.text(), {"((-2 0, 30 0, 32 12, -2 10, -2 0))"});
  CHECK(read_text(desk.folder / "plan.wkt") == rectangle(0, 0, 30, 10));
  const std::string last = desk.text();
  for (int i = 0; i < 5; ++i) desk.session.undo();
  desk.session.settle();
  CHECK(desk.text() == first);
  CHECK_FALSE(desk.session.unsaved());
  for (int i = 0; i < 5; ++i) desk.session.redo();
  desk.session.settle();
  CHECK(desk.text() == last);
  CHECK(world_of(desk.simulation()).plan.high().x == 32);
}

TEST_CASE("a run goes on through an edit, with everyone where they were and accounted for") {
  Desk desk(room());
  desk.run(5);
  const std::vector<Person> before = desk.simulation().people();
  const uint64_t arrived = desk.simulation().statistics().arrived;
  REQUIRE(arrived > 5);
  desk.draw(Tool::kMove, {0, 5}, {-7, 5});  // which moves the lattice
  desk.draw(Tool::kWall, {20, 1}, {20, 9});
  const std::vector<Person> after = desk.simulation().people();
  CHECK(desk.simulation().statistics().time() == 5);
  CHECK(desk.simulation().statistics().exits == std::vector{arrived});
  REQUIRE(after.size() == before.size());
  for (size_t i = 0; i < after.size(); ++i) {
    CHECK(distance(after[i].position, before[i].position) < (std::abs(before[i].position.x - 20) < 0.11 ? 0.4 : 1e-4));
    CHECK(after[i].velocity.x == before[i].velocity.x);
  }
  desk.session.set_population(130);
  desk.session.settle();
  desk.run(120);
  CHECK(desk.simulation().statistics().arrived == 130);
}

TEST_CASE("scenes with floors, sources, queues and hazards run to their end through edits") {
  for (const char* name : {"station", "festival"}) {
    Desk desk(name, {.seed = {}, .agents = 300, .model = {}});
    for (const double x : {20, 22}) {
      desk.run(40);
      const Statistics before = desk.simulation().statistics();
      desk.draw(Tool::kWall, {x, 10}, {x, 12});
      REQUIRE_FALSE(desk.session.is_draft());
      CHECK(desk.simulation().statistics().remaining == before.remaining);
      CHECK(desk.simulation().statistics().to_enter == before.to_enter);
      desk.run(0.1);
      for (size_t i = 0; i < before.states.size(); ++i)
        CHECK(std::abs(static_cast<int64_t>(desk.simulation().statistics().states[i] - before.states[i])) < 15);
    }
    desk.run(1500);
    CHECK(desk.simulation().statistics().arrived == 300);
  }
}

TEST_CASE("the command line and the sliders are saved too") {
  Desk desk(room(), {.seed = 9, .agents = 40, .model = "classic", .settings = {{"relaxation", 0.7}}});
  desk.session.playback().set_parameter("relaxation", 0.4);
  desk.session.keep_parameters();
  desk.session.set_population(55);
  desk.check_saved_run(desk.folder / "a.toml");
  check_mentions(desk.text(), {"seed = 9", "# kept", "count = 55", "relaxation = 0.4"});
  Desk city("city", {.seed = 4, .agents = 500, .model = {}});
  city.session.set_population(2000);
  city.check_saved_run(city.folder / "city.toml");
  CHECK(city.simulation().statistics().spawned == 2000);
}

TEST_CASE("a file changed outside is reloaded, and a bad one leaves the run alone") {
  Desk desk(room());
  desk.run(1);
  desk.draw(Tool::kLine, {18, 0}, {18, 10});
  const std::string edited = desk.text();
  desk.change_outside("a.toml", room() + "\n# new\n");
  CHECK(desk.text() == room() + "\n# new\n");
  desk.session.undo();
  desk.session.settle();
  CHECK(desk.text() == edited);
  CHECK(desk.session.owns_file());

  const uint64_t hash = desk.simulation().state_hash();
  desk.change_outside("a.toml", room() + "\ncuont = 1");
  check_mentions(desk.session.notice.text, {"a.toml:", "cuont"});
  CHECK_FALSE(desk.session.owns_file());
  desk.session.open((desk.folder / "missing.toml").string());
  desk.session.save(desk.folder / "no/such.toml");
  desk.session.settle();
  check_mentions(desk.session.notice.text, {"cannot write"});
  CHECK(desk.simulation().state_hash() == hash);
  CHECK(desk.session.unsaved());

  desk.change_outside("a.toml", room());
  desk.change_outside("plan.wkt", rectangle(0, 0, 30, 14));
  CHECK(world_of(desk.simulation()).plan.high().y == 14);
}

TEST_CASE("what was asked of one scenario is not done to the next") {
  Desk desk(room());
  desk.session.open("hall");
  desk.session.edit([](engine::Document& document) { document.toml.remove({"crowd"}); });
  desk.session.save(desk.folder / "a.toml");
  desk.session.settle();
  CHECK(desk.simulation().statistics().remaining == 1280);
  CHECK(read_text(desk.folder / "a.toml") == room());
}

TEST_CASE("a key that spoils a shape is refused") {
  Desk desk(room() + "\n[[wall]]\nfrom = [5, 2]\nto = [5, 3]\n[[crowd]]\nat = [28, 5]\n");
  const std::string before = desk.text();
  for (const auto& [ref, key] :
       {std::pair<TableRef, std::string>{{"wall"}, "from"}, {{"wall"}, "to"}, {{"crowd", 1}, "at"}}) {
    desk.session.edit([ref = ref, key = key](engine::Document& document) { document.toml.set(ref, key, "5"); });
    desk.session.settle();
    check_mentions(desk.session.notice.text, {key, "[x, y]"});
  }
  desk.session.edit([](engine::Document& document) { document.toml.erase({"wall"}, "from"); });
  desk.session.settle();
  CHECK(desk.text() == before);
}

TEST_CASE("options, switches and rewound sliders outlast a reload") {
  Desk desk(room() + "\n[[event]]\nname = 'bell'\n[alarm]\nevent = 'bell'\ndelay = 99\n",
            {.seed = 77, .agents = {}, .model = {}});
  desk.run(1);
  desk.session.playback().set_event("bell", true);
  desk.session.settle();
  desk.change_outside("a.toml", read_text(desk.folder / "a.toml") + "# more\n");
  CHECK(desk.session.playback().status().events == 1);
  desk.run(1);
  desk.session.playback().set_parameter("relaxation", 0.9);
  desk.session.keep_parameters();
  desk.session.settle();
  desk.run(-0.5);
  desk.check_saved_run(desk.folder / "a.toml");
  check_mentions(desk.text(), {"seed = 77", "# more"});
}

TEST_SUITE_END();
TEST_CASE("settings from the command line are written into the scenario, and its formulas stay") {
  const Desk desk(
      "version = 1\n[variables]\nw = 20\n[world]\nwalkable = 'POLYGON ((0 0, {w} 0, {w} 9, 0 9, 0 0))'\n"
      "[[crowd]]\nat = [2, 2]\ndirection = [1, 0]\nspeed = { min = 1, max = 2 }\n",
      {{}, {}, {}, {{"w", 30}, {"crowd.1.speed.max", 1}}});
  const engine::Document& document = *desk.session.document();
  CHECK(document.items().at(0).parts.at(0).at(1).x == 30);
  check_mentions(document.toml.text(), {"w = 30", "{w} 9"});
  CHECK(Simulation(scenario_from_text(document.toml.text()), kCpu).state_hash() == desk.simulation().state_hash());
}

}  // namespace crowdsim::test
