(class_definition name: (_) @name) @definition.class
(class_definition name: (_) @name (class_parameters)+ @parameters) @definition.class
(object_definition name: (_) @name) @definition.class
(given_definition name: (_) @name) @definition.variable
(given_definition name: (_) @name body: (with_template_body)) @definition.class
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(package_object name: (_) @name) @definition.module
(type_definition name: (_) @name) @definition.type

(function_definition name: (_) @name (parameters)* @parameters return_type: (_)? @returns) @definition.function
(function_declaration name: (_) @name (parameters)* @parameters return_type: (_)? @returns) @definition.declaration

; The values of a file and of an object. Those of a class are its fields.
(compilation_unit (val_definition pattern: (identifier) @name) @definition.variable)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @definition.variable))

[(comment) (block_comment)] @comment
(import_declaration) @import
(extends_clause [(type_identifier) @base (generic_type type: (_) @base) (stable_type_identifier) @base])

(call_expression
  function: [(identifier) @call (_ field: (identifier) @call)
             (generic_function function: [(identifier) @call (_ field: (identifier) @call)])]
  (#not-match? @call "^(describe|it|test)$"))
(instance_expression . [(type_identifier) @call (_ . (type_identifier) @call)])

; ScalaTest, MUnit and JUnit
(call_expression
  function: (_ function: (identifier) @_runner arguments: (_ . (string) @name))
  (#any-of? @_runner "test" "it" "property")) @definition.test
(call_expression
  function: (_ function: (identifier) @_runner arguments: (_ . (string) @name))
  (#eq? @_runner "describe")) @definition.suite
(infix_expression
  left: [(string) @name (_ right: (string) @name)] operator: (identifier) @_runner right: (block)
  (#eq? @_runner "in")) @definition.test
(infix_expression
  left: (string) @name operator: (identifier) @_runner right: (block)
  (#any-of? @_runner "should" "must" "when")) @definition.suite
(annotation name: (_) @test (#eq? @test "Test"))

(call_expression
  function: (_) @_reader arguments: (_ . (string) @env)
  (#match? @_reader "^(System\\.getenv|sys\\.env(\\.get(OrElse)?)?)$"))

; Slick
(extends_clause
  type: (_ . (type_identifier) @_mapper) arguments: (_ (string) @table .) (#eq? @_mapper "Table"))
