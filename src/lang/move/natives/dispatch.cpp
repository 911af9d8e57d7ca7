// Natives that find a function by its name.
#include <algorithm>
#include <variant>

#include "lang/move/natives/table.h"
#include "lang/move/syntax/lexer.h"

namespace assay::move {
namespace {

constexpr std::string_view function_info_reference = "&{address,{[u8]},{[u8]}}";
constexpr std::uint64_t invalid_function = 2;

/// The variants of `reflect::ReflectionError`.
enum ReflectionError : std::uint8_t {
  InvalidIdentifier,
  FunctionNotFound,
  FunctionNotAccessible,
  FunctionIncompatibleType,
  FunctionNotInstantiated,
};

const Function* callable_in(const Module* module, std::string_view name) {
  const Function* function = module == nullptr ? nullptr : module->member(name).function;
  return function != nullptr && !function->is_inline ? function : nullptr;
}

const Module& module_of(NativeCall& call, const Value& info) {
  const std::string name = call.heap.text(info[1][0]);
  const Module* module = call.machine.program().model().find_module(info[0].number(), name);
  if (module == nullptr) {
    throw Failure(Status::LinkerError,
                  fmt::format("there is no module {}::{}", to_hexadecimal(info[0].number()), name));
  }
  return *module;
}

const Function& function_of(NativeCall& call, const Value& info) {
  const Function* function = callable_in(&module_of(call, info), call.heap.text(info[2][0]));
  if (function == nullptr) {
    abort_with(invalid_function);
  }
  return *function;
}

/// The dispatcher has one more parameter, which names the target.
bool can_dispatch(const Function& dispatcher, const Function& target) {
  return target.visibility == Visibility::Public && !target.is_native &&
         target.module != dispatcher.module && target.result == dispatcher.result &&
         target.parameters.size() + 1 == dispatcher.parameters.size() &&
         std::ranges::equal(target.parameters,
                            dispatcher.parameters.first(target.parameters.size()), {}, &Field::type,
                            &Field::type) &&
         std::ranges::equal(target.type_parameters, dispatcher.type_parameters, {},
                            &TypeParameter::constraints, &TypeParameter::constraints);
}

void check_compatibility(NativeCall& call) {
  const Function& dispatcher = function_of(call, call.target(0));
  if (dispatcher.parameters.empty()) {
    abort_with(invalid_function);
  }
  call.give_truth(can_dispatch(dispatcher, function_of(call, call.target(1))));
}

void dispatch(NativeCall& call) {
  const std::span<const Field> parameters = call.function.parameters;
  if (parameters.empty() || layout_of(parameters.back().type) != function_info_reference) {
    throw Failure(Status::Unsupported, "it declares a dispatching native of an unknown form");
  }
  const Function& target = function_of(call, call.target(parameters.size() - 1));
  if (!can_dispatch(call.function, target)) {
    throw Failure(Status::DispatchError,
                  fmt::format("it cannot dispatch to {}", full_name(target)));
  }
  call.forward_to = &call.machine.instance(target, call.types);
}

/// Fills in `arguments` so that `generic` becomes `wanted`, if any do.
bool instantiate(const Type* generic, const Type* wanted, std::vector<const Type*>& arguments) {
  if (generic->is(Type::Kind::Parameter)) {
    const Type*& known = arguments[generic->index];
    known = known == nullptr ? wanted : known;
    return known == wanted && !wanted->is_reference() && !wanted->is(Type::Kind::Tuple);
  }
  return generic->kind == wanted->kind && generic->width == wanted->width &&
         generic->structure == wanted->structure && generic->abilities == wanted->abilities &&
         std::ranges::equal(generic->arguments, wanted->arguments,
                            [&](const Type* one, const Type* other) {
                              return instantiate(one, other, arguments);
                            });
}

std::variant<Instance*, ReflectionError> reflect(NativeCall& call) {
  const std::string module = call.heap.text(call.target(1)[0]);
  const std::string name = call.heap.text(call.target(2)[0]);
  if (!is_identifier(module) || !is_identifier(name)) {
    return InvalidIdentifier;
  }
  const Model& model = call.machine.program().model();
  const Function* function = callable_in(model.find_module(call[0].number(), module), name);
  if (function == nullptr || function->visibility != Visibility::Public) {
    return function == nullptr ? FunctionNotFound : FunctionNotAccessible;
  }
  const Type* wanted = call.types[0];
  std::vector<const Type*> parameters;
  std::ranges::transform(function->parameters, std::back_inserter(parameters), &Field::type);
  std::vector<const Type*> arguments(function->type_parameters.size());
  if (!instantiate(model.types().function(parameters, function->result, wanted->abilities), wanted,
                   arguments) ||
      (wanted->abilities & Key) != 0) {
    return FunctionIncompatibleType;
  }
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == nullptr) {
      return FunctionNotInstantiated;
    }
    if ((function->type_parameters[at].constraints & ~abilities_of(arguments[at], {})) != 0) {
      return FunctionIncompatibleType;
    }
  }
  return &call.machine.instance(*function, arguments);
}

void resolve(NativeCall& call) {
  const auto found = reflect(call);
  if (const auto* error = std::get_if<ReflectionError>(&found)) {
    call.give(call.heap.list_of({call.heap.list(0, *error)}, 1));
    return;
  }
  Value closure = call.heap.list_of({Value::to(std::get<Instance*>(found)), Value{}});
  closure.tag = Value::Tag::Closure;
  call.give(call.heap.list_of({closure}));
}

constexpr std::array rows = std::to_array<NativeRow>({
    {"function_info::is_identifier", "&[u8]:bool",
     [](NativeCall& call) { call.give_truth(is_identifier(call.heap.text(call.target(0)))); }},
    {"function_info::load_function_impl",
     "&{address,{[u8]},{[u8]}}:", [](NativeCall& call) { module_of(call, call.target(0)); }},
    {"function_info::check_dispatch_type_compatibility_impl",
     "&{address,{[u8]},{[u8]}},&{address,{[u8]},{[u8]}}:bool", check_compatibility},
    {"dispatchable_fungible_asset::dispatchable_withdraw", "", dispatch},
    {"dispatchable_fungible_asset::dispatchable_deposit", "", dispatch},
    {"dispatchable_fungible_asset::dispatchable_derived_balance", "", dispatch},
    {"dispatchable_fungible_asset::dispatchable_derived_supply", "", dispatch},
    {"account_abstraction::dispatchable_authenticate", "", dispatch},
    {"reflect::native_resolve", "*address,&{[u8]},&{[u8]}:{A|{||||}}", resolve},
});

}  // namespace

std::span<const NativeRow> dispatch_natives() { return rows; }

}  // namespace assay::move
