#include <unistd.h>

#include "engine/runtime/editor.h"
#include "sim/api/internal.h"
#include "sim/io/files.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

namespace fs = std::filesystem;
using engine::Tool;

/// Opens a session in a temporary folder of its own, with an editor.
struct Fixture {
  explicit Fixture(const std::string& scenario, const Overrides& overrides = {})
      : session({prepared(scenario), overrides, kCpu}, 1 << 26) {
    session.settle();
  }
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture() { fs::remove_all(folder); }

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
  /// Checks that the saved file, run from its start, ends as the window's run does after a restart.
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
  Fixture fixture("plan");
  fixture.draw(Tool::kCrowd, {1.04, 0.97}, {9, 9});
  CHECK(fixture.session.is_draft());  // There is no exit yet.
  check_mentions(fixture.text(), {"POLYGON ((1 1, 9 1,"});
  fixture.draw(Tool::kExit, {29, 3}, {30.2, 7});
  CHECK(fixture.simulation().statistics().remaining == 96);
  fixture.draw(Tool::kWall, {15, -0.2}, {15, 10.2});
  check_mentions(fixture.session.notice.text, {"cannot reach", "undo"});
  fixture.draw(Tool::kDoor, {15.1, 4}, {14.9, 6});
  CHECK_FALSE(fixture.session.is_draft());
  CHECK(fixture.simulation().can_see({{{14, 5.9}, {16, 5.9}}, {{14, 6.1}, {16, 6.1}}}) == std::vector<uint8_t>{1, 0});
  fixture.draw(Tool::kSource, {20, 8}, {20, 8});
  fixture.draw(Tool::kLine, {18, 0}, {18, 10});
  fixture.draw(Tool::kArea, {12, 3}, {14, 7});
  fixture.draw(Tool::kBrush, {22, 2}, {26, 2});
  const uint64_t painted = fixture.simulation().statistics().remaining - 96;
  CHECK(painted > 8);
  fixture.draw(Tool::kEraser, {21, 2}, {23, 2});
  CHECK(fixture.simulation().statistics().remaining < 96 + painted - 3);
  for (const Person& person : fixture.simulation().people()) CHECK(distance(person.position, {22, 2}) > 0.8);
  fixture.check_saved_run(fixture.folder / "other/b.toml");
  check_mentions(fixture.text(), {"file = \"../plan.wkt\"", "[[source]]", "[[line]]", "[[area]]"});
}

TEST_CASE("corners, edges and whole things move, and undo and redo retrace that") {
  Fixture fixture(room());
  const std::string first = fixture.text();
  fixture.draw(Tool::kMove, {29.5, 5}, {26.5, 5});
  check_mentions(fixture.text(), {"((26 0, 27 0, 27 10, 26 10, 26 0))"});
  fixture.draw(Tool::kMove, {0, 5}, {-2, 5});
  fixture.draw(Tool::kMove, {30, 10}, {32, 12});
  check_mentions(fixture.text(), {"((-2 0, 30 0, 32 12, -2 10, -2 0))"});
  CHECK(read_text(fixture.folder / "plan.wkt") == rectangle(0, 0, 30, 10));
  const std::string last = fixture.text();
  for (int i = 0; i < 5; ++i) fixture.session.undo();
  fixture.session.settle();
  CHECK(fixture.text() == first);
  CHECK_FALSE(fixture.session.unsaved());
  for (int i = 0; i < 5; ++i) fixture.session.redo();
  fixture.session.settle();
  CHECK(fixture.text() == last);
  CHECK(world_of(fixture.simulation()).plan.high().x == 32);
}

