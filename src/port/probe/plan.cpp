#include "port/probe/plan.h"

#include <dwarf.h>

#include <cstring>

#include "base/digest.h"
#include "base/source.h"
#include "base/text.h"
#include "port/options.h"
#include "port/probe/probes.h"

namespace assay::port {
namespace {

using namespace trace::format;
using namespace std::string_view_literals;
using trace::Defined;
using trace::Leaf;

constexpr std::size_t most_globals = 12;

template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number{};
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

std::optional<std::uint64_t> fixed_address(Dwarf_Die& variable) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_tag(&variable) != DW_TAG_variable ||
      dwarf_getlocation(dwarf_attr(&variable, DW_AT_location, &attribute), &operations, &count) !=
          0 ||
      count != 1) {
    return std::nullopt;
  }
  Dwarf_Attribute indexed;
  Dwarf_Addr address = operations->number;
  const bool is_fixed = operations->atom == DW_OP_addr ||
                        (operations->atom == DW_OP_addrx &&
                         dwarf_getlocation_attr(&attribute, operations, &indexed) == 0 &&
                         dwarf_formaddr(&indexed, &address) == 0);
  return is_fixed ? std::optional(address) : std::nullopt;
}

class Module {
 public:
  Module(const fs::path& file, const fs::path& tree)
      : binary_(file), text_(binary_.section(".text")) {
    functions_ = binary_.functions([&](const fs::path& source) { return is_within(source, tree); },
                                   [&](Dwarf_Die& entry, std::string_view scope) {
                                     types_.note_scope(entry, scope);
                                     note_global(entry);
                                   });
    for (Defined& defined : functions_) {
      for (Dwarf_Die& child : trace::children_of(defined.entry)) {
        note_global(child);
      }
    }
    read_xray_pads();
  }

  std::string build_id() const { return binary_.build_id(); }
  std::span<Defined> functions() { return functions_; }

  /// With sites of 0. None unless the entry has one.
  std::vector<Pad> pads_of(const Defined& defined) const {
    std::vector<Pad> pads;
    for (auto pad = xray_.lower_bound(defined.address);
         pad != xray_.end() && pad->first < defined.address + defined.size; ++pad) {
      pads.push_back({pad->first, 0, pad->second});
    }
    const std::string_view code = code_of(defined);
    const std::size_t entry = code.starts_with("\xF3\x0F\x1E\xFA") ? 4 : 0;
    const auto starts_call = [&](std::string_view call) {
      return code.substr(entry).starts_with(call);
    };
    if (can_read_values && pads.empty() &&
        std::ranges::any_of(std::array{"\xE8"sv, "\xFF\x15"sv, "\x67\xE8"sv}, starts_call)) {
      pads.push_back({defined.address + entry, 0, PadKind::GccEntry});
      constexpr std::string_view before_return = "\x0F\x1F\x44\x00\x00\xC3"sv;
      for (std::size_t at = code.find(before_return); at != std::string_view::npos;
           at = code.find(before_return, at + 1)) {
        pads.push_back({defined.address + at, 0, PadKind::GccReturn});
      }
    }
    return pads;
  }

