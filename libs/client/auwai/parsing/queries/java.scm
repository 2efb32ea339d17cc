[(class_declaration name: (_) @name)
 (record_declaration name: (_) @name parameters: (_) @parameters)] @definition.class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @definition.interface
(enum_declaration name: (_) @name) @definition.enum

(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)) @definition.method
(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters !body) @definition.declaration
(annotation_type_element_declaration type: (_) @returns name: (_) @name) @definition.declaration
[(constructor_declaration name: (_) @name parameters: (_) @parameters)
 (compact_constructor_declaration name: (_) @name)] @definition.method

(field_declaration (modifiers "static") . type: (_) . declarator: (_ name: (_) @name)
  (#match? @name "^[A-Z][A-Z\\d_]*$")) @definition.variable
(constant_declaration type: (_) . declarator: (_ name: (_) @name)) @definition.variable

[(line_comment) (block_comment)] @comment
(method_declaration
  (modifiers (_ name: (_) @test))
  (#match? @test "(^|\\.)((Parameterized|Repeated)?Test|TestFactory|TestTemplate)$"))
; JUnit 3
(method_declaration type: (void_type) name: (_) @test parameters: (_) @_takes
  (#match? @test "^test[A-Z_]")
  (#eq? @_takes "()"))

(import_declaration (scoped_identifier) @import)

(method_invocation name: (_) @call)
(object_creation_expression
  type: [(type_identifier) @call
         (scoped_type_identifier (type_identifier) @call .)
         (generic_type . [(type_identifier) @call (scoped_type_identifier (type_identifier) @call .)])])

(superclass [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)])
(super_interfaces (_ [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)]))
(extends_interfaces (_ [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)]))

(method_invocation object: (identifier) @_class name: (_) @_reader arguments: (_ . (string_literal) @env)
  (#eq? @_class "System")
  (#eq? @_reader "getenv"))

; JPA and Spring Data
(annotation
  name: (identifier) @_annotation
  arguments: (_ [(string_literal) @table (_ key: (_) @_key value: (string_literal) @table)])
  (#any-of? @_annotation "Table" "JoinTable" "SecondaryTable" "CollectionTable")
  (#any-of? @_key "name" "value"))

; Spring and JAX-RS. A route's path and its method are found apart. Interfaces are left out,
; because Feign and MicroProfile declare clients with the same annotations.
(class_declaration
  (modifiers
    (annotation
      name: (_) @_annotation
      arguments: (_
        [[(string_literal) (identifier) (field_access) (binary_expression)] @route.prefix
         (element_value_array_initializer . (string_literal) @route.prefix)
         (_ key: (_) @_key
            value: [[(string_literal) (identifier) (field_access) (binary_expression)] @route.prefix
                    (element_value_array_initializer . (string_literal) @route.prefix)])])))
  (#any-of? @_annotation "RequestMapping" "Path")
  (#any-of? @_key "value" "path"))
(class_body
  (method_declaration
    (modifiers
      (annotation
        name: (_) @_annotation
        arguments: (_
          [[(string_literal) (identifier) (field_access) (binary_expression)] @route.path
           (element_value_array_initializer (string_literal) @route.path)
           (_ key: (_) @_key
              value: [[(string_literal) (identifier) (field_access) (binary_expression)] @route.path
                      (element_value_array_initializer (string_literal) @route.path)])]))))
  (#match? @_annotation "^((Get|Post|Put|Patch|Delete|Request)Mapping|Path)$")
  (#any-of? @_key "value" "path"))
(class_body
  (method_declaration (modifiers (_ name: (_) @route.method) @_annotation))
  (#match? @_annotation "^@((Get|Post|Put|Patch|Delete|Request)Mapping\\b|(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$)")
  (#not-match? @_annotation "\\bmethod\\s*="))
(class_body
  (method_declaration
    (modifiers (annotation name: (_) @_annotation arguments: (_ (_ key: (_) @_key value: (_) @route.method)))))
  (#eq? @_annotation "RequestMapping")
  (#eq? @_key "method"))
