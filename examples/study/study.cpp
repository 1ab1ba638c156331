// This is a Monte Carlo study with the library alone. `study SCENARIO RUNS` prints the runs.csv that
// `crowdsim sweep SCENARIO --runs RUNS` writes.
#include <crowdsim/simulation.h>

#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <string>

namespace {

/// Prints the shortest text that reads back as the same number, and nothing for NaN.
void print_field(double value) {
  std::array<char, 64> text{};
  if (!std::isnan(value)) std::to_chars(text.data(), &text.back(), value, std::chars_format::fixed);
  std::printf(",%s", text.data());
}

void print_header(const crowdsim::Layout& layout) {
  std::printf("seed,status,clear_time_s,mean_arrival_s,time_s,spawned,arrived,remaining");
  for (const crowdsim::Feature& exit : layout.exits) std::printf(",exit:%s", exit.name.c_str());
  for (const crowdsim::LineInfo& line : layout.lines) std::printf(",flow:%s", line.name.c_str());
  std::printf(",state_hash,error\n");
}

void run_and_print(crowdsim::Simulation& simulation) {
  const bool cleared = simulation.run() == crowdsim::Ending::kFinished;
  const crowdsim::Statistics end = simulation.statistics();
  uint64_t steps = 0;
  for (const crowdsim::Arrival& arrival : simulation.take_arrivals()) steps += arrival.step;

  std::printf("%" PRIu64 ",%s", simulation.layout().seed, cleared ? "cleared" : "stalled");
  print_field(cleared ? end.time() : NAN);
  print_field(cleared ? crowdsim::seconds_at(steps) / static_cast<double>(end.arrived) : NAN);
  print_field(end.time());
  std::printf(",%" PRIu64 ",%" PRIu64 ",%" PRIu64, end.spawned, end.arrived, end.remaining);
  for (const uint64_t count : end.exits) std::printf(",%" PRIu64, count);
  for (const std::vector<crowdsim::Crossing>& line : simulation.crossings())
    print_field(crowdsim::steady_flow(line).value_or(crowdsim::Flow{NAN}).per_second);
  std::printf(",%016" PRIx64 ",\n", simulation.state_hash());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw crowdsim::InputError("usage: study SCENARIO RUNS");
  const uint64_t first_seed = crowdsim::load_scenario(argv[1]).seed;
  for (uint64_t run = 0; run < std::stoull(argv[2]); ++run) {
    crowdsim::Simulation simulation(crowdsim::load_scenario(argv[1], {first_seed + run, {}, {}}));
    if (run == 0) print_header(simulation.layout());
    run_and_print(simulation);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
