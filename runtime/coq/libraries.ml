(* Reads compiled libraries as data. Nothing in them is run: not their plugins, nor their options
   and notations. *)
open Names

(* The layout of a .vo file's segments, which Coq does not export. *)
type summary = { name : DirPath.t; imports : (DirPath.t * Safe_typing.vodigest) array }
type contents = { compiled : Safe_typing.compiled_library }

type t = {
  file : string;
  summary : summary;
  digest : Digest.t;
  contents : contents Lazy.t;
  proofs : Opaqueproof.opaque_proofterm option array Lazy.t;
}

(* A folder, and the logical name that it is bound to. *)
type root = { folder : string; prefix : string list }

let with_file (file : string) (use : ObjFile.in_handle -> 'a) : 'a =
  let handle = ObjFile.open_in ~file in
  Fun.protect ~finally:(fun () -> ObjFile.close_in handle) (fun () -> use handle)

let read (file : string) (segment : string) : 'a =
  with_file file (fun handle -> fst (ObjFile.marshal_in_segment handle ~segment))

let opened : (string, t) Hashtbl.t = Hashtbl.create 256

let at (file : string) : t =
  match Hashtbl.find_opt opened file with
  | Some library -> library
  | None ->
      let segment = with_file file (fun handle -> ObjFile.get_segment handle ~segment:"library") in
      let library =
        { file; summary = read file "summary"; digest = segment.ObjFile.hash;
          contents = lazy (read file "library"); proofs = lazy (read file "opaques") }
      in
      Hashtbl.add opened file library;
      library

let rec without_prefix (prefix : string list) (parts : string list) : string list option =
  match (prefix, parts) with
  | [], _ -> Some parts
  | a :: prefix, b :: parts when a = b -> without_prefix prefix parts
  | _ -> None

(* The very library that an importer was compiled against. *)
let find (roots : root list) ((name, wanted) : DirPath.t * Safe_typing.vodigest) : t =
  let parts = List.rev_map Id.to_string (DirPath.repr name) in
  let under (root : root) : t option =
    match without_prefix root.prefix parts with
    | None -> None
    | Some rest ->
        let file = String.concat "/" (root.folder :: rest) ^ ".vo" in
        let (Safe_typing.Dvo_or_vi digest | Safe_typing.Dvivo (digest, _)) = wanted in
        if (Hashtbl.mem opened file || Sys.file_exists file) && (at file).digest = digest then
          Some (at file)
        else None
  in
  match List.find_map under roots with
  | Some library -> library
  | None -> failwith ("cannot find the library " ^ DirPath.to_string name)

(* The libraries being examined together, each under its name. *)
let loaded : t DPmap.t ref = ref DPmap.empty

let body (name : DirPath.t) : Declarations.module_body =
  Safe_typing.module_of_library (Lazy.force (DPmap.find name !loaded).contents).compiled

let proof (opaque : Opaqueproof.opaque) : Constr.t =
  let substitutions, sections, name, handle = Opaqueproof.repr opaque in
  match (Lazy.force (DPmap.find name !loaded).proofs).(Opaqueproof.repr_handle handle) with
  | None -> failwith ("a proof is missing from " ^ DirPath.to_string name)
  | Some stored ->
      let term, _ = Discharge.cook_opaque_proofterm sections stored in
      List.fold_right Mod_subst.subst_mps substitutions term
