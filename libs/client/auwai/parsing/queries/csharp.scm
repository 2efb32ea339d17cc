; An inner node is `_` where its place identifies it: each named parent costs milliseconds to compile.

(namespace_declaration name: (_) @name) @definition.module
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name (parameter_list)? @parameters) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters) @definition.type

(method_declaration returns: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)) @definition.method
(method_declaration returns: (_) @returns name: (_) @name parameters: (_) @parameters !body) @definition.declaration
(constructor_declaration name: (_) @name parameters: (_) @parameters) @definition.method
(operator_declaration type: (_) @returns operator: _ @name parameters: (_) @parameters) @definition.method
(indexer_declaration type: (_) @returns "this" @name) @definition.method
(local_function_statement type: (_) @returns name: (_) @name parameters: (_) @parameters) @definition.function

(property_declaration type: (_) @returns name: (_) @name) @definition.variable
(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name))
  (#any-of? @_modifier "const" "static")) @definition.variable

[(comment) (documentation_comment)] @comment
(using_directive [(qualified_name) (identifier)] @import .)

(invocation_expression
  function: [
    (identifier) @call
    (generic_name (identifier) @call)
    (_ name: [(identifier) @call (generic_name (identifier) @call)])]
  (#not-eq? @call "nameof"))
(object_creation_expression
  type: [
    (identifier) @call
    (generic_name (identifier) @call)
    (_ name: [(identifier) @call (generic_name (identifier) @call)])])

(base_list
  [(identifier) @base
   (qualified_name) @base
   (generic_name (identifier) @base)
   (primary_constructor_base_type type: [(identifier) @base (generic_name (identifier) @base)])])

; xUnit, NUnit and MSTest
(attribute name: (_) @test
  (#match? @test "(Fact|Theory|TestMethod|\\bTest|\\bTestCase|\\bTestCaseSource)(Attribute)?$"))

(_ . function: (_ name: (identifier) @_reader)
  arguments: (_ . (_ (string_literal) @env))
  (#eq? @_reader "GetEnvironmentVariable"))

; Entity Framework
(attribute name: (_) @_attribute
  (attribute_argument_list . (attribute_argument . (string_literal) @table))
  (#eq? @_attribute "Table"))
(_ . function: (_ name: (identifier) @_method)
  arguments: (_ . (_ (string_literal) @table))
  (#eq? @_method "ToTable"))

; ASP.NET's controllers
(class_declaration
  (attribute_list
    (attribute name: (_) @_attribute (attribute_argument_list . (attribute_argument . (string_literal) @route.prefix))))
  (#any-of? @_attribute "Route" "RoutePrefix"))
(method_declaration
  (attribute_list
    (attribute name: (_) @route.method (attribute_argument_list . (attribute_argument . (string_literal) @route.path))))
  (#match? @route.method "^(Route|Http(Get|Post|Put|Patch|Delete|Head|Options))$"))
(attribute name: (_) @route.method (#match? @route.method "^Http(Get|Post|Put|Patch|Delete|Head|Options)$"))

; ASP.NET's minimal APIs
(_ . function: (_ name: (identifier) @route.method)
  arguments: (_
    . (_ (string_literal) @route.path)
    . (_ [(identifier) @route.handler (member_access_expression) @route.handler (lambda_expression)]))
  (#match? @route.method "^Map(Get|Post|Put|Patch|Delete)$"))
(_ . function: (_ name: (identifier) @_method)
  arguments: (_
    . (_ (string_literal) @route.path)
    . (argument) @route.method
    . (_ [(identifier) @route.handler (member_access_expression) @route.handler (lambda_expression)]))
  (#eq? @_method "MapMethods"))
