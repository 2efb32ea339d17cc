[(identifier) (constant) (instance_variable)] @ref
(self) @self

[(method name: (_) @name) (singleton_method name: (_) @name)] @scope.function
(setter (identifier) @label)
[(block) (do_block)] @scope.lambda
[(class name: [(constant) @name (_ name: (_) @name)]) (module name: [(constant) @name (_ name: (_) @name)])] @scope.class
(superclass (_) @base)
(_ . method: (identifier) @_mixer arguments: (_ [(constant) (scope_resolution)] @base)
  (#any-of? @_mixer "include" "extend" "prepend"))
(_ . method: (identifier) @_macro arguments: (_ (simple_symbol) @name)
  (#any-of? @_macro "attr_reader" "attr_accessor" "scope"))
(_ . method: (identifier) @_macro arguments: (_ (simple_symbol) @name @setter)
  (#any-of? @_macro "attr_writer" "attr_accessor"))

(_ receiver: (_) @object method: (identifier) @property @callee) @call
(_ . method: (identifier) @callee) @call
(_ receiver: (self) @option method: (identifier) @_class (#eq? @_class "class")) @either
(_ receiver: (_) @callee method: (identifier) @_new (#eq? @_new "new")) @call
[(assignment left: (_ receiver: (_) @object method: (_) @property @setter))
 (operator_assignment left: (_ receiver: (_) @object method: (_) @property @setter))]
(scope_resolution scope: (_) @object name: (_) @property) @member
[(string) (integer) (array) (hash) (nil)] @literal

(assignment left: [(identifier) (constant)] @bind right: (_) @value)
(operator_assignment left: (identifier) @bind)
(assignment left: (instance_variable) @field right: (_) @value)
[(method_parameters [(identifier) @bind (_ name: (identifier) @bind)])
 (block_parameters [(identifier) @bind (_ name: (identifier) @bind)])
 (lambda_parameters (identifier) @bind) (left_assignment_list (identifier) @bind)
 (exception_variable (identifier) @bind)]
