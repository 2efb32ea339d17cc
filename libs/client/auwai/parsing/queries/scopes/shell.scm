; A function's name may also be an argument, as of `trap`.
[(word) (variable_name)] @ref

(function_definition name: (word) @name) @scope.function
(program [(variable_assignment name: (variable_name) @bind) (declaration_command (_ name: (variable_name) @bind))])
(declaration_command "local" [(variable_name) @bind (_ name: (variable_name) @bind)])

(command name: (_) @_command . argument: (_) @path (#any-of? @_command "source" ".")) @wildcard
