[(function_declaration parameters: (_) @parameters)
 (function_expression parameters: (_) @parameters)
 (method_definition parameters: (_) @parameters)] @scope.function
(arrow_function parameters: (_) @parameters) @scope.lambda
(formal_parameters (identifier) @bind)
(class_heritage (_) @base)
(field_definition property: (_) @bind value: (_)? @value)
