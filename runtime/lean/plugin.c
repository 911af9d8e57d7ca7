// The helper is a plugin that takes over `lean` while it reads its command line. So it runs in the
// toolchain's own binary, with that binary's libraries and paths, and needs no linking against
// Lean.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <lean/lean.h>
#include <stdlib.h>
#include <unistd.h>

#include "fork_server.h"

// Older toolchains pass a token for the world as a last argument, which newer ones ignore.
// NOLINTBEGIN(readability-identifier-naming): Lean chooses these names.
lean_object* initialize_Compile(uint8_t builtin, lean_object* world);
lean_object* initialize_Audit(uint8_t builtin, lean_object* world);
// NOLINTEND(readability-identifier-naming)
lean_object* assay_lean_compile(lean_object* setup, lean_object* world);
lean_object* assay_lean_audit(lean_object* setup, lean_object* world);

static lean_object* done(void) { return lean_io_result_mk_ok(lean_box(0)); }

lean_object* assay_lean_next_job(void) {
  assay_server_next_job();
  return lean_io_result_mk_ok(lean_mk_string(assay_server_field(0)));
}

lean_object* assay_lean_start_tasks(void) {
  lean_init_task_manager();
  return done();
}

lean_object* assay_lean_stop_tasks(void) {
  lean_finalize_task_manager();
  return done();
}

lean_object* assay_lean_exit(uint8_t status) { _exit(status); }

lean_object* assay_lean_record_reads(b_lean_obj_arg log) {
  void (*record)(const char*) = NULL;
  *(void**)&record = dlsym(RTLD_DEFAULT, "assay_record_reads");
  if (record == NULL) {
    return lean_io_result_mk_error(lean_mk_io_user_error(lean_mk_string("reads.so is not loaded")));
  }
  record(lean_string_cstr(log));
  return done();
}

__attribute__((visibility("default"))) lean_object* initialize_assay(uint8_t builtin) {
  assay_server_start();
  unsetenv("LD_PRELOAD");
  const char* const audit_setup = getenv("ASSAY_AUDIT");
  lean_object* const result =
      (audit_setup != NULL ? initialize_Audit : initialize_Compile)(builtin, lean_box(0));
  if (lean_io_result_is_error(result)) {
    return result;
  }
  lean_io_mark_end_initialization();
  return audit_setup != NULL
             ? assay_lean_audit(lean_mk_string(audit_setup), lean_box(0))
             : assay_lean_compile(lean_mk_string(getenv("ASSAY_COMPILE")), lean_box(0));
}
