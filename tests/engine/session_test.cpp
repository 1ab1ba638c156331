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
struct QueueState {
  explicit QueueState(const std::string& scenario, const Overrides& overrides = {})
      : session({prepared(scenario), overrides, kCpu}, 1 << 26) {
    session.settle();
  }
  QueueState(const QueueState&) = delete;
  QueueState& operator=(const QueueState&) = delete;
  ~QueueState() { fs::remove_all(folder); }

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
  QueueState queue_state("plan");
  queue_state.draw(Tool::kCrowd, {1.04, 0.97}, {9, 9});
  CHECK(queue_state.session.is_draft());  // There is no exit yet.
  check_mentions(queue_state.text(), {"POLYGON ((1 1, 9 1,"});
  queue_state.draw(Tool::kExit, {29, 3}, {30.2, 7});
  CHECK(queue_state.simulation().statistics().remaining == 96);
  queue_state.draw(Tool::kWall, {15, -0.2}, {15, 10.2});
  check_mentions(queue_state.session.notice.text, {"cannot reach", "undo"});
  queue_state.draw(Tool::kDoor, {15.1, 4}, {14.9, 6});
  CHECK_FALSE(queue_state.session.is_draft());
  CHECK(queue_state.simulation().can_see({{{14, 5.9}, {16, 5.9}}, {{14, 6.1}, {16, 6.1}}}) ==
        std::vector<uint8_t>{1, 0});
  queue_state.draw(Tool::kSource, {20, 8}, {20, 8});
  queue_state.draw(Tool::kLine, {18, 0}, {18, 10});
  queue_state.draw(Tool::kArea, {12, 3}, {14, 7});
  queue_state.draw(Tool::kBrush, {22, 2}, {26, 2});
  const uint64_t painted = queue_state.simulation().statistics().remaining - 96;
  CHECK(painted > 8);
  queue_state.draw(Tool::kEraser, {21, 2}, {23, 2});
  CHECK(queue_state.simulation().statistics().remaining < 96 + painted - 3);
  for (const Person& person : queue_state.simulation().people()) CHECK(distance(person.position, {22, 2}) > 0.8);
  queue_state.check_saved_run(queue_state.folder / "other/b.toml");
  check_mentions(queue_state.text(), {"file = \"../plan.wkt\"", "[[source]]", "[[line]]", "[[area]]"});
}

TEST_CASE("corners, edges and whole things move, and undo and redo retrace that") {
  QueueState queue_state(room());
  const std::string first = queue_state.text();
  queue_state.draw(Tool::kMove, {29.5, 5}, {26.5, 5});
  check_mentions(queue_state.text(), {"((26 0, 27 0, 27 10, 26 10, 26 0))"});
  queue_state.draw(Tool::kMove, {0, 5}, {-2, 5});
  queue_state.draw(Tool::kMove, {30, 10}, {32, 12});
  check_mentions(queue_state.text(), {"((-2 0, 30 0, 32 12, -2 10, -2 0))"});
  CHECK(read_text(queue_state.folder / "plan.wkt") == rectangle(0, 0, 30, 10));
  const std::string last = queue_state.text();
  for (int i = 0; i < 5; ++i) queue_state.session.undo();
  queue_state.session.settle();
  CHECK(queue_state.text() == first);
  CHECK_FALSE(queue_state.session.unsaved());
  for (int i = 0; i < 5; ++i) queue_state.session.redo();
  queue_state.session.settle();
  CHECK(queue_state.text() == last);
  CHECK(world_of(queue_state.simulation()).plan.high().x == 32);
}

TEST_CASE("a run goes on through an edit, with everyone where they were and accounted for") {
  QueueState queue_state(room());
  queue_state.run(5);
  const std::vector<Person> before = queue_state.simulation().people();
  const uint64_t arrived = queue_state.simulation().statistics().arrived;
  REQUIRE(arrived > 5);
  queue_state.draw(Tool::kMove, {0, 5}, {-7, 5});  // This moves the origin of the fixed-point units.
  queue_state.draw(Tool::kWall, {20, 1}, {20, 9});
  const std::vector<Person> after = queue_state.simulation().people();
  CHECK(queue_state.simulation().statistics().time() == 5);
  CHECK(queue_state.simulation().statistics().exits == std::vector{arrived});
  REQUIRE(after.size() == before.size());
  for (size_t i = 0; i < after.size(); ++i) {
    CHECK(distance(after[i].position, before[i].position) < (std::abs(before[i].position.x - 20) < 0.11 ? 0.4 : 1e-4));
    CHECK(after[i].velocity.x == before[i].velocity.x);
  }
  queue_state.session.set_population(130);
  queue_state.session.settle();
  queue_state.run(120);
  CHECK(queue_state.simulation().statistics().arrived == 130);
}

TEST_CASE("scenes with floors, sources, queues and hazards run to their end through edits") {
  for (const char* name : {"station", "festival"}) {
    QueueState queue_state(name, {.seed = {}, .agents = 300, .model = {}});
    for (const double x : {20, 22}) {
      queue_state.run(40);
      const Statistics before = queue_state.simulation().statistics();
      queue_state.draw(Tool::kWall, {x, 10}, {x, 12});
      REQUIRE_FALSE(queue_state.session.is_draft());
      CHECK(queue_state.simulation().statistics().remaining == before.remaining);
      CHECK(queue_state.simulation().statistics().to_enter == before.to_enter);
      queue_state.run(0.1);
      for (size_t i = 0; i < before.states.size(); ++i)
        CHECK(std::abs(static_cast<int64_t>(queue_state.simulation().statistics().states[i] - before.states[i])) < 15);
    }
    queue_state.run(1500);
    CHECK(queue_state.simulation().statistics().arrived == 300);
  }
}

