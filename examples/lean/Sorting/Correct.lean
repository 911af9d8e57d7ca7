import Sorting.Insertion

/-! `sort` returns the same elements, in order. -/
namespace Sorting
open List

abbrev Sorted (xs : List Nat) : Prop := xs.Pairwise (· ≤ ·)

theorem insert_perm (x : Nat) (ys : List Nat) : insert x ys ~ x :: ys := by
  fun_induction insert x ys with
  | case1 | case2 => exact .refl _
  | case3 y ys _ ih => exact (ih.cons y).trans (.swap x y ys)

theorem insert_sorted (x : Nat) (ys : List Nat) (h : Sorted ys) : Sorted (insert x ys) := by
  fun_induction insert x ys with
  | case1 => simp
  | case2 y ys le =>
    have ⟨least, _⟩ := pairwise_cons.mp h
    exact .cons (by simpa [le] using fun z hz => Nat.le_trans le (least z hz)) h
  | case3 y ys gt ih =>
    have ⟨least, rest⟩ := pairwise_cons.mp h
    refine .cons (fun z hz => ?_) (ih rest)
    rcases mem_cons.mp ((insert_perm x ys).subset hz) with rfl | hz
    · omega
    · exact least z hz

theorem sort_perm : ∀ xs, sort xs ~ xs
  | [] => .refl _
  | x :: xs => (insert_perm x _).trans ((sort_perm xs).cons x)

theorem sort_sorted : ∀ xs, Sorted (sort xs)
  | [] => .nil
  | x :: xs => insert_sorted x _ (sort_sorted xs)

end Sorting
