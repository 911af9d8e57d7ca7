{-# OPTIONS --rewriting #-}
module Rewrite where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

{-# BUILTIN REWRITE _≡_ #-}

postulate wrong : (n : Nat) → n + 1 ≡ n
{-# REWRITE wrong #-}

claim : (n : Nat) → n + 1 ≡ n
claim n = refl
