#include "lang/move/natives/natives.h"

#include <algorithm>

#include "lang/move/natives/table.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

/// No native's layout is longer, and a struct's can double with each level.
constexpr std::size_t longest_layout = 200;

void append_layout(const Type* type, const std::vector<std::string>& arguments, std::string& out);

void append_struct(const Type* type, const std::vector<std::string>& arguments, std::string& out) {
  std::vector<std::string> own;
  for (const Type* argument : type->arguments) {
    append_layout(argument, arguments, own.emplace_back());
  }
  out += '{';
  for (const Variant& variant : type->structure->variants) {
    out += &variant == type->structure->variants.data() ? "" : "|";
    for (const Field& field : variant.fields) {
      out += &field == variant.fields.data() ? "" : ",";
      append_layout(field.type, own, out);
    }
  }
  out += type->structure->is_native ? "?}" : "}";
}

void append_layout(const Type* type, const std::vector<std::string>& arguments, std::string& out) {
  if (out.size() > longest_layout) {
    return;
  }
  if (type->is(Kind::Struct)) {
    append_struct(type, arguments, out);
  } else if (type->is(Kind::Parameter)) {
    out += arguments.empty() ? std::string(1, static_cast<char>('A' + std::min(type->index, 25U)))
                             : arguments[type->index];
  } else if (type->is(Kind::Vector) || type->is_reference() || type->is(Kind::Tuple)) {
    out += type->is(Kind::Vector) ? "["
           : type->is_mutable()   ? "!"
           : type->is_reference() ? "&"
                                  : "";
    for (std::size_t at = 0; at < type->arguments.size(); ++at) {
      append_layout(type->arguments[at], arguments, out += at == 0 ? "" : ",");
    }
    out += type->is(Kind::Vector) ? "]" : "";
  } else {
    out += describe(type);
  }
}

/// Flags are numbered in order of arrival, so the highest that a framework names tells its age.
std::uint64_t newest_flag(const Module& features) {
  constexpr std::uint64_t beyond_any_flag = 1024;
  std::uint64_t newest = 0;
  for (const Constant& constant : features.constants) {
    if (constant.value && constant.value->number < Integer::of(beyond_any_flag)) {
      newest = std::max(newest, constant.value->number.limbs[0]);
    }
  }
  return newest;
}

bool is_on_by_default(std::uint64_t flag, std::uint64_t newest) {
  switch (flag) {
    case 0:
    case 6:   // COLLECT_AND_DISTRIBUTE_GAS_FEES
    case 45:  // RECONFIGURE_WITH_DKG
    case 48:  // REMOVE_DETAILED_ERROR_FROM_HASH
    case 61:  // PRIMARY_APT_FUNGIBLE_STORE_AT_USER_ADDRESS
    case 68:  // DEFAULT_TO_CONCURRENT_FUNGIBLE_BALANCE
      return false;
    case 16:  // PERIODICAL_REWARD_RATE_DECREASE
    case 17:  // PARTIAL_GOVERNANCE_VOTING
    case 21:  // DELEGATION_POOL_PARTIAL_GOVERNANCE_VOTING
      return newest >= 85;
    case 64:  // NEW_ACCOUNTS_DEFAULT_TO_FA_APT_STORE
    case 65:  // OPERATIONS_DEFAULT_TO_FA_APT_STORE
    case 90:  // NEW_ACCOUNTS_DEFAULT_TO_FA_STORE
      return newest >= 94;
    default:
      return flag <= std::min<std::uint64_t>(newest, 116);
  }
}

}  // namespace

std::string layout_of(const Type* type) {
  std::string layout;
  append_layout(type, {}, layout);
  return layout;
}

NativeFunction find_native(const Function& function) {
  if (function.module->numeric_address != Integer::of(1)) {
    return nullptr;
  }
  const std::string name = fmt::format("{}::{}", function.module->name, function.name);
  std::vector<std::string> parameters;
  for (const Field& parameter : function.parameters) {
    parameters.push_back(layout_of(parameter.type));
  }
  const std::string layout =
      fmt::format("{}{}:{}", std::string(function.type_parameters.size(), '*'),
                  fmt::join(parameters, ","), layout_of(function.result));
  for (const auto rows :
       {standard_natives(), framework_natives(), dispatch_natives(), crypto_natives()}) {
    for (const NativeRow& row : rows) {
      if (row.name == name && (row.layout.empty() || row.layout == layout)) {
        return row.run;
      }
    }
  }
  return nullptr;
}

void set_up_world(Machine& machine) {
  const Model& model = machine.program().model();
  const Module* features = model.standard_module("features");
  const Struct* resource = features == nullptr ? nullptr : features->member("Features").structure;
  if (resource == nullptr || !resource->type_parameters.empty()) {
    return;
  }
  const Type* type = model.types().structure(*resource, {});
  if (layout_of(type) != "{[u8]}") {
    return;
  }
  const std::uint64_t newest = newest_flag(*features);
  std::string bits(newest / 8 + 1, '\0');
  for (std::uint64_t flag = 0; flag <= newest; ++flag) {
    bits[flag / 8] =
        static_cast<char>(bits[flag / 8] | (is_on_by_default(flag, newest) ? 1 << flag % 8 : 0));
  }
  Heap& heap = machine.heap();
  machine.world().resources.emplace(World::ResourceKey{type, {1}},
                                    heap.box(heap.list_of({heap.bytes(bits)})));
}

}  // namespace assay::move
