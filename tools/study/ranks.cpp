#include "tools/study/ranks.h"

#if CROWDSIM_HAS_MPI
#include <mpi.h>
#endif

#include "sim/core/text.h"

namespace crowdsim::study {
namespace {

/// Returns how many processes a launcher says that it started, or 0 if there is no launcher.
int launched_processes() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return static_cast<int>(number_from(value).value_or(0));
  }
  return 0;
}

}  // namespace

#if CROWDSIM_HAS_MPI

// MPI's default handler ends all ranks at an error, so no call's result needs a check.

struct Ranks::Sending {
  std::string text;
  MPI_Request request = MPI_REQUEST_NULL;
};

Ranks::Ranks() : joined_(launched_processes() > 1) {
  if (!joined_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &here);
  MPI_Comm_rank(here, &own_here);
  MPI_Comm_size(here, &count_here);
  MPI_Comm_free(&here);
  if (count > 1) return;
  MPI_Finalize();
  throw InputError("the processes cannot find each other; start them with Open MPI's mpirun, or with srun --mpi=pmix");
}

Ranks::~Ranks() {
  for (Sending& sending : sendings_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
  if (joined_) MPI_Finalize();
}

void Ranks::send(const Message& message) {
  Sending& sending = sendings_.emplace_back(Sending{message.text});
  MPI_Isend(sending.text.data(), static_cast<int>(sending.text.size()), MPI_CHAR, message.rank, 0, MPI_COMM_WORLD,
            &sending.request);
}

std::optional<Ranks::Message> Ranks::receive() {
  if (!joined_) return {};
  sendings_.remove_if([](Sending& sending) {
    int done = 0;
    MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  });
  int found = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
  if (found == 0) return {};
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_SOURCE, std::string(static_cast<size_t>(size), ' ')};
  MPI_Recv(message.text.data(), size, MPI_CHAR, message.rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

#else

struct Ranks::Sending {};

Ranks::Ranks() {
  if (launched_processes() > 1)
    throw InputError("this crowdsim was built without MPI; install libopenmpi-dev, and build it again");
}

Ranks::~Ranks() = default;
void Ranks::send(const Message& /*message*/) {}
std::optional<Ranks::Message> Ranks::receive() { return {}; }

#endif

}  // namespace crowdsim::study
