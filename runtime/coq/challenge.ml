(* Finds what a challenge asks for, and the axioms that it permits, in a solution. *)
open Names

type outcome = Missing | Found of KerName.t * Compare.difference option

let statements : KerName.t list ref = ref []
let axioms : KerName.t list ref = ref []
let own : DirPath.t ref = ref DirPath.empty

let name_in (library : DirPath.t) (labels : Label.t list) : KerName.t =
  let last, modules = CList.sep_last labels in
  KerName.make (List.fold_left (fun path label -> MPdot (path, label)) (MPfile library) modules) last

let labels_in (text : string) : Label.t list =
  List.map (fun part -> Label.of_id (Id.of_string_soft part)) (String.split_on_char '.' text)

let load (libraries : Libraries.t list) ~(build_tree : string) : unit =
  Compare.build_tree := build_tree;
  own := (List.hd libraries).summary.name;
  Compare.challenge_libraries :=
    List.fold_left (fun map (one : Libraries.t) -> DPmap.add one.summary.name one map) DPmap.empty libraries

let is_assumed (name : KerName.t) : bool =
  match Compare.lookup name with Some (SFBconst { const_body = Undef _; _ }) -> true | _ -> false

(* False if it lies in a functor or a module type. *)
let add_statement (text : string) : bool =
  let name = name_in !own (labels_in text) in
  statements := !statements @ [ name ];
  Compare.in_challenge (fun () ->
      if is_assumed name then Compare.holes := KNset.add name !Compare.holes;
      Compare.is_unconditional (KerName.modpath name))

(* The name may begin with the last parts of its library's. False if there is no such axiom. *)
let add_axiom (text : string) : bool =
  let labels = labels_in text in
  let under (library : DirPath.t) (cut : int) : KerName.t option =
    let prefix, rest = CList.chop cut labels in
    if CList.prefix_of Id.equal (List.rev_map Label.to_id prefix) (DirPath.repr library) then
      Some (name_in library rest)
    else None
  in
  let found =
    Compare.in_challenge (fun () ->
        DPmap.bindings !Libraries.loaded
        |> List.concat_map (fun (library, _) -> List.filter_map (under library) (List.init (List.length labels) Fun.id))
        |> List.filter (fun name -> is_assumed name && not (KNset.mem name !Compare.holes)))
  in
  axioms := !axioms @ found;
  found <> []

let add_own_axiom (text : string) : unit = axioms := !axioms @ [ name_in !own (labels_in text) ]

(* [libraries] begin with the solution's own, whose declaration hides those of its imports. *)
let counterparts (libraries : Libraries.t list) (wanted : KerName.t) : KerName.t list =
  let own, imports = (List.hd libraries, List.rev (List.tl libraries)) in
  own :: imports
  |> List.filter (fun (one : Libraries.t) ->
         DirPath.equal one.summary.name (Compare.library_of wanted) || not (Compare.is_installed one))
  |> List.map (fun (one : Libraries.t) -> name_in one.summary.name (Compare.labels_of wanted))
  |> List.filter (fun name -> Option.has_some (Compare.lookup name))

(* The unnamed goals beside one. *)
let goals_beside (given : KerName.t) : KerName.t list =
  let path = KerName.modpath given in
  Option.cata (fun (view : Views.t) -> Label.Map.bindings view.declarations) [] (Views.find path)
  |> List.filter_map (fun (label, _) -> if Compare.is_unnamed label then Some (KerName.make path label) else None)

(* The outcome for each statement, and the solution's axioms that are the very ones permitted. *)
let compare_with (libraries : Libraries.t list) : outcome list * KerName.t list =
  Compare.pairing := Compare.unpaired;
  let outcome wanted =
    match counterparts libraries wanted with
    | [] -> Missing
    | given :: _ -> (
        let difference = Compare.difference ~as_theorem:true wanted in
        let others = if Compare.is_unnamed (KerName.label wanted) then goals_beside given else [] in
        match difference given with
        | None -> Found (given, None)
        | found -> (
            match List.find_opt (fun other -> difference other = None) others with
            | Some other -> Found (other, None)
            | None -> Found (given, found)))
  in
  let outcomes = List.map outcome !statements in
  let permitted wanted =
    List.filter (fun given -> Compare.difference ~as_theorem:false wanted given = None) (counterparts libraries wanted)
  in
  (outcomes, List.concat_map permitted !axioms)
