[(simple_identifier) (type_identifier)] @ref
[(value_argument_label (_) @label) (parameter external_name: (_) @label) (identifier (_) @label)]
(self_expression) @self
(super_expression) @super
((simple_identifier) @self (#eq? @self "Self"))

(function_declaration "func" . _ @name) @scope.function
(function_declaration "->" . (_) @returns) @scope.function
(protocol_function_declaration "func" . _ @name) @scope.function
(protocol_function_declaration "->" . (_) @returns) @scope.function
(init_declaration "init" @name) @scope.function
[(subscript_declaration) (deinit_declaration) (computed_property)] @scope.function
(lambda_literal) @scope.lambda
[(for_statement) (if_statement) (while_statement) (switch_entry) (catch_block)] @scope.block
(class_declaration name: (type_identifier) @name) @scope.class
(class_declaration declaration_kind: "extension" name: (_ (type_identifier) @name .)) @scope.extension
; A type conforms to a protocol only by naming it, as with a base class.
(protocol_declaration name: (_) @name) @scope.class
(inheritance_specifier (_) @base)
(typealias_declaration "typealias" . (_) @name "=" . (_) @value)

(navigation_expression . (_) @object suffix: (_ suffix: (simple_identifier) @property)) @member
(prefix_expression operation: "." target: (simple_identifier) @property) @member
(user_type . (type_identifier) @of . (type_arguments) @arguments) @generic
(user_type . (type_identifier) @object . (type_identifier) @property) @member
(call_expression . (_) @callee) @call
(call_expression . (_) @of . (call_suffix) @_arguments (#match? @_arguments "^\\[")) @element
(constructor_expression constructed_type: (_) @callee) @call
[(as_expression (_) @option .) (try_expression (_) @option .) (postfix_expression . (_) @option)] @either
(array_type (_) @item) @literal
[(line_string_literal) (integer_literal) (array_literal) (dictionary_literal) (dictionary_type)] @literal

(type_parameter . (type_identifier) @placeholder)
(parameter (simple_identifier) @bind . ":" (_) @type .)
(lambda_parameter . (simple_identifier) @bind)
(pattern bound_identifier: (_) @bind)
(property_declaration name: (_ bound_identifier: (_) @bind) . (type_annotation) @type)
(property_declaration name: (_ bound_identifier: (_) @bind) . value: (_) @value)
(protocol_property_declaration (_ bound_identifier: (_) @bind) . (type_annotation) @type)
(for_statement item: (_ bound_identifier: (_) @bind @each) collection: (_) @value)
(guard_statement bound_identifier: (_) @bind . "=" . (_) @value @after)
(if_statement bound_identifier: (_) @bind . "=" . (_) @value @after)
(enum_entry name: (_) @bind)
