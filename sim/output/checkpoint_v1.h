#pragma once
#include "sim/io/columns.h"

namespace crowdsim {

/// Presents the body of a checkpoint of version 1 as the columns of version 2. Throws InputError.
void migrate_checkpoint_v1(ByteCursor bytes, ColumnReader& columns);

}  // namespace crowdsim
