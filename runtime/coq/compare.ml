(* Decides whether a declaration of the solution means what one of the challenge does.

   The libraries may have any names, so declarations are paired as they are met. A definition is
   compared by its body. What has none to compare, such as a type, an axiom or a hole, must have the
   same name within its library, and is paired one to one. *)
open Names
open Declarations

type difference = {
  wanted : KerName.t;
  given : KerName.t;
  aspect : string;  (* type, value or declaration *)
  wanted_part : string;
  given_part : string;
}

exception Differs of difference

(* The solution's libraries are the loaded ones. These take their place for a moment. *)
let challenge_libraries : Libraries.t DPmap.t ref = ref DPmap.empty
let challenge_views : Views.t option MPmap.t ref = ref MPmap.empty

let swap (a : 'a ref) (b : 'a ref) : unit = let held = !a in a := !b; b := held

let in_challenge (work : unit -> 'a) : 'a =
  let swap_all () = swap Libraries.loaded challenge_libraries; swap Views.known challenge_views in
  swap_all ();
  Fun.protect ~finally:swap_all work

(* The folder of the libraries that came with a project, or were compiled for this run. *)
let build_tree : string ref = ref ""
let holes : KNset.t ref = ref KNset.empty

type pairing = {
  pairs : KNset.t KNmap.t;  (* found equal, or taken to be while that is found out *)
  forth : KerName.t KNmap.t;
  back : KerName.t KNmap.t;
  levels : Univ.Level.t Univ.Level.Map.t;
}

let unpaired = { pairs = KNmap.empty; forth = KNmap.empty; back = KNmap.empty; levels = Univ.Level.Map.empty }
let pairing : pairing ref = ref unpaired
let library_of (name : KerName.t) : DirPath.t = ModPath.dp (KerName.modpath name)

let rec path_in_library : ModPath.t -> Label.t list = function
  | MPdot (parent, label) -> path_in_library parent @ [ label ]
  | MPfile _ | MPbound _ -> []

let labels_of (name : KerName.t) = path_in_library (KerName.modpath name) @ [ KerName.label name ]

(* Coq numbers each `Goal` in its module, so a solution's may come under other numbers. *)
let is_unnamed (label : Label.t) : bool = CString.is_prefix "Unnamed_thm" (Label.to_string label)

let named_alike (a : KerName.t) (b : KerName.t) : bool =
  CList.equal (fun x y -> Label.equal x y || (is_unnamed x && is_unnamed y)) (labels_of a) (labels_of b)

let is_installed (library : Libraries.t) = not (CString.is_prefix !build_tree library.file)

(* Whether both sides have the same installed library by this name, over the same imports. *)
let is_common (name : DirPath.t) : bool =
  let same name =
    match (DPmap.find_opt name !challenge_libraries, DPmap.find_opt name !Libraries.loaded) with
    | Some a, Some b -> is_installed a && a.file = b.file
    | _ -> false
  in
  same name && Array.for_all (fun (name, _) -> same name) (DPmap.find name !Libraries.loaded).summary.imports

(* In a functor or a module type, a declaration holds only on premises that its type does not show. *)
let rec is_unconditional (path : ModPath.t) : bool =
  match (Views.find path, path) with
  | Some { parameters = []; in_signature = false; _ }, MPdot (parent, _) -> is_unconditional parent
  | Some { parameters = []; in_signature = false; _ }, _ -> true
  | _ -> false

let lookup (name : KerName.t) : structure_field_body option =
  try Option.map snd (Views.declaration name) with Not_found -> None

let describe (name : KerName.t) : string =
  let kind =
    match lookup name with
    | Some (SFBconst { const_body = Undef _; _ }) -> "the assumption "
    | Some (SFBconst { const_body = OpaqueDef _; _ }) -> "the opaque definition "
    | Some (SFBconst _) -> "the definition "
    | Some (SFBmind block) ->
        let names one = Array.to_list (Array.map Id.to_string one.mind_consnames) in
        Printf.sprintf "the %s type, with constructors [%s], "
          (if block.mind_finite = CoFinite then "coinductive" else "inductive")
          (String.concat ", " (List.concat_map names (Array.to_list block.mind_packets)))
    | _ -> ""
  in
  kind ^ KerName.to_string name
  ^ if is_unconditional (KerName.modpath name) then "" else ", in a functor or a module type"

(* Global universes are named after their library, so they too are paired as they are met. *)
let same_level (a : Univ.Level.t) (b : Univ.Level.t) : bool =
  if Univ.Level.name a = None || Univ.Level.name b = None then Univ.Level.equal a b
  else
    match Univ.Level.Map.find_opt a !pairing.levels with
    | Some known -> Univ.Level.equal known b
    | None ->
        pairing := { !pairing with levels = Univ.Level.Map.add a b !pairing.levels };
        true

let same_instance (a : Univ.Instance.t) (b : Univ.Instance.t) : bool =
  CArray.equal_norefl same_level (Univ.Instance.to_array a) (Univ.Instance.to_array b)

let same_sort (a : Sorts.t) (b : Sorts.t) : bool =
  let rank is_common_library (level, _) =
    match Option.map Univ.UGlobal.repr (Univ.Level.name level) with
    | Some (library, _, number) -> ((if is_common_library library then DirPath.to_string library else "~"), number)
    | None -> ("", Option.default (-1) (Univ.Level.var_index level))
  in
  let parts u = List.sort (fun x y -> compare (rank is_common x) (rank is_common y)) (Univ.Universe.repr u) in
  match (a, b) with
  | Type u, Type v ->
      CList.for_all2eq (fun (x, i) (y, j) -> i = j && same_level x y) (parts u) (parts v)
  | _ -> Sorts.equal a b

(* The solution may not relate its universe parameters more tightly than the challenge does. *)
let same_universes (a : universes) (b : universes) : bool =
  let constraints context = Univ.UContext.constraints (Univ.AbstractContext.repr context) in
  let is_own level = Univ.Level.name level = None in
  match (a, b) with
  | Monomorphic, Monomorphic -> true
  | Polymorphic a, Polymorphic b ->
      Univ.AbstractContext.size a = Univ.AbstractContext.size b
      && Univ.Constraints.for_all
           (fun ((x, _, y) as one) -> not (is_own x && is_own y) || Univ.Constraints.mem one (constraints a))
           (constraints b)
  | _ -> false

let arity_of (one : one_inductive_body) : Constr.t =
  let sort = match one.mind_arity with RegularArity a -> a.mind_sort | TemplateArity a -> a.template_level in
  Term.it_mkProd_or_LetIn (Constr.mkSort sort) one.mind_arity_ctxt

let shape_of (block : mutual_inductive_body) =
  ( block.mind_finite, block.mind_nparams, block.mind_private, block.mind_variance,
    (match block.mind_record with PrimRecord _ -> true | NotRecord | FakeRecord -> false),
    Array.map (fun one -> (Array.map Id.to_string one.mind_consnames, one.mind_kelim)) block.mind_packets )

(* `Admitted` keeps all of a section's variables, and `Qed` only those that the proof uses. So a
   theorem may lack premises. This takes them out of [wanted]; what mentions one then matches nothing. *)
let without_unused_premises (wanted : Constr.t) (given : Constr.t) : Constr.t =
  let premises term = List.length (fst (Term.decompose_prod_assum term)) in
  let head term =
    match Constr.kind term with
    | Prod (binder, typ, rest) -> Some (binder.binder_name, rest, fun rest -> Constr.mkProd (binder, typ, rest))
    | LetIn (binder, value, typ, rest) ->
        Some (binder.binder_name, rest, fun rest -> Constr.mkLetIn (binder, value, typ, rest))
    | _ -> None
  in
  let rec drop spare wanted given =
    match (head wanted, head given) with
    | _ when spare <= 0 -> wanted
    | Some (name, rest, rebuild), Some (other, given, _) when Name.equal name other -> rebuild (drop spare rest given)
    | Some (Name _, rest, _), _ -> drop (spare - 1) (Vars.subst1 (Constr.mkMeta 0) rest) given
    | _ -> wanted
  in
  drop (premises wanted - premises given) wanted given

(* [site] says which part of which declarations is being compared. *)
let rec same_term (site : difference) (binders : string list) (a : Constr.t) (b : Constr.t) : unit =
  let differs () =
    let wanted_part = in_challenge (fun () -> Terms.show binders a) in
    raise (Differs { site with wanted_part; given_part = Terms.show binders b })
  in
  let require holds = if not holds then differs () in
  (* Where something else is named, that is the news, and not how the two differ. *)
  let same_name x y =
    try same_declaration x y with Differs _ when labels_of x <> labels_of y -> differs ()
  in
  let same_type (x, i) (y, j) = require (i = j); same_name (MutInd.canonical x) (MutInd.canonical y) in
  let same_children binders =
    let xs = Terms.children a and ys = Terms.children b in
    require (List.compare_lengths xs ys = 0);
    List.iter2 (same_term site binders) xs ys
  in
  match (Constr.kind a, Constr.kind b) with
  | Cast (a, _, _), _ -> same_term site binders a b
  | _, Cast (b, _, _) -> same_term site binders a b
  | Rel i, Rel j -> require (i = j)
  | Sort s, Sort t -> require (same_sort s t)
  | Int _, Int _ | Float _, Float _ -> require (Constr.equal a b)
  | Const (x, u), Const (y, v) ->
      same_name (Constant.canonical x) (Constant.canonical y);
      require (same_instance u v)
  | Ind (x, u), Ind (y, v) -> same_type x y; require (same_instance u v)
  | Construct ((x, i), u), Construct ((y, j), v) -> same_type x y; require (i = j && same_instance u v)
  | Prod (x, s, a), Prod (_, t, b) | Lambda (x, s, a), Lambda (_, t, b) ->
      same_term site binders s t;
      same_term site (Terms.name_of_binder x :: binders) a b
  | App _, App _ -> same_children binders
  | Proj (p, _), Proj (q, _) ->
      same_type (Projection.inductive p) (Projection.inductive q);
      require (Projection.arg p = Projection.arg q);
      same_children binders
  | Case (x, u, _, _, _, _, _), Case (y, v, _, _, _, _, _) ->
      same_type x.ci_ind y.ci_ind;
      require (same_instance u v);
      same_children []
  | Fix (i, _), Fix (j, _) -> require (i = j); same_children []
  | CoFix (i, _), CoFix (j, _) -> require (i = j); same_children []
  | LetIn _, LetIn _ | Array _, Array _ -> same_children []
  | _ -> differs ()

(* With [as_theorem], a proof that the challenge spells out may be replaced. *)
and same_declaration ?(as_theorem = false) (wanted : KerName.t) (given : KerName.t) : unit =
  let partners = Option.default KNset.empty (KNmap.find_opt wanted !pairing.pairs) in
  if not (KNset.mem given partners) then begin
    if not as_theorem then
      pairing := { !pairing with pairs = KNmap.add wanted (KNset.add given partners) !pairing.pairs };
    if not (KerName.equal wanted given && is_common (library_of wanted)) then
      compare_declarations ~as_theorem wanted given
  end

and compare_declarations ~(as_theorem : bool) (wanted : KerName.t) (given : KerName.t) : unit =
  let site aspect = { wanted; given; aspect; wanted_part = ""; given_part = "" } in
  let require holds =
    if not holds then
      let wanted_part = in_challenge (fun () -> describe wanted) in
      raise (Differs { (site "declaration") with wanted_part; given_part = describe given })
  in
  let pair_one_to_one () =
    let installed name = is_installed (DPmap.find (library_of name) !Libraries.loaded) in
    let is_free map key value = Option.cata (KerName.equal value) true (KNmap.find_opt key map) in
    require (named_alike wanted given);
    require (not (installed given || in_challenge (fun () -> installed wanted)));
    require (is_free !pairing.forth wanted given && is_free !pairing.back given wanted);
    pairing :=
      { !pairing with forth = KNmap.add wanted given !pairing.forth; back = KNmap.add given wanted !pairing.back }
  in
  require (is_unconditional (KerName.modpath given));
  match (in_challenge (fun () -> lookup wanted), lookup given) with
  | Some (SFBconst a), Some (SFBconst b) -> (
      let is_proof = Nature.of_constant ~suspect:false b = Proof in
      let wanted_type =
        if as_theorem && is_proof then without_unused_premises a.const_type b.const_type else a.const_type
      in
      same_term (site "type") [] wanted_type b.const_type;
      require (same_universes a.const_universes b.const_universes);
      match (a.const_body, b.const_body) with
      | Undef _, _ when KNset.mem wanted !holes -> pair_one_to_one ()
      | (Def _ | OpaqueDef _), _ when as_theorem -> ()
      | Def x, Def y -> same_term (site "value") [] x y
      | Primitive x, Primitive y -> require (CPrimitives.equal x y)
      (* No proof can look into an opaque body, so it holds for the challenge's too. *)
      | Undef _, Undef _ | OpaqueDef _, OpaqueDef _ -> pair_one_to_one ()
      | OpaqueDef _, (Def _ | Undef _) when is_proof -> pair_one_to_one ()
      | _ -> require false)
  | Some (SFBmind a), Some (SFBmind b) ->
      require (shape_of a = shape_of b && same_universes a.mind_universes b.mind_universes);
      pair_one_to_one ();
      Array.iter2
        (fun x y ->
          same_term (site "type") [] (arity_of x) (arity_of y);
          Array.iter2 (same_term (site "value") []) x.mind_user_lc y.mind_user_lc)
        a.mind_packets b.mind_packets
  | _ -> require false

(* A failure undoes all pairing, so that nothing stays paired on a false assumption. *)
let difference ~(as_theorem : bool) (wanted : KerName.t) (given : KerName.t) : difference option =
  let before = !pairing in
  try same_declaration ~as_theorem wanted given; None
  with Differs found -> pairing := before; Some found
