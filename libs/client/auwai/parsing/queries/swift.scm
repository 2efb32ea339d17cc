; Every type is a `class_declaration`. No node holds the parameters, so their brackets are marked.

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @name) @definition.impl
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (_) @name) @definition.type

(function_declaration "func" . _ @name "(" @parameters ")" @parameters) @definition.function
(function_declaration
  "func" . _ @name "(" @parameters ")" @parameters "->" . (_) @returns) @definition.function
(protocol_function_declaration "func" . _ @name "(" @parameters ")" @parameters) @definition.declaration
(protocol_function_declaration
  "func" . _ @name "(" @parameters ")" @parameters "->" . (_) @returns) @definition.declaration
(init_declaration "init" @name "(" @parameters ")" @parameters) @definition.method
(subscript_declaration "subscript" @name "(" @parameters ")" @parameters) @definition.method
(deinit_declaration "deinit" @name) @definition.method

; A computed property, such as a view's `body`, is code. Of stored ones, those of no instance count.
(property_declaration
  name: (_ bound_identifier: (_) @name) (type_annotation) @returns computed_value: (_)) @definition.method
(source_file (property_declaration name: (_ bound_identifier: (_) @name)) @definition.variable)
(property_declaration
  (modifiers (property_modifier) @_modifier) name: (_ bound_identifier: (_) @name) !computed_value
  (#eq? @_modifier "static")) @definition.variable

[(comment) (multiline_comment)] @comment
(import_declaration (identifier) @import)
(inheritance_specifier (_ (type_identifier) @base))

; A subscript parses as a call.
(call_expression
  . [(simple_identifier) @call (_ suffix: (_ suffix: (simple_identifier) @call))]
  . (call_suffix) @_arguments
  (#not-match? @_arguments "^\\[")
  (#not-eq? @call "defer"))
(constructor_expression constructed_type: (_ (type_identifier) @call))

; XCTest and Swift Testing
(class_body
  (_ "func" . (simple_identifier) @test . "(" . ")") (#match? @test "^test"))
(attribute (_ (type_identifier) @test) (#eq? @test "Test"))

(call_expression
  . (_) @_reader . (_ (_ . (_ value: (line_string_literal) @env)))
  (#match? @_reader "^(getenv|Environment\\.get|ProcessInfo\\.processInfo\\.environment)$"))
