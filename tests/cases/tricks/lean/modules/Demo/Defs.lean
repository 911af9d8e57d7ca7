module

public def triple (n : Nat) : Nat := 3 * n
