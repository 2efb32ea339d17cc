[(identifier) (type_identifier)] @ref
[(self) ((type_identifier) @_self (#eq? @_self "Self")) ((identifier) @_self (#eq? @_self "Self"))] @self

[(function_item name: (_) @name return_type: (_)? @returns)
 (function_signature_item name: (_) @name return_type: (_)? @returns)] @scope.function
(closure_expression) @scope.lambda
[(block) (match_arm) (for_expression)] @scope.block
[(struct_item name: (_) @name) (enum_item name: (_) @name) (union_item name: (_) @name)] @scope.class
(trait_item name: (_) @name) @scope.class
(mod_item name: (_) @name body: (_)) @scope.namespace
(impl_item
  type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @scope.extension
(impl_item type: [(type_identifier) @ref (generic_type type: (type_identifier) @ref)])
[(type_item name: (_) @name type: (_) @value) (macro_definition name: (_) @name)]

(field_expression value: (_) @object field: (_) @property) @member
[(scoped_identifier path: (_) @object name: (_) @property)
 (scoped_type_identifier path: (_) @object name: (_) @property)] @member
([(scoped_identifier path: (identifier) @qualifier) (scoped_type_identifier path: (identifier) @qualifier)]
  (#match? @qualifier "^[a-z]"))
[(scoped_identifier path: [(crate) (super) (self)] @qualifier)
 (scoped_type_identifier path: [(crate) (super) (self)] @qualifier)]
(mod_item name: (_) @label)
(scoped_identifier path: (scoped_identifier name: (_) @of) @qualifier)
; A macro's arguments are not parsed.
[(token_tree ["." "::"] . (identifier) @property) (token_repetition ["." "::"] . (identifier) @property)]
(token_tree (self) @object . "." . (identifier) @property)
(call_expression function: (_) @callee) @call
[(generic_function function: (_) @option) (struct_expression name: (_) @option)
 (reference_type type: (_) @option) (reference_expression value: (_) @option)] @either
(generic_type type: (_) @of type_arguments: (_) @arguments) @generic
(generic_type type: (_) @_pointer type_arguments: (_ . (_) @option)
  (#match? @_pointer "^(Box|Rc|Arc|Pin)$")) @either
(try_expression) @unknown
[(string_literal) (integer_literal) (primitive_type)] @literal

(type_parameter name: (_) @placeholder)
(parameter pattern: (identifier) @bind type: (_) @type)
(let_declaration pattern: (identifier) @bind type: (_)? @type value: (_)? @value) @after
[(closure_parameters (identifier) @bind) (tuple_pattern (identifier) @bind) (mut_pattern (identifier) @bind)
 (ref_pattern (identifier) @bind) (for_expression pattern: (identifier) @bind)
 (tuple_struct_pattern type: (_) (identifier) @bind) (shorthand_field_identifier) @bind]
[(field_declaration name: (_) @bind type: (_) @type) (const_item name: (_) @bind type: (_) @type)
 (static_item name: (_) @bind type: (_) @type)]
(enum_variant name: (_) @bind @value @self)

(use_declaration argument: (scoped_identifier path: (_) @path name: (_) @alias @taken))
(use_as_clause path: (scoped_identifier path: (_) @path name: (_) @taken) alias: (_) @alias)
(scoped_use_list
  path: (_) @path
  list: (_ [(identifier) @alias @taken
            (scoped_identifier name: (_) @alias @taken)
            (use_as_clause path: (identifier) @taken alias: (_) @alias)]))
(use_wildcard (_) @path) @wildcard
