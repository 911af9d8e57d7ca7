module DoBlock where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate _>>=_ : Nat → (Nat → Nat) → 0 ≡ 1

claim : 0 ≡ 1
claim = do
  n ← 1
  n
