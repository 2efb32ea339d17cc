[(function_declaration name: (_) @name parameters: (_) @parameters)
 (generator_function_declaration name: (_) @name parameters: (_) @parameters)] @definition.function

(method_definition name: (_) @name parameters: (_) @parameters) @definition.method

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function parameters: (_) @parameters)
          (arrow_function parameter: (_) @parameters)
          (function_expression parameters: (_) @parameters)]) @definition.function

(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: [(arrow_function parameters: (_) @parameters)
          (function_expression parameters: (_) @parameters)]) @definition.function

(pair
  key: (property_identifier) @name
  value: (function_expression parameters: (_) @parameters)) @definition.method

(field_definition
  property: (_) @name
  value: (arrow_function parameters: (_) @parameters)) @definition.method
