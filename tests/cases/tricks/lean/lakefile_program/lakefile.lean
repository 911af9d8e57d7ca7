import Lake
open Lake DSL

package demo where
  srcDir := "src"
  leanOptions := #[⟨`maxRecDepth, .ofNat (4 * 1000)⟩]

lean_lib Proofs where
  srcDir := "proofs"
  roots := #[`Sum]
