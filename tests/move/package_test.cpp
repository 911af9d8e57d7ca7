// Move.toml, addresses and dependencies.
#include "move/support.h"

namespace assay::test {
namespace {

/// An application whose one test passes if its library gives 7, and is named after its address.
class MoveManifest : public ::testing::Test {
 protected:
  MoveManifest() {
    write_library("lib", 7);
    work.write("app/tests/app.move",
               "module app::m { #[test] fun t() { assert!(lib::lib::value() == 7) } }");
    write_app(local);
  }

  void write_library(const fs::path& folder, int value, std::string_view address = "0x7") const {
    work.write(folder / "Move.toml",
               manifest("Lib", fmt::format("[addresses]\nlib = '{}'\n", address)));
    work.write(folder / "sources/lib.move",
               fmt::format("module lib::lib {{ public fun value(): u64 {{ {} }} "
                           "#[test] fun of_the_library() {{ abort 1 }} }}",
                           value));
  }

  void write_app(std::string_view dependencies, std::string_view addresses = "app = '0xA'") const {
    work.write("app/Move.toml", manifest("App", fmt::format("[addresses]\n{}\n[dependencies]\n{}\n",
                                                            addresses, dependencies)));
  }

  Reply test(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), "app");
    return run_tests(work, arguments);
  }

  static constexpr std::string_view local = "Lib = { local = '../lib' }";
  const std::vector<std::string> passed{"pass 0xa::m::t"};
  const std::vector<std::string> failed{"fail 0xa::m::t"};
  Workspace work;
};

TEST_F(MoveManifest, AnAddressHasManyForms) {
  for (const std::string& addresses : std::vector<std::string>{
           "app = '0xa'", "app = 'A'", "app = '0x" + std::string(63, '0') + "A'",
           "app = '_'\n[dev-addresses]\napp = '0xA'", "app = '0xA'\nlib = '0x07'"}) {
    write_app(local, addresses);
    EXPECT_EQ(results_of(test()), passed) << addresses;
  }
}

TEST_F(MoveManifest, ADependencyHasManyForms) {
  for (const std::string_view dependency :
       {"Lib.local = '../lib/'", "[dependencies.Lib]\nlocal = './../lib'",
        "[dev-dependencies]\nLib = { local = '../lib' }"}) {
    write_app(dependency);
    EXPECT_EQ(results_of(test()), passed) << dependency;
  }
}

TEST_F(MoveManifest, AnUnsetAddressNamesItsFlag) {
  write_library("lib", 7, "_");
  write_app(local, "app = '_'");
  expect_refusal(test(), {"app/Move.toml:5:1", "--named-addresses app=0x...,lib=0x..."});
  EXPECT_EQ(results_of(test({"--named-addresses", "app=0xA,lib=7"})), passed);
}

TEST_F(MoveManifest, AnUndeclaredAddressNamesItsFlag) {
  write_app(local, "");
  expect_refusal(test(), {"app.move:1:8", "--named-addresses app=0x..."});
  EXPECT_EQ(results_of(test({"--named-addresses", "app=0xA"})), passed);
}

TEST_F(MoveManifest, TheFlagOverridesOnlyADevAddress) {
  expect_refusal(test({"--named-addresses", "app=0xB"}), {"`app` is 0xa", "0xb in --named"});
  write_app(local, "app = '_'\n[dev-addresses]\napp = '0xA'");
  EXPECT_THAT(results_of(test({"--named-addresses", "app=0xB"})), ElementsAre("pass 0xb::m::t"));
}

TEST_F(MoveManifest, ADependencysAddressIsSetOrRenamed) {
  write_library("lib", 7, "_");
  write_app("Lib = { local = '../lib', addr_subst = { lib = '0x7' } }");
  EXPECT_EQ(results_of(test()), passed);
  write_app("Lib = { local = '../lib', addr_subst = { app = 'lib' } }");
  work.write("app/tests/app.move", "module app::m { #[test] fun t() { 0xA::lib::value(); } }");
  EXPECT_EQ(results_of(test()), passed);
}

TEST_F(MoveManifest, AMissingDependencyNamesItsFlag) {
  write_app("Lib = { local = '../elsewhere' }");
  expect_refusal(test(), {"app/Move.toml:7:1", "Lib is missing", "--dep Lib=FOLDER"});
  EXPECT_EQ(results_of(test({"--dep", "Lib=lib"})), passed);
}

