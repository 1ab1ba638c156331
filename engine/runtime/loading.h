#pragma once
#include "engine/edit/document.h"
#include "engine/runtime/playback.h"
#include "sim/scenes/setup.h"

namespace crowdsim::engine {

/// Holds the result of loading a scenario.
struct Loaded {
  PlaybackSource source;
  std::optional<Document> document{};    ///< It is empty for what cannot be edited.
  std::optional<std::string> on_disk{};  ///< This is the text of the scenario's own file, if it has one.
};

/// Loads a scenario file, a built-in scene, a bare plan or a trajectory file. Throws InputError if that is not valid.
Loaded load(const Setup& setup);

/// Runs a load in a background thread, and reports its progress.
class Loading {
 public:
  explicit Loading(std::function<Loaded()> work);
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() { cancel(); }

  /// Returns whether the load has ended, after waiting for at most `ms`.
  [[nodiscard]] bool done(double ms) const {
    return result_.wait_for(std::chrono::duration<double, std::milli>(ms)) == std::future_status::ready;
  }
  /// Waits for the load and returns its result, or throws what it threw.
  Loaded take() { return result_.get(); }
  /// Makes the load fail when it next reports its progress.
  void cancel() { cancelled_ = true; }

  /// These return the stage that the load is in, the fraction that is done, and the time since it began.
  [[nodiscard]] const char* stage() const { return stage_; }
  [[nodiscard]] float fraction() const { return fraction_; }
  [[nodiscard]] double seconds() const { return watch_.ms() / 1000; }

 private:
  std::atomic<const char*> stage_ = "Reading";
  std::atomic<float> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
  Stopwatch watch_;
  std::future<Loaded> result_;
};

}  // namespace crowdsim::engine
