(function_declaration name: (_) @name parameters: (_) @parameters result: (_)? @returns) @definition.function

(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @owner
             (generic_type type: (_) @owner)
             (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  parameters: (_) @parameters
  result: (_)? @returns) @definition.method

[(type_spec name: (_) @name) (type_alias name: (_) @name)] @definition.type
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec
  type: (interface_type
    (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @returns) @definition.declaration))

(source_file
  [(const_declaration (const_spec . name: (identifier) @name) @definition.variable)
   (var_declaration (var_spec . name: (identifier) @name) @definition.variable)
   (var_declaration (var_spec_list (var_spec . name: (identifier) @name) @definition.variable))]
  (#not-eq? @name "_"))

; t.Run("name", func(t *testing.T) {…})
(call_expression
  function: (selector_expression field: (_) @_run)
  arguments: (argument_list . (interpreted_string_literal) @name . (func_literal parameters: (_) @_takes))
  (#eq? @_run "Run")
  (#match? @_takes "\\*testing\\.[TB]\\)")) @definition.test
(function_declaration name: (_) @test parameters: (_) @_takes
  (#match? @test "^(Test|Benchmark|Fuzz)")
  (#match? @_takes "\\*testing\\.[TBF]\\)"))
(function_declaration name: (_) @test parameters: (_) @_takes !result
  (#match? @test "^Example([A-Z_]|$)")
  (#eq? @_takes "()"))
(method_declaration receiver: (_) @_suite name: (_) @test
  (#match? @test "^Test[A-Z_]")
  (#match? @_suite "Suite\\)"))

(comment) @comment
(import_spec path: (_) @import)

(call_expression function: (selector_expression field: (_) @call))
(call_expression function: (identifier) @call
  (#not-match? @call "^(append|cap|copy|delete|len|make|new|string|byte|rune|u?int\\d*|float\\d+)$"))
(composite_literal type: [(type_identifier) @call (qualified_type name: (_) @call) (generic_type type: (type_identifier) @call)])

; Embedding
(type_spec
  type: (struct_type
    (field_declaration_list
      (field_declaration !name type: [(type_identifier) @base (qualified_type) @base (generic_type type: (_) @base)]))))
(type_spec
  type: (interface_type
    (type_elem . [(type_identifier) @base (qualified_type) @base (generic_type type: (_) @base)] .)))

(call_expression
  function: (selector_expression operand: (identifier)) @_reader
  arguments: (argument_list . (interpreted_string_literal) @env)
  (#any-of? @_reader "os.Getenv" "os.LookupEnv" "syscall.Getenv"))

; GORM
(method_declaration
  name: (_) @_method
  body: (block (statement_list . (return_statement (expression_list (interpreted_string_literal) @table))))
  (#eq? @_method "TableName"))
(call_expression
  function: (selector_expression
    operand: [(identifier) @_database (selector_expression field: (_) @_database)]
    field: (_) @_method)
  arguments: (argument_list . (interpreted_string_literal) @table .)
  (#eq? @_method "Table")
  (#match? @_database "(?i)(db|tx)$")
  (#match? @table "^.[\\w.]+.$"))

; net/http, gorilla, gin and echo. The `Get` of chi and Fiber is also what a client has, so there
; the receiver must be named like a router, or the handler must take a request.
(call_expression
  function: (selector_expression field: (_) @route.method)
  arguments: (argument_list
    . [(interpreted_string_literal) (raw_string_literal)] @route.path
    [(identifier) @route.handler
     (selector_expression operand: [(identifier) (selector_expression)]) @route.handler
     (call_expression) (func_literal)] .)
  (#any-of? @route.method "Handle" "HandleFunc" "Any" "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
  (#match? @route.path "^.(([A-Z]+ +[\\w.]*)?/|.$)"))
(call_expression
  function: (selector_expression
    operand: [(identifier) @_router
              (selector_expression field: (_) @_router)
              (call_expression function: (selector_expression field: (_) @_router))]
    field: (_) @route.method)
  arguments: (argument_list
    . (interpreted_string_literal) @route.path
    [(identifier) @route.handler
     (selector_expression operand: [(identifier) (selector_expression)]) @route.handler
     (call_expression) (func_literal)] .)
  (#any-of? @route.method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All")
  (#match? @route.path "^./")
  (#match? @_router "^(s?r|app|v\\d|With)\\d*$|(?i:router|mux|group|routes)\\d*$"))
(call_expression
  function: (selector_expression field: (_) @route.method)
  arguments: (argument_list . (interpreted_string_literal) @route.path (func_literal parameters: (_) @_takes) .)
  (#any-of? @route.method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All")
  (#match? @_takes "http\\.ResponseWriter|fiber\\.Ctx"))

; r.Handle("GET", "/x", h) and e.Add(http.MethodGet, "/x", h)
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list
    . [(interpreted_string_literal) (selector_expression)] @route.method
    . (interpreted_string_literal) @route.path
    [(identifier) @route.handler
     (selector_expression operand: (identifier)) @route.handler
     (call_expression) (func_literal)] .)
  (#any-of? @_function "Handle" "Handler" "HandlerFunc" "Method" "MethodFunc" "Add")
  (#match? @route.method "^(http\\.Method|\")(?i:get|post|put|patch|delete|head|options)\"?$")
  (#match? @route.path "^./"))

; r.HandleFunc("/x", h).Methods("GET")
(call_expression
  function: (selector_expression
    operand: (call_expression
      function: (selector_expression field: (_) @_function)
      arguments: (argument_list . (interpreted_string_literal) @route.path))
    field: (_) @_methods)
  arguments: (_) @route.method
  (#any-of? @_function "Handle" "HandleFunc" "Path")
  (#eq? @_methods "Methods"))
