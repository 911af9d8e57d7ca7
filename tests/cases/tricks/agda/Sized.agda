{-# OPTIONS --sized-types #-}
module Sized where

open import Agda.Builtin.Size

claim : Size< ∞
claim = ∞
