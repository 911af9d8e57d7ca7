$( The logic of implication, from two axioms and modus ponens. $)

$c ( ) -> wff |- $.
$v p q r $.
wp $f wff p $.
wq $f wff q $.
wr $f wff r $.
wi $a wff ( p -> q ) $.

ax-k $a |- ( p -> ( q -> p ) ) $.
ax-s $a |- ( ( p -> ( q -> r ) ) -> ( ( p -> q ) -> ( p -> r ) ) ) $.
${
  minor $e |- p $.
  major $e |- ( p -> q ) $.
  mp $a |- q $.
$}

${
  weaken.1 $e |- p $.
  $( What holds, holds under any assumption. $)
  weaken $p |- ( q -> p ) $= wp wq wp wi weaken.1 wp wq ax-k mp $.
$}

${
  distribute.1 $e |- ( p -> ( q -> r ) ) $.
  distribute $p |- ( ( p -> q ) -> ( p -> r ) ) $=
    wp wq wr wi wi wp wq wi wp wr wi wi distribute.1 wp wq wr ax-s mp $.
$}

${
  chain.1 $e |- ( p -> q ) $.
  chain.2 $e |- ( q -> r ) $.
  $( Implication is transitive. $)
  chain $p |- ( p -> r ) $=
    wp wq wi wp wr wi chain.1 wp wq wr wq wr wi wp chain.2 weaken distribute mp $.
$}
