#include "tests/fuzz/targets.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "sim/import/drawing.h"
#include "sim/import/dxf_prescan.h"
#include "sim/import/grid_map.h"
#include "sim/import/picture.h"
#include "sim/import/vadere.h"
#include "sim/input/people_file.h"
#include "sim/input/scenario_file.h"
#include "sim/input/toml_text.h"
#include "sim/io/checksum.h"
#include "sim/io/encoding.h"
#include "sim/output/checkpoint_file.h"
#include "tools/study/range.h"

namespace crowdsim::test {
namespace {

void scenario(const std::string& bytes) {
  // It could name any file of this machine.
  if (const std::string text = as_utf8(bytes); text.find_first_of("/\\") == std::string::npos)
    static_cast<void>(parse_scenario(text, "/nowhere/s.toml"));
}

/// The lines are a range, whose name is set, and a text with formulas.
void settings(const std::string& bytes) {
  const std::string first = bytes.substr(0, bytes.find('\n'));
  const study::Range range = study::ranges_from({first}, 4).front();
  const std::string text = fmt::format(
      "version = 1\n[variables]\na = 2\n[world]\nwalkable = {}\n[[line]]\nname = 'n.1'\nfrom = [0, 1]\nto = [2, "
      "'{{a}}']",
      toml_string(bytes.substr(first.size())));
  static_cast<void>(parse_scenario(text, "s.toml", {{}, {}, {}, {{range.name, range.values.back()}}}));
}

void edit(const std::string& bytes) {
  TomlText toml(as_utf8(bytes), "s.toml");
  for (const char* kind : {"", "world", "exit", "crowd"}) {
    for (const auto& [key, value] : toml.entries({kind})) toml.set({kind}, key, value);
    if (toml.find({kind}) == nullptr) continue;
    toml.set({kind}, "name", "\"x\"");
    toml.erase({kind}, "area");
  }
  toml.append("exit", {{"name", "\"y\""}});
  toml.remove({"exit"});
}

void people(const std::string& bytes) {
  Crowd crowd;
  parse_people(as_utf8(bytes), "people.csv", crowd);
}

void wkt(const std::string& bytes) { static_cast<void>(Shape::parse({as_utf8(bytes)})); }

/// The bytes are a scenario in the forms of the first release, whose plan is read too.
void stored(const std::string& bytes) {
  const StoredInputScope stored_inputs;
  const toml::table root = parse_toml(as_utf8(bytes), "s.toml");
  static_cast<void>(Shape::parse({root["world"]["walkable"].value_or(std::string())}));
}

/// The bytes are a map, and its queries after an ampersand.
void grid_map(const std::string& bytes) {
  const size_t end = std::min(bytes.find('&'), bytes.size());
  const GridMap map(bytes.substr(0, end), "a.map");
  static_cast<void>(map.wkt());
  static_cast<void>(parse_queries(bytes.substr(std::min(end + 1, bytes.size())), "a.scen", map, GridCostMap(map)));
}

/// What an import writes must be TOML, whatever the names are.
void require_toml(const ImportedScenario& imported) {
  const std::string text = imported.toml();
  try {
    static_cast<void>(parse_toml(text, "made.toml"));
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

void dxf(const std::string& bytes) { static_cast<void>(prescan_dxf(bytes)); }

void geojson(const std::string& bytes) { require_toml(interpret(read_geojson(parse_json(bytes), true), {})); }

void vadere(const std::string& bytes) { require_toml(read_vadere(parse_json(bytes))); }

/// Two bytes make a row.
void picture(const std::string& bytes) {
  Bitmap bitmap;
  std::vector<bool> row(16);
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    for (size_t x = 0; x < row.size(); ++x) row[x] = (bytes[at + x / 8] >> x % 8 & 1) != 0;
    bitmap.add_row(row);
  }
  require_toml(bitmap.traced(0.5));
}

/// It adds the right checksum, or nothing would get past that check.
void checkpoint(const std::string& bytes) {
  const std::string body = bytes.substr(0, bytes.size() - std::min<size_t>(bytes.size(), 4));
  const uint32_t checksum = checksum_of(body);
  static_cast<void>(parse_checkpoint(body + std::string(bytes_in(std::span(&checksum, 1)))));
}

}  // namespace

const std::map<std::string, void (*)(const std::string&)>& fuzz_targets() {
  static const std::map<std::string, void (*)(const std::string&)> targets{
      {"scenario", scenario}, {"edit", edit},
      {"people", people},     {"wkt", wkt},
      {"grid_map", grid_map}, {"dxf", dxf},
      {"geojson", geojson},   {"vadere", vadere},
      {"picture", picture},   {"checkpoint", checkpoint},
      {"settings", settings}, {"stored", stored}};
  return targets;
}

}  // namespace crowdsim::test

/// This is libFuzzer's entry. CROWDSIM_FUZZ names the target.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const name = std::getenv("CROWDSIM_FUZZ");
  try {
    crowdsim::test::fuzz_targets().at(name == nullptr ? "" : name)({bytes, bytes + size});
  } catch (const crowdsim::InputError&) {
    return 0;
  }
  return 0;
}
