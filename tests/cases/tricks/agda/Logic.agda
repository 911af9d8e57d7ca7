module Logic where

data Or (A B : Set) : Set where
  left : A → Or A B
  right : B → Or A B

commutes : {A B : Set} → Or A B → Or B A
commutes (left a) = right a
commutes (right b) = left b
