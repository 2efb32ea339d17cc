; `_` stands for a node that its fields identify: each named parent costs milliseconds to compile.

(namespace_definition name: (_) @name body: (_)) @definition.module
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum

(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.function
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns body: (_)) @definition.method
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns !body) @definition.declaration

(const_element . (name) @name) @definition.variable
(_ . function: (name) @_function
  arguments: (_ . (_ (_ . (string_content) @name .)))
  (#eq? @_function "define")) @definition.variable

(const_declaration) @wrapper
(comment) @comment

(namespace_use_declaration [(namespace_name) @import (namespace_use_clause . (_) @import)])
; The last part of a path such as `__DIR__ . '/x.php'`
(require_expression [(_ (string_content) @import .) (_ (_ (string_content) @import .) .)])
(require_once_expression [(_ (string_content) @import .) (_ (_ (string_content) @import .) .)])
(include_expression [(_ (string_content) @import .) (_ (_ (string_content) @import .) .)])
(include_once_expression [(_ (string_content) @import .) (_ (_ (string_content) @import .) .)])

(function_call_expression function: [(name) @call (qualified_name (name) @call)])
(member_call_expression name: (name) @call)
(nullsafe_member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression [(name) @call (qualified_name (name) @call)])

(base_clause [(name) @base (qualified_name (name) @base)])
(class_interface_clause [(name) @base (qualified_name (name) @base)])
(use_declaration [(name) @base (qualified_name (name) @base)])

; PHPUnit and Pest
(method_declaration name: (name) @test (#match? @test "^test(_|[A-Z0-9]|$)"))
(attribute (name) @test (#eq? @test "Test"))
((comment) @test (#match? @test "\\s@test\\s"))
(_ . function: (name) @_function
  arguments: (_ . (_ [(string) (encapsed_string)] @name) . (_ [(anonymous_function) (arrow_function)]))
  (#any-of? @_function "it" "test")) @definition.test
(_ . function: (name) @_function
  arguments: (_ . (_ [(string) (encapsed_string)] @name) . (_ (anonymous_function)))
  (#eq? @_function "describe")) @definition.suite

(function_call_expression function: (_) @_reader
  arguments: (_ . (_ (_ . (string_content) @env .)))
  (#any-of? @_reader "getenv" "\\getenv" "env"))
(subscript_expression . (variable_name) @_mapping . (_ . (string_content) @env .) (#eq? @_mapping "$_ENV"))

; Eloquent's models and migrations, and Doctrine
(property_element name: (_) @_property default_value: (_ . (string_content) @table .) (#eq? @_property "$table"))
(_ . scope: (name) @_facade name: (name) @_method
  arguments: (_ . (_ (_ . (string_content) @table .)))
  (#any-of? @_facade "DB" "Schema")
  (#any-of? @_method "table" "create"))
(attribute . (_) @_attribute parameters: (_ . (_ (_ . (string_content) @table .)) @_argument)
  (#any-of? @_attribute "Table" "ORM\\Table")
  (#match? @_argument "^(name\\b|[\"'])"))

; Symfony
(class_declaration
  attributes: (attribute_list (attribute_group
    (attribute (name) @_attribute parameters: (_ . (_ [(string) (encapsed_string)] @route.prefix) @_argument))))
  (#eq? @_attribute "Route")
  (#match? @_argument "^(path\\b|[\"'])"))
(method_declaration
  attributes: (attribute_list (attribute_group
    (attribute (name) @_attribute parameters: (_ (_ [(string) (encapsed_string)] @route.path) @_argument))))
  (#eq? @_attribute "Route")
  (#match? @_argument "^(path\\b|[\"'])"))
(method_declaration
  attributes: (attribute_list (attribute_group
    (attribute (name) @_attribute parameters: (_ (_ name: (name) @_keyword (_) @route.method)))))
  (#eq? @_attribute "Route")
  (#eq? @_keyword "methods"))

; Laravel
(_ . scope: (name) @_facade name: (name) @route.method
  arguments: (_ . (_ [(string) (encapsed_string)] @route.path))
  (#eq? @_facade "Route")
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "options" "any" "view" "resource" "apiResource"))
(_ . scope: (name) @_facade name: (name) @_method
  arguments: (_ . (_ [(string) (encapsed_string)] @route.path) . (argument) @route.handler)
  (#eq? @_facade "Route")
  (#any-of? @_method "get" "post" "put" "patch" "delete" "options" "any" "resource" "apiResource")
  (#match? @route.handler "^([\\w\\\\]+::class|\\[[\\w\\\\]+::class, *.\\w+.\\]|.[\\w\\\\]+@\\w+.)$"))
(_ . scope: (name) @_facade name: (name) @_method
  arguments: (_ . (argument) @route.method . (_ [(string) (encapsed_string)] @route.path))
  (#eq? @_facade "Route")
  (#eq? @_method "match"))

; Slim, Lumen and Laravel's chains. Unlike a client's request, a route has a handler.
(_ . object: (_) @_router name: (name) @route.method
  arguments: (_ . (_ [(string) (encapsed_string)] @route.path) . (_ [(anonymous_function) (arrow_function)]))
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "options" "any")
  (#match? @_router "^(Route::|[$](this|(this->)?(app|group|router|routes?))$)"))
(_ . object: (_) @_router name: (name) @route.method
  arguments: (_ . (_ [(string) (encapsed_string)] @route.path) . (argument) @route.handler)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "options" "any")
  (#match? @_router "^(Route::|[$](this|(this->)?(app|group|router|routes?))$)")
  (#match? @route.handler "^([\\w\\\\]+::class( *[.] *.:\\w+.)?|\\[[\\w\\\\]+::class, *.\\w+.\\]|.[\\\\A-Z][\\w\\\\]+[:@]\\w+.)$"))
