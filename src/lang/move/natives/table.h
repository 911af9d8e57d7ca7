// Private to the folder.
#pragma once

#include <span>
#include <string_view>

#include "lang/move/vm/native_call.h"

namespace assay::move {

struct NativeRow {
  /// `module::function`, at address 0x1.
  std::string_view name;
  /// The layout that the declaration must have, since a package may declare anything: a `*` for
  /// each type parameter, then parameters,
  /// `:`, results. A vector is `[..]`, a struct `{..}` with `|` between variants, a mutable
  /// reference `!`, a type parameter `A`, `B`, ... Empty if the native checks for itself.
  std::string_view layout;
  NativeFunction run;
};

std::span<const NativeRow> standard_natives();
std::span<const NativeRow> framework_natives();
std::span<const NativeRow> dispatch_natives();
std::span<const NativeRow> crypto_natives();

/// As in `NativeRow`.
std::string layout_of(const Type* type);
std::string sha3_256(std::string_view bytes);
bool is_utf8(std::string_view bytes);

}  // namespace assay::move
