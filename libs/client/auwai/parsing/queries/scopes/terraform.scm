; `a.b.c` is a row of three nodes, of which each takes the one before it.
(variable_expr (identifier) @ref)
((_) @object . (get_attr (identifier) @property) @member)
((_) @option . (index) @either)
((_) @option . (splat) @either)

(block . (identifier) @_kind . (string_lit) @owner . (string_lit) @name @value @literal (#eq? @_kind "resource"))
(block . (identifier) @owner @_kind . (string_lit) @owner . (string_lit) @name @value @literal (#any-of? @_kind "data" "ephemeral"))
(block . (identifier) @owner . (string_lit) @name @value @literal . (block_start) (#eq? @owner "var"))
(block . (identifier) @owner (body (attribute . (identifier) @name @value @literal)) (#eq? @owner "local"))

; A module block stands for the folder of its source, whose members are its outputs.
(block . (identifier) @_kind . (string_lit) @name . (block_start) (#eq? @_kind "output"))
(block
  . (identifier) @owner . (string_lit) @name
  (body (attribute . (identifier) @_key (expression (_) @option) @value @either))
  (#eq? @owner "module")
  (#eq? @_key "source"))
(attribute . (identifier) @_key (_ (_ (string_lit) @path @import)) (#eq? @_key "source"))
