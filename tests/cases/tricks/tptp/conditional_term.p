tff(p_type, type, p: $o).
tff(either, conjecture, $ite(p, p, ~p)).
