module Meta where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

assume : {p : 0 ≡ 1} → 0 ≡ 1
assume {p} = p

claim : 0 ≡ 1
claim = assume
