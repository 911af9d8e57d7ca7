#include "lang/move/mutation/digests.h"

namespace assay::move {
namespace {

std::string addresses_of(const Package& package) {
  std::string text;
  for (const auto& [name, value] : package.addresses) {
    text += fmt::format("{}={} ", name, to_hexadecimal(value));
  }
  return text;
}

std::string text_of(const Declaration& declaration) {
  std::string text;
  for (const Attribute& attribute : declaration.attributes) {
    text += fmt::format("#[{}]", attribute.span);
  }
  return fmt::format("{}{}\n", text, declaration.span);
}

/// What the names in a module's functions mean.
Digest digest_of_names(const Module& module) {
  std::string text = module.full_name();
  for (const Use& use : module.uses) {
    text += fmt::format(" {}::{}::{}={}", use.address, use.module, use.member, use.alias);
  }
  for (const Constant& constant : module.constants) {
    text += text_of(constant);
  }
  return digest_bytes(text);
}

std::string layout_of(const Struct& structure) {
  std::string text = full_name(structure) + text_of(structure);
  for (const Variant& variant : structure.variants) {
    for (const Field& field : variant.fields) {
      text += describe(field.type, structure.type_parameters) + ' ';
    }
  }
  return text;
}

}  // namespace

Digest digest_of(std::span<const Package> packages) {
  std::string all;
  for (const Package& package : packages) {
    all += addresses_of(package);
    for (const Source& source : package.sources) {
      all += digest_bytes(source.text());
    }
  }
  return digest_bytes(all);
}

std::vector<Digest> digests_of_tests(const Suite& suite, const Baseline& baseline,
                                     Workers& workers) {
  const Program& program = suite.program();
  const Machine::Options& options = suite.machine_options();
  std::string shared =
      fmt::format("{} {} {} {} {} {}", digest_of(program.packages().subspan(1)),
                  addresses_of(program.root()), static_cast<int>(program.model().dialect().version),
                  options.seed, options.limits.steps, options.limits.memory);
  std::vector<Digest> of_functions(program.model().function_count());
  for (const Module& module : program.model().modules() | std::views::filter(&Module::is_in_root)) {
    const Digest names = digest_of_names(module);
    // The library's constants decide which feature flags a test starts with.
    shared += module.is_standard("features") ? names : "";
    for (const Struct& structure : module.structs) {
      shared += layout_of(structure);
    }
    for (const Function& function : module.functions) {
      of_functions[function.index] = digest_parts({names, text_of(function)});
      shared += function.is_native ? of_functions[function.index] : "";
    }
  }
  shared = digest_bytes(shared);

  std::vector<Digest> digests(suite.tests().size());
  workers.for_each(digests.size(), [&](std::size_t at) {
    const UnitTest& test = suite.tests()[at];
    // The code may be another module's constant.
    std::string text = fmt::format("{} {} {} ", shared, full_name(*test.function),
                                   test.expected ? test.expected->code.value_or(0) : 0);
    for (const Function* function : baseline.reach_of(at)) {
      text += of_functions[function->index];
    }
    digests[at] = digest_bytes(text);
  });
  return digests;
}

}  // namespace assay::move