TEST_CASE("the command line and the sliders are saved too") {
  QueueState queue_state(room(), {.seed = 9, .agents = 40, .model = "classic", .settings = {{"relaxation", 0.7}}});
  queue_state.session.playback().set_parameter("relaxation", 0.4);
  queue_state.session.keep_parameters();
  queue_state.session.set_population(55);
  queue_state.check_saved_run(queue_state.folder / "a.toml");
  check_mentions(queue_state.text(), {"seed = 9", "# kept", "count = 55", "relaxation = 0.4"});
  QueueState city("city", {.seed = 4, .agents = 500, .model = {}});
  city.session.set_population(2000);
  city.check_saved_run(city.folder / "city.toml");
  CHECK(city.simulation().statistics().spawned == 2000);
}

TEST_CASE("a file changed outside is reloaded, and a bad one leaves the run alone") {
  QueueState queue_state(room());
  queue_state.run(1);
  queue_state.draw(Tool::kLine, {18, 0}, {18, 10});
  const std::string edited = queue_state.text();
  queue_state.change_outside("a.toml", room() + "\n# new\n");
  CHECK(queue_state.text() == room() + "\n# new\n");
  queue_state.session.undo();
  queue_state.session.settle();
  CHECK(queue_state.text() == edited);
  CHECK(queue_state.session.owns_file());

  const uint64_t hash = queue_state.simulation().state_hash();
  queue_state.change_outside("a.toml", room() + "\ncuont = 1");
  check_mentions(queue_state.session.notice.text, {"a.toml:", "cuont"});
  CHECK_FALSE(queue_state.session.owns_file());
  queue_state.session.open((queue_state.folder / "missing.toml").string());
  queue_state.session.save(queue_state.folder / "no/such.toml");
  queue_state.session.settle();
  check_mentions(queue_state.session.notice.text, {"cannot write"});
  CHECK(queue_state.simulation().state_hash() == hash);
  CHECK(queue_state.session.unsaved());

  queue_state.change_outside("a.toml", room());
  queue_state.change_outside("plan.wkt", rectangle(0, 0, 30, 14));
  CHECK(world_of(queue_state.simulation()).plan.high().y == 14);
}

TEST_CASE("what was asked of one scenario is not done to the next") {
  QueueState queue_state(room());
  queue_state.session.open("hall");
  queue_state.session.edit([](engine::Document& document) { document.toml.remove({"crowd"}); });
  queue_state.session.save(queue_state.folder / "a.toml");
  queue_state.session.settle();
  CHECK(queue_state.simulation().statistics().remaining == 1280);
  CHECK(read_text(queue_state.folder / "a.toml") == room());
}

TEST_CASE("a key that spoils a shape is refused") {
  QueueState queue_state(room() + "\n[[wall]]\nfrom = [5, 2]\nto = [5, 3]\n[[crowd]]\nat = [28, 5]\n");
  const std::string before = queue_state.text();
  for (const auto& [ref, key] :
       {std::pair<TableRef, std::string>{{"wall"}, "from"}, {{"wall"}, "to"}, {{"crowd", 1}, "at"}}) {
    queue_state.session.edit([ref = ref, key = key](engine::Document& document) { document.toml.set(ref, key, "5"); });
    queue_state.session.settle();
    check_mentions(queue_state.session.notice.text, {key, "[x, y]"});
  }
  queue_state.session.edit([](engine::Document& document) { document.toml.erase({"wall"}, "from"); });
  queue_state.session.settle();
  CHECK(queue_state.text() == before);
}

TEST_CASE("options, switches and rewound sliders outlast a reload") {
  QueueState queue_state(room() + "\n[[event]]\nname = 'bell'\n[alarm]\nevent = 'bell'\ndelay = 99\n",
                         {.seed = 77, .agents = {}, .model = {}});
  queue_state.run(1);
  queue_state.session.playback().set_event("bell", true);
  queue_state.session.settle();
  queue_state.change_outside("a.toml", read_text(queue_state.folder / "a.toml") + "# more\n");
  CHECK(queue_state.session.playback().status().events == 1);
  queue_state.run(1);
  queue_state.session.playback().set_parameter("relaxation", 0.9);
  queue_state.session.keep_parameters();
  queue_state.session.settle();
  queue_state.run(-0.5);
  queue_state.check_saved_run(queue_state.folder / "a.toml");
  check_mentions(queue_state.text(), {"seed = 77", "# more"});
}

TEST_SUITE_END();
TEST_CASE("settings from the command line are written into the scenario, and its formulas stay") {
  const QueueState queue_state(
      "version = 1\n[variables]\nw = 20\n[world]\nwalkable = 'POLYGON ((0 0, {w} 0, {w} 9, 0 9, 0 0))'\n"
      "[[crowd]]\nat = [2, 2]\ndirection = [1, 0]\nspeed = { min = 1, max = 2 }\n",
      {{}, {}, {}, {{"w", 30}, {"crowd.1.speed.max", 1}}});
  const engine::Document& document = *queue_state.session.document();
  CHECK(document.items().at(0).parts.at(0).at(1).x == 30);
  check_mentions(document.toml.text(), {"w = 30", "{w} 9"});
  CHECK(Simulation(scenario_from_text(document.toml.text()), kCpu).state_hash() ==
        queue_state.simulation().state_hash());
}

}  // namespace crowdsim::test
