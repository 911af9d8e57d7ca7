module Words where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Agda.Builtin.String

-- postulate wrong : 0 ≡ 1
{- {- nested -} postulate {-# TERMINATING #-} ? -}
no-postulate? : String
no-postulate? = "postulate {! !} \" {-# TERMINATING #-}"

fine : 1 + 1 ≡ 2
fine = refl