  Probes probes_of(Defined& defined) {
    std::vector<Variable> variables;
    std::vector<const Type*> types;
    for (Dwarf_Die& child : trace::children_of(defined.entry)) {
      if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
        const std::string_view name = trace::name_of(child);
        types.push_back(&types_.of(child));
        variables.push_back(
            {name.empty() ? fmt::format("#{}", types.size()) : std::string(name), types.back()});
      }
    }
    // A Rust function with no mangled name is there for C to call.
    const bool is_native = defined.function.is_rust &&
                           dwarf_hasattr_integrate(&defined.entry, DW_AT_linkage_name) != 0;
    const Type& result = types_.of(defined.entry);
    Passing passing = passing_of(is_native ? Convention::Rust : Convention::SystemV, types, result);
    for (std::size_t index = 0; index < types.size(); ++index) {
      variables[index].place = std::move(passing.arguments[index]);
    }
    variables.push_back({"result", &result, std::move(passing.result), Leaf::Root::Result});
    add_globals(defined, variables);
    return plan_probes(variables, defined.function.is_rust);
  }

 private:
  void note_global(Dwarf_Die& entry) {
    const auto address = fixed_address(entry);
    const std::string_view name = trace::name_of(entry);
    if (address && !name.empty() && !name.starts_with('<') && !Types::is_constant(entry)) {
      globals_.emplace(*address, entry);
    }
  }

  void read_xray_pads() {
    constexpr std::size_t entry_size = 32;
    constexpr std::size_t kind_at = 16;
    const auto [address, bytes] = binary_.section("xray_instr_map");
    for (std::size_t at = 0; at + entry_size <= bytes.size(); at += entry_size) {
      if (const char kind = bytes[at + kind_at]; kind == 0 || kind == 1) {
        xray_.emplace(address + at + number_at<std::uint64_t>(bytes, at),
                      kind == 0 ? PadKind::XrayEntry : PadKind::XrayReturn);
      }
    }
  }

  std::string_view code_of(const Defined& defined) const {
    const std::uint64_t start = defined.address - text_.address;
    return start < text_.bytes.size() ? text_.bytes.substr(start, defined.size) : "";
  }

  /// A port often turns C's globals into fields. Those that a function uses show in its code, as
  /// displacements from the next instruction, which may end in an immediate of one byte or four.
  void add_globals(const Defined& defined, std::vector<Variable>& variables) {
    const std::string_view code = code_of(defined);
    std::map<std::uint64_t, Dwarf_Die> used;
    for (std::size_t at = 1; at + 4 <= code.size() && used.size() < most_globals; ++at) {
      if ((code[at - 1] & 0xC7) != 0x05) {
        continue;
      }
      const char operation = at < 2 ? '\0' : code[at - 2];
      const int immediate = contains("\xC7\x81\xF7", {&operation, 1})       ? 4
                            : contains("\xC6\x80\x83\xF6", {&operation, 1}) ? 1
                                                                            : 0;
      const std::uint64_t target =
          defined.address + at + 4 + immediate + number_at<std::int32_t>(code, at);
      auto after = globals_.upper_bound(target);
      if (after != globals_.begin() &&
          target - std::prev(after)->first < types_.of(std::prev(after)->second).size) {
        used.insert(*std::prev(after));
      }
    }
    for (auto& [address, entry] : used) {
      const Piece piece{.cell = Code,
                        .offset = static_cast<std::int64_t>(address - defined.address)};
      variables.push_back(
          {std::string(trace::name_of(entry)), &types_.of(entry), {{piece}}, Leaf::Root::Global});
    }
  }

  trace::Binary binary_;
  trace::Binary::Section text_;
  Types types_;
  std::vector<Defined> functions_;
  std::map<std::uint64_t, Dwarf_Die> globals_;
  std::map<std::uint64_t, PadKind> xray_;
};

class Planner {
 public:
  explicit Planner(fs::path tree) : tree_(std::move(tree)) {}

  void add(const fs::path& file) {
    Module module(file, tree_);
    PlannedModule planned{.first_site = count(sites_), .first_pad = count(pads_)};
    const std::string id = module.build_id();
    std::ranges::copy(id, planned.build_id.begin());
    if (id == "-" || std::ranges::count(modules_, planned.build_id, &PlannedModule::build_id) > 0) {
      return;
    }
    for (Defined& defined : module.functions()) {
      if (is_written_by_hand(defined.function)) {
        add_site(module, defined);
      }
    }
    planned.sites = count(sites_) - planned.first_site;
    planned.pads = count(pads_) - planned.first_pad;
    modules_.push_back(planned);
  }

  Plan finish() {
    name_owners();
    PlanHead head{plan_magic,
                  0,
                  count(modules_),
                  count(sites_),
                  count(pads_),
                  count(steps_),
                  count(plan_.catalogue.functions),
                  plan_.catalogue.slots};
    const auto bytes_of = [](const auto& items) {
      return std::string(reinterpret_cast<const char*>(std::data(items)),
                         std::span(items).size_bytes());
    };
    const std::string body =
        bytes_of(modules_) + bytes_of(sites_) + bytes_of(pads_) + bytes_of(steps_);
    head.id = plan_.catalogue.plan = std::stoull(digest_bytes(body).substr(0, 15), nullptr, 16) + 1;
    plan_.bytes = bytes_of(std::array{head}) + body;
    plan_.has_pads = !pads_.empty();
    return std::move(plan_);
  }

