$c num even o s $.
$v n $.
vn $f num n $.
num-o $a num o $.
num-s $a num s n $.
even-o $a even o $.
${ ss.1 $e even n $. ss $a even s s n $. $}
one $p even s o $= even-o $.
