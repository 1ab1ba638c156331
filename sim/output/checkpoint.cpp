#include "sim/output/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/limits.h"
#include "sim/core/memory.h"
#include "sim/io/archive.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

constexpr std::string_view kMagic = "crowdsim checkpoint\n";

// A change to one of these, or to a list below, needs a new version and a reader for the old one.
static_assert(sizeof(Counters) == 20 && sizeof(Body) == 16 && sizeof(Mind) == 8 && sizeof(Arrival) == 8 &&
              sizeof(Gate) == 24 && sizeof(Throng) == 16 && sizeof(Errand) == 36 && sizeof(Conduct) == 32 &&
              sizeof(Desk) == 40 && sizeof(Customer) == 12 && sizeof(Crossing) == 4 && sizeof(AreaSum) == 16 &&
              sizeof(MapCell) == 16);

bool errands_fit(const Errands& errands, const World& world) {
  return errands.by_id.size() <= world.start.arrivals.size() &&
         std::ranges::all_of(errands.by_id, [&](const Errand& errand) {
           return errand.kind == Errand::kNoErrand || errand.status >= Errand::kAstray ||
                  errand.end <= errands.waypoints.size();
         });
}

bool behaviour_fits(const BehaviourState& now, const World& world) {
  const BehaviourState& start = world.start.behaviour;
  const auto in_range = [&](const Conduct& conduct) {
    return conduct.state < world.script.states().all().size() && conduct.goal < world.goals.keys().size() &&
           (conduct.target == kNoTarget || conduct.target < world.targets.all.size());
  };
  return now.conducts.size() == start.conducts.size() && now.desks.size() == start.desks.size() &&
         now.customers.size() == start.customers.size() && now.roused.size() == start.roused.size() &&
         std::ranges::all_of(now.conducts, in_range);
}

bool state_fits(const State& state, const World& world) {
  const State& start = world.start;
  const Point extent = world.plan.extent();
  return state.counters.slots == state.bodies.size() && state.minds.size() == state.bodies.size() &&
         state.counters.entered <= world.entrants.size() && state.counters.first_waiting <= state.counters.entered &&
         state.arrivals.size() == start.arrivals.size() && state.exit_counts.size() == start.exit_counts.size() &&
         state.entry_steps.size() == start.entry_steps.size() && state.gates.size() == start.gates.size() &&
         std::ranges::all_of(state.bodies,
                             [&](const Body& b) { return b.x >= 0 && b.y >= 0 && b.x < extent.x && b.y < extent.y; }) &&
         std::ranges::all_of(
             state.minds, [&](Mind m) { return m.id < start.arrivals.size() && m.goal < world.goals.keys().size(); }) &&
         errands_fit(state.errands, world) && behaviour_fits(state.behaviour, world);
}

}  // namespace

// The layout of version 1. These are not static, so that the archives find them.
// NOLINTBEGIN(misc-use-internal-linkage,misc-const-correctness)
void transfer(auto& archive, Conditions& c) { archive(c.shut, c.throngs, c.tick); }
void transfer(auto& archive, DoorRecord& d) { archive(d.tick, d.shut); }
void transfer(auto& archive, Timeline::Sample& s) { archive(s.step, s.remaining, s.exit_counts, s.areas, s.states); }

void transfer(auto& archive, Snapshot& snapshot) {
  State& s = snapshot.state;
  archive(s.counters, s.bodies, s.minds, s.arrivals, s.exit_counts, s.entry_steps, s.gates);
  archive(s.routes.shown, s.routes.pending, s.routes.steps_to_show, s.routes.steps_since_count);
  archive(s.errands.by_id, s.errands.waypoints, s.errands.planned_for);
  BehaviourState& b = s.behaviour;
  archive(b.conducts, b.desks, b.customers, b.roused, b.events, b.doors);
  archive(snapshot.readings.crossings, snapshot.readings.areas, snapshot.readings.map_now, snapshot.readings.map);
}

void transfer(auto& archive, Checkpoint& c) {
  archive(c.origin, c.text, c.overrides.seed, c.overrides.agents, c.overrides.model, c.overrides.settings, c.world);
  archive(c.until, c.frames_per_second, c.format, c.trajectory.frames, c.trajectory.files, c.samples);
  archive(c.stall.events, c.stall.quiet_intervals, c.stall.least_way_left, c.stall.places, c.snapshot);
}
// NOLINTEND(misc-use-internal-linkage,misc-const-correctness)

void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint) {
  write_whole(file, [&](OutputFile& output) {
    ArchiveWriter archive(output);
    archive.put_bytes(kMagic);
    archive(kCheckpointVersion, checkpoint);
    archive.finish();
  });
}

Checkpoint parse_checkpoint(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw InputError("this is no checkpoint");
  uint32_t version = 0;
  uint32_t checksum = 0;
  if (bytes.size() < kMagic.size() + sizeof version + sizeof checksum) throw InputError("this checkpoint is cut short");
  ArchiveReader(bytes.substr(bytes.size() - sizeof checksum))(checksum);
  bytes.remove_suffix(sizeof checksum);
  ArchiveReader archive(bytes.substr(kMagic.size()));
  archive(version);
  if (version != kCheckpointVersion)
    throw InputError(fmt::format("this crowdsim reads checkpoints of version {}, not {}", kCheckpointVersion, version));
  if (checksum != checksum_of(bytes))
    throw InputError("this checkpoint is damaged or cut short: its checksum is wrong");
  Checkpoint checkpoint;
  archive(checkpoint);
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  if (!archive.at_end() || checkpoint.format > TrajectoryFormat::kHdf5 ||
      !within(checkpoint.frames_per_second, kStepsPerSecond) || !within(checkpoint.until.value_or(0), kLatestTime))
    throw InputError("this checkpoint is damaged");
  return checkpoint;
}

Checkpoint load_checkpoint(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(file, ignored) && start_of(file, kMagic.size()) != kMagic)
    throw InputError(file.string(), "this is no checkpoint");
  const std::string bytes = read_file(file, free_host_memory() / 2, "--resume", std::identity());
  try {
    return parse_checkpoint(bytes);
  } catch (const InputError& error) {
    throw InputError(file.string(), error.what());
  }
}

uint64_t fingerprint_of(const World& world) {
  uint32_t checksum = checksum_of(bytes_in(std::span(world.plan.edges())));
  checksum = checksum_of(bytes_in(std::span(world.start_steps)), checksum);
  for (const Entrant& entrant : world.entrants) {
    const Body& body = entrant.body;
    const std::array<int64_t, 7> words{
        body.x, body.y, body.shape, entrant.mind.id, entrant.mind.speed, entrant.mind.goal, entrant.step};
    checksum = checksum_of(bytes_in(std::span<const int64_t>(words)), checksum);
  }
  return combine(world.start.hash(), checksum);
}

bool fits(const Checkpoint& checkpoint, const World& world) {
  const auto sample_fits = [&](const Timeline::Sample& sample) {
    return sample.exit_counts.size() == world.start.exit_counts.size() &&
           sample.areas.size() == world.instruments.outlines.size() &&
           sample.states.size() == world.script.states().names().size();
  };
  return !checkpoint.snapshot || (state_fits(checkpoint.snapshot->state, world) && !checkpoint.samples.empty() &&
                                  std::ranges::all_of(checkpoint.samples, sample_fits));
}

}  // namespace crowdsim
