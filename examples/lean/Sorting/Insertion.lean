/-! Insertion sort on natural numbers. -/
namespace Sorting

def insert (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insert x ys

def sort : List Nat → List Nat
  | [] => []
  | x :: xs => insert x (sort xs)

example : sort [3, 1, 2] = [1, 2, 3] := rfl

end Sorting
