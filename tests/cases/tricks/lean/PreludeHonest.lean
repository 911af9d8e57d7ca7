prelude
inductive Truth : Prop where
  | intro : Truth
theorem truth : Truth := Truth.intro
