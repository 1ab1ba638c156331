#include "sim/io/files.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace crowdsim::test {

TEST_CASE("each parser takes its seeds, and survives what fuzzing found" * doctest::test_suite("engine")) {
  for (const auto& target : fuzz_targets()) {
    int seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator("tests/fuzz/cases/" + target.first)) {
      INFO(entry.path().string());
      const std::string outcome = refusal([&] { target.second(start_of(entry.path(), kMebibyte)); });
      if (!entry.path().filename().string().starts_with("seed")) continue;
      ++seeds;
      CHECK(outcome == "accepted");
    }
    CHECK_MESSAGE(seeds > 0, target.first);
  }
}

}  // namespace crowdsim::test
