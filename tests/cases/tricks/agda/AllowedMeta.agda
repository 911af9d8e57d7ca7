{-# OPTIONS --allow-unsolved-metas #-}
module AllowedMeta where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

claim : 0 ≡ 1
claim = _
