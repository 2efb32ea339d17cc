(identifier) @ref
(dotted_name (identifier) @label)
(keyword_argument name: (_) @label)
(type (string (string_content) @ref))

(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @returns) @scope.function
(lambda) @scope.lambda
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block
(class_definition name: (_) @name) @scope.class
(class_definition superclasses: (_ [(identifier) (attribute) (subscript)] @base))
(class_definition name: (_) @name superclasses: (_) @_bases (#match? @_bases "\\bProtocol\\b")) @scope.interface
(decorated_definition (decorator) @_decorator definition: (_ name: (_) @getter)
  (#match? @_decorator "property$"))
(return_statement (_) @return)

(attribute object: (_) @object attribute: (_) @property) @member
(call function: (_) @callee) @call
(call function: (identifier) @_function (#eq? @_function "super")) @super
(call function: (_) @_function arguments: (_ . (_) @option)
  (#match? @_function "^(\\w+\\.)?(cast|type|sorted|reversed|list|iter|copy|deepcopy)$")) @either
(subscript value: (_) @of) @element
(subscript value: (_) @of subscript: (_) @item .
  (#match? @of "(^|\\.)([A-Z]\\w*[a-z]\\w*|list|set|frozenset|dict|deque)$")) @generic
(generic_type (identifier) @of (type_parameter) @arguments) @generic
(subscript value: (_) @_wrapper subscript: (_) @option
  (#match? @_wrapper "(^|\\.)(Optional|Union|[Tt]ype|ClassVar|Final|Annotated|Awaitable)$")) @either
(generic_type (identifier) @_wrapper (type_parameter (_) @option)
  (#match? @_wrapper "^(Optional|Union|[Tt]ype|ClassVar|Final|Annotated|Awaitable)$")) @either
(type [(identifier) (attribute)] @_type (#match? @_type "(^|\\.)Self$")) @self
(binary_operator [(identifier) (attribute)] @self (#match? @self "(^|\\.)Self$"))
[(boolean_operator (_) @option) (union_type (_) @option)] @either
(binary_operator left: (_) @option "|" right: (_) @option) @either
(conditional_expression . (_) @option) @either
(conditional_expression (_) @option .) @either
[(string) (concatenated_string) (integer) (none) (true) (false) (dictionary) (set) (list)] @literal
(list . (_) @item) @literal
[(list_comprehension body: (_) @item) (set_comprehension body: (_) @item)] @literal
(dictionary_comprehension) @literal
[(tuple) (expression_list)] @tuple
(yield) @unknown
(type (string (string_content) @option) @either)

[(parameters (identifier) @bind) (lambda_parameters (identifier) @bind)]
(default_parameter name: (_) @bind) @after
(typed_parameter . (identifier) @bind type: (_) @type) @after
(typed_default_parameter name: (_) @bind type: (_) @type) @after
[(list_splat_pattern (identifier) @bind @rest) (dictionary_splat_pattern (identifier) @bind @rest)]
(parameters (identifier) @bind @value @self (#eq? @bind "self"))
(parameters . (identifier) @bind @value @self (#eq? @bind "cls"))
(assignment left: (identifier) @bind type: (_)? @type right: (_)? @value)
(assignment
  left: (attribute object: (identifier) @object attribute: (_) @field)
  type: (_)? @type
  right: (_)? @value
  (#eq? @object "self"))
[(pattern_list (identifier) @bind) (tuple_pattern (identifier) @bind) (list_pattern (identifier) @bind)]
(assignment left: (pattern_list (identifier) @bind) @unpacked right: (_) @value)
(named_expression name: (_) @bind @hoisted value: (_) @value)
(for_statement left: (identifier) @bind @each right: (_) @value)
(for_in_clause left: (identifier) @bind @each right: (_) @value)
(as_pattern alias: (_ (identifier) @bind))
; `with Type(…) as name` is taken to give the object itself, as it nearly always does.
(as_pattern . (call function: (_) @_type) @value alias: (_ (identifier) @bind)
  (#match? @_type "(^|\\.)[A-Z]\\w*$"))
(except_clause (as_pattern . (_) @value alias: (_ (identifier) @bind)))
(type_alias_statement left: (_ (identifier) @bind) right: (_) @value)

(import_statement name: (dotted_name . (_) @alias @path))
(import_statement name: (aliased_import name: (_) @path alias: (_) @alias))
(import_from_statement module_name: (_) @path name: (dotted_name) @alias @taken)
(import_from_statement module_name: (_) @path name: (aliased_import name: (_) @taken alias: (_) @alias))
(import_from_statement module_name: (_) @path (wildcard_import) @wildcard)
