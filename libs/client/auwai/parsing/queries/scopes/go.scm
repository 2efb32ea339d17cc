[(identifier) (type_identifier)] @ref
(qualified_type package: (_) @ref @object name: (_) @property) @member
; A key names a field, unless it is a map's.
(keyed_element key: (_ (identifier) @label))
(composite_literal type: [(map_type) (array_type) (implicit_length_array_type) (slice_type)]
  body: (_ (keyed_element key: (_ (identifier) @ref))))
(package_clause (_) @package)

(function_declaration name: (_) @name result: (_)? @returns) @scope.function
(method_declaration
  receiver: (_
    (_ type: [(type_identifier) @owner
              (generic_type type: (_) @owner)
              (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  result: (_)? @returns) @scope.function
(method_elem name: (_) @name result: (_)? @returns) @scope.function
[(func_literal result: (_)? @returns) (function_type result: (_)? @returns)] @scope.lambda
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope.block
(type_spec name: (_) @name type: (_) @extends) @scope.class
(type_alias name: (_) @name type: (_) @value)
(struct_type) @scope.class
(interface_type) @scope.interface
[(field_declaration !name type: (_) @base) (interface_type (type_elem) @base)]

(selector_expression operand: (_) @object field: (_) @property) @member
(call_expression function: (_) @callee) @call
(call_expression function: (identifier) @_function arguments: (_ . (_) @option)
  (#any-of? @_function "new" "make" "append")) @either
[(composite_literal type: (_) @option) (type_assertion_expression type: (_) @option)
 (type_conversion_expression type: (_) @option) (slice_expression operand: (_) @option)
 (parameter_declaration type: (_) @option)] @either
(generic_type type: (_) @of type_arguments: (_) @arguments) @generic
[(index_expression operand: (_) @of) (unary_expression "<-" operand: (_) @of)] @element
[(slice_type element: (_) @item) (array_type element: (_) @item) (map_type value: (_) @item)
 (implicit_length_array_type element: (_) @item) (channel_type value: (_) @item)] @literal
[(interpreted_string_literal) (int_literal) (nil)] @literal
[(expression_list) (parameter_list)] @tuple

(type_parameter_declaration name: (_) @placeholder type: (_) @type)
(parameter_declaration name: (_) @bind type: (_) @type) @after
(variadic_parameter_declaration name: (_) @bind @rest type: (_) @type) @after
(field_declaration name: (_) @bind type: (_) @type)
(field_declaration !name type: [(type_identifier) @field @type (qualified_type name: (_) @field) @type] @object)
[(var_spec name: (_) @bind type: (_)? @type value: (_)? @value)
 (const_spec name: (_) @bind type: (_)? @type value: (_)? @value)] @unpacked @after
(short_var_declaration left: (_ (identifier) @bind) @unpacked right: (_) @value) @after
(receive_statement left: (_ (identifier) @bind) @unpacked right: (_) @value) @after
(range_clause left: (_ (identifier) @bind)) @after
(range_clause left: (_ (_) . (identifier) @bind @each) right: (_) @value)
(type_switch_statement alias: (_ (identifier) @bind) value: (_) @after)
(type_switch_statement alias: (_ (identifier) @bind) (type_case . type: (_) @type . ":") @in)

(import_spec !name path: (_) @alias @path)
(import_spec name: (package_identifier) @alias path: (_) @path)
(import_spec name: (dot) @wildcard path: (_) @path)
