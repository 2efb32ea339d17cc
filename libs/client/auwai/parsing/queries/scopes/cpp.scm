(this) @self

(function_definition
  type: (_)? @returns
  declarator: [(function_declarator declarator: (field_identifier) @name)
               (_ (function_declarator declarator: [(identifier) (field_identifier)] @name))]) @scope.function
(function_definition
  type: (_)? @returns
  declarator: [(function_declarator declarator: (_ scope: (namespace_identifier) @owner name: (identifier) @name))
               (_ (function_declarator declarator: (_ scope: (namespace_identifier) @owner name: (identifier) @name)))]) @scope.function
(field_declaration
  declarator: [(function_declarator declarator: (field_identifier) @name)
               (_ (function_declarator declarator: (field_identifier) @name))])
(field_declaration_list (function_definition !type declarator: (_ declarator: (identifier) @constructor)))
(function_definition !type declarator: (_ declarator: (_ scope: (_) name: (identifier) @constructor)))
(function_definition
  type: (_)? @returns
  declarator: (_ declarator: (_ scope: (template_type name: (_) @owner) name: (identifier) @name))) @scope.function
(destructor_name (identifier) @label)
(lambda_expression) @scope.lambda
(class_specifier name: (_) @name body: (_)) @scope.class
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
(alias_declaration name: (_) @name type: (_) @value)

(qualified_identifier scope: (namespace_identifier) @qualifier)
(qualified_identifier scope: (_) @object name: [(identifier) (type_identifier)] @property) @member
(new_expression type: (_) @callee) @call
(template_function name: (_) @option) @either
(template_type name: (_) @of arguments: (_) @arguments) @generic
(template_type name: (_) @_pointer arguments: (_ . (_) @option) (#match? @_pointer "^(unique|shared)_ptr$")) @either
(qualified_identifier name: (template_type) @option) @either

(type_parameter_declaration (type_identifier) @label)
[(declaration type: (_) @type declarator: (_ declarator: (reference_declarator (identifier) @bind)))
 (optional_parameter_declaration type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)])
 (for_range_loop type: (_) @type declarator: [(identifier) @bind (_ (identifier) @bind)])]