TEST_F(MoveManifest, DepStandsInWhereverTheNameIsUsed) {
  work.write("middle/Move.toml", manifest("Middle", "[dependencies]\nLib.local = '../lib'"));
  write_app("Middle.local = '../middle'");
  write_library("other", 8);
  EXPECT_EQ(results_of(test()), passed);
  EXPECT_EQ(results_of(test({"--dep", "Lib=other"})), failed);
}

TEST_F(MoveManifest, TwoPackagesOfOneNameAreRefused) {
  write_library("other", 8, "0x8");
  work.write("middle/Move.toml", manifest("Middle", "[dependencies]\nLib.local = '../other'"));
  write_app("Lib.local = '../lib'\nMiddle.local = '../middle'");
  expect_refusal(test(), {"two packages are named Lib", "--dep Lib=FOLDER"});
}

TEST_F(MoveManifest, FaultsAreNamed) {
  work.write("lib/Move.toml", manifest("Lib", "[dependencies]\nApp.local = '../app'"));
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "needs a [package] section"},
           {"[package\n", "Move.toml:1:"},
           {"[Package]\nname = 'App'", "write `package` in small letters"},
           {manifest("App", "[addresses]\napp = 0xA"), "`app` must be a string"},
           {manifest("App", "[addresses]\napp = '0xG'"), "hexadecimal digits"},
           {manifest("App", "[dependencies]\nLib = '1.0'"), "a dependency is a table"},
           {manifest("App", "[dependencies]\nLib.git = 'lib'"), "has a `rev`"},
           {manifest("App", "[dependencies]\nLib.aptos = 'mainnet'"), "--dep Lib=FOLDER"},
           {manifest("App", "[dependencies]\nBook.local = '../lib'"), "is named Lib, not Book"},
           {manifest("App", "[dependencies]\nLib.local = '../lib'"), "depend on each other"},
           {manifest("App", "edition = '2024'"), "this is a Sui Move package"},
           {manifest("App", "[dependencies]\nSui.local = '../sui'"), "a Sui Move package"}}) {
    work.write("app/Move.toml", text);
    expect_refusal(test(), {message});
  }
}

TEST_F(MoveManifest, ADependencysFaultShowsWhenItIsReached) {
  work.write("lib/sources/lib.move", "module lib::lib { public fun value(): u64 { true } }");
  expect_refusal(test(), {"lib/sources/lib.move:1:45", "expected `u64`"});
}

TEST_F(MoveManifest, SpecFilesAndScriptsAreChecked) {
  work.write("app/sources/m.spec.move", "spec app::m { spec module { pragma verify; } }");
  work.write("app/scripts/main.move", "script { fun main() { lib::lib::value(); } }");
  EXPECT_EQ(results_of(test()), passed);
  work.write("app/sources/m.spec.move", "spec app::m { spec absent { ensures true; } }");
  expect_refusal(test(), {"m.spec.move:1:", "`absent`"});
  work.write("app/scripts/main.move", "script { fun main() { lib::lib::other(); } }");
  expect_refusal(test(), {"main.move:1:", "other"});
}

/// The library also lies in a repository, under move/lib, where it gives 7 at the tag `v1`.
class MoveGit : public MoveManifest {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("git");
    write_library("repo/move/lib", 7);
    work.write("repo/move/unused/sources/unused.move", "module 0x1::unused {}");
    git("init --quiet --initial-branch=main");
    commit();
    git("tag v1");
    depend_on("main");
  }

  std::string git(const std::string& arguments) const {
    const Reply reply = work.shell("git -C repo -c user.name=A -c user.email=a@b " + arguments);
    EXPECT_EQ(reply.status, 0) << reply.err;
    return reply.out;
  }

  void commit() const {
    git("add --all");
    git("commit --quiet --message Change");
  }

  void depend_on(std::string_view revision, std::string_view subfolder = "move/lib") const {
    write_app(
        fmt::format("Lib = {{ git = '{}', rev = '{}', subdir = '{}' }}", url, revision, subfolder));
  }

  std::string url = "file://" + (work.path() / "repo").string();
};

TEST_F(MoveGit, ARevisionIsABranchATagOrAHash) {
  const std::string hash = git("rev-parse HEAD").substr(0, 40);
  write_library("repo/move/lib", 8);
  commit();
  EXPECT_EQ(results_of(test()), failed);
  for (const std::string& revision : {std::string("v1"), hash, hash.substr(0, 8)}) {
    depend_on(revision);
    EXPECT_EQ(results_of(test()), passed) << revision;
  }
}

