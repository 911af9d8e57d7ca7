{-# OPTIONS --without-K #-}
module Erased where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate decoy : Set

primitive primEraseEquality : ∀ {a} {A : Set a} {x y : A} → x ≡ y → x ≡ y

claim : (p : 0 ≡ 0) → primEraseEquality p ≡ refl
claim p = refl
