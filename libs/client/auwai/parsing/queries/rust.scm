; Each kind of expression that a pattern names with children is slow to compile. So below the root,
; fields tell the kind: `(_ function: …)` is a call, `(_ field: …)` a member, `(_ name: …)` a path.

(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.function
(function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.declaration

[(struct_item name: (_) @name) (union_item name: (_) @name)] @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(mod_item name: (_) @name body: (_)) @definition.module
(macro_definition name: (_) @name) @definition.macro

(impl_item type: (_) @name) @definition.impl
(impl_item
  type: [(_ name: (_) @name)
         (generic_type type: [(type_identifier) @name (_ name: (_) @name)])
         (reference_type type: [(type_identifier) @name (generic_type type: (_) @name)])
         (dynamic_type trait: (type_identifier) @name)]) @definition.impl

(source_file (type_item name: (_) @name) @definition.type)
(mod_item body: (declaration_list (type_item name: (_) @name) @definition.type))
(associated_type name: (_) @name) @definition.type
(source_file [(const_item name: (_) @name) (static_item name: (_) @name)] @definition.variable
  (#not-eq? @name "_"))
(declaration_list [(const_item name: (_) @name) (static_item name: (_) @name)] @definition.variable
  (#not-eq? @name "_"))

; What a macro such as `cfg_if!` wraps is not parsed, but an item's heading can be told by its keyword.
(source_file
  (macro_invocation
    (token_tree ["fn" "struct" "enum" "trait"] . (identifier) @name @definition.declaration)))
(declaration_list
  (macro_invocation
    (token_tree ["fn" "struct" "enum" "trait"] . (identifier) @name @definition.declaration)))

[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
(attribute_item
  (attribute . [(identifier) @test (_ name: (_) @test)])
  (#any-of? @test "test" "rstest" "test_case" "bench" "wasm_bindgen_test"))

(use_declaration
  argument: [(identifier) @import
             (scoped_identifier) @import
             (use_as_clause path: (_) @import)
             (use_wildcard (_) @import)
             (scoped_use_list path: [(identifier) (scoped_identifier) (super)] @import)
             (scoped_use_list
               path: (crate)
               list: (use_list [(identifier) @import (scoped_identifier) @import (scoped_use_list path: (_) @import)]))])
(extern_crate_declaration name: (_) @import)
(mod_item name: (_) @import !body)

(call_expression
  function: [(identifier) @call
             (_ name: (_) @call)
             (_ field: (field_identifier) @call)]
  (#not-match? @call "^(Some|Ok|Err|unwrap|expect|clone|into|to_string|to_owned)$"))
(generic_function function: [(identifier) @call (_ name: (_) @call) (_ field: (_) @call)])
(struct_expression name: [(type_identifier) @call (_ name: (_) @call)]
  (#not-eq? @call "Self"))
(macro_invocation macro: [(identifier) @call (_ name: (_) @call)]
  (#not-match? @call "^((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format|vec|matches|env|cfg\\w*)$"))
; Among a macro's tokens, `f(x)` cannot be told from `f, (x)`.

(impl_item
  "!"? @_negation
  trait: [(type_identifier) @base (scoped_type_identifier) @base (generic_type type: (_) @base)]
  (#not-eq? @_negation "!"))
(trait_item bounds: (trait_bounds [(type_identifier) @base (scoped_type_identifier) @base (generic_type type: (_) @base)]))

(call_expression
  function: (scoped_identifier) @_reader
  arguments: (_ . (string_literal) @env .)
  (#match? @_reader "(^|::)(env|dotenvy?)::var(_os)?$"))
(macro_invocation macro: (identifier) @_reader (token_tree . (string_literal) @env)
  (#any-of? @_reader "env" "option_env"))

; Diesel and SeaORM
(attribute
  (identifier) @_mapper
  arguments: (token_tree (identifier) @_key . [(string_literal) (identifier)] @table)
  (#any-of? @_mapper "diesel" "sea_orm")
  (#eq? @_key "table_name")
  (#not-eq? @table "schema"))
(macro_invocation
  macro: [(identifier) (scoped_identifier)] @_mapper
  (token_tree . (identifier) @table . (token_tree))
  (#any-of? @_mapper "table" "diesel::table"))

; Actix and Rocket: #[get("/x")] and #[route("/x", method = "GET")]
(attribute
  [(identifier) @route.method (_ name: (_) @route.method)]
  arguments: (token_tree . (string_literal) @route.path)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options" "route"))
(attribute
  (identifier) @_attribute
  arguments: (token_tree (identifier) @_key . (string_literal) @route.method)
  (#eq? @_attribute "route")
  (#eq? @_key "method"))

; Axum: .route("/x", get(a)), and chains such as get(a).post(b) and get(a).layer(…)
(call_expression
  function: (_ field: (_) @_route)
  arguments: (_
    . (string_literal) @route.path
    . (_
      function: [(identifier) @route.method (_ name: (_) @route.method)]
      arguments: (_ [(identifier) (scoped_identifier)]? @route.handler)))
  (#eq? @_route "route")
  (#match? @route.method "^(get|post|put|patch|delete|head|options|any)(_service)?$"))
(call_expression
  function: (_ field: (_) @_route)
  arguments: (_
    . (string_literal) @route.path
    . (_ function: (_
      value: (_
        function: [(identifier) @route.method
                   (_ name: (_) @route.method)
                   (_
                     value: (_
                       function: [(identifier) @route.method
                                  (_ name: (_) @route.method)
                                  (_
                                    value: (_ function: (identifier) @route.method)
                                    field: (_) @route.method)])
                     field: (_) @route.method)])
      field: (_) @route.method)))
  (#eq? @_route "route")
  (#match? @route.method "^(get|post|put|patch|delete|head|options|any|to|(route_)?layer)(_service)?$"))

; Actix: .route("/x", web::get().to(a)) and web::resource("/x")
(call_expression
  function: (_ field: (_) @_route)
  arguments: (_
    . (string_literal) @route.path
    . (_
      function: (_ field: (_) @_to)
      arguments: (_ [(identifier) (scoped_identifier)] @route.handler)))
  (#eq? @_route "route")
  (#eq? @_to "to"))
(call_expression function: (scoped_identifier) @_function arguments: (_ . (string_literal) @route.path .)
  (#eq? @_function "web::resource"))
