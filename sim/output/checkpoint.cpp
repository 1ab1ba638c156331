#include "sim/output/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/api/impl.h"
#include "sim/core/limits.h"
#include "sim/core/memory.h"
#include "sim/io/archive.h"

namespace crowdsim {
namespace {

constexpr std::string_view kMagic = "crowdsim checkpoint\n";

// A change to one of these, or to a list below, needs a new version and a reader for the old one.
static_assert(sizeof(StepCounters) == 20 && sizeof(Body) == 16 && sizeof(Mind) == 8 && sizeof(ArrivalRecord) == 8 &&
              sizeof(DoorState) == 24 && sizeof(DensityNode) == 16 && sizeof(PathFollower) == 36 &&
              sizeof(BehaviourRecord) == 32 && sizeof(QueueState) == 40 && sizeof(Customer) == 12 &&
              sizeof(FirstCrossing) == 4 && sizeof(AreaSum) == 16 && sizeof(MapCell) == 16);

bool followers_fit(const Followers& followers, const World& world) {
  return followers.by_id.size() <= world.start.arrivals.size() &&
         std::ranges::all_of(followers.by_id, [&](const PathFollower& follower) {
           return follower.kind == PathFollower::kNotFollowing || follower.status >= PathFollower::kNeedsReplan ||
                  follower.end <= followers.waypoints.size();
         });
}

bool behaviour_fits(const BehaviourState& now, const World& world) {
  const BehaviourState& start = world.start.behaviour;
  const auto in_range = [&](const BehaviourRecord& record) {
    return record.state < world.machine.states().all().size() && record.goal < world.goals.keys().size() &&
           (record.target == kNoTarget || record.target < world.targets.all.size());
  };
  return now.records.size() == start.records.size() && now.queue_states.size() == start.queue_states.size() &&
         now.customers.size() == start.customers.size() && now.alarmed_at.size() == start.alarmed_at.size() &&
         std::ranges::all_of(now.records, in_range);
}

bool state_fits(const SimState& state, const World& world) {
  const SimState& start = world.start;
  const Point extent = world.plan.extent();
  return state.counters.slots == state.bodies.size() && state.minds.size() == state.bodies.size() &&
         state.counters.entered <= world.spawns.size() && state.counters.first_waiting <= state.counters.entered &&
         state.arrivals.size() == start.arrivals.size() && state.exit_counts.size() == start.exit_counts.size() &&
         state.spawn_steps.size() == start.spawn_steps.size() && state.door_states.size() == start.door_states.size() &&
         std::ranges::all_of(state.bodies,
                             [&](const Body& b) { return b.x >= 0 && b.y >= 0 && b.x < extent.x && b.y < extent.y; }) &&
         std::ranges::all_of(
             state.minds, [&](Mind m) { return m.id < start.arrivals.size() && m.goal < world.goals.keys().size(); }) &&
         followers_fit(state.followers, world) && behaviour_fits(state.behaviour, world);
}

uint64_t fingerprint_of(const World& world) {
  uint32_t checksum = checksum_of(bytes_in(std::span(world.plan.edges())));
  checksum = checksum_of(bytes_in(std::span(world.start_steps)), checksum);
  for (const PendingSpawn& spawn : world.spawns) {
    const Body& body = spawn.body;
    const std::array<int64_t, 7> words{body.x,           body.y,          body.packed, spawn.mind.id,
                                       spawn.mind.speed, spawn.mind.goal, spawn.step};
    checksum = checksum_of(bytes_in(std::span<const int64_t>(words)), checksum);
  }
  return combine(world.start.hash(), checksum);
}

/// Returns whether a caller has changed what a checkpoint takes from the scenario, or has no field for.
bool was_edited(const Simulation::Impl& impl) {
  return impl.changed_doors || !impl.log.added.empty() || impl.model.parameters != impl.scenario_model.parameters ||
         std::ranges::any_of(impl.desired_velocities(), [](Vec velocity) { return !std::isnan(velocity.x); });
}

CheckpointData read_checkpoint(const std::filesystem::path& file) {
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

}  // namespace

// These functions give the layout of version 1. They are not static, so that the archives find them.
// NOLINTBEGIN(misc-use-internal-linkage,misc-const-correctness)
void transfer(auto& archive, FieldConditions& c) { archive(c.shut, c.density_nodes, c.tick); }
void transfer(auto& archive, DoorChange& d) { archive(d.tick, d.shut); }
void transfer(auto& archive, Timeline::Sample& s) { archive(s.step, s.remaining, s.exit_counts, s.areas, s.states); }

void transfer(auto& archive, CheckpointData::Progress& progress) {
  SimState& s = progress.state;
  archive(s.counters, s.bodies, s.minds, s.arrivals, s.exit_counts, s.spawn_steps, s.door_states);
  archive(s.routes.shown, s.routes.pending, s.routes.steps_to_publish, s.routes.steps_since_count);
  archive(s.followers.by_id, s.followers.waypoints, s.followers.planned_for);
  BehaviourState& b = s.behaviour;
  archive(b.records, b.queue_states, b.customers, b.alarmed_at, b.events, b.doors);
  archive(progress.sums.crossings, progress.sums.areas, progress.sums.map_now, progress.sums.map);
}

void transfer(auto& archive, CheckpointData& c) {
  RunRecord& r = c.run;
  archive(r.origin, r.text, r.overrides.seed, r.overrides.agents, r.overrides.model, r.overrides.settings,
          c.fingerprint);
  archive(r.until, r.trajectory.frames_per_second, r.trajectory.format, r.mark.frames, r.mark.files, c.samples);
  archive(c.stall.events, c.stall.quiet_intervals, c.stall.least_way_left, c.stall.visited, c.progress);
}
// NOLINTEND(misc-use-internal-linkage,misc-const-correctness)

void Checkpoint::save(const std::filesystem::path& file, const Simulation& simulation, const RunRecord& run) {
  const Simulation::Impl& impl = Simulation::Impl::of(simulation);
  if (was_edited(impl)) {
    throw InputError(file.string(),
                     "a checkpoint cannot hold added or steered people, changed obstacles or changed parameters; "
                     "a snapshot from save() can");
  }
  CheckpointData checkpoint{run, fingerprint_of(impl.world), {}, {}, {}};
  if (run.started) {
    checkpoint.samples = impl.log.timeline.samples();
    checkpoint.stall = impl.log.stall;
    checkpoint.progress = {impl.backend->save(), impl.backend->measure_sums()};
    checkpoint.progress->state.set_spare(0);
  }
  write_whole(file, [&](OutputFile& output) {
    ArchiveWriter archive(output);
    archive.put_bytes(kMagic);
    archive(kCheckpointVersion, checkpoint);
    archive.finish();
  });
}

CheckpointData parse_checkpoint(std::string_view bytes) {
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
  CheckpointData checkpoint;
  archive(checkpoint);
  RunRecord& run = checkpoint.run;
  run.started = checkpoint.progress.has_value();
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  if (!archive.at_end() || run.trajectory.format > TrajectoryFormat::kHdf5 ||
      !within(run.trajectory.frames_per_second, kStepsPerSecond) || !within(run.until.value_or(0), kLatestTime))
    throw InputError("this checkpoint is damaged");
  return checkpoint;
}

Checkpoint::Checkpoint(const std::filesystem::path& file)
    : data_(std::make_shared<const CheckpointData>(read_checkpoint(file))) {}

const RunRecord& Checkpoint::run() const { return data_->run; }

bool Checkpoint::fits(const Simulation& simulation) const {
  const World& world = Simulation::Impl::of(simulation).world;
  const auto sample_fits = [&](const Timeline::Sample& sample) {
    return sample.exit_counts.size() == world.start.exit_counts.size() &&
           sample.areas.size() == world.measure_setup.outlines.size() &&
           sample.states.size() == world.machine.states().names().size();
  };
  return data_->fingerprint == fingerprint_of(world) && std::ranges::all_of(data_->samples, sample_fits) &&
         (!data_->progress || state_fits(data_->progress->state, world));
}

void Checkpoint::restore(Simulation& simulation) const {
  Simulation::Impl& impl = Simulation::Impl::of(simulation);
  if (impl.changed_doors)
    throw InputError(impl.world.name, "a checkpoint needs the obstacles as the scenario has them");
  if (!fits(simulation))
    throw InputError(impl.world.name, "the checkpoint is of another scenario, seed or number of people");
  if (!data_->progress) return simulation.reset();
  impl.rebuild_backend(data_->progress->state, data_->progress->sums, impl.model, impl.compute);
  impl.set_desired_velocities({});
  impl.log = {Timeline(data_->samples), data_->stall, {}, {}};
  impl.stalled = false;
}

}  // namespace crowdsim
