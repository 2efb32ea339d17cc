(identifier) @ref
[(argument name: (_) @label) (using_directive (identifier) @label)]
"this" @self
"base" @super
[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]

[(method_declaration returns: (_) @returns name: (_) @name)
 (local_function_statement type: (_) @returns name: (_) @name)
 (constructor_declaration name: (_) @name @constructor)] @scope.function
[(lambda_expression) (anonymous_method_expression)] @scope.lambda
[(block) (foreach_statement)] @scope.block
[(class_declaration name: (_) @name) (struct_declaration name: (_) @name) (record_declaration name: (_) @name)
 (enum_declaration name: (_) @name) (interface_declaration name: (_) @name)] @scope.class
(base_list (_) @base)
(delegate_declaration name: (_) @name)

(generic_name (identifier) @of (type_argument_list) @arguments) @generic
(member_access_expression expression: _ @object name: [(identifier) @property (generic_name (identifier) @property)]) @member
(member_binding_expression name: [(identifier) @property (generic_name (identifier) @property)]) @member
(qualified_name name: (identifier) @label)
(qualified_name qualifier: (_) @object name: (identifier) @property) @member
[(invocation_expression function: (_) @callee) (object_creation_expression type: (_) @callee)] @call
[(cast_expression type: (_) @option) (as_expression right: (_) @option)] @either
(initializer_expression (assignment_expression left: (identifier) @property))
(array_type type: (_) @item) @literal
[(string_literal) (integer_literal) (predefined_type)] @literal

(type_parameter name: (_) @placeholder)
[(parameter type: (_)? @type name: (_) @bind) (implicit_parameter) @bind
 (property_declaration type: (_) @type name: (_) @bind) (enum_member_declaration name: (_) @bind)
 (declaration_pattern type: (_) @type name: (_) @bind) (declaration_expression name: (_) @bind)
 (catch_declaration type: (_) @type name: (_) @bind) (foreach_statement left: (identifier) @bind)]
(variable_declarator name: (_) @bind (_)? @value)
(variable_declaration type: (_) @type (variable_declarator name: (_) @bind) (#not-eq? @type "var"))

(using_directive name: (_) @alias (qualified_name qualifier: (_) @path name: (_) @taken))
(using_directive !name [(identifier) (qualified_name)] @path) @wildcard
