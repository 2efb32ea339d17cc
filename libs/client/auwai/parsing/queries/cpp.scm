; Read after c.scm.

(namespace_definition name: (_) @name) @definition.module
(class_specifier name: (_) @name body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.type

; `class EXPORT Name {` parses as a function.
(_ . type: [(class_specifier) (struct_specifier)] declarator: (identifier) @name body: (_)) @definition.class

; A method outside its class. `Cart<T>::Add` belongs to `Cart`.
(function_definition
  type: (_)? @returns
  declarator: (_
    declarator: [(_ scope: (_ !name)) @name (_ scope: (_ name: (_) @owner) name: (_) @name)]
    parameters: (_) @parameters)) @definition.method
(function_definition
  declarator: (_ (_
    declarator: [(_ scope: (_ !name)) @name (_ scope: (_ name: (_) @owner) name: (_) @name)]
    parameters: (_) @parameters))) @definition.method

; `int size GUARDED_BY(mutex);` parses as a method.
(field_declaration
  type: (_) @returns
  declarator: (_ declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters)
  (#not-match? @name "^[A-Z]+_[A-Z_]+$")) @definition.declaration
(field_declaration
  declarator: (_ (_ declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters))
  (#not-match? @name "^[A-Z]+_[A-Z_]+$")) @definition.declaration
(field_declaration
  . (_) @_storage
  declarator: [(field_identifier) @name (_ declarator: (field_identifier) @name !parameters)]
  (#eq? @_storage "static")) @definition.variable

(template_declaration) @wrapper

(call_expression
  function: [
    (_ name: (identifier) @call)
    (_ name: (_ name: (identifier) @call))
    (_ name: (_ name: (_ name: (identifier) @call)))
    (_ field: (_ name: (field_identifier) @call))]
  (#not-match? @call "_cast$"))
(new_expression
  type: [(type_identifier) @call (_ name: (type_identifier) @call) (_ name: (_ name: (type_identifier) @call))])
(base_class_clause
  [(type_identifier) @base
   (_ name: (type_identifier) @base)
   (_ name: (_ name: (type_identifier) @base))
   (_ name: (_ name: (_ name: (type_identifier) @base)))])

; GoogleTest and Boost.Test: functions without a return type
(_ . declarator: (_ declarator: (identifier) @_macro parameters: (_ . (_) @owner . (_) @name .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @definition.test
(_ . declarator: (_ declarator: (identifier) @_macro parameters: (_ . (_) @name))
  (#match? @_macro "^BOOST_(AUTO|FIXTURE)_TEST_CASE$")) @definition.test

; Catch2 and doctest. The body parses as a block after a statement.
((expression_statement
   (_ function: (identifier) @_macro
      arguments: [(_ . (string_literal) @name) (_ . (identifier) . (string_literal) @name)]))
  . (compound_statement) @definition.test
  (#any-of? @_macro "TEST_CASE" "TEST_CASE_METHOD" "TEST_CASE_FIXTURE" "TEMPLATE_TEST_CASE" "SCENARIO"))
