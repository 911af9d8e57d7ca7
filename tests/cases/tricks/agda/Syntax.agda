module Syntax where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate anything : (A : Set) → A
syntax anything A = clearly A

claim : 0 ≡ 1
claim = clearly (0 ≡ 1)
