; What JavaScript and TypeScript share. As in `../ecmascript.scm`, `(_ function: …)` is a call.

[(identifier) (shorthand_property_identifier)] @ref
(this) @self
(super) @super

[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @scope.function
[(function_expression) (generator_function)] @scope.function
(function_expression name: (_) @bind)
(arrow_function) @scope.lambda
(arrow_function parameter: (_) @bind @parameters) @scope.lambda
(arrow_function body: (expression) @return)
(method_definition name: (_) @name) @scope.function
(method_definition "get" name: (_) @getter)
(return_statement (_) @return)
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope.block
(class_declaration name: (_) @name) @scope.class
(class) @scope.class
(object) @scope.object
(class name: (_) @bind)

(member_expression object: (_) @object property: (_) @property) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call
(call_expression function: (_) @_loader arguments: (_ . (string) @path)
  (#any-of? @_loader "require" "import")) @import
(subscript_expression object: (_) @of) @element
[(ternary_expression consequence: (_) @option alternative: (_) @option)
 (binary_expression left: (_) @option ["||" "??"] right: (_) @option)
 (assignment_expression right: (_) @option)] @either
[(string) (template_string) (number) (regex) (null) (undefined) (true) (false) (array)] @literal
(array . (_) @item) @literal
(yield_expression) @unknown

(variable_declarator name: (identifier) @bind value: (_)? @value)
(variable_declaration (_ name: (identifier) @bind @hoisted))
(variable_declarator name: (identifier) @name value: [(arrow_function) @scope.lambda (function_expression) @scope.function (class) @scope.class])
[(shorthand_property_identifier_pattern) @bind
 (pair_pattern value: (identifier) @bind)
 (array_pattern (identifier) @bind)
 (rest_pattern (identifier) @bind @rest)
 (assignment_pattern left: (identifier) @bind)
 (catch_clause parameter: (identifier) @bind)]
(variable_declarator
  name: (_ [(shorthand_property_identifier_pattern) @bind @taken (pair_pattern key: (_) @taken value: (identifier) @bind)])
  value: (_) @value)
(variable_declarator name: (array_pattern (identifier) @bind) @unpacked value: (_) @value)
(for_in_statement kind: _ left: (identifier) @bind @each right: (_) @value)
(if_statement
  condition: (_ (binary_expression left: (identifier) @bind "instanceof" right: (_) @type))
  consequence: (statement_block) @in)
(pair key: (property_identifier) @bind value: (_) @value)
(object (shorthand_property_identifier) @alias @value)
(assignment_expression left: (_ object: (this) @object property: (_) @field) right: (_) @value)

; Members that are added to a prototype, or at the top level to any object
(assignment_expression
  left: (_ object: (_ object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: (_ parameters: (_)) @scope.function
  (#eq? @_prototype "prototype"))
(program
  (expression_statement
    (_
      left: (_ object: (identifier) @owner property: (_) @name)
      right: [(_ parameters: (_)) @scope.function (_ right: (_ parameters: (_)) @scope.function)]))
  (#not-match? @owner "^(module|exports)$"))
(program
  (expression_statement
    (_ right: (_ left: (_ object: (identifier) @owner property: (_) @name) right: (_ parameters: (_)) @scope.function)))
  (#not-match? @owner "^(module|exports)$"))

(import_statement (import_clause (identifier) @alias @default) source: (_) @path)
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @path)
(import_statement
  (import_clause (named_imports [(_ name: (_) @taken alias: (_) @alias) (_ name: (_) @alias @taken !alias)]))
  source: (_) @path)
(export_statement
  (export_clause [(_ name: (_) @taken alias: (_) @export) (_ name: (_) @export @taken !alias)])
  source: (_) @path)
(export_statement
  (export_clause [(_ name: (_) @original alias: (_) @export) (_ name: (_) @export @original !alias)])
  !source)
(export_statement (namespace_export (_) @export) source: (_) @path)
(export_statement
  declaration: [(_ name: (_) @export @original) (_ (variable_declarator name: (identifier) @export @original))])
(export_statement "*" @wildcard source: (_) @path)
(export_statement "default" @export [value: (_) @value declaration: (_ name: (_) @original)])
(assignment_expression left: (_ object: (_) @_module property: (_) @export) right: (_) @value
  (#match? @_module "^(module|exports|module\\.exports)$"))
