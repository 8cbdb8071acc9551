#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family table_family() {
  return {
      WARPLIGHT_OPERATION(filter_rows),    WARPLIGHT_OPERATION(sort_rows),
      WARPLIGHT_OPERATION(group_rows),     WARPLIGHT_OPERATION(join_tables),
      WARPLIGHT_OPERATION(choose_columns), WARPLIGHT_OPERATION(describe_columns),
      WARPLIGHT_OPERATION(correlation),
  };
}

}  // namespace warplight::ops
