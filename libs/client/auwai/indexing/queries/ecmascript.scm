; What JavaScript and TypeScript share. A function's signature comes from its own fields, which the
; JavaScript grammar has fewer of, so functions are in each language's file.

(class_declaration name: (_) @name (class_heritage)? @parameters) @definition.class

(program [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.variable)
          (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable)])
(export_statement (_ (variable_declarator name: (identifier) @name) @definition.variable))

[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
(expression_statement (assignment_expression)) @wrapper
(comment) @comment

(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression
  function: (identifier) @_callee
  arguments: (arguments . (string (string_fragment) @import) .)
  (#eq? @_callee "require"))
