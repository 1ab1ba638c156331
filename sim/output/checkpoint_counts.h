#pragma once
#include "sim/output/checkpoint_file.h"

namespace crowdsim {

class ColumnReader;

/// Earlier checkpoints hold plain counts of people where later ones hold loads, and hold every line for every person
/// and every area in every sample. This converts those columns, if there are any. The others must have been read.
void migrate_counts(ColumnReader& columns, CheckpointData& checkpoint);

}  // namespace crowdsim
