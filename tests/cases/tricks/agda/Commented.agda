module Commented where

{-
claim : Set₁
claim = Set
-}
