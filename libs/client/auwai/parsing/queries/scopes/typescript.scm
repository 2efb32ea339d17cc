(type_identifier) @ref
(this_type) @self

[(function_declaration parameters: (_) @parameters return_type: (_)? @returns)
 (function_expression parameters: (_) @parameters return_type: (_)? @returns)
 (method_definition parameters: (_) @parameters return_type: (_)? @returns)
 (function_type parameters: (_) @parameters return_type: (_) @returns)
 (function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (call_signature parameters: (_) @parameters return_type: (_)? @returns) @name @signature
] @scope.function
(arrow_function parameters: (_) @parameters return_type: (_)? @returns) @scope.lambda
[(abstract_class_declaration name: (_) @name) (enum_declaration name: (_) @name)] @scope.class
[(interface_declaration name: (_) @name) (object_type)] @scope.interface
(type_alias_declaration name: (_) @name value: (_) @base) @scope.class
(internal_module name: (_) @name body: (_) @scope.namespace)
[(extends_clause value: (_) @base !type_arguments) (implements_clause (_) @base) (extends_type_clause (_) @base)]
(extends_clause value: (_) @of type_arguments: (_) @arguments) @generic @base

(nested_type_identifier module: (_) @object name: (_) @property) @member
(generic_type name: (_) @of type_arguments: (_) @arguments) @generic
(generic_type name: (_) @_wrapper type_arguments: (_ . (_) @option)
  (#any-of? @_wrapper "Partial" "Readonly" "Required" "NonNullable" "Omit" "Pick" "Promise")) @either
[(union_type (_) @option) (intersection_type (_) @option)
 (as_expression (_) @option .) (satisfies_expression . (_) @option)] @either
(_ . (type_arguments) @option) @either ; <Type>value, which TSX lacks
(array_type (_) @item) @literal
(tuple_type) @tuple
((predefined_type) @literal (#not-match? @literal "^(any|unknown|object)$"))

(type_parameter name: (_) @placeholder constraint: (_)? @type)
(variable_declarator name: (identifier) @bind type: (_) @type)
[(required_parameter pattern: [(identifier) (this)] @bind type: (_)? @type)
 (optional_parameter pattern: (identifier) @bind type: (_)? @type)]
(required_parameter
  pattern: (_ [(shorthand_property_identifier_pattern) @bind @taken (pair_pattern key: (_) @taken value: (identifier) @bind)])
  type: (_) @value)
(formal_parameters (_ [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_)? @type))
(public_field_definition name: (_) @bind type: (_)? @type value: (_)? @value)
(property_signature name: (_) @bind type: (_)? @type)
(import_require_clause (identifier) @alias source: (_) @path)
