// Values and types as the Aptos VM writes them.
#pragma once

#include <string>

#include "lang/move/vm/machine.h"

namespace assay::move {

struct Style {
  bool has_type_tags = false;
  bool has_long_addresses = false;
  bool is_one_line = true;
  bool has_suffixes = false;
};

std::string format_value(Machine& machine, const Value& value, const Type* type, Style style);
/// `0x1::option::Option<u8>`
std::string type_tag(const Type* type);
/// `<u8, bool>`, or nothing.
std::string type_arguments_tag(Types arguments);

}  // namespace assay::move