 private:
  template <typename Items>
  static std::uint32_t count(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
  }

  /// A closure's path may lack the type that its method has.
  void name_owners() {
    std::vector<trace::Function>& functions = plan_.catalogue.functions;
    for (trace::Function& closure : functions) {
      const std::string ending =
          closure.owner.substr(std::min(closure.owner.rfind("::"), closure.owner.size()));
      const auto holds_it = [&](const trace::Function& other) {
        return other.line <= closure.line && closure.line <= other.last_line &&
               other.name == other.owner && other.name.ends_with(ending) &&
               other.file == closure.file;
      };
      if (closure.name != closure.owner) {
        const auto owner = std::ranges::find_if(functions, holds_it);
        closure.owner = owner == functions.end() ? closure.owner : owner->name;
      }
    }
  }

  /// What `derive` wrote has the attribute's line, and cannot be mistranslated.
  bool is_written_by_hand(const trace::Function& function) {
    if (!function.is_rust || !fs::is_regular_file(function.file)) {
      return true;
    }
    const Source& source =
        sources_.try_emplace(function.file, fs::path(function.file)).first->second;
    return !contains(source.line(function.line), "derive(") &&
           !contains(function.name, "{constructor");
  }

  void add_site(Module& module, Defined& defined) {
    std::vector<Pad> pads = module.pads_of(defined);
    Probes probes = pads.empty() ? Probes{} : module.probes_of(defined);
    trace::Function function = defined.function;
    function.file = fs::path(function.file).lexically_relative(tree_);
    // One source function may be in several units and programs.
    std::string key = fmt::format("{} {} {}", function.name, function.file, function.line);
    for (const Probe* probe : {&probes.on_entry, &probes.on_return}) {
      for (const Leaf& leaf : probe->leaves) {
        key += fmt::format(" {}:{}:{}", leaf.path, fmt::underlying(leaf.kind), leaf.size);
      }
    }
    trace::Catalogue& catalogue = plan_.catalogue;
    const auto [known, is_new] =
        known_.try_emplace(key, count(catalogue.functions), catalogue.slots);
    const auto [number, first_slot] = known->second;
    for (Pad& pad : pads) {
      pad.site = count(sites_);
      pads_.push_back(pad);
    }
    sites_.push_back({defined.address, static_cast<std::uint32_t>(defined.size), number,
                      add_steps(probes.on_entry, first_slot),
                      add_steps(probes.on_return, first_slot)});
    if (is_new) {
      function.inputs = std::move(probes.on_entry.leaves);
      function.outputs = std::move(probes.on_return.leaves);
      catalogue.functions.push_back(std::move(function));
      catalogue.slots += probes.slots;
    }
  }

  Steps add_steps(Probe& probe, std::uint32_t first_slot) {
    const Steps added{count(steps_), static_cast<std::uint16_t>(probe.steps.size()),
                      static_cast<std::uint16_t>(count_values(probe.leaves)),
                      std::ranges::all_of(probe.steps, [](const Step& step) {
                        return step.action <= Action::Signed && step.from == RegistersNow;
                      })};
    for (Step& step : probe.steps) {
      step.slot += first_slot;
      steps_.push_back(step);
    }
    for (Leaf& leaf : probe.leaves) {
      leaf.slot += first_slot;
    }
    return added;
  }

  fs::path tree_;
  Plan plan_;
  std::vector<PlannedModule> modules_;
  std::vector<Site> sites_;
  std::vector<Pad> pads_;
  std::vector<Step> steps_;
  /// A function's number and first slot.
  std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> known_;
  std::map<std::string, Source> sources_;
};

}  // namespace

Plan make_plan(std::span<const fs::path> binaries, const fs::path& tree) {
  Planner planner(tree);
  for (const fs::path& file : binaries) {
    planner.add(file);
  }
  return planner.finish();
}

}  // namespace assay::port
