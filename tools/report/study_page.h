#pragma once
#include "tools/report/run_page.h"

namespace crowdsim::report {

/// For a folder of `crowdsim sweep` or `optimise`. Throws InputError, and Json::exception if `head` is damaged.
std::string study_page(Rerun rerun, const study::Json& head);

}  // namespace crowdsim::report
