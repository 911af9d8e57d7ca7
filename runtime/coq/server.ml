(* coqc as a fork server. It takes coqc's options, runs the Require commands of ASSAY_HEADER once,
   and then forks to compile each file that begins with them. A request is the library's logical
   name and its source file. *)
open Names

external start_server : unit -> unit = "assay_ml_server_start"
external next_job : unit -> unit = "assay_ml_server_next_job"
external field : int -> string = "assay_ml_server_field"

(* Tells assay to give the file to coqc itself. *)
let status_unsuited : int = 3

let parser_of ~(file : string) ~(library : string) (text : char Stream.t) : Pcoq.Parsable.t =
  Pcoq.Parsable.make ~loc:Loc.(initial (InFile { dirpath = Some library; file })) text

let next_sentence (state : Vernac.State.t) (input : Pcoq.Parsable.t) :
    Vernacexpr.vernac_control option =
  Stm.parse_sentence ~doc:state.doc ~entry:Pvernac.main_entry state.sid input

let spelling (sentence : Vernacexpr.vernac_control) : string =
  Pp.string_of_ppcmds (Ppvernac.pr_vernac sentence)

let rec run_all ?(each = ignore) (state : Vernac.State.t) (input : Pcoq.Parsable.t) : Vernac.State.t =
  match next_sentence state input with
  | None -> state
  | Some sentence ->
      (* coqc has rules of its own for Undo, Reset and the like. *)
      if Vernacprop.is_navigation_vernac sentence.v.expr then exit status_unsuited;
      each sentence;
      let doc, sid =
        try
          let doc, sid, _ = Stm.add ~doc:state.doc ~ontop:state.sid false sentence in
          (Flags.silently (Stm.observe ~doc) sid, sid)
        with error ->
          let error, info = Exninfo.capture error in
          let is_placed = Option.has_some (Loc.get_loc info) in
          Exninfo.iraise
            (error, if is_placed then info else Option.cata (Loc.add_loc info) info sentence.loc)
      in
      run_all ~each { state with doc; sid } input

(* Coq fixes a library's name before its first Require. Until something is declared, all that holds
   the name shares one list, so changing that list renames the library. *)
let rename (placeholder : DirPath.t) (name : DirPath.t) : unit =
  let target = Obj.repr (DirPath.repr placeholder) and source = Obj.repr (DirPath.repr name) in
  Obj.set_field target 0 (Obj.field source 0);
  Obj.set_field target 1 (Obj.field source 1);
  if not (DirPath.equal (Global.current_dirpath ()) name && DirPath.equal (Lib.library_dp ()) name)
  then exit status_unsuited

let require_nothing_pending (file : string) : unit =
  if Vernacstate.Declare.there_are_pending_proofs () [@ocaml.warning "-3"] then exit status_unsuited;
  NeList.iter
    (fun pm -> Declare.Obls.check_solved_obligations ~what_for:(Pp.str ("file " ^ file)) ~pm)
    (Vernacstate.Declare.get_program () [@ocaml.warning "-3"])

let compile (state : Vernac.State.t) (header : string list) ~(library : string) ~(file : string) :
    unit =
  let name = Libnames.dirpath_of_string library in
  if Library.library_is_loaded name then exit status_unsuited;
  rename (Stm.get_ldir ~doc:state.doc) name;
  let input = parser_of ~file ~library (Stream.of_channel (Util.open_utf8_file_in file)) in
  let is_next (expected : string) = Option.map spelling (next_sentence state input) = Some expected in
  if not (try List.for_all is_next header with _ -> false) then exit status_unsuited;
  let state = run_all state input in
  ignore (Stm.join ~doc:state.doc);
  require_nothing_pending file;
  Library.save_library_to ~output_native_objects:false Library.ProofsTodoNone name (file ^ "o")

(* A small heap makes forks cheap. Each job then gets a minor heap that is untouched, like coqc's. *)
let shrink_heap () : unit =
  let control = Gc.get () in
  Gc.set { control with minor_heap_size = 4096 };
  Gc.set control

let serve ((), stm_options) ~opts:(_ : Coqargs.t) (injections : Coqargs.injection_command list) :
    unit =
  ignore (Feedback.add_feeder Coqloop.coqloop_feed);
  let doc, sid = Stm.new_doc { doc_type = VoDoc "AssayPlaceholder.vo"; injections; stm_options } in
  let header = ref [] in
  let state =
    run_all
      ~each:(fun sentence -> header := spelling sentence :: !header)
      { doc; sid; proof = None; time = false }
      (parser_of ~file:"header" ~library:"" (Stream.of_string (Sys.getenv "ASSAY_HEADER")))
  in
  shrink_heap ();
  flush_all ();
  next_job ();
  try compile state (List.rev !header) ~library:(field 0) ~file:(field 1)
  with error ->
    flush_all ();
    Topfmt.print_err_exn error;
    exit (if CErrors.is_anomaly error then status_unsuited else 1)

let () =
  start_server ();
  Coqtop.start_coq
    { parse_extra =
        (fun extras ->
          let stm_options, rest = Stmargs.parse_args ~init:Stm.AsyncOpts.default_opts extras in
          (((), stm_options), rest));
      usage = { executable_name = "server"; extra_args = ""; extra_options = "" };
      init_extra =
        (fun _ injections ~opts:_ ->
          Flags.quiet := true;
          Coqtop.init_color `OFF;
          injections);
      initial_args = Coqargs.default;
      run = serve }
