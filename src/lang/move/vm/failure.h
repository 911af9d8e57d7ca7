#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "lang/move/syntax/declarations.h"

namespace assay::move {

/// The Aptos VM's own numbers, which `#[expected_failure(major_status = ...)]` names.
enum class Status : std::uint16_t {
  // Two that are assay's: the run says nothing about the code.
  Unsupported = 0,
  OutOfTime = 1,

  LinkerError = 1081,
  TooManyTypeNodes = 1116,
  OutOfGas = 4002,
  ResourceAlreadyExists = 4004,
  MissingData = 4008,
  Aborted = 4016,
  ArithmeticError = 4017,
  VectorError = 4018,
  CallStackOverflow = 4021,
  ValueTooDeep = 4025,
  MemoryLimitExceeded = 4028,
  DispatchError = 4037,
  VariantMismatch = 4038,
};

/// Minor statuses of `VectorError`.
enum VectorFault : std::uint8_t { OutOfBounds = 1, PopEmpty = 2, NotEmpty = 3 };

/// Why a run ended without returning. The machine throws it, and fills in where.
struct Failure : std::exception {
  struct Call {
    const Function* function = nullptr;
    Span span;
  };

  explicit Failure(Status why, std::string what = {}, std::optional<std::uint64_t> number = {})
      : status(why), code(number), detail(std::move(what)) {}

  Status status;
  /// The abort code, or the minor status.
  std::optional<std::uint64_t> code;
  std::string detail;
  const Module* location = nullptr;
  /// Innermost first, with inline calls too.
  std::vector<Call> trace;
};

[[noreturn]] inline void abort_with(std::uint64_t code) {
  throw Failure(Status::Aborted, {}, code);
}

}  // namespace assay::move
