// The fork server's loop, for OCaml.
#include <caml/alloc.h>
#include <caml/mlvalues.h>

#include "fork_server.h"

value assay_ml_server_start(value unit) {
  assay_server_start();
  return unit;
}

value assay_ml_server_next_job(value unit) {
  assay_server_next_job();
  return unit;
}

value assay_ml_server_field(value index) {
  return caml_copy_string(assay_server_field(Long_val(index)));
}
