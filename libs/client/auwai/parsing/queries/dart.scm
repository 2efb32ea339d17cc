; A function's body is the node after its signature, and `a.b(c)` is a row of three nodes.

(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(extension_declaration class: (type_identifier) @name) @definition.impl
(extension_type_declaration name: (_) @name) @definition.class
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @definition.type

(program
  [(function_signature name: (_) @name (formal_parameter_list) @parameters)
   (getter_signature name: (_) @name)
   (setter_signature name: (_) @name (formal_parameter_list) @parameters)] @definition.function
  . (function_body) @through)
(program
  (function_signature . (_) @returns (_)? @returns . name: (_) @name (formal_parameter_list) @parameters) @definition.function
  . (function_body) @through)
(lambda_expression (function_signature name: (_) @name (formal_parameter_list) @parameters)) @definition.function

((method_signature
   [(function_signature name: (_) @name (formal_parameter_list) @parameters)
    (getter_signature name: (_) @name)
    (setter_signature name: (_) @name (formal_parameter_list) @parameters)
    (operator_signature "operator" @name (formal_parameter_list) @parameters)
    (constructor_signature (identifier) @name . (formal_parameter_list) @parameters)
    (factory_constructor_signature (identifier) @name . (formal_parameter_list) @parameters)]) @definition.method
  . (function_body) @through)
((method_signature
   (function_signature . (_) @returns (_)? @returns . name: (_) @name (formal_parameter_list) @parameters)) @definition.method
  . (function_body) @through)
(declaration
  [(constructor_signature (identifier) @name . (formal_parameter_list) @parameters)
   (constant_constructor_signature (identifier) @name . (formal_parameter_list) @parameters)
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list) @parameters)]) @definition.method
(declaration
  [(function_signature name: (_) @name (formal_parameter_list) @parameters) (getter_signature name: (_) @name)]) @definition.declaration
(declaration
  (function_signature . (_) @returns (_)? @returns . name: (_) @name (formal_parameter_list) @parameters)) @definition.declaration

(static_final_declaration . (identifier) @name) @definition.variable
(program (initialized_identifier_list (_ . (identifier) @name) @definition.variable))

[(comment) (documentation_comment)] @comment
(annotation) @attribute
(uri (string_literal) @import)
[(superclass (type_identifier) @base) (mixins (type_identifier) @base) (interfaces (type_identifier) @base)]

((identifier) @call . (selector (argument_part)) (#not-match? @call "^(group|test|testWidgets)$"))
((selector (_ (identifier) @call)) . (selector (argument_part)))
((unconditional_assignable_selector (identifier) @call) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @call) . (argument_part))
[(new_expression (type_identifier) @call) (const_object_expression (type_identifier) @call)]

; package:test and flutter_test
(expression_statement
  . (identifier) @_runner . (selector (_ (_ . (_ . (string_literal) @name))))
  (#any-of? @_runner "test" "testWidgets")) @definition.test
(expression_statement
  . (identifier) @_runner . (selector (_ (_ . (_ . (string_literal) @name))))
  (#eq? @_runner "group")) @definition.suite

((selector) @_reader . (selector [(_ (index_selector (string_literal) @env)) (_ (_ . (argument (string_literal) @env)))])
  (#any-of? @_reader ".environment" ".fromEnvironment"))
