#include "plan.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "system.h"

extern "C" void assay_entry_hook();
extern "C" void assay_return_hook();

namespace assay::tracer {
namespace {

using BuildId = decltype(PlannedModule::build_id);

struct Loaded {
  const PlannedModule* module;
  std::uint64_t base;
};

std::array<Loaded, 64> loaded;
std::size_t loaded_count = 0;

template <typename Visit>
void for_each_module(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        (*static_cast<Visit*>(data))(*module);
        return 0;
      },
      &visit);
}

std::span<const Elf64_Phdr> segments_of(const dl_phdr_info& module) {
  return {module.dlpi_phdr, module.dlpi_phnum};
}

BuildId build_id_of(const dl_phdr_info& module) {
  BuildId id{'-'};
  for (const Elf64_Phdr& segment : segments_of(module)) {
    const std::uintptr_t start = module.dlpi_addr + segment.p_vaddr;
    const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
    for (std::uintptr_t at = start; segment.p_type == PT_NOTE && at < start + segment.p_memsz;) {
      const auto& note = *at_address<Elf64_Nhdr>(at);
      at += sizeof note + padded(note.n_namesz);
      const std::size_t size = std::min<std::size_t>(note.n_descsz, (id.size() - 1) / 2);
      for (std::size_t byte = 0; note.n_type == NT_GNU_BUILD_ID && byte < size; ++byte) {
        snprintf(&id[byte * 2], 3, "%02x", at_address<std::uint8_t>(at)[byte]);
      }
      at += padded(note.n_descsz);
    }
  }
  return id;
}

const PlannedModule* planned(const dl_phdr_info& module) {
  const std::span all(plan.modules, plan.head.modules);
  const auto found = std::ranges::find(all, build_id_of(module), &PlannedModule::build_id);
  return found == all.end() ? nullptr : &*found;
}

#ifdef __x86_64__

/// `push $site; jmp *hook(%rip)`. A pad has room only for a near call, which comes here.
struct [[gnu::packed]] Stub {
  std::uint8_t push = 0x68;
  std::uint32_t site;
  std::uint16_t jump = 0x25FF;
  std::int32_t distance = 5;
  std::array<std::uint8_t, 5> unused{};
  void (*hook)();
};

Stub* allocate_near(std::uint64_t address, std::size_t size) {
  constexpr std::uint64_t stride = 1U << 16;
  for (std::uint64_t gap = size + stride; gap < (1U << 30); gap += stride + gap / 8) {
    for (const std::uint64_t start : {address - gap, address + (1U << 29) + gap}) {
      void* found = mmap(at_address<void>(start / stride * stride), size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
      if (found != MAP_FAILED) {
        return static_cast<Stub*>(found);
      }
    }
  }
  return nullptr;
}

bool protect_code(const dl_phdr_info& module, int access) {
  return std::ranges::all_of(segments_of(module), [&](const Elf64_Phdr& segment) {
    const std::uintptr_t start = module.dlpi_addr + segment.p_vaddr;
    const std::uintptr_t lead = start % 4096;
    return segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0 ||
           mprotect(at_address<void>(start - lead), lead + segment.p_memsz, access) == 0;
  });
}

bool patch(const dl_phdr_info& module, const PlannedModule& wanted) {
  const std::size_t size = wanted.pads * sizeof(Stub);
  Stub* const stubs = allocate_near(module.dlpi_addr + plan.pads[wanted.first_pad].address, size);
  if (stubs == nullptr || !protect_code(module, PROT_READ | PROT_WRITE)) {
    return false;
  }
  Stub* stub = stubs;
  for (const Pad& pad : std::span(plan.pads + wanted.first_pad, wanted.pads)) {
    const bool is_entry = pad.kind == PadKind::GccEntry || pad.kind == PadKind::XrayEntry;
    *stub = {.site = pad.site, .hook = is_entry ? assay_entry_hook : assay_return_hook};
    auto* code = at_address<std::uint8_t>(module.dlpi_addr + pad.address);
    const auto distance =
        static_cast<std::int32_t>(reinterpret_cast<std::uint8_t*>(stub++) - (code + 5));
    // gcc's own call at an entry has five bytes or six.
    if (pad.kind == PadKind::GccEntry && code[0] != 0xE8) {
      code[5] = 0x90;
    }
    code[0] = 0xE8;
    memcpy(code + 1, &distance, sizeof distance);
    // XRay's pads have eleven bytes, and the one for a return began with the `ret`.
    if (pad.kind == PadKind::XrayEntry) {
      std::ranges::copy(std::array<std::uint8_t, 6>{0x66, 0x0F, 0x1F, 0x44, 0, 0}, code + 5);
    } else if (pad.kind == PadKind::XrayReturn) {
      code[5] = 0xC3;
    }
  }
  return mprotect(stubs, size, PROT_READ | PROT_EXEC) == 0 &&
         protect_code(module, PROT_READ | PROT_EXEC);
}

#else

bool patch(const dl_phdr_info& /*module*/, const PlannedModule& /*wanted*/) { return false; }

#endif

}  // namespace

