#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>

#include "tests/support.h"

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  const int status = doctest::Context(argc, argv).run();
  for (const std::string& reason : crowdsim::test::skips()) std::printf("SKIPPED in part: %s\n", reason.c_str());
  return status == 0 && !crowdsim::test::skips().empty() ? kSkipped : status;
}
