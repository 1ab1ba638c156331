// The workshops of all ranks. The first rank hands a job to whichever has a free seat, and collects the outcomes.
#pragma once
#include "tools/study/ranks.h"
#include "tools/study/worker_pool.h"

namespace crowdsim::study {

/// A rank's workshop, with what it read, which must be the same on all.
struct Opening {
  std::unique_ptr<Workshop> workshop;
  std::string inputs;
};

/// The whole life of every rank but the first. What `open` throws is the first rank's to report.
void serve(Ranks& ranks, const std::function<Opening()>& open);

/// For the first rank.
class Crew {
 public:
  explicit Crew(Ranks& ranks);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  /// Stops the other ranks.
  ~Crew();

  /// Waits until all ranks are ready. Throws InputError if one is not, or has other inputs.
  void assemble(Opening own);
  [[nodiscard]] const Workshop& workshop() const { return *workshop_; }
  /// Per rank.
  [[nodiscard]] const std::vector<std::string>& descriptions() const { return descriptions_; }

  /// Hands out as many of `jobs` as there are free seats, and returns the outcomes that have come in.
  std::vector<Outcome> exchange(std::deque<Job>& jobs);

 private:
  Ranks& ranks_;
  std::unique_ptr<Workshop> workshop_;
  std::vector<size_t> free_seats_;
  std::vector<std::string> descriptions_;
};

}  // namespace crowdsim::study
