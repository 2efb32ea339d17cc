; `(_ . method: …)` is a call without a receiver. Each `(call …)` costs 10 ms to compile.

(module name: (_) @name) @definition.module
(class name: (_) @name) @definition.class
(method name: (_) @name parameters: (_)? @parameters) @definition.method
(singleton_method name: (_) @name parameters: (_)? @parameters) @definition.method
(assignment left: (constant) @name) @definition.variable

; Methods that a macro writes
(_ . method: (identifier) @_macro
  arguments: (_ (simple_symbol) @name @definition.declaration)
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
(_ . method: (identifier) @_macro
  arguments: (_ . (simple_symbol) @name . (lambda))
  (#eq? @_macro "scope")) @definition.method

(comment) @comment

(_ . method: (identifier) @_loader
  arguments: (_ (_ . (string_content) @import .) .)
  (#any-of? @_loader "require" "require_relative" "require_dependency" "load" "autoload"))

(call method: (identifier) @call
  (#not-match? @call "^(require(_relative)?|include|extend|prepend|attr_\\w+|private|protected|describe|context|it|test)$"))

(superclass [(constant) (scope_resolution)] @base)
(body_statement
  (_ . method: (identifier) @_mixer
    arguments: (_ [(constant) (scope_resolution)] @base))
  (#any-of? @_mixer "include" "extend" "prepend"))

; RSpec and minitest
(call method: (identifier) @_group
  arguments: (_ . [(string) (constant) (scope_resolution) (simple_symbol)] @name)
  block: (_)
  (#any-of? @_group "describe" "context" "feature" "shared_examples" "shared_examples_for" "shared_context")) @definition.suite
(_ . method: (identifier) @_example
  arguments: (_ . (string) @name)
  block: (_)
  (#any-of? @_example "it" "specify" "scenario" "test" "should")) @definition.test
(method name: (identifier) @test !parameters (#match? @test "^test_"))

(_ . object: (constant) @_mapping . (_ . (string_content) @env .) (#eq? @_mapping "ENV"))
(_ . receiver: (constant) @_mapping method: (identifier) @_reader
  arguments: (_ . (_ . (string_content) @env .))
  (#eq? @_mapping "ENV")
  (#any-of? @_reader "fetch" "key?" "has_key?" "include?"))

; Active Record's models and migrations
(assignment left: (call) @_setting right: [(_ . (string_content) @table .) (simple_symbol) @table]
  (#eq? @_setting "self.table_name"))
(_ . method: (identifier) @_migration
  arguments: (_ . [(_ . (string_content) @table .) (simple_symbol) @table])
  (#any-of? @_migration "create_table" "change_table" "drop_table" "add_column" "remove_column" "add_index"))

; A test's `get "/x"` reads like a route, so a route needs a place or a target that only routes have.
; Sinatra: with a block, at the top of a file or of a class
(program
  (_ . method: (identifier) @route.method arguments: (_ . (string) @route.path) block: (_))
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options"))
(class
  body: (_
    (_ . method: (identifier) @route.method arguments: (_ . (string) @route.path) block: (_)))
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options"))

; Rails: directly inside a block of the router
(_ method: (_) @_router
  block: (_
    body: (_
      (_ . method: (identifier) @_verb @route.method
        arguments: (_ . [(string) (simple_symbol)] @route.path))))
  (#any-of? @_router "draw" "namespace" "scope" "constraints" "controller" "resources" "resource" "member" "collection")
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "match" "resources" "resource"))

; Rails: with a "controller#action"
(_ . method: (identifier) @route.method
  arguments: [
    (_ . [(string) (simple_symbol)] @route.path (_ value: (string) @route.handler))
    (_ . (_ key: (string) @route.path value: (string) @route.handler))]
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "options" "match")
  (#match? @route.handler "^.[a-z_0-9/]+#\\w+.$"))
(_ . method: (identifier) @route.method
  arguments: (_ . [(string) @route.handler (_ value: (string) @route.handler)])
  (#eq? @route.method "root")
  (#match? @route.handler "^.[a-z_0-9/]+#\\w+.$"))
(_ . method: (identifier) @_verb
  arguments: (_
    . [(string) @route.path (_ key: (string) @route.path)]
    (_ key: (_) @_option value: (_) @route.method))
  (#eq? @_verb "match")
  (#any-of? @_option "via" ":via"))
