(function_declaration name: [(identifier) (dot_index_expression)] @name parameters: (_) @parameters) @definition.function
(function_declaration
  name: (method_index_expression table: (_) @owner method: (_) @name) parameters: (_) @parameters) @definition.method
(assignment_statement
  (variable_list . [(identifier) (dot_index_expression)] @name .)
  (expression_list . (function_definition parameters: (_) @parameters))) @definition.function
(field name: (identifier) @name value: (function_definition parameters: (_) @parameters)) @definition.function

; What a file sets at its top, other than the modules that it loads
(chunk
  [(assignment_statement (variable_list . (identifier) @name) (expression_list) @_value) @definition.variable
   (variable_declaration (_ (variable_list . (identifier) @name) (expression_list) @_value) @definition.variable)]
  (#not-match? @_value "^(require|function)\\b"))

(variable_declaration) @wrapper
(comment) @comment

(function_call name: (identifier) @_loader arguments: (_ . (string content: (_) @import) .) (#eq? @_loader "require"))
(function_call
  name: [(identifier) @call (_ field: (_) @call) (_ method: (_) @call)]
  (#not-match? @call "^(require|describe|it)$"))
(function_call name: (_) @_reader arguments: (_ . (string content: (_) @env) .) (#eq? @_reader "os.getenv"))

; Busted
(function_call
  name: (identifier) @_runner arguments: (_ . (string) @name . (function_definition))
  (#any-of? @_runner "describe" "context")) @definition.suite
(function_call
  name: (identifier) @_runner arguments: (_ . (string) @name . (function_definition))
  (#any-of? @_runner "it" "test")) @definition.test
