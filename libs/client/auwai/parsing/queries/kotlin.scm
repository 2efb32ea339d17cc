; The grammar has few fields, and each kind of node that a pattern names with children is slow to
; compile. So below the root, a node is `_` wherever its place says what it is.

(class_declaration name: (_) @name (primary_constructor (class_parameters) @parameters)?) @definition.class
(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration
  (modifiers (class_modifier) @_modifier)
  name: (_) @name
  (primary_constructor (class_parameters) @parameters)?
  (#eq? @_modifier "enum")) @definition.enum
(object_declaration name: (_) @name) @definition.class
(type_alias type: (_) @name) @definition.type

; An extension is named after its receiver. A companion's members count as those of its class.
(function_declaration
  name: (_) @name
  (function_value_parameters) @parameters
  [(user_type) (nullable_type) (function_type)]? @returns) @definition.function
(function_declaration
  [(user_type (identifier) @owner) (_ (_ (identifier) @owner) "?")]
  name: (_) @name
  (function_value_parameters) @parameters
  [(user_type) (nullable_type) (function_type)]? @returns) @definition.function
(secondary_constructor "constructor" @name (function_value_parameters) @parameters) @definition.method

(source_file (_ ["val" "var"] (variable_declaration . (identifier) @name)) @definition.variable)
(class_body
  (_ (_ (property_modifier)) (variable_declaration . (identifier) @name)) @definition.variable)

[(line_comment) (block_comment)] @comment
(annotation [(user_type) @test (constructor_invocation (user_type) @test)]
  (#match? @test "(^|\\.)((Parameterized|Repeated)?Test|TestFactory)$"))

; The grammar reads some annotations at the top level as an expression before the declaration.
(source_file (annotated_expression) @attribute)
(annotated_expression
  (annotation (user_type) @_annotation) . (parenthesized_expression (string_literal) @route.prefix)
  (#any-of? @_annotation "RequestMapping" "Path"))
(annotated_expression
  (_ . (identifier) @_modifier . (identifier) @_keyword . (identifier) @name) @definition.class
  (#eq? @_modifier "annotation")
  (#eq? @_keyword "class"))

; Kotest and Spek
(call_expression
  . (_ . (identifier) @_runner . (_ . (_ . (string_literal) @name) .))
  (annotated_lambda)
  (#any-of? @_runner "test" "it" "should")) @definition.test
(call_expression
  . (_ . (identifier) @_runner . (_ . (_ . (string_literal) @name) .))
  (annotated_lambda)
  (#any-of? @_runner "describe" "context")) @definition.suite

(import (qualified_identifier) @import)
(call_expression
  . [(identifier) @call (_ ["." "?."] . (identifier) @call .) (_ argument: (identifier) @call .)]
  (#not-match? @call "^(let|also|apply|with|describe|it)$"))

(delegation_specifier
  [(_ . (user_type (identifier) @base)) (user_type (identifier) @base)]
  (#match? @base "^[A-Z]"))

(call_expression
  . (_ . (identifier) @_class . (identifier) @_reader)
  . (_ . (_ . (string_literal) @env))
  (#eq? @_class "System")
  (#eq? @_reader "getenv"))

; JPA, Spring Data, Room and Exposed
(constructor_invocation
  (user_type) @_mapper
  (value_arguments . (_ . (string_literal) @table))
  (#match? @_mapper "^((Int|Long|UUID)?(Id)?Table)$"))
(constructor_invocation
  (user_type) @_mapper
  (value_arguments (_ . (identifier) @_key . (string_literal) @table))
  (#match? @_mapper "^((Int|Long|UUID|Join)?(Id)?Table|Entity)$")
  (#any-of? @_key "name" "tableName"))

; Ktor: get("/x") {…} and route("/x") { get {…} }. Its client's calls have a receiver.
(call_expression
  . (_ . (identifier) @route.method . (_ . (_ . (string_literal) @route.path) .))
  (annotated_lambda) @_handler
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options")
  (#match? @_handler "\\bcall\\b"))
(call_expression
  . (identifier) @route.method . (annotated_lambda) @_handler
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options")
  (#match? @_handler "\\bcall\\b"))
(call_expression
  . (_ . (identifier) @_route . (_ . (_ . (string_literal)) .))
  (annotated_lambda (_ (_ . (identifier) @route.method (annotated_lambda))))
  (#eq? @_route "route")
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options"))
(call_expression
  . (_ . (identifier) @_route . (_ . (_ . (string_literal) @route.prefix) .))
  (annotated_lambda) @route.group
  (#eq? @_route "route"))

; Spring and JAX-RS. A route's path and its method are found apart. Interfaces are left out,
; because Feign and MicroProfile declare clients with the same annotations.
(class_declaration
  (modifiers (_ (_
    (user_type) @_annotation
    (value_arguments
      [(_ . (_) @route.prefix .)
       (_ (identifier) @_key (collection_literal . (string_literal) @route.prefix))]))))
  (#any-of? @_annotation "RequestMapping" "Path")
  (#any-of? @_key "value" "path"))
(class_body
  (_ (modifiers (_ (_
       (user_type) @_annotation
       (value_arguments
         [(_ . (_) @route.path .)
          (_ (identifier) @_key (collection_literal (string_literal) @route.path))]))))
     (function_body))
  (#match? @_annotation "^((Get|Post|Put|Patch|Delete|Request)Mapping|Path)$")
  (#any-of? @_key "value" "path"))
(class_body
  (_ (modifiers (_ [(user_type) @route.method (_ . (user_type) @route.method (value_arguments))]) @_annotation)
     (function_body))
  (#match? @_annotation "^@((Get|Post|Put|Patch|Delete|Request)Mapping\\b|(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$)")
  (#not-match? @_annotation "\\bmethod\\s*="))
(class_body
  (_ (modifiers (_ (_
       (user_type) @_annotation
       (value_arguments (_ (identifier) @_key (collection_literal) @route.method)))))
     (function_body))
  (#eq? @_annotation "RequestMapping")
  (#eq? @_key "method"))