TEST_F(MoveGit, OnlyThePackageIsCheckedOutAndOnlyOnce) {
  EXPECT_EQ(results_of(test()), passed);
  EXPECT_EQ(work.shell("find ../cache -name '*.move' -printf '%f '").out, "lib.move ");
  write_library("repo/move/lib", 8);
  commit();
  EXPECT_EQ(results_of(test()), passed);
  EXPECT_EQ(results_of(test({"--fetch"})), failed);
}

TEST_F(MoveGit, AFailedFetchKeepsTheEarlierDownload) {
  EXPECT_EQ(results_of(test()), passed);
  fs::remove_all(work.path() / "repo");
  expect_refusal(test({"--fetch"}), {"cannot download Lib"});
  EXPECT_EQ(results_of(test()), passed);
}

TEST_F(MoveGit, ADamagedOrInterruptedDownloadIsMended) {
  EXPECT_EQ(results_of(test()), passed);
  ASSERT_EQ(work.shell("sed -i s/7/8/ $(find ../cache -name lib.move)").status, 0);
  EXPECT_EQ(results_of(test()), passed);
  ASSERT_EQ(work.shell("cd ../cache/assay/git/*/.git && touch index.lock shallow.lock").status, 0);
  EXPECT_EQ(results_of(test({"--fetch"})), passed);
}

TEST_F(MoveGit, ALocalPathStaysInItsRepository) {
  work.write("repo/Move.toml", manifest("Top", "[dependencies]\nLib.local = 'move/lib'"));
  work.write("repo/side/Move.toml", manifest("Side", "[dependencies]\nLib.local = '../move/lib'"));
  work.write("repo/out/Move.toml", manifest("Out", "[dependencies]\nLib.local = '../../lib'"));
  commit();
  write_app(fmt::format("Side = {{ git = '{}', rev = 'main', subdir = 'side/' }}", url));
  EXPECT_EQ(results_of(test()), passed);
  write_app("Top = { git = '../repo', rev = 'main' }");
  EXPECT_EQ(results_of(test()), passed);
  write_app(fmt::format("Out = {{ git = '{}', rev = 'main', subdir = 'out' }}", url));
  expect_refusal(test(), {"leads out of its repository"});
}

TEST_F(MoveGit, WhatIsNotThereIsNamed) {
  depend_on("absent");
  expect_refusal(test(), {"cannot download Lib", "absent", "--dep Lib=FOLDER"});
  depend_on("main", "nowhere");
  expect_refusal(test(), {"Lib is missing", "nowhere", "--dep Lib=FOLDER"});
  depend_on("main");
  EXPECT_EQ(results_of(test()), passed);
}

TEST_F(MoveGit, AManifestCannotMakeGitRunACommand) {
  const fs::path mark = work.path() / "mark";
  depend_on(fmt::format("--upload-pack=touch {}", mark.string()));
  expect_refusal(test(), {"cannot download Lib"});
  url = fmt::format("ext::touch {}", mark.string());
  depend_on("main");
  expect_refusal(test(), {"cannot download Lib"});
  EXPECT_FALSE(fs::exists(mark));
}

TEST_F(MoveGit, TheToolchainsCheckoutIsUsed) {
  url = "file:///no/such.git";
  depend_on("release/1");
  const fs::path checkout = "file____no_such_git_release__1/move/lib";
  write_library("../.move" / checkout, 7);
  EXPECT_EQ(results_of(test()), passed);
  write_library("home" / checkout, 8);
  work.set("MOVE_HOME", work.path() / "home");
  EXPECT_EQ(results_of(test()), failed);
}

TEST_F(MoveGit, AnAuditDownloadsOnlyWhenTold) {
  const Reply refused = work.run({"audit", "app", "--json"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.finding("bad-package").value("next_step", ""), HasSubstr("--fetch"));
  EXPECT_FALSE(fs::exists(work.outside() / "cache/assay/git"));
  EXPECT_EQ(results_of(work.run({"audit", "app", "--json", "--fetch"})), passed);
  EXPECT_EQ(results_of(work.run({"audit", "app", "--json"})), passed);
}

}  // namespace
}  // namespace assay::test
