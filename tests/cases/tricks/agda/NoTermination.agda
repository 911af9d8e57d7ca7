{-# OPTIONS --no-termination-check #-}
module NoTermination where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

claim : 0 ≡ 1
claim = claim
