// Running one function in the VM on values that are given and taken whole.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lang/move/vm/machine.h"

namespace assay::move::proof {

using Resources = std::map<std::pair<const Type*, Integer>, ConstantValue>;

struct Input {
  std::vector<const Type*> type_arguments;
  std::vector<ConstantValue> arguments;
  Resources storage;
};

struct Effect {
  std::optional<Failure> failure;
  /// The results, and then what each mutable argument refers to.
  std::vector<ConstantValue> outputs;
  Resources storage;

  /// Whether the run says anything of the code.
  bool is_telling() const;
  bool is_endless() const;
};

/// For trials, which take few steps and may be many.
Machine::Options trial_options();
/// With `u64` for each type parameter.
const Type* runnable(TypeTable& types, const Type* type);
/// The types of a struct's fields in one variant, or of a vector's first `count` items.
std::vector<const Type*> parts_of(TypeTable& types, const Type* type, const ConstantValue& value);

/// In the machine's world as it is. The storage is not read.
Effect call_in(Machine& machine, const Function& function, Types type_arguments,
               std::span<const ConstantValue> arguments);
Resources storage_of(Machine& machine);
/// In a fresh world.
Effect try_on(Machine& machine, const Function& function, const Input& input);
/// False if there is one already.
bool publish(Machine& machine, const Type* type, const Integer& address,
             const ConstantValue& value);
bool are_alike(const Effect& left, const Effect& right);

/// As it is written in the struct's own module.
std::string literal_of(TypeTable& types, const Type* type, const ConstantValue& value);
/// A vector or a struct, from the text of its parts.
std::string literal_from(const Type* type, std::size_t variant, std::vector<std::string> parts);
/// "returns 3", "aborts with code 1".
std::string describe(TypeTable& types, const Function& function, const Input& input,
                     const Effect& effect);

}  // namespace assay::move::proof