TEST_CASE("a run goes on through an edit, with everyone where they were and accounted for") {
  Fixture fixture(room());
  fixture.run(5);
  const std::vector<Person> before = fixture.simulation().people();
  const uint64_t arrived = fixture.simulation().statistics().arrived;
  REQUIRE(arrived > 5);
  fixture.draw(Tool::kMove, {0, 5}, {-7, 5});  // This moves the origin of the fixed-point units.
  fixture.draw(Tool::kWall, {20, 1}, {20, 9});
  const std::vector<Person> after = fixture.simulation().people();
  CHECK(fixture.simulation().statistics().time() == 5);
  CHECK(fixture.simulation().statistics().exits == std::vector{arrived});
  REQUIRE(after.size() == before.size());
  for (size_t i = 0; i < after.size(); ++i) {
    CHECK(distance(after[i].position, before[i].position) < (std::abs(before[i].position.x - 20) < 0.11 ? 0.4 : 1e-4));
    CHECK(after[i].velocity.x == before[i].velocity.x);
  }
  fixture.session.set_population(130);
  fixture.session.settle();
  fixture.run(120);
  CHECK(fixture.simulation().statistics().arrived == 130);
}

TEST_CASE("scenes with floors, sources, queues and hazards run to their end through edits") {
  for (const char* name : {"station", "festival"}) {
    Fixture fixture(name, {.seed = {}, .agents = 300, .model = {}});
    for (const double x : {20, 22}) {
      fixture.run(40);
      const Statistics before = fixture.simulation().statistics();
      fixture.draw(Tool::kWall, {x, 10}, {x, 12});
      REQUIRE_FALSE(fixture.session.is_draft());
      CHECK(fixture.simulation().statistics().remaining == before.remaining);
      CHECK(fixture.simulation().statistics().to_enter == before.to_enter);
      fixture.run(0.1);
      for (size_t i = 0; i < before.states.size(); ++i)
        CHECK(std::abs(static_cast<int64_t>(fixture.simulation().statistics().states[i] - before.states[i])) < 15);
    }
    fixture.run(1500);
    CHECK(fixture.simulation().statistics().arrived == 300);
  }
}

TEST_CASE("the command line and the sliders are saved too") {
  Fixture fixture(room(), {.seed = 9, .agents = 40, .model = "classic", .settings = {{"relaxation", 0.7}}});
  fixture.session.playback().set_parameter("relaxation", 0.4);
  fixture.session.keep_parameters();
  fixture.session.set_population(55);
  fixture.check_saved_run(fixture.folder / "a.toml");
  check_mentions(fixture.text(), {"seed = 9", "# kept", "count = 55", "relaxation = 0.4"});
  Fixture city("city", {.seed = 4, .agents = 500, .model = {}});
  city.session.set_population(2000);
  city.check_saved_run(city.folder / "city.toml");
  CHECK(city.simulation().statistics().spawned == 2000);
}

TEST_CASE("a file changed outside is reloaded, and a bad one leaves the run alone") {
  Fixture fixture(room());
  fixture.run(1);
  fixture.draw(Tool::kLine, {18, 0}, {18, 10});
  const std::string edited = fixture.text();
  fixture.change_outside("a.toml", room() + "\n# new\n");
  CHECK(fixture.text() == room() + "\n# new\n");
  fixture.session.undo();
  fixture.session.settle();
  CHECK(fixture.text() == edited);
  CHECK(fixture.session.owns_file());

  const uint64_t hash = fixture.simulation().state_hash();
  fixture.change_outside("a.toml", room() + "\ncuont = 1");
  check_mentions(fixture.session.notice.text, {"a.toml:", "cuont"});
  CHECK_FALSE(fixture.session.owns_file());
  fixture.session.open((fixture.folder / "missing.toml").string());
  fixture.session.save(fixture.folder / "no/such.toml");
  fixture.session.settle();
  check_mentions(fixture.session.notice.text, {"cannot write"});
  CHECK(fixture.simulation().state_hash() == hash);
  CHECK(fixture.session.unsaved());

  fixture.change_outside("a.toml", room());
  fixture.change_outside("plan.wkt", rectangle(0, 0, 30, 14));
  CHECK(world_of(fixture.simulation()).plan.high().y == 14);
}

