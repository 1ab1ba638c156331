/// @file
/// This header writes what `crowdsim run` writes: tables, trajectories and checkpoints. docs/measurement.md and
/// docs/files.md describe the files. Calls throw InputError, or MachineError if the disk fails.
#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crowdsim/simulation.h"

namespace crowdsim {

/// This numbers the law: all the rules by which people are placed, choose their way and walk, under every model. It
/// grows whenever a scenario would give other bits. Results, studies and checkpoints name the version that made them.
inline constexpr uint32_t kLawVersion = 4;

/// This is one column of a Table.
struct Column {
  std::string name;
  /// Gives the number in a row, or NaN where the row has none. In a column of text, the number is an index into
  /// `labels`.
  std::function<double(size_t row)> value;
  /// A CSV file shows so many decimals: 0 marks whole numbers, and -1 means as many as the value needs.
  int decimals = -1;
  std::optional<std::vector<std::string>> labels{};
};

/// A table is a copy of one kind of measurement, in the columns of its CSV file.
struct Table {
  size_t rows = 0;
  std::vector<Column> columns;
};

/// These are the names of the tables. Each is that of its file, without ".csv".
inline constexpr std::array kTableNames{"remaining", "travel_times", "crossings", "flows", "areas", "map", "states"};

/// Returns the table of that name, as measured so far. It has no rows if the scenario does not measure that.
CROWDSIM_API Table make_table(const Simulation& simulation, const std::string& name);
/// Writes the tables that the scenario measures as CSV files, each whole or not at all. It makes the folder if need be.
/// Without `overwrite`, it writes nothing if one of the files exists.
CROWDSIM_API void write_tables(const std::filesystem::path& folder, const Simulation& simulation,
                               bool overwrite = false);

enum class TrajectoryFormat : uint8_t { kSqlite, kText, kHdf5 };
/// These are the names that --format takes, in the order of TrajectoryFormat.
inline constexpr std::array kTrajectoryFormats{"sqlite", "text", "hdf5"};

/// This says how a trajectory is written.
struct TrajectoryOptions {
  TrajectoryFormat format = TrajectoryFormat::kSqlite;
  double frames_per_second = 10;  ///< It may be at most 60, and need not divide that.
  bool overwrite = false;         ///< If this is set, the files of an earlier trajectory are replaced at once.
};

/// Returns the number of the first frame that is taken at this step or a later one.
CROWDSIM_API uint64_t first_frame_from(uint64_t step, double frames_per_second);

/// A mark records how far the files of a trajectory have come, so that a later process can go on from there.
struct TrajectoryMark {
  /// This identifies the content of one file.
  struct File {
    uint64_t size = 0;   ///< It counts bytes or frames, by the format.
    uint64_t check = 0;  ///< This checksum of the file's end tells it from another run's.
    bool operator==(const File&) const = default;
  };
  uint64_t frames = 0;        ///< The next frame has this number.
  std::vector<File> files{};  ///< It is empty if there are no files yet.
};

/// This writes trajectory.sqlite, .txt or .h5 into a folder, and with several floors a file for each of them too.
/// The disk is written from another thread, so a call may report the failure of an earlier frame. The simulation must
/// outlive the writer.
class CROWDSIM_API TrajectoryWriter {
 public:
  /// Begins with the first frame that is not yet past, and makes the folder if need be. Given a `mark`, it cuts the
  /// files back to that instead, and goes on from there.
  TrajectoryWriter(const std::filesystem::path& folder, const Simulation& simulation,
                   const TrajectoryOptions& options = {}, const std::optional<TrajectoryMark>& mark = {});
  TrajectoryWriter(const TrajectoryWriter&) = delete;
  TrajectoryWriter& operator=(const TrajectoryWriter&) = delete;
  /// Writes the frames that are left, but cannot report a failure. Call sync() first to learn of one.
  ~TrajectoryWriter();

  /// Takes the frame that is due, if there is one, and returns the number of steps to the next. That suits the `watch`
  /// of Simulation::run(). Frame k is at k / fps seconds. Throws InputError if the simulation has gone back before a
  /// frame, or stepped past a frame.
  int record();
  /// Returns once all frames so far are on the disk.
  TrajectoryMark sync();

 private:
  class CROWDSIM_HIDDEN Worker;
  std::unique_ptr<Worker> worker_;
};

/// A run went by this earlier version of the law until this time, and was then resumed.
struct EarlierLaw {
  uint32_t version = 0;
  double until = 0;
};

/// A checkpoint keeps this beside the state: what ran, what was asked of it, and how far its trajectory came.
struct RunRecord {
  std::string origin;               ///< It names a built-in scene or has a plan's checksum; a TOML file has none.
  std::optional<std::string> text;  ///< This is the scenario as TOML, if it has such a form.
  Overrides overrides;
  std::optional<double> until;
  TrajectoryOptions trajectory;  ///< A run without a trajectory has 0 frames a second.
  TrajectoryMark mark;
  bool started = true;               ///< If this is false, the file holds no state and stands for the scenario's start.
  std::optional<double> map_cell{};  ///< A map with cells of this size was added to a scenario that has none.
  std::vector<EarlierLaw> earlier_laws{};
};

/// This is the file from which `crowdsim run --resume` goes on.
class CROWDSIM_API Checkpoint {
 public:
  /// Replaces the file whole or not at all. The format holds only what follows from a scenario, its doors and its
  /// events. So this throws InputError after people or obstacles were added, moved or steered, or parameters set.
  static void save(const std::filesystem::path& file, const Simulation& simulation, const RunRecord& run = {});

  /// Reads the file. Throws InputError if it is damaged or of a later version.
  explicit Checkpoint(const std::filesystem::path& file);

  /// Returns what was stored beside the state.
  [[nodiscard]] const RunRecord& run() const;
  /// Returns the kLawVersion of the crowdsim that made it. A restored simulation goes on under the present one.
  [[nodiscard]] uint32_t law_version() const;
  /// Returns whether the simulation has the plan and the people that the checkpoint was made with.
  [[nodiscard]] bool fits(const Simulation& simulation) const;
  /// Puts the stored state and measurements into a simulation that it fits.
  void restore(Simulation& simulation) const;

 private:
  std::shared_ptr<const struct CheckpointData> data_;
};

}  // namespace crowdsim
