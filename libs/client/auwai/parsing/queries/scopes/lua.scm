(identifier) @ref
(field name: (identifier) @label)
((identifier) @self (#eq? @self "self"))

[(function_declaration) (function_definition)] @scope.function
(function_declaration name: (identifier) @name) @scope.function
; Without `local`, a function outlives its block.
((function_declaration name: (identifier) @name @hoisted) @scope.function (#match? @scope.function "^function"))
(function_declaration
  name: [(_ table: (identifier) @owner field: (_) @name) (_ table: (identifier) @owner method: (_) @name)]) @scope.function
(assignment_statement
  (variable_list . [(identifier) @name (_ table: (identifier) @owner field: (identifier) @name)] .)
  (expression_list . (function_definition) @scope.function))
; A `do` block is no scope, or `function M.f` inside it would not see the block's locals.
[(for_statement) (while_statement) (if_statement)] @scope.block
(table_constructor) @scope.object
(variable_declaration (_ (variable_list . (identifier) @name .) (expression_list . (table_constructor) @scope.object)))
(chunk (assignment_statement (variable_list . (identifier) @name .) (expression_list . (table_constructor) @scope.object)))
(field name: (identifier) @name value: (function_definition) @scope.function)
(return_statement (expression_list . (_) @return))

[(dot_index_expression table: (_) @object field: (_) @property)
 (method_index_expression table: (_) @object method: (_) @property)] @member
(function_call name: (_) @callee) @call
(function_call name: (identifier) @_loader arguments: (_ . (string content: (_) @path) .) (#eq? @_loader "require")) @import
; An object is taken for the table that it is given as its metatable.
(function_call name: (identifier) @_setter arguments: (_ (_) @option) (#eq? @_setter "setmetatable")) @either
(binary_expression left: (_) @option "or" right: (_) @option) @either
[(string) (number)] @literal

[(parameters (identifier) @bind) (for_generic_clause (variable_list (identifier) @bind)) (for_numeric_clause name: (_) @bind)]
(variable_declaration [(variable_list (identifier) @bind) (_ (variable_list (identifier) @bind))])
(variable_declaration (_ (variable_list . (identifier) @bind) (expression_list . (_) @value) @after))
(chunk (assignment_statement (variable_list . (identifier) @bind) (expression_list . (_) @value)))
(field name: (identifier) @bind value: (_) @value)
(field name: (identifier) @alias value: (identifier) @value)
(chunk (return_statement (expression_list . (_) @export @whole @value)))