TEST_CASE("what was asked of one scenario is not done to the next") {
  Fixture fixture(room());
  fixture.session.open("hall");
  fixture.session.edit([](engine::Document& document) { document.toml.remove({"crowd"}); });
  fixture.session.save(fixture.folder / "a.toml");
  fixture.session.settle();
  CHECK(fixture.simulation().statistics().remaining == 1280);
  CHECK(read_text(fixture.folder / "a.toml") == room());
}

TEST_CASE("a key that spoils a shape is refused") {
  Fixture fixture(room() + "\n[[wall]]\nfrom = [5, 2]\nto = [5, 3]\n[[crowd]]\nat = [28, 5]\n");
  const std::string before = fixture.text();
  for (const auto& [ref, key] :
       {std::pair<TableRef, std::string>{{"wall"}, "from"}, {{"wall"}, "to"}, {{"crowd", 1}, "at"}}) {
    fixture.session.edit([ref = ref, key = key](engine::Document& document) { document.toml.set(ref, key, "5"); });
    fixture.session.settle();
    check_mentions(fixture.session.notice.text, {key, "[x, y]"});
  }
  fixture.session.edit([](engine::Document& document) { document.toml.erase({"wall"}, "from"); });
  fixture.session.settle();
  CHECK(fixture.text() == before);
}

TEST_CASE("options, switches and rewound sliders outlast a reload") {
  Fixture fixture(room() + "\n[[event]]\nname = 'bell'\n[alarm]\nevent = 'bell'\ndelay = 99\n",
                  {.seed = 77, .agents = {}, .model = {}});
  fixture.run(1);
  fixture.session.playback().set_event("bell", true);
  fixture.session.settle();
  fixture.change_outside("a.toml", read_text(fixture.folder / "a.toml") + "# more\n");
  CHECK(fixture.session.playback().status().events == 1);
  fixture.run(1);
  fixture.session.playback().set_parameter("relaxation", 0.9);
  fixture.session.keep_parameters();
  fixture.session.settle();
  fixture.run(-0.5);
  fixture.check_saved_run(fixture.folder / "a.toml");
  check_mentions(fixture.text(), {"seed = 77", "# more"});
}

TEST_CASE("settings from the command line are written into the scenario, and its formulas stay") {
  const Fixture fixture(
      "version = 1\n[variables]\nw = 20\n[world]\nwalkable = 'POLYGON ((0 0, {w} 0, {w} 9, 0 9, 0 0))'\n"
      "[[crowd]]\nat = [2, 2]\ndirection = [1, 0]\nspeed = { min = 1, max = 2 }\n",
      {{}, {}, {}, {{"w", 30}, {"crowd.1.speed.max", 1}}});
  const engine::Document& document = *fixture.session.document();
  CHECK(document.items().at(0).parts.at(0).at(1).x == 30);
  check_mentions(document.toml.text(), {"w = 30", "{w} 9"});
  CHECK(Simulation(scenario_from_text(document.toml.text()), kCpu).state_hash() == fixture.simulation().state_hash());
}

TEST_CASE("saving writes through a symbolic link, keeps permissions, and never replaces an input") {
  Fixture fixture(room());
  const fs::path& folder = fixture.folder;
  fixture.draw(Tool::kLine, {18, 0}, {18, 10});
  fs::create_symlink("plan.wkt", folder / "plan.toml");
  fixture.session.save(folder / "plan.toml");
  fixture.session.settle();
  check_mentions(fixture.session.notice.text, {"plan.toml", "would replace the input", "plan.wkt"});
  CHECK(read_text(folder / "plan.wkt") == rectangle(0, 0, 30, 10));
  CHECK(fixture.session.unsaved());

  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "a.toml", permissions);
  fs::create_symlink("a.toml", folder / "link.toml");
  fixture.session.save(folder / "link.toml");
  fixture.session.settle();
  CHECK(fs::is_symlink(folder / "link.toml"));
  CHECK(fs::status(folder / "a.toml").permissions() == permissions);
  check_mentions(read_text(folder / "a.toml"), {"[[line]]"});
}

TEST_SUITE_END();
}  // namespace crowdsim::test
