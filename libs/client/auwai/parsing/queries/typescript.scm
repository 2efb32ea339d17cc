(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.variable))

[(function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (generator_function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
] @definition.function

(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.declaration

(class_body
  [(_ name: (_) @name parameters: (_) @parameters return_type: (_)? @returns body: (_)) @definition.method
   (_ name: (_) @name parameters: (_) @parameters return_type: (_)? @returns !body) @definition.declaration
   (_ name: (_) @name value: (_ parameters: (_) @parameters return_type: (_)? @returns)) @definition.method])
(interface_body
  (_ name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.declaration)
(object (_ name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @definition.method)

(variable_declarator
  name: (identifier) @name
  value: [(_ parameters: (_) @parameters return_type: (_)? @returns) (_ parameter: (_) @parameters)]
) @definition.function

(export_statement
  "default" @name
  value: (_ parameters: (_) @parameters)) @definition.function

(variable_declarator
  value: (_
    (pair key: (property_identifier) @name value: (_ parameters: (_) @parameters))
    @definition.method))

(abstract_class_declaration name: (_) @name (class_heritage)? @parameters) @definition.class
(interface_declaration name: (_) @name (extends_type_clause)? @parameters) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
[(internal_module name: (_) @name) (module name: (_) @name)] @definition.module

(ambient_declaration) @wrapper
(class_body (decorator) @attribute)

(import_require_clause source: (string) @import)

(extends_clause value: [(identifier) (_ object: (identifier) ".")] @base)
(implements_clause [(type_identifier) @base (nested_type_identifier) @base (generic_type name: (_) @base)])
(extends_type_clause [(type_identifier) @base (nested_type_identifier) @base (generic_type name: (_) @base)])
