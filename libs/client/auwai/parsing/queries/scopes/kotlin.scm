(identifier) @ref
[(qualified_identifier (identifier) @label) (value_argument . (identifier) @label . "=")]
(this_expression) @self
(super_expression) @super
(package_header (qualified_identifier) @package)

(function_declaration name: (_) @name) @scope.function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns) @scope.function
(secondary_constructor) @scope.function
[(lambda_literal) (anonymous_function)] @scope.lambda
[(block) (for_statement)] @scope.block
[(class_declaration name: (_) @name) (object_declaration name: (_) @name) (object_literal)] @scope.class
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base)])
(type_alias type: (_) @name)

(navigation_expression . (_) @object (identifier) @property .) @member
(callable_reference . (user_type) @object (identifier) @property)
(user_type . (identifier) @option . (type_arguments)) @either
(user_type . (identifier) @object . (identifier) @property) @member
(call_expression . (_) @callee) @call
(as_expression (_) @option .) @either
[(string_literal) (number_literal)] @literal

(type_parameter (identifier) @placeholder)
[(parameter . (identifier) @bind . (_) @type) (class_parameter (identifier) @bind . [(user_type) (nullable_type)] @type)]
(variable_declaration . (identifier) @bind . (_)? @type)
(property_declaration (variable_declaration . (identifier) @bind) "=" . (_) @value)
(enum_entry (identifier) @bind @value @self)

((import (qualified_identifier (identifier) @alias @taken .) @path .) @_import (#not-match? @_import "[*]"))
(import (qualified_identifier (identifier) @taken .) @path (identifier) @alias)
(import (qualified_identifier) @path "*" @wildcard)
