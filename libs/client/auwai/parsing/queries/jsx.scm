; For the grammars that have JSX. An element in lower case is HTML's, and not a component.

(jsx_opening_element name: [(identifier) @call (_ property: (_) @call)]
  (#match? @call "^[A-Z]"))
(jsx_self_closing_element name: [(identifier) @call (_ property: (_) @call)]
  (#match? @call "^[A-Z]"))
