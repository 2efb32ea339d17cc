; Also read for C++, so it names only nodes that both grammars have.
; An inner node is `_` where its fields identify it: each named parent costs milliseconds to compile.

; No node holds the whole of a return type with `*` or `&`, so such a type is left out. So is a
; macro that was taken for the type. A name in parentheses is a pointer to a function.
(function_definition
  type: (_) @returns
  declarator: (_ declarator: (_) @name parameters: (_) @parameters)
  (#not-match? @name "^[(]")
  (#not-match? @returns "^auto$|(API|EXPORT|EXTERN|INLINE)$")) @definition.function
(function_definition
  declarator: [
    (_ declarator: (_) @name parameters: (_) @parameters)
    (_ (_ declarator: (_) @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)))]
  (#not-match? @name "^[(]")) @definition.function

; C++'s `Lock held(mutex);` parses as a prototype too, so the parameters must look like parameters.
(declaration
  type: (_) @returns
  declarator: (_ declarator: (_) @name parameters: (_) @parameters)
  (#not-match? @name "^[(]")
  (#not-match? @returns "^auto$|(API|EXPORT|EXTERN|INLINE)$")
  (#match? @parameters "^..$|\\w(\\s+[*&]*|[*&>]+\\s+)\\w|([*&]|_t|\\b(void|int|char|long|bool|float|double))[,)]")) @definition.declaration
(declaration
  declarator: [
    (_ declarator: (_) @name parameters: (_) @parameters)
    (_ . (_ declarator: (_) @name parameters: (_) @parameters))
    (_ declarator: (_ declarator: (_ declarator: (_) @name parameters: (_) @parameters)))]
  (#not-match? @name "^[(]")
  (#match? @parameters "^..$|\\w(\\s+[*&]*|[*&>]+\\s+)\\w|([*&]|_t|\\b(void|int|char|long|bool|float|double))[,)]")) @definition.declaration

(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum

; A typedef of a struct with a name of its own is only the new name, or the struct would lie in it.
(type_definition
  type: [(_ !body) (_ !name)]
  declarator: [
    [(type_identifier) (primitive_type)] @name
    (_ declarator: (type_identifier) @name)
    (_ declarator: (_ (_ declarator: (type_identifier) @name)))]) @definition.type
(type_definition
  type: (_ name: (_) body: (_))
  declarator: [(type_identifier) @name (_ declarator: (type_identifier) @name)] @definition.type)

; Variables at the top of a file, inside one #if, and in a namespace or an `extern "C"`
(translation_unit
  (declaration
    declarator: [
      (identifier) @name
      (_ declarator: (identifier) @name !parameters)
      (_ declarator: (_ declarator: (identifier) @name !parameters))
      (_ declarator: (_ (_ declarator: (identifier) @name !parameters)))] @definition.variable))
(translation_unit
  (_ ["#if" "#ifdef" "#ifndef"]
    (declaration
      declarator: [
        (identifier) @name
        (_ declarator: (identifier) @name !parameters)
        (_ declarator: (_ declarator: (identifier) @name !parameters))
        (_ declarator: (_ (_ declarator: (identifier) @name !parameters)))] @definition.variable)))
(declaration_list
  (declaration
    declarator: [
      (identifier) @name
      (_ declarator: (identifier) @name !parameters)
      (_ declarator: (_ declarator: (identifier) @name !parameters))
      (_ declarator: (_ (_ declarator: (identifier) @name !parameters)))] @definition.variable))

; Without a value, it is an include guard or a switch.
(preproc_def name: (_) @name value: (_)) @definition.macro
(preproc_function_def name: (_) @name parameters: (_) @parameters) @definition.macro

(comment) @comment
(preproc_include path: [(string_literal) (system_lib_string)] @import)

(call_expression function: [(identifier) @call (_ field: (field_identifier) @call)])

(call_expression
  function: (_) @_reader
  arguments: (_ . (string_literal) @env)
  (#any-of? @_reader "getenv" "secure_getenv" "std::getenv" "::getenv" "g_getenv" "qgetenv"))
