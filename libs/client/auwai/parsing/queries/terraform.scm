; Each is named as an expression names it. `views/terraform.py` has made `variable` and `locals`
; read `var` and `local`.

(block . (identifier) @_kind . (string_lit) @owner . (string_lit) @name (#eq? @_kind "resource")) @definition.resource
(block . (identifier) @owner @_kind . (string_lit) @owner . (string_lit) @name (#any-of? @_kind "data" "ephemeral")) @definition.resource
(block . (identifier) @owner . (string_lit) @name . (block_start) (#eq? @owner "module")) @definition.module
(block . (identifier) @owner . (string_lit) @name . (block_start) (#any-of? @owner "var" "output")) @definition.variable
(block
  . (identifier) @owner . (string_lit) @name
  (body (attribute . (identifier) @_key (_ (_ [(string_lit (template_literal) @doc) (heredoc_template . (_) . (_) . (template_literal) @doc)]))))
  (#any-of? @owner "var" "output")
  (#eq? @_key "description")) @definition.variable
(block . (identifier) @owner (body (attribute . (identifier) @name) @definition.variable) (#eq? @owner "local"))

(comment) @comment
(block
  . (identifier) @_kind (body (attribute . (identifier) @_key (_ (_ (string_lit) @import))))
  (#eq? @_kind "module")
  (#eq? @_key "source")
  (#not-match? @import "://[^/]*@|[?]"))
