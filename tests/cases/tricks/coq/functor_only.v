Module Type Order. Parameter t : Type. Parameter le : t -> t -> Prop.
  Axiom trans : forall a b c, le a b -> le b c -> le a c.
End Order.
Module Facts (Import O : Order).
  Theorem twice : forall a b c d, le a b -> le b c -> le c d -> le a d.
  Proof. eauto using trans. Qed.
End Facts.
