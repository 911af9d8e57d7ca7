inductive Colour where
  | red | green
  deriving DecidableEq, Repr, Nonempty
inductive Tree where
  | leaf : Tree
  | node : List Tree → Colour → Tree
inductive Side where
  | left | right
deriving instance DecidableEq for Side
@[ext] structure Even where
  value : Nat
  even : value % 2 = 0
def half (n : Nat) : Nat := if h : n < 2 then 0 else half (n - 2) + 1
def first : Fin 3 := ⟨0, by omega⟩
def IsSmall (n : Nat) : Prop := n < 10
