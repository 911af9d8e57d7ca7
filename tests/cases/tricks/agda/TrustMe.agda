module TrustMe where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Agda.Builtin.TrustMe

claim : 0 ≡ 1
claim = primTrustMe
