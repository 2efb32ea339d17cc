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

(decorated_definition) @wrapper
(comment) @comment

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import)
