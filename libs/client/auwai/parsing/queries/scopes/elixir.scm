; A bare name is a variable unless it is called, piped into or captured, so variables need no scopes.
(alias) @ref @dotted
(call target: (identifier) @ref)
(binary_operator operator: "|>" right: (identifier) @ref)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @ref operator: "/"))
((identifier) @self (#eq? @self "__MODULE__"))
(unary_operator operator: "@" operand: (call target: (identifier) @label))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute
    (arguments (binary_operator left: [(call target: (identifier) @label) (binary_operator left: (call target: (identifier) @label))])))
  (#any-of? @_attribute "spec" "type" "typep" "opaque" "callback" "macrocallback"))

(call target: (identifier) @_macro (arguments . (alias) @name @dotted) (#any-of? @_macro "defmodule" "defprotocol")) @scope.class
(call target: (identifier) @_macro (#eq? @_macro "defimpl")) @scope.class
(call
  target: (identifier) @_macro
  (arguments
    . [(identifier) @name
       (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (#any-of? @_macro "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @scope.function

(dot left: (_) @object right: (identifier) @property) @member
(call target: (_) @callee) @call
(atom) @literal

(call target: (identifier) @_macro (arguments . (alias) @alias @dotted @value .) (#eq? @_macro "alias"))
(call target: (identifier) @_macro (arguments . (dot left: (_) @value right: (tuple (alias) @alias @taken))) (#eq? @_macro "alias"))
(call
  target: (identifier) @_macro (arguments . (_) @value (keywords (pair key: (_) @_key value: (alias) @alias)))
  (#any-of? @_macro "alias" "require")
  (#match? @_key "^as:"))
(call target: (identifier) @_macro (arguments . (alias) @path) (#eq? @_macro "import")) @wildcard
