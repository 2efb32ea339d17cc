[(name) (variable_name)] @ref
[(variable_name (name) @label) (namespace_name (name) @label) (argument name: (_) @label)]
([(variable_name) (relative_scope) (name)] @self (#match? @self "^(\\$this|self|static)$"))
((relative_scope) @super (#eq? @super "parent"))
(namespace_definition name: (_) @package)

[(function_definition name: (_) @name return_type: (_)? @returns)
 (method_declaration name: (_) @name return_type: (_)? @returns)] @scope.function
[(anonymous_function) (arrow_function)] @scope.lambda
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (trait_declaration name: (_) @name)
 (enum_declaration name: (_) @name) (anonymous_class)] @scope.class
[(base_clause (_) @base) (class_interface_clause (_) @base) (use_declaration [(name) (qualified_name)] @base)]

[(member_call_expression object: (_) @object name: (name) @property @callee)
 (nullsafe_member_call_expression object: (_) @object name: (name) @property @callee)
 (scoped_call_expression scope: (_) @object name: (name) @property @callee)
 (function_call_expression function: (_) @callee)
 (object_creation_expression . (_) @callee)] @call
[(member_access_expression object: (_) @object name: (name) @property)
 (nullsafe_member_access_expression object: (_) @object name: (name) @property)
 (class_constant_access_expression . (_) @object (name) @property .)] @member
(qualified_name prefix: (namespace_name) @object @qualifier (name) @property) @member
(union_type (_) @option) @either
[(string) (encapsed_string) (integer) (array_creation_expression) (null)] @literal

[(simple_parameter type: (_)? @type name: (_) @bind) (property_promotion_parameter type: (_)? @type name: (_) @bind)]
(property_promotion_parameter type: (_)? @type name: (_ (name) @field))
(property_declaration type: (_)? @type (property_element name: (_ (name) @bind)))
(assignment_expression
  left: (_ object: (variable_name) @object name: (name) @field)
  right: (_) @value
  (#eq? @object "$this"))
(assignment_expression left: (variable_name) @bind right: (_) @value)
[(const_element . (name) @bind) (enum_case name: (_) @bind @value @self)]

(namespace_use_clause . (qualified_name prefix: (namespace_name) @path (name) @alias @taken) .)
(namespace_use_clause (qualified_name prefix: (namespace_name) @path (name) @taken) alias: (_) @alias)
(namespace_use_declaration (namespace_name) @path
  body: (_ [(_ . (name) @alias @taken .) (_ . (name) @taken alias: (_) @alias)]))
