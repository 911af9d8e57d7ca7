(* Whether a constant is a proof, told from the head of its type. Asking the kernel would mean
   loading every import into an environment. *)
open Names
open Declarations

type t = Proof | Data | Unsure | HoldsProof

let of_sort (sort : Sorts.t) : t = if Sorts.is_prop sort || Sorts.is_sprop sort then Proof else Data

let constant (name : Constant.t) : constant_body option =
  match Views.declaration (Constant.user name) with
  | Some (_, SFBconst body) -> Some body
  | _ -> None

(* Of the members of a type whose head has the type [arity]. *)
let rec of_arity (arity : Constr.t) : t =
  match Constr.kind arity with
  | Sort sort -> of_sort sort
  | Prod (_, _, rest) | Lambda (_, _, rest) | LetIn (_, _, _, rest) | Cast (rest, _, _)
  | App (rest, _) -> of_arity rest
  | Const (name, _) -> (
      match constant name with Some { const_body = Def body; _ } -> of_arity body | _ -> Unsure)
  | _ -> Unsure

let rec of_type (binders : Constr.t list) (typ : Constr.t) : t =
  match Constr.kind typ with
  | Sort _ -> Data
  | Prod (_, bound, rest) | LetIn (_, _, bound, rest) -> of_type (bound :: binders) rest
  | Cast (rest, _, _) | App (rest, _) -> of_type binders rest
  | Rel index -> Option.cata of_arity Unsure (List.nth_opt binders (index - 1))
  | Const (name, _) -> Option.cata (fun body -> of_arity body.const_type) Unsure (constant name)
  | Ind ((name, index), _) -> (
      match Views.declaration (MutInd.user name) with
      | Some (_, SFBmind block) -> (
          match block.mind_packets.(index).mind_arity with
          | RegularArity arity -> of_sort arity.mind_sort
          | TemplateArity _ -> Data)
      | _ -> Unsure)
  | _ -> Unsure

(* Whether members of the type carry proofs, as those of [{n | n > 0}] and of a record with laws do.
   A member of an empty type is as good as any proof. *)
let holds_proof (typ : Constr.t) : bool =
  let seen = ref KNset.empty in
  let is_new name = (not (KNset.mem name !seen)) && (seen := KNset.add name !seen; true) in
  let rec within binders typ =
    match Constr.kind typ with
    | Prod (_, bound, rest) | Lambda (_, bound, rest) | LetIn (_, _, bound, rest) ->
        within (bound :: binders) rest
    | Cast (rest, _, _) -> within binders rest
    | App (head, arguments) -> within binders head || Array.exists (within binders) arguments
    | Const (name, _) when is_new (Constant.user name) -> (
        match constant name with
        | Some { const_body = Def body; const_type; _ } -> of_arity const_type = Data && within [] body
        | _ -> false)
    | Ind ((name, _), _) when is_new (MutInd.user name) -> (
        match Views.declaration (MutInd.user name) with
        | Some (_, SFBmind block) -> Array.exists in_constructors block.mind_packets
        | _ -> false)
    | _ -> false
  and in_constructors one = Array.length one.mind_user_lc = 0 || Array.exists (in_fields []) one.mind_user_lc
  and in_fields binders constructor =
    match Constr.kind constructor with
    | Prod (_, field, rest) ->
        of_type binders field = Proof || within binders field || in_fields (field :: binders) rest
    | LetIn (_, _, bound, rest) -> in_fields (bound :: binders) rest
    | _ -> false
  in
  within [] typ

(* The search for proofs within data is long, and matters only above an assumption. *)
let of_constant ~(suspect : bool) (body : constant_body) : t =
  match of_type [] body.const_type with
  | Data when suspect && holds_proof body.const_type -> HoldsProof
  | nature -> nature

let to_string : t -> string = function
  | Proof -> "proof"
  | Data -> "data"
  | Unsure -> "unsure"
  | HoldsProof -> "holds-proof"
