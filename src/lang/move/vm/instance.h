#pragma once

#include <compare>
#include <vector>

#include "lang/move/compile/code.h"

namespace assay::move {

class NativeCall;
using NativeFunction = void (*)(NativeCall&);

/// A function or lambda with its type arguments, as one machine knows it.
struct Instance {
  /// What a `Code::Link` stands for here, found on first use.
  struct Resolved {
    Instance* instance = nullptr;
    const Type* type = nullptr;
  };

  const Function* function = nullptr;
  const Code* lambda = nullptr;
  std::vector<const Type*> type_arguments;

  /// One of these two is set on the first call.
  const Code* code = nullptr;
  NativeFunction native = nullptr;
  /// It has `#[module_lock]`.
  bool locks = false;
  std::vector<Resolved> links;
  /// One for each instruction, when coverage is recorded.
  std::uint8_t* hits = nullptr;
};

/// By name, so that it is the same on every run.
std::strong_ordering order_of(const Instance& left, const Instance& right);

}  // namespace assay::move
