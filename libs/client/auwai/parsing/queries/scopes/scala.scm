[(identifier) (type_identifier)] @ref
[(package_identifier (_) @label) (import_declaration (identifier) @label)]
(arguments (assignment_expression left: (identifier) @label))
((identifier) @self (#eq? @self "this"))
((identifier) @super (#eq? @super "super"))
(package_clause name: (_) @package.part)

[(function_definition name: (_) @name return_type: (_)? @returns)
 (function_declaration name: (_) @name return_type: (_)? @returns)] @scope.function
[(function_definition (parameters) @parameters) (function_declaration (parameters) @parameters)] @scope.function
(function_definition !return_type body: (_) @return)
(lambda_expression) @scope.lambda
[(block) (indented_block) (case_clause) (for_expression)] @scope.block
[(class_definition name: (_) @name) (object_definition name: (_) @name) (trait_definition name: (_) @name)
 (enum_definition name: (_) @name) (given_definition name: (_) @name body: (with_template_body))
 (instance_expression (template_body))] @scope.class
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(instance_expression . (_) @base (template_body))
(type_definition name: (_) @name type: (_)? @value)

(field_expression value: (_) @object field: (_) @property) @member
(stable_type_identifier . (_) @object (type_identifier) @property) @member
(stable_identifier . (_) @object (identifier) @property .) @member
(infix_expression left: (_) @object operator: (identifier) @property @callee) @call
(call_expression function: (_) @callee) @call
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @callee) @call
(generic_function function: (_) @option) @either
(generic_type type: (_) @of type_arguments: (_) @arguments) @generic
[(string) (integer_literal) (interpolated_string_expression)] @literal

(type_parameters name: (_) @placeholder)
[(parameter name: (_) @bind type: (_) @type) (class_parameter name: (_) @bind type: (_)? @type)
 (binding name: (_) @bind type: (_)? @type) (typed_pattern pattern: (identifier) @bind type: (_) @type)
 (val_declaration name: (_) @bind type: (_) @type)]
[(val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)
 (var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @value)]
(lambda_expression parameters: (identifier) @bind)
([(case_clause pattern: (identifier) @bind) (case_class_pattern pattern: (identifier) @bind)
  (tuple_pattern (identifier) @bind) (enumerator . (identifier) @bind)]
  (#match? @bind "^[a-z]"))
[(simple_enum_case name: (_) @bind) (full_enum_case name: (_) @bind)]

(import_declaration (identifier) @alias @taken .) @path
(import_declaration (namespace_selectors (identifier) @alias @taken)) @path
(import_declaration [(_ name: (_) @taken alias: (identifier) @alias) (_ (_ name: (_) @taken alias: (identifier) @alias))]) @path
(import_declaration [(namespace_wildcard) @wildcard (_ (namespace_wildcard) @wildcard)]) @path
