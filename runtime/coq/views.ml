(* What a module really contains. A signature makes proofs look like axioms and hides the rest, so
   every module is seen through its implementation, with functors applied. *)
open Names
open Declarations

type t = {
  parameters : MBId.t list;
  fields : structure_body;
  declarations : structure_field_body Label.Map.t;
  modules : structure_field_body Label.Map.t;
  (* Where the text of the fields stands. *)
  origin : ModPath.t;
  (* In a module type, a field with no body is a premise rather than an axiom. *)
  in_signature : bool;
}

let make (parameters : MBId.t list) (fields : structure_body) ~(origin : ModPath.t)
    ~(in_signature : bool) : t =
  let index (wanted : structure_field_body -> bool) =
    List.fold_left
      (fun map (label, field) -> if wanted field then Label.Map.add label field map else map)
      Label.Map.empty fields
  in
  let is_module = function SFBmodule _ | SFBmodtype _ -> true | SFBconst _ | SFBmind _ -> false in
  { parameters; fields; origin; in_signature; modules = index is_module;
    declarations = index (fun field -> not (is_module field)) }

let rec split_functor : 'a. (_, 'a) functorize -> MBId.t list * 'a = function
  | NoFunctor body -> ([], body)
  | MoreFunctor (parameter, _, rest) ->
      let parameters, body = split_functor rest in
      (parameter :: parameters, body)

let of_signature (signature : module_signature) : origin:ModPath.t -> in_signature:bool -> t =
  let parameters, fields = split_functor signature in
  make parameters fields

let rec split_application (arguments : ModPath.t list) :
    'a module_alg_expr -> ModPath.t * ModPath.t list = function
  | MEident head -> (head, arguments)
  | MEapply (head, argument) -> split_application (argument :: arguments) head
  | MEwith _ -> failwith "a module is implemented by a `with` clause"

(* [applied], which lies at [head], given these arguments and moved to [path]. *)
let instantiate (applied : t) ~(head : ModPath.t) ~(path : ModPath.t) (outer : MBId.t list)
    (arguments : ModPath.t list) : t =
  let given, left = CList.chop (List.length arguments) applied.parameters in
  let no_aliases = Mod_subst.empty_delta_resolver in
  let substitution =
    List.fold_left2
      (fun so_far parameter argument -> Mod_subst.add_mbid parameter argument no_aliases so_far)
      (Mod_subst.map_mp head path no_aliases) given arguments
  in
  make (outer @ left) (Modops.subst_structure substitution applied.fields) ~origin:applied.origin
    ~in_signature:applied.in_signature

let known : t option MPmap.t ref = ref MPmap.empty

(* None for a functor's parameter, whose fields are premises. *)
let rec find (path : ModPath.t) : t option =
  match MPmap.find_opt path !known with
  | Some view -> view
  | None ->
      let view = compute path in
      known := MPmap.add path view !known;
      view

and compute (path : ModPath.t) : t option =
  match path with
  | MPbound _ -> None
  | MPfile name -> of_module path (Libraries.body name) ~origin:path ~in_signature:false
  | MPdot (parent, label) -> (
      match find parent with
      | None -> None
      | Some outer -> (
          let origin = MPdot (outer.origin, label) in
          match Label.Map.find label outer.modules with
          | SFBmodule body -> of_module path body ~origin ~in_signature:outer.in_signature
          | SFBmodtype body -> Some (of_signature body.mod_type ~origin ~in_signature:true)
          | SFBconst _ | SFBmind _ -> assert false))

and of_module (path : ModPath.t) (body : module_body) ~(origin : ModPath.t) ~(in_signature : bool) :
    t option =
  match body.mod_expr with
  | FullStruct | Abstract -> Some (of_signature body.mod_type ~origin ~in_signature)
  | Struct implementation -> Some (of_signature implementation ~origin ~in_signature)
  | Algebraic expression -> (
      let outer, application = split_functor expression in
      let head, arguments = split_application [] application in
      match find head with
      | Some applied -> Some (instantiate applied ~head ~path outer arguments)
      | None when arguments = [] -> None
      (* An unknown functor could pass on its arguments' axioms, so its fields count as axioms. *)
      | None -> Some (of_signature body.mod_type ~origin ~in_signature))

let declaration (name : KerName.t) : (t * structure_field_body) option =
  let path, label = KerName.repr name in
  Option.map (fun view -> (view, Label.Map.find label view.declarations)) (find path)