bool load_plan() {
  const char* path = getenv("TRACE_PLAN");
  const int file = path == nullptr ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) {
    return false;
  }
  void* bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  const auto* head = static_cast<const PlanHead*>(bytes);
  if (bytes == MAP_FAILED || head->magic != plan_magic) {
    return false;
  }
  plan.head = *head;
  plan.modules = reinterpret_cast<const PlannedModule*>(head + 1);
  plan.sites = reinterpret_cast<const Site*>(plan.modules + head->modules);
  plan.pads = reinterpret_cast<const Pad*>(plan.sites + head->sites);
  plan.steps = reinterpret_cast<const Step*>(plan.pads + head->pads);
  bool is_covered = false;
  for_each_module([&](const dl_phdr_info& module) {
    is_covered |= *module.dlpi_name == '\0' && planned(module) != nullptr;
  });
  plan.bases = static_cast<std::uint64_t*>(reserve_memory((head->sites + 1UL) * 8));
  if (!is_covered || plan.bases == nullptr) {
    plan = {};
  }
  return plan.bases != nullptr;
}

void patch_modules() {
  for_each_module([](const dl_phdr_info& module) {
    const PlannedModule* wanted = planned(module);
    if (wanted == nullptr || loaded_count == loaded.size()) {
      return;
    }
    loaded[loaded_count++] = {wanted, module.dlpi_addr};
    std::fill_n(plan.bases + wanted->first_site, wanted->sites, module.dlpi_addr);
    if (wanted->pads > 0 && !patch(module, *wanted)) {
      note_gap(Unpatched);
    }
  });
}

const Site* site_holding(std::uint64_t address) {
  for (const auto& [module, base] : std::span(loaded).first(loaded_count)) {
    const std::span sites(plan.sites + module->first_site, module->sites);
    const auto after = std::ranges::upper_bound(sites, address - base, {}, &Site::address);
    // A function with pads is traced through them, whatever other hooks it calls.
    if (module->pads == 0 && after != sites.begin() &&
        address - base - after[-1].address < after[-1].size) {
      return &after[-1];
    }
  }
  return nullptr;
}

std::size_t list_modules(std::span<char> text) {
  std::size_t used = 0;
  for_each_module([&](const dl_phdr_info& module) {
    std::array<char, PATH_MAX> path{};
    if (realpath(*module.dlpi_name == '\0' ? "/proc/self/exe" : module.dlpi_name, path.data()) !=
        nullptr) {
      const std::size_t size = snprintf(&text[used], text.size() - used, "%lu %s %s\n",
                                        module.dlpi_addr, build_id_of(module).data(), path.data());
      used += used + size < text.size() ? size : 0;
    }
  });
  return used;
}

}  // namespace assay::tracer
