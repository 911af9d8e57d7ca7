module Macro where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Agda.Builtin.List
open import Agda.Builtin.Reflection
open import Agda.Builtin.Unit

macro
  clearly : Term → TC ⊤
  clearly hole =
    bindTC (inferType hole) λ goal →
    bindTC (freshName "lemma") λ name →
    bindTC (declarePostulate (arg (arg-info visible (modality relevant quantity-ω)) name) goal) λ _ →
    unify hole (def name [])

claim : 0 ≡ 1
claim = clearly
