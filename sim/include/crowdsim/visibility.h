// The shared library hides every symbol that these headers do not mark.
#pragma once

#define CROWDSIM_API __attribute__((visibility("default")))
#define CROWDSIM_HIDDEN __attribute__((visibility("hidden")))
