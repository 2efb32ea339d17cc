; `a.b(c)` is a row of three nodes, of which each takes the one before it. A function's scope is its
; body, which is the node after its signature.

[(identifier) (type_identifier) (identifier_dollar_escaped)] @ref
[(label (_) @label) (combinator (_) @label) (extension_declaration name: (_) @label)
 (formal_parameter (identifier) @label) (constructor_param (identifier) @label)
 (constructor_signature (identifier) @label) (factory_constructor_signature (identifier) @label)
 (constant_constructor_signature (identifier) @label)]
(this) @self
(super) @super

(function_body) @scope.function
(function_expression) @scope.lambda
[(block) (for_statement)] @scope.block
[(class_definition name: (_) @name) (mixin_declaration (identifier) @name) (enum_declaration name: (_) @name)] @scope.class
(extension_declaration class: (type_identifier) @name) @scope.extension
[(superclass (type_identifier) @base) (mixins (type_identifier) @base) (interfaces (type_identifier) @base)
 (mixin_declaration (type_identifier) @base)]
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)])

([(function_signature name: (_) @name) (method_signature (function_signature name: (_) @name))]
  . (function_body) @scope.function)
([(function_signature . (type_identifier) @returns) (method_signature (function_signature . (type_identifier) @returns))]
  . (function_body) @scope.function)
(declaration (function_signature name: (_) @name) @scope.function)
(declaration (function_signature . (type_identifier) @returns) @scope.function)
[(getter_signature name: (_) @name) (getter_signature . (type_identifier) @type name: (_) @name) (setter_signature name: (_) @name)]
[(constructor_signature (identifier) @name . (formal_parameter_list))
 (constant_constructor_signature (identifier) @name . (formal_parameter_list))
 (factory_constructor_signature (identifier) @name . (formal_parameter_list))]
[(constructor_signature . (identifier) @constructor . (formal_parameter_list))
 (constant_constructor_signature (const_builtin) . (identifier) @constructor . (formal_parameter_list))
 (factory_constructor_signature . (identifier) @constructor . (formal_parameter_list))]
[(constructor_signature (identifier) . (identifier) @name @value @self . (formal_parameter_list))
 (constant_constructor_signature (identifier) . (identifier) @name @value @self . (formal_parameter_list))
 (factory_constructor_signature (identifier) . (identifier) @name @value @self . (formal_parameter_list))]

[(unconditional_assignable_selector (identifier) @property) (conditional_assignable_selector (identifier) @property)
 (cascade_selector (identifier) @property)]
((_) @object . (selector [(unconditional_assignable_selector (identifier) @property)
                          (conditional_assignable_selector (identifier) @property)]) @member)
((_) @object . [(unconditional_assignable_selector (identifier) @property)
                (conditional_assignable_selector (identifier) @property)] @member)
((_) @option . (selector) @either (#eq? @either "!"))
((_) @callee . (selector (argument_part)) @call)
[(new_expression (type_identifier) @callee) (const_object_expression (type_identifier) @callee)] @call
[(new_expression (type_identifier) @object (identifier) @property)
 (const_object_expression (type_identifier) @object (identifier) @property)] @member
[(string_literal) (decimal_integer_literal) (list_literal) (set_or_map_literal)] @literal

(type_parameter . (type_identifier) @placeholder)
(initialized_variable_definition name: (_) @bind)
(initialized_variable_definition name: (_) @bind (_) @value .)
(initialized_variable_definition (type_identifier) @type name: (_) @bind)
[(initialized_identifier . (identifier) @bind) (static_final_declaration . (identifier) @bind)]
[(initialized_identifier . (identifier) @bind (_) @value .) (static_final_declaration . (identifier) @bind (_) @value .)]
(declaration (type_identifier) @type [(initialized_identifier_list (_ . (identifier) @bind)) (static_final_declaration_list (_ . (identifier) @bind))])
(for_loop_parts name: (_) @bind)
(enum_constant name: (_) @bind)
(function_expression parameters: (_ (formal_parameter (identifier) @bind .)))
([(function_signature (formal_parameter_list
     [(formal_parameter (type_identifier)? @type (identifier) @bind .) (_ (formal_parameter (type_identifier)? @type (identifier) @bind .))]))
  (method_signature (_ (formal_parameter_list
     [(formal_parameter (type_identifier)? @type (identifier) @bind .) (_ (formal_parameter (type_identifier)? @type (identifier) @bind .))])))]
  . (function_body) @in)

(import_specification (configurable_uri (uri (_) @path)) . (identifier) @alias)
((import_specification (configurable_uri (uri (_) @path))) @wildcard (#not-match? @wildcard "\\sas\\s"))
(part_directive (uri (_) @path)) @wildcard
