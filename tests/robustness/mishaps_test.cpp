// Whatever befalls a run, it gives no wrong verdict, changes no source and leaves no process.
#include <fmt/ranges.h>

#include <chrono>
#include <random>

#include "base/text.h"
#include "support/each_sandbox.h"
#include "support/formats.h"
#include "support/full_run.h"
#include "support/port.h"
#include "support/samples.h"

namespace assay::test {
namespace {

/// Defines `strays`, which names what is left of this shell's descendants, and kills it. Each
/// but the guardian is first frozen, so that it cannot pass by ending of its own accord.
constexpr std::string_view with_strays = R"sh(
  set -m
  below() {
    local one
    for one in $(cat /proc/$1/task/*/children 2>&-); do
      [[ $one != "$self" ]] && { [[ -e /proc/$one/cwd ]] && echo $one; below $one; }
    done
  }
  strays() {
    local left one tries
    left=$(self=$BASHPID; below $$)
    for one in $left; do grep -qsx -z guardian /proc/$one/cmdline || kill -STOP $one 2>&-; done
    for one in $left; do
      for ((tries = 0; tries < 250; ++tries)); do [[ -e /proc/$one/cwd ]] && sleep 0.02 || continue 2; done
      echo "stray: $(tr '\0' ' ' </proc/$one/cmdline)"; kill -KILL $one
    done
  }
)sh";

/// In a namespace where it can mount. Nothing if this machine allows none.
std::optional<Reply> with_mounts(const Workspace& work, const std::string& script) {
  if (work.shell("unshare -Urm mount -t tmpfs none ../config").status != 0) {
    return std::nullopt;
  }
  return work.shell("unshare -Urm bash -c " + shell_quoted(script));
}

/// Each verdict, status and score, under the names of what it belongs to.
using Outcomes = std::map<std::string, std::string>;

void collect(const Json& value, std::string label, Outcomes& outcomes) {
  for (const char* name : {"job", "against", "path", "file", "name", "id", "number", "line",
                           "column", "replacement"}) {
    label += value.contains(name) ? value.at(name).dump() + ' ' : "";
  }
  for (const char* name : {"verdict", "result", "status", "trust", "score"}) {
    if (value.contains(name)) {
      outcomes[label + name] = value.at(name).dump();
    }
  }
  for (const Json& inner : value) {
    if (inner.is_structured()) {
      collect(inner, label, outcomes);
    }
  }
}

Outcomes outcomes_of(const Reply& reply) {
  Outcomes outcomes;
  if (reply.json.is_object()) {
    collect(reply.json, "", outcomes);
  }
  return outcomes;
}

void copy_example(const Workspace& work, const char* name) {
  fs::copy(source_root() / "examples" / name, work.path() / name, fs::copy_options::recursive);
}

void write_package(const Workspace& work) {
  work.write("Move.toml", "[package]\nname = \"m\"\nversion = \"1.0.0\"\n");
  work.write("sources/m.move",
             "module 0x7::m {\n  public fun less(a: u64, b: u64): bool { a < b }\n"
             "  #[test] fun t() { assert!(less(1, 2), 0) }\n}\n");
}

void write_small_tree(const Workspace& work) {
  write_package(work);
  work.write("good.smt2", proved_smt);
  work.write("bad.smt2", refuted_smt);
}

void write_proofs(const Workspace& work) {
  work.write("Base.v", "Lemma gap : False. Admitted.\nLemma fine : True. exact I. Qed.\n");
  work.write("Top.v", "Require Import Base.\nLemma one : False. exact gap. Qed.\n");
  work.write("bad.smt2", refuted_smt);
  work.write("goal.mlw", "module M use int.Int goal g: forall x: int. x < x + 1 end\n");
}

void write_more_proofs(const Workspace& work) {
  work.write("A.lean", "theorem fine : True := trivial\ntheorem gap : False := sorry\n");
  work.write("B.agda", "module B where\ndata T : Set where t : T\nfine : T\nfine = t\n");
  for (const char* name : {"dimacs", "tptp", "metamath"}) {
    copy_example(work, name);
  }
}

void write_port(const Workspace& work) {
  work.write("c/prog.c", doubling_c);
  work.write("c/Makefile", "prog: prog.c\n");
  work.write("rust/src/main.rs", doubling_rust("if n == 4 { 9 } else { 2 * n }"));
  work.write("rust/Cargo.toml",
             "[package]\nname = \"prog\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n");
  work.write("test.sh",
             "#!/bin/bash\n# Test 1: one\n[ $(./c/prog 1) = 2 ] || exit 1\n"
             "# Test 2: four\n[ $(./c/prog 4) = 8 ] || exit 1\n");
}

void write_python(const Workspace& work) {
  work.write("shop.py", "def total(a, b):\n    note(a)\n    return a + b\ndef note(a): print(a)\n");
  work.write("test_shop.py", "import shop\nassert shop.total(1, 2) == 3\n");
}

struct Trial {
  const char* name;
  void (*write)(const Workspace&);
  /// What it writes in ../out must be the same on every run.
  const char* arguments;
  std::vector<const char*> tools;
  bool runs_in_ci = false;

  friend std::ostream& operator<<(std::ostream& out, const Trial& trial) {
    return out << trial.name;
  }
};

std::vector<Trial> trials() {
  const auto write_model = [](const Workspace& work) { copy_example(work, "p"); };
  return {
      {"Audit",
       write_small_tree,
       "audit --json --html ../out/html --sarif ../out/sarif --junit ../out/junit "
       "--markdown ../out/markdown --write-baseline ../out/baseline",
       {"z3"},
       true},
      {"VerifyInBubblewrap",
       write_proofs,
       "verify --json --sandbox bubblewrap",
       {"coqc", "z3", "why3", "bwrap"}},
      {"VerifyInLandlock",
       write_proofs,
       "verify --json --sandbox landlock",
       {"coqc", "z3", "why3"}},
      {"VerifyMore", write_more_proofs, "verify --json", {"lean", "agda", "cadical", "eprover"}},
      {"Test", write_model, "test --json p --schedules 300", {}},
      {"Mutate",
       [](const Workspace& work) { copy_example(work, "move"); },
       "mutate --json move",
       {}},
      {"MutateByCommand",
       write_package,
       R"(mutate --json --run 'cp /bin/bash {}/built && ! grep -q "a > b" {}/sources/m.move')",
       {},
       true},
      {"Mine", write_model, "mine --json p/Lease.pproj --schedules 50 --no-rank", {}},
      {"Port",
       write_port,
       "port check --json --c c --rust rust --tests test.sh --program ./c/prog",
       {"make", "cargo"}},
      {"Ablate",
       write_python,
       "tunnel ablate --json --alpha 0.25 -- python3 test_shop.py",
       {"python3"}}};
}

class Mishap : public ::testing::TestWithParam<Trial> {
 protected:
  void SetUp() override {
    if (!GetParam().runs_in_ci) {
      REQUIRE_FULL_RUN();
    }
    for (const char* tool : GetParam().tools) {
      REQUIRE_TOOL(tool);
    }
    for (const auto& [variable, folder] :
         {std::pair("RUSTUP_HOME", "/.rustup"), {"PYENV_ROOT", "/.pyenv"}}) {
      work.set(variable, environment_variable(variable).value_or(
                             environment_variable("HOME").value_or("") + folder));
    }
    GetParam().write(work);
    fs::create_directory(work.outside() / "out");
    sources = list_sources();
    const auto start = std::chrono::steady_clock::now();
    clean = work.shell(command);
    seconds = process::Seconds(std::chrono::steady_clock::now() - start).count();
    ASSERT_THAT(outcomes_of(clean), Not(IsEmpty())) << clean.err;
    reports = list_reports();
  }

  void TearDown() override {
    if (!sources.empty()) {
      EXPECT_EQ(list_sources(), sources);
    }
  }

  /// Few in CI.
  static int times(int in_full) { return environment_variable("ASSAY_TEST_FULL") ? in_full : 1; }

  std::size_t draw(std::size_t limit) { return random() % limit; }

  std::string list_sources() const {
    return work.shell(R"(find . -printf '%p %s %m %T@ %C@\n' | sort)").out;
  }

  std::map<fs::path, std::string> list_reports() const {
    std::map<fs::path, std::string> files;
    for (const fs::path& file : fs::directory_iterator(work.outside() / "out")) {
      files[file] = read_file(file);
    }
    return files;
  }

  void forget() const { work.shell("rm -f ../out/* ../cache/assay/cache.sqlite*"); }

  void expect_as_clean(const Reply& reply) const {
    EXPECT_EQ(reply.status, clean.status) << reply.err;
    EXPECT_EQ(outcomes_of(reply), outcomes_of(clean)) << reply.err;
  }

  /// Half-way through the job's first run, as far as chance has it.
  void interrupt_at_random(const std::string& signal, int status) {
    // The leak checker starts processes of its own at exit, which a kill would leave as strays.
    const std::string job =
        (signal == "KILL" ? "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 " : "") + command;
    std::string said;
    // If the job is over first, the moment is moved forward.
    for (double delay = seconds * static_cast<double>(draw(1000)) / 1000;
         said.empty() || said == std::to_string(clean.status) + '\n'; delay *= 0.7) {
      forget();
      said =
          work.shell(fmt::format(
                         "{} {} >../printed & sleep {:.4f}; kill -{} $!; wait $!; echo $?; strays",
                         with_strays, job, delay, signal))
              .out;
    }
    EXPECT_EQ(said, fmt::format("{}\n", status));
    EXPECT_THAT(list_reports(), ::testing::IsSubsetOf(reports));
  }

  Workspace work;
  const fs::path cache = work.outside() / "cache/assay/cache.sqlite";
  const std::string command = fmt::format("\"$ASSAY\" {}", GetParam().arguments);
  std::seed_seq seed{command.begin(), command.end()};
  std::mt19937 random{seed};
  std::string sources;
  Reply clean;
  double seconds = 0;
  std::map<fs::path, std::string> reports;
};

TEST_P(Mishap, SignalsAtRandomMoments) {
  for (int moment = 0; moment < times(10); ++moment) {
    SCOPED_TRACE(moment);
    interrupt_at_random("INT", 130);
    EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
    expect_as_clean(work.shell(command));

    interrupt_at_random("KILL", 137);
    expect_as_clean(work.shell(command));
    EXPECT_EQ(list_reports(), reports);
    EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
  }
}

TEST_P(Mishap, AFullDiskUnderTheScratchFolder) {
  const std::vector sizes{"size=1100k", "size=4k", "size=1300k",
                          "size=2m",    "size=5m", "nr_inodes=24"};
  for (const char* size : std::span(sizes).first(times(6))) {
    SCOPED_TRACE(size);
    forget();
    const auto reply = with_mounts(
        work,
        fmt::format("mount -t tmpfs -o {} none ../tmp; {}; status=$?; ls ../tmp; exit $status",
                    size, command));
    if (!reply) {
      GTEST_SKIP() << "this machine allows no mount namespace";
    }
    EXPECT_THAT(reply->out, Not(HasSubstr("\nassay-scratch")));
    if (const Outcomes right = outcomes_of(clean); outcomes_of(*reply) != right) {
      EXPECT_THAT(reply->status, ::testing::AnyOf(1, 2));
      EXPECT_THAT(reply->out + reply->err, ::testing::ContainsRegex("is full|No space left"));
      for (const auto& [label, outcome] : outcomes_of(*reply)) {
        // A whole's verdict and trust are those of its worst part.
        if (right.contains(label) && !label.ends_with("trust") && label != R"("verify" verdict)") {
          EXPECT_THAT(outcome, ::testing::AnyOf(right.at(label), R"("unknown")")) << label;
        }
      }
    }
    expect_as_clean(work.shell(command));
  }
}

TEST_P(Mishap, AFullOrReadOnlyCache) {
  const auto on_disk_of = [](const char* size) {
    return fmt::format(
        "mount -t tmpfs -o size={} none ../cache/assay; "
        "ln -s \"$helpers\" ../cache/assay/helpers",
        size);
  };
  std::vector<std::string> mounts{"mount --bind -o ro ../cache ../cache", on_disk_of("64k"),
                                  on_disk_of("4k"), on_disk_of("160k")};
  mounts.resize(1 + times(3));
  for (const std::string& mount : mounts) {
    SCOPED_TRACE(mount);
    const auto reply = with_mounts(
        work,
        fmt::format("set -e; helpers=$(readlink ../cache/assay/helpers); {}; {}", mount, command));
    if (!reply) {
      GTEST_SKIP() << "this machine allows no mount namespace";
    }
    expect_as_clean(*reply);
  }
}

TEST_P(Mishap, ADamagedCache) {
  const std::string whole = fs::exists(cache) ? read_file(cache) : std::string(8192, 'x');
  // SQLite itself would notice neither of these.
  for (const char* change : {"value = flip(value)", "value = (SELECT max(value) FROM entries)"}) {
    work.set("CHANGE", change);
    if (fs::exists(cache)) {
      ASSERT_EQ(work.shell(R"(/usr/bin/python3 - <<'END'
import os, random, sqlite3
random.seed(1)
def flip(value):
    return bytes(byte ^ (at == chosen) for chosen in [random.randrange(len(value) or 1)] for at, byte in enumerate(value))
with sqlite3.connect("../cache/assay/cache.sqlite") as cache:
    cache.create_function("flip", 1, flip)
    assert cache.execute("UPDATE entries SET " + os.environ["CHANGE"]).rowcount > 0
END)")
                    .status,
                0);
    }
    expect_as_clean(work.shell(command));
  }
  for (int round = 0; round < times(2); ++round) {
    std::string noisy = whole;
    const std::size_t from = draw(whole.size());
    for (char& byte :
         std::span(noisy).subspan(from, std::min<std::size_t>(4096, whole.size() - from))) {
      byte = static_cast<char>(random());
    }
    std::string flipped = whole;
    for (int flips = 0; flips < 50; ++flips) {
      char& byte = flipped[draw(whole.size())];
      byte = static_cast<char>(byte ^ (1 << draw(8)));
    }
    for (const std::string& bytes : {whole.substr(0, from), noisy, flipped}) {
      forget();
      write_file(cache, bytes);
      expect_as_clean(work.shell(command));
    }
  }
}

TEST_P(Mishap, EightRunsShareOneCache) {
  REQUIRE_FULL_RUN();
  forget();
  const Reply all = work.shell(fmt::format(
      "{} for n in {{0..7}}; do ({} >../$n; echo $? >../$n.status) & done; wait; strays",
      with_strays, command));
  EXPECT_EQ(all.out, "");
  for (int run = 0; run < 8; ++run) {
    expect_as_clean(work.shell(fmt::format("cat ../{0}; exit $(<../{0}.status)", run)));
  }
  expect_as_clean(work.shell(command));
  EXPECT_EQ(list_reports(), reports);
  EXPECT_TRUE(fs::is_empty(work.outside() / "tmp"));
}

INSTANTIATE_TEST_SUITE_P(During, Mishap, ::testing::ValuesIn(trials()),
                         ::testing::PrintToStringParamName());

/// Signals assay once something that it started has made the file `started`.
std::string after_signal(const Workspace& work, std::string_view signal,
                         std::string_view arguments) {
  return work
      .shell(fmt::format(R"sh({} "$ASSAY" {} &
    until [[ $(find "$TMPDIR" -name started 2>&-) ]]; do kill -0 $! || exit; sleep 0.02; done
    kill -{} $!; wait $!; echo $?; strays)sh",
                         with_strays, arguments, signal))
      .out;
}

class Descendants : public EachSandbox {};

TEST_P(Descendants, DieWithAssay) {
  const Workspace work;
  write_python(work);
  EXPECT_EQ(
      after_signal(
          work, "KILL",
          fmt::format("tunnel ablate --sandbox {} -- '(sleep 600 & touch started; wait); true'",
                      name_of(GetParam()))),
      "137\n");
}

INSTANTIATE_TEST_SUITE_P(In, Descendants, EachSandbox::kinds(), EachSandbox::name);

TEST(Mishaps, WhatTheUsersCommandStartsEndsToo) {
  const Workspace work;
  write_package(work);
  // `timeout` makes a process group of its own.
  const char* arguments = R"(mutate --run 'timeout 600 sh -c "touch {}/started; sleep 600"; true')";
  EXPECT_EQ(after_signal(work, "INT", arguments), "130\n");
  EXPECT_EQ(after_signal(work, "KILL", arguments), "137\n");
}

// Its inner process waits for ever if the outer one is killed while they start.
TEST(Mishaps, AKillWhileBubblewrapStartsLeavesNothing) {
  REQUIRE_FULL_RUN();
  REQUIRE_TOOL("z3");
  const Workspace work;
  for (int file = 0; file < 200; ++file) {
    work.write(fmt::format("{}.smt2", file), proved_smt);
  }
  EXPECT_EQ(work.shell(std::string(with_strays) + R"sh(RANDOM=1
    for _ in {1..40}; do
      "$ASSAY" verify --no-cache -j4 --sandbox bubblewrap >/dev/null &
      until [[ $(below $!) || ! -e /proc/$!/cwd ]]; do :; done
      sleep 0.$((RANDOM % 300 + 100)); kill -KILL $!; wait $!; strays
    done)sh")
                .out,
            "");
}

TEST(Mishaps, ADiskThatFillsKillsNoMutant) {
  const Workspace work;
  write_package(work);
  const std::string command = R"("$ASSAY" mutate --json --run 'grep -q "a < b" {}/sources/m.move ||
    head -c 9M /dev/zero >{}/built || { rm {}/built; false; }')";
  const auto reply = with_mounts(work, "mount -t tmpfs -o size=8m none ../tmp; " + command);
  if (!reply) {
    GTEST_SKIP() << "this machine allows no mount namespace";
  }
  EXPECT_EQ(reply->status, 2);
  EXPECT_THAT(reply->err, HasSubstr("is full"));
  EXPECT_EQ(work.shell(command).json.at("score"), 0);
}

TEST(Mishaps, AReportIsWholeOrAsItWas) {
  const Workspace work;
  write_package(work);
  ASSERT_EQ(work.shell(R"("$ASSAY" test --json >../saved; mkdir out)").status, 0);
  const std::string script = R"(echo '<title>assay ' >out/page; chmod 640 out/page
    ({}; "$ASSAY" report ../saved --html out/page >/dev/null); echo $?
    rm -f out/filler; find out -type f -printf '%f %m '; tail -n1 out/page)";
  const auto under = [&](const char* hardship) {
    return fmt::format(fmt::runtime(script), hardship);
  };
  EXPECT_EQ(work.shell(under("true")).out, "0\npage 640 </html>\n");
  // The kernel kills it in the middle of the write.
  EXPECT_EQ(work.shell(under("ulimit -f 1")).out, "153\npage 640 <title>assay \n");
  if (const auto reply = with_mounts(
          work, "mount -t tmpfs -o size=8k none out; " + under("cat /dev/zero >out/filler 2>&-"))) {
    EXPECT_EQ(reply->out, "2\npage 640 <title>assay \n");
    EXPECT_THAT(reply->err, HasSubstr("cannot write out/page: No space left"));
  }
}

TEST(Mishaps, OnlyAbandonedScratchIsSweptAway) {
  const Workspace work;
  write_package(work);
  EXPECT_EQ(work.shell(R"(cd ../tmp; mkdir -m 700 assay-scratch-{killed,living,of-my-own}
    mkdir -m 755 assay-scratch-shared; mkdir assay-scratch-killed/1
    flock assay-scratch-living "$ASSAY" test ../work >&2; ls)")
                .out,
            "assay-scratch-living\nassay-scratch-of-my-own\nassay-scratch-shared\n");
}

TEST(Mishaps, AHelperThatIsDamagedOrHasNoRoomIsBuiltAgain) {
  REQUIRE_TOOL("agda");
  const Workspace work;
  fs::remove(work.outside() / "cache/assay/helpers");
  work.write("A.agda", "module A where\nopen import Agda.Builtin.Unit\nfine : ⊤\nfine = tt\n");
  const std::string command = R"("$ASSAY" verify --json --no-cache)";
  ASSERT_EQ(work.shell(command).verdict(), "proved");
  EXPECT_EQ(work.shell("sed -i s/tt/uu/ $(find ../cache -name Unit.agda) && " + command).verdict(),
            "proved");
  if (const auto reply =
          with_mounts(work, "mount -t tmpfs -o size=64k none ../cache; " + command)) {
    EXPECT_EQ(reply->verdict(), "proved");
  }
}

}  // namespace
}  // namespace assay::test
