inductive Good : Prop where
  | intro : (sorry : Prop) → Good
theorem keep : Good → Good := id
