(function_definition
  name: (identifier) @name
  parameters: (parameters) @parameters
  return_type: (_)? @returns
  body: (block . (expression_statement . (string (string_content) @doc) .)?)) @definition.function

(class_definition
  name: (identifier) @name
  superclasses: (argument_list)? @parameters
  body: (block . (expression_statement . (string (string_content) @doc) .)?)) @definition.class

(module (expression_statement (assignment left: (identifier) @name)) @definition.variable)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

(decorated_definition) @wrapper
(comment) @comment
(module (expression_statement . (string) @doc .))

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import)

(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(class_definition
  superclasses: (argument_list [(identifier) @base (attribute) @base (subscript value: (_) @base)]))

(function_definition name: (identifier) @test (#match? @test "^test(_|[A-Z]|$)"))

; os.getenv("X"), os.environ.get("X") and os.environ["X"]
(call
  function: (_) @_reader
  arguments: (argument_list . (string) @env)
  (#any-of? @_reader "os.getenv" "getenv" "os.environ.get" "environ.get" "os.environ.setdefault"))
(subscript value: (_) @_mapping subscript: (string) @env (#any-of? @_mapping "os.environ" "environ"))

; SQLAlchemy and Django
(assignment left: (identifier) @_setting right: (string) @table
  (#any-of? @_setting "__tablename__" "db_table"))

; Flask, FastAPI, aiohttp and their like
(decorator
  (call
    function: (attribute attribute: (identifier) @route.method)
    arguments: (argument_list . (string) @route.path))
  (#any-of? @route.method "route" "api_route" "websocket" "get" "post" "put" "patch" "delete" "head" "options")
  (#match? @route.path "^r?[\"'][/\"']"))
(decorator
  (call
    function: (attribute attribute: (identifier) @_decorator)
    arguments: (argument_list
      . (string) @route.path
      (keyword_argument name: (identifier) @_keyword value: (_) @route.method)))
  (#any-of? @_decorator "route" "api_route")
  (#eq? @_keyword "methods"))

; Django and Starlette
(list
  (call
    function: (identifier) @_function
    arguments: (argument_list
      . (string) @route.path
      . [(identifier) @route.handler
         (attribute) @route.handler
         (call function: (_) @route.handler)]))
  (#any-of? @_function "path" "re_path" "Route"))
