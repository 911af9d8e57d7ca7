// The standard library's native functions, and the spec functions that the prover defines.
#include <algorithm>

#include "lang/move/natives/format.h"
#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

constexpr int hash_bytes = 32;

}  // namespace

/// Bytes that depend on the value alone. To the prover, no two values share them.
Symbolic Encoder::encoded(const std::string& name, const Symbolic& value) {
  const std::vector<Term> leaves = theory_.leaves({&value, 1});
  Symbolic bytes = theory_.any(library_.types().vector(types::integer(Width::U8)), name, leaves);
  for (std::size_t at = 0; has_specs() && at < leaves.size(); ++at) {
    const Term inverse =
        theory_.terms().apply(fmt::format("{} inverse {}", name, at), {leaves[at]->sort.is_truth},
                              {bytes->collection->identity});
    theory_.define(smt::equal(inverse, leaves[at]));
  }
  record_.abstraction = "hashes and encodings are not computed";
  return bytes;
}

Symbolic Encoder::name_of_type(const Type* type) {
  const Type* bytes = library_.types().vector(types::integer(Width::U8));
  const auto text = [&](std::string_view said) {
    return theory_.constant(bytes, ConstantValue::of_bytes(said));
  };
  if (!type->has_parameter) {
    return text(type_tag(type));
  }
  if (type->is(Type::Kind::Parameter)) {
    record_.approximation = "the name of a type parameter is not known";
    return theory_.any(bytes, "name" + key_of(type));
  }
  Symbolic name =
      text((type->is(Type::Kind::Struct) ? full_name(*type->structure) : "vector") + '<');
  for (const Type* const& argument : type->arguments) {
    name = theory_.join(name, name_of_type(argument));
    name = theory_.join(name, text(&argument == &type->arguments.back() ? ">" : ", "));
  }
  return name;
}

bool Encoder::call_reflection(Call& call, std::string_view name) {
  const Type* subject = call.types.at(0);
  const Type* bytes = library_.types().vector(types::integer(Width::U8));
  const auto text = [&](std::string_view said) {
    return theory_.constant(bytes, ConstantValue::of_bytes(said));
  };
  const Term is_struct = subject->is(Type::Kind::Parameter)
                             ? theory_.terms().apply("is_struct" + key_of(subject), {true})
                             : truth(subject->is(Type::Kind::Struct));
  if (name == "spec_is_struct") {
    call.results = {Theory::scalar(&types::boolean, is_struct)};
    return true;
  }
  if (name != "type_of" && name != "type_name") {
    return false;
  }
  const Type* result = call.function->result;
  if (name == "type_of") {
    abort_if(!is_struct, number(has_specs() ? -1 : 1), call.function->module);
  }
  if (name == "type_name") {
    call.results = {theory_.pack(result, 0, std::array{name_of_type(subject)})};
  } else if (!is_struct.is_true()) {
    call.results = {theory_.any(result, "type_of" + key_of(subject))};
    record_.abstraction = "what a type parameter stands for is not known";
  } else {
    const Module& home = *subject->structure->module;
    const Symbolic whole = name_of_type(subject);
    // The prover leaves the type arguments out of the struct's name, and the VM does not.
    const Symbolic own =
        has_specs() ? text(subject->structure->name.text())
                    : theory_.slice(whole, number(home.full_name().size() + 2), whole->term);
    record_.abstraction = subject->arguments.empty()
                              ? record_.abstraction
                              : "the prover's `struct_name` has no type arguments";
    call.results = {
        theory_.pack(result, 0,
                     std::array{theory_.constant(&types::address, {home.numeric_address}),
                                text(home.name.text()), own})};
  }
  return true;
}

bool Encoder::call_encoding(Call& call, const Module& module, std::string_view name) {
  if (module.is_standard("hash") && (name.ends_with("_256") || name == "sha2" || name == "sha3")) {
    call.results = {encoded(std::string(name.substr(0, 4)), call.arguments.at(0))};
    theory_.define(smt::equal(call.results[0]->term, number(hash_bytes)));
    return true;
  }
  if (!module.is_standard("bcs") ||
      (name != "to_bytes" && name != "serialize" && name != "serialized_size")) {
    return false;
  }
  const Symbolic bytes = encoded("bcs" + key_of(call.types), call.arguments.at(0));
  theory_.define(call.types.at(0)->is(Type::Kind::Address)
                     ? smt::equal(bytes->term, number(hash_bytes))
                     : number(0) < bytes->term);
  call.results = {
      name == "serialized_size" ? Theory::scalar(types::integer(Width::U64), bytes->term) : bytes};
  return true;
}

