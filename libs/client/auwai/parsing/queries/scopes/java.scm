[(identifier) (type_identifier)] @ref
[(scoped_identifier (identifier) @label) (labeled_statement (identifier) @label)
 (break_statement (identifier) @label) (continue_statement (identifier) @label)
 (element_value_pair key: (_) @label) (package_declaration (identifier) @label)]
(this) @self
(super) @super
(package_declaration [(identifier) (scoped_identifier)] @package)

(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters) @scope.function
(annotation_type_element_declaration type: (_) @returns name: (_) @name) @scope.function
[(constructor_declaration name: (_) @name @constructor parameters: (_) @parameters)
 (compact_constructor_declaration name: (_) @name @constructor)] @scope.function
(lambda_expression parameters: (_) @parameters) @scope.lambda
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope.block
[(class_declaration name: (_) @name) (record_declaration name: (_) @name) (enum_declaration name: (_) @name)
 (interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @scope.class
(object_creation_expression type: (_) @extends (class_body) @scope.class)
(enum_constant body: (_) @scope.class)
[(superclass (_) @base) (super_interfaces (_ (_) @base)) (extends_interfaces (_ (_) @base))]

(field_access object: (_) @object field: (identifier) @property) @member
(field_access object: (_) @option field: (this)) @either
(scoped_type_identifier . (_) @object (type_identifier) @property .) @member
(method_invocation name: (_) @callee arguments: (_) @arguments) @call
(method_invocation object: (_) @object name: (_) @property)
(method_reference . (_) @object (identifier) @property @method .)
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @call
(generic_type . (_) @of (type_arguments) @arguments) @generic
[(cast_expression type: (_) @option) (assignment_expression left: (_) @option)
 (ternary_expression consequence: (_) @option alternative: (_) @option) (catch_type (_) @option)] @either
(array_access array: (_) @of) @element
[(array_type element: (_) @item) (array_creation_expression type: (_) @item)] @literal
[(string_literal) (binary_expression) (class_literal) (null_literal) (integral_type) (boolean_type)] @literal

(type_parameter (type_identifier) @placeholder (type_bound . (_) @type)?)
(formal_parameter type: (_) @type name: (_) @bind)
(spread_parameter (_) @type . (variable_declarator name: (_) @bind @rest))
(catch_formal_parameter (catch_type) @type name: (_) @bind)
[(lambda_expression parameters: (identifier) @bind) (inferred_parameters (_) @bind)]
[(field_declaration type: (_) @type declarator: (_ name: (_) @bind))
 (constant_declaration type: (_) @type declarator: (_ name: (_) @bind))]
(enum_constant name: (_) @bind @value @self)
(local_variable_declaration declarator: (_ name: (_) @bind @after value: (_)? @value))
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @bind) (#not-eq? @type "var"))
(resource name: (_) @bind value: (_) @value)
(resource type: (_) @type name: (_) @bind (#not-eq? @type "var"))
(enhanced_for_statement name: (_) @bind @each value: (_) @value @after)
(enhanced_for_statement type: (_) @type name: (_) @bind (#not-eq? @type "var"))
(instanceof_expression right: (_) @type name: (_) @bind)
(type_pattern . (_) @type (identifier) @bind)

(import_declaration (scoped_identifier scope: (_) @path name: (_) @alias @taken) .)
(import_declaration (_) @path (asterisk) @wildcard)
