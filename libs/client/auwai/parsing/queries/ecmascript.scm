; What JavaScript and TypeScript share. A function's signature comes from its own fields, which the
; JavaScript grammar has fewer of, so functions are in each language's file.
;
; Each kind of expression that a pattern names with children costs milliseconds to compile. So below
; the root, fields tell the kind: `(_ function: …)` is a call, and `(_ property: …)` a member.

(program
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.variable)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable)]
  (#not-match? @definition.variable "^\\S+\\s*=\\s*require\\("))
(export_statement (_ (variable_declarator name: (identifier) @name) @definition.variable))

(class_declaration name: (_) @name (class_heritage)? @parameters) @definition.class
(class name: (_) @name) @definition.class
(variable_declarator name: (identifier) @name value: (_ "class" !name)) @definition.class
(export_statement "default" @name value: (_ "class" !name)) @definition.class

; Jest, Vitest, Mocha, Playwright and node:test, with `.only`, `.each(…)` and the like
(call_expression
  function: [(identifier) @_runner (member_expression) @_runner (_ function: (member_expression) @_runner)]
  arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)])
  (#match? @_runner "^([xf]?it|x?test|Deno\\.test)(\\.(only|skip|each|for|concurrent|serial|failing|\\w+If))?$")
) @definition.test
(call_expression
  function: [(identifier) @_runner (member_expression) @_runner (_ function: (member_expression) @_runner)]
  arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)])
  (#match? @_runner "^(context|(test\\.)?([xf]?describe|suite)(\\.\\w+)?)$")
) @definition.suite

[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
(expression_statement (assignment_expression)) @wrapper
(comment) @comment

(import_statement source: (string) @import)
(export_statement source: (string) @import)
(call_expression function: [(identifier) (import)] @_loader arguments: (_ . (string) @import)
  (#any-of? @_loader "require" "import"))

(call_expression function: [(identifier) @call (_ property: (_) @call)]
  (#not-match? @call "^(require|describe|it)$"))
(new_expression constructor: [(identifier) @call (_ property: (_) @call)])

; process.env.X, process.env["X"] and const { X } = process.env
(member_expression
  object: (_ object: [(identifier) (meta_property)]) @_mapping
  property: (_) @env
  (#any-of? @_mapping "process.env" "import.meta.env" "Bun.env")
  (#not-eq? @env "hasOwnProperty"))
(subscript_expression object: (_ object: (identifier)) @_mapping index: (string) @env
  (#eq? @_mapping "process.env"))
(variable_declarator
  name: (_
    [(shorthand_property_identifier_pattern) @env
     (object_assignment_pattern left: (_) @env)
     (pair_pattern key: (property_identifier) @env)])
  value: (member_expression) @_mapping
  (#any-of? @_mapping "process.env" "import.meta.env"))

; TypeORM, Drizzle, Knex, Sequelize and MikroORM
(call_expression function: (identifier) @_mapper arguments: (_ . (string) @table)
  (#any-of? @_mapper "Entity" "pgTable" "mysqlTable" "sqliteTable" "knex"))
(decorator
  (_
    function: (identifier) @_mapper
    arguments: (_ (_ (pair key: (_) @_key value: (string) @table))))
  (#eq? @_mapper "Entity")
  (#eq? @_key "name"))
(pair key: (property_identifier) @_key value: (string) @table (#eq? @_key "tableName"))

; Express, Fastify, Koa and Hono. A client's calls look the same, so either the receiver is named
; like a router, or the handler's first parameter is named like a request.
(call_expression
  function: (_
    object: [(identifier) @_router (_ property: (_) @_router)]
    property: (_) @route.method)
  arguments: (_
    . (string) @route.path
    [(identifier) @route.handler
     (_ object: [(identifier) (this) (_ object: (this))] ".") @route.handler
     (call_expression) (arrow_function) (function_expression) (array)] .)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options" "all")
  (#match? @route.path "^.[/*]")
  (#match? @_router "^(app|server|fastify|hono|routes?|router)\\d*$|(App|Router|Routes?)$"))
(call_expression
  function: (_ property: (_) @route.method)
  arguments: (_
    . (string) @route.path
    [(_ parameter: (_) @_request) (_ parameters: (_) @_request)] .)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options" "all")
  (#match? @route.path "^.[/*]")
  (#match? @_request "^\\(?\\s*(_?(req|request|c|ctx|context)\\b|_, *(res|reply)\\b)"))

; router.route("/x").get(…).put(…), up to three methods
(member_expression
  object: [(_ function: (_ property: (_) @_route) arguments: (_ . (string) @route.path .))
           (_ function: (_
             object: [(_ function: (_ property: (_) @_route) arguments: (_ . (string) @route.path .))
                      (_ function: (_
                        object: (_ function: (_ property: (_) @_route) arguments: (_ . (string) @route.path .))
                        property: (_) @route.method))]
             property: (_) @route.method))]
  property: (_) @route.method
  (#eq? @_route "route")
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "all"))

; Fastify and hapi: route({ method, url })
(call_expression
  function: (_ property: (_) @_route)
  arguments: (_
    . (_
      (pair key: (_) @_method value: [(string) (array)] @route.method)
      . (pair key: (_) @_path value: (string) @route.path)))
  (#eq? @_route "route")
  (#eq? @_method "method")
  (#any-of? @_path "url" "path"))

; NestJS
(decorator
  (_
    function: (identifier) @_decorator
    arguments: (_ . [(string) @route.prefix (_ (pair key: (_) @_key value: (string) @route.prefix))]))
  (#eq? @_decorator "Controller")
  (#eq? @_key "path"))
(decorator
  (_
    function: (identifier) @route.method
    arguments: (_ . [(string) @route.path (_ (string) @route.path) (identifier) @route.path]?))
  (#any-of? @route.method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All"))
