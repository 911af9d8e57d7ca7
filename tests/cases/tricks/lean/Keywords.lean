/-! theorem in_module_doc : False := sorry -/
def lemma (n : Nat) : Nat := n
def «theorem» : Char := '"'
def raw := r#"say "theorem x : False := sorry" aloud"#
def nested := s!"{raw.replace "\"" "example : False"} theorem y : False"
def quoted := `theorem
inductive Kind where
  | theorem (name : String)
  | example (line : Nat)
def sample : Kind := .theorem "example : False"

/-- example : False := sorry -/
theorem lemma_id (n : Nat) :
    lemma n = n := rfl
