def size : List α → Nat
  | [] => 0
  | _ :: rest => size rest + 1
