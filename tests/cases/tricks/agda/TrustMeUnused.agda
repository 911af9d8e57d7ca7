module TrustMeUnused where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Agda.Builtin.TrustMe

fine : 1 + 1 ≡ 2
fine = refl
