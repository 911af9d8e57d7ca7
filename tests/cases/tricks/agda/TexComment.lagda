% \begin{code}
claim : 0 ≡ 1
claim = refl
% \end{code}
