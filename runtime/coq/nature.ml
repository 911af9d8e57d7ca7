(* Whether a constant is a proof, told from the head of its type. Asking the kernel would mean
   loading every import into an environment. *)
open Names
open Declarations

type t = Proof | Data | Unsure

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

let to_string : t -> string = function Proof -> "proof" | Data -> "data" | Unsure -> "unsure"