bool Encoder::call_native(Call& call, const Module& module, std::string_view name) {
  const std::vector<Symbolic>& given = call.arguments;
  if (module.is_standard("vector")) {
    return call_vector_native(call, name);
  }
  if (module.is_standard("aggregator_v2") && call.function != nullptr && has_specs()) {
    return call_aggregator(call, name);
  }
  if (module.name.text() == "type_info" && call.types.size() == 1 && given.empty()) {
    return call_reflection(call, name);
  }
  if (module.is_standard("signer") && (name == "borrow_address" || name == "address_of")) {
    call.results = {Theory::scalar(&types::address, given.at(0)->term)};
  } else if (module.is_standard("signer") && name.starts_with("is_txn_signer")) {
    call.results = {Theory::scalar(&types::boolean, is_sender(given.at(0)->term))};
  } else if (module.is_standard("create_signer") && !has_specs()) {
    call.results = {Theory::scalar(&types::signer, given.at(0)->term)};
  } else if (module.is_standard("object") && name == "exists_at") {
    call.results = {Theory::scalar(
        &types::boolean, resource(call.types.at(0), given.at(0)->term, state_).is_present)};
  } else if (module.is_standard("mem") && name == "swap") {
    const Symbolic first = value_of(given.at(0));
    write(given[0], value_of(given.at(1)));
    write(given[1], first);
  } else if (module.is_standard("cmp") && name == "compare") {
    call.results = {Theory::record(call.function->result, order(given.at(0), given.at(1)) + 1, {})};
  } else if (module.is_standard("event") && has_specs() && name == "emit_event") {
    events_.push_back({here(), value_of(given.at(0)), given.at(1), call.span});
  } else if (module.is_standard("string") && !has_specs() && name == "internal_check_utf8") {
    call.results = {theory_.any(&types::boolean, "utf8", theory_.leaves(given))};
  } else {
    const bool is_silent =
        module.is_standard("debug") || (module.is_standard("event") && has_specs());
    return (is_silent && call.function != nullptr && call.function->result->is_unit()) ||
           call_encoding(call, module, name);
  }
  return true;
}

bool Encoder::call_vector_native(Call& call, std::string_view name) {
  const std::vector<Symbolic>& given = call.arguments;
  if (name == "empty") {
    call.results = {theory_.vector(library_.types().vector(call.types.at(0)), {})};
    return true;
  }
  const Symbolic vector = value_of(given.at(0));
  const Term size = vector->term;
  const auto require_index = [&](Term index) {
    fail_if(!(index < size), Status::VectorError, OutOfBounds);
  };
  if (name == "length") {
    assume(size <= number(range_of(Width::U64).most));
    call.results = {Theory::scalar(types::integer(Width::U64), size)};
  } else if (name == "borrow" || name == "borrow_mut") {
    require_index(given[1]->term);
    call.results = {extend(given[0], {.key = given[1]})};
  } else if (name == "push_back") {
    write(given[0], theory_.join(vector, theory_.vector(vector->type, {given[1]})));
  } else if (name == "pop_back") {
    fail_if(smt::equal(size, number(0)), Status::VectorError, PopEmpty);
    call.results = {theory_.at(vector, size - 1)};
    write(given[0], theory_.slice(vector, number(0), size - 1));
  } else if (name == "destroy_empty") {
    fail_if(number(0) < size, Status::VectorError, NotEmpty);
  } else if (name == "swap") {
    require_index(given[1]->term);
    require_index(given[2]->term);
    const Symbolic half =
        theory_.set(vector, {.key = given[1]}, theory_.at(vector, given[2]->term));
    write(given[0], theory_.set(half, {.key = given[2]}, theory_.at(vector, given[1]->term)));
  } else if (name == "move_range") {
    const Symbolic to = value_of(given[3]);
    const Term from = given[1]->term;
    const Term end = from + given[2]->term;
    const Term place = given[4]->term;
    abort_if(size < end || to->term < place, number(has_specs() ? -1 : 0x10001),
             call.function->module);
    write(given[3], theory_.splice(to, place, place, theory_.slice(vector, from, end)));
    write(given[0], theory_.splice(vector, from, end, theory_.vector(vector->type, {})));
  } else {
    return false;
  }
  return true;
}

}  // namespace assay::move::proof
