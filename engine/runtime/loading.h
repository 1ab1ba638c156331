#pragma once
#include "engine/edit/document.h"
#include "engine/runtime/playback.h"
#include "sim/scenes/setup.h"

namespace crowdsim::engine {

struct Loaded {
  PlaybackSource show;
  std::optional<Document> document{};    ///< Nothing for what cannot be edited.
  std::optional<std::string> on_disk{};  ///< The text of its scenario file, if it has one.
};

/// A scenario, a built-in scene, a bare plan or a trajectory file. Throws InputError.
Loaded load(const Setup& setup);

/// A load in a thread of its own.
class Loading {
 public:
  explicit Loading(std::function<Loaded()> work);
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() { cancel(); }

  /// Waits so long at most.
  [[nodiscard]] bool done(double ms) const {
    return result_.wait_for(std::chrono::duration<double, std::milli>(ms)) == std::future_status::ready;
  }
  /// Waits for it, and throws what it threw.
  Loaded take() { return result_.get(); }
  /// It fails at its next stage.
  void cancel() { cancelled_ = true; }

  [[nodiscard]] const char* stage() const { return stage_; }
  [[nodiscard]] float share() const { return share_; }
  [[nodiscard]] double seconds() const { return watch_.ms() / 1000; }

 private:
  std::atomic<const char*> stage_ = "Reading";
  std::atomic<float> share_ = 0;
  std::atomic<bool> cancelled_ = false;
  Stopwatch watch_;
  std::future<Loaded> result_;
};

}  // namespace crowdsim::engine
