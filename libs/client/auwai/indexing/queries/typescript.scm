[(function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (generator_function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
] @definition.function

[(method_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
] @definition.method

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function parameters: (_) @parameters return_type: (_)? @returns)
          (arrow_function parameter: (_) @parameters)
          (function_expression parameters: (_) @parameters return_type: (_)? @returns)]
) @definition.function

(public_field_definition
  name: (_) @name
  value: (arrow_function parameters: (_) @parameters return_type: (_)? @returns)) @definition.method

(abstract_class_declaration name: (_) @name (class_heritage)? @parameters) @definition.class
(interface_declaration name: (_) @name (extends_type_clause)? @parameters) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum

(ambient_declaration) @wrapper
(class_body (decorator) @comment)
