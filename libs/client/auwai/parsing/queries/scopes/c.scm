[(identifier) (type_identifier)] @ref
; A prototype is neither the definition nor a use.
(function_declarator declarator: (identifier) @label)

(function_definition) @scope.function
(function_definition
  type: (_)? @returns
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))]) @scope.function
(compound_statement) @scope.block
[(declaration declarator: [(_ parameters: (_) @scope.block) (_ (_ parameters: (_) @scope.block))])
 (field_declaration declarator: [(_ parameters: (_) @scope.block) (_ (_ parameters: (_) @scope.block))])]
[(struct_specifier name: (_)? @name body: (_)) (union_specifier name: (_)? @name body: (_))] @scope.class
[(enum_specifier name: (_) @name body: (_)) (enumerator name: (_) @name) (preproc_def name: (_) @name)]
(preproc_function_def name: (_) @name) @scope.function
(preproc_params (identifier) @bind)
(type_definition type: (_) @value declarator: (type_identifier) @name)

(field_expression argument: (_) @object field: (field_identifier) @property) @member
(call_expression function: (_) @callee) @call
(cast_expression type: (_) @option) @either
[(string_literal) (number_literal) (primitive_type)] @literal

[(declaration type: (_) @type
   declarator: [(identifier) @bind (_ declarator: (identifier) @bind !parameters)
                (init_declarator declarator: (_ declarator: (identifier) @bind))])
 (parameter_declaration type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)])
 (field_declaration type: (_) @type declarator: [(field_identifier) @bind (pointer_declarator (field_identifier) @bind)])]

(preproc_include path: (string_literal) @path) @wildcard
