// Binary Canonical Serialization.
#pragma once

#include <optional>
#include <string>

#include "lang/move/vm/machine.h"

namespace assay::move {

/// Aborts as `bcs::to_bytes` does.
std::string serialise(Machine& machine, const Value& value, const Type* type);
/// Nothing unless the bytes are exactly one value's.
std::optional<Value> deserialise(Machine& machine, std::string_view bytes, const Type* type);
/// If all values of the type take the same number of bytes.
std::optional<std::uint64_t> constant_size(Machine& machine, const Type* type);

/// Of a struct or enum, with its type arguments.
const Type* field_type(const Machine& machine, const Type* owner, const Field& field);

}  // namespace assay::move
