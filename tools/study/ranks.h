#pragma once
#include <list>
#include <optional>
#include <string>

namespace crowdsim::study {

/// These are the MPI processes that mpirun or srun started, or else this one alone. Only the thread that made it may
/// use it.
class Ranks {
 public:
  struct Message {
    int rank;
    std::string text;
  };

  /// Throws InputError if there are several, and this program was built without MPI.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  /// Waits until its messages have been taken.
  ~Ranks();

  /// Neither of these two waits.
  void send(const Message& message);
  std::optional<Message> receive();

  int own = 0;
  int count = 1;
  int own_here = 0;  ///< It counts among the ranks on this machine.
  int count_here = 1;

 private:
  struct Sending;
  bool joined_ = false;
  std::list<Sending> sendings_;
};

}  // namespace crowdsim::study
