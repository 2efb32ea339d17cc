[(function_declaration name: (_) @name parameters: (_) @parameters)
 (generator_function_declaration name: (_) @name parameters: (_) @parameters)] @definition.function

(method_definition name: (_) @name parameters: (_) @parameters) @definition.method

(variable_declarator
  name: (identifier) @name
  value: [(_ parameters: (_) @parameters) (_ parameter: (_) @parameters)]) @definition.function

(export_statement
  "default" @name
  value: (_ parameters: (_) @parameters)) @definition.function

; An assignment defines a function at the top level, and anywhere if it is to a prototype or export.
(program
  (expression_statement
    (_
      left: [(identifier) (member_expression)] @name
      right: [(_ parameters: (_) @parameters) (_ parameter: (_) @parameters)]) @definition.function)
  (#match? @name "^[\\w$.]+$"))
(assignment_expression
  left: (member_expression) @name
  right: (_ parameters: (_) @parameters)
  (#match? @name "^([\\w$.]+\\.prototype|(module\\.)?exports)(\\.[\\w$]+)?$")) @definition.function

; A named function that is passed on, and `a.x = a.y = function () {…}`
[(return_statement (function_expression name: (_) @name parameters: (_) @parameters) @definition.function)
 (arguments (function_expression name: (_) @name parameters: (_) @parameters) @definition.function)
 (binary_expression (function_expression name: (_) @name parameters: (_) @parameters) @definition.function)]
(program
  (expression_statement
    (_ right: (_ left: (member_expression) @name right: (_ parameters: (_) @parameters)))) @definition.function
  (#match? @name "^[\\w$.]+$"))

(pair
  key: (property_identifier) @name
  value: (function_expression parameters: (_) @parameters)) @definition.method
(variable_declarator
  value: (_
    (pair key: (property_identifier) @name value: (_ parameters: (_) @parameters))
    @definition.method))

(field_definition
  property: (_) @name
  value: [(_ parameters: (_) @parameters) (_ parameter: (_) @parameters)]) @definition.method

(class_heritage [(identifier) (_ object: (identifier) ".")] @base)
