; Nearly everything is a call, and the name that is called says what it is.

(call target: (identifier) @_macro (arguments . (alias) @name) (#any-of? @_macro "defmodule" "defprotocol")) @definition.module
(call
  target: (identifier) @_macro (arguments . (alias) @name)
  (do_block (unary_operator operand: (_ target: (identifier) @_attribute (arguments [(string . (quoted_content) @doc) (sigil (quoted_content) @doc)]))))
  (#any-of? @_macro "defmodule" "defprotocol")
  (#eq? @_attribute "moduledoc")) @definition.module
(call
  target: (identifier) @_macro (arguments . (alias) (keywords (pair value: (alias) @name)))
  (#eq? @_macro "defimpl")) @definition.impl

(call
  target: (identifier) @_macro
  (arguments
    . [(identifier) @name
       (call target: (identifier) @name (arguments) @parameters)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @parameters)] operator: "when")])
  (#any-of? @_macro "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @definition.function

(unary_operator
  operand: (call target: (identifier) @_attribute
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))
  (#any-of? @_attribute "type" "typep" "opaque")) @definition.type
(unary_operator
  operand: (call target: (identifier) @_attribute
    (arguments (binary_operator left: (call target: (identifier) @name (arguments) @parameters) operator: "::" right: (_) @returns)))
  (#any-of? @_attribute "callback" "macrocallback")) @definition.declaration
(unary_operator
  operator: "@" operand: (call target: (identifier) @name)
  (#not-match? @name "^((module|type|short)?doc|spec|typep?|opaque|(macro)?callback|optional_callbacks|impl|behaviour|derive|enforce_keys|deprecated|compile|dialyzer|(module|describe)?tag|(before|after)_compile|external_resource)$")) @definition.variable

(comment) @comment
((unary_operator operand: (call target: (identifier) @_attribute)) @comment (#any-of? @_attribute "doc" "typedoc"))
((unary_operator operand: (call target: (identifier) @_attribute)) @attribute (#any-of? @_attribute "spec" "impl" "deprecated" "tag"))

(call
  target: (identifier) @_macro (arguments . [(alias) @import (dot right: (tuple)) @import])
  (#any-of? @_macro "alias" "import" "require" "use"))
(call target: (identifier) @_attribute (arguments . (alias) @base) (#any-of? @_attribute "behaviour" "defimpl"))

; The head of a function, a type and an attribute parse as calls too, so a bare call counts only
; as a statement, as the right side of an operator, or as a keyword's value.
(call target: (dot left: [(alias) (atom)] right: (identifier) @call (#not-eq? @call "t")))
([(do_block (call target: (identifier) @call))
  (else_block (call target: (identifier) @call))
  (body (call target: (identifier) @call))
  (tuple (call target: (identifier) @call))
  (pair value: (call target: (identifier) @call))
  (binary_operator operator: ["=" "|>" "<-" "++" "<>"] right: (call target: (identifier) @call))
  (binary_operator operator: "|>" right: (identifier) @call)]
  (#not-match? @call "^(def\\w*|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote\\w*|describe|test)$"))

; ExUnit
(call target: (identifier) @_runner (arguments . (string) @name) (do_block) (#eq? @_runner "describe")) @definition.suite
(call target: (identifier) @_runner (arguments . (string) @name) (do_block) (#any-of? @_runner "test" "property")) @definition.test

(call target: (dot) @_reader (arguments . (string) @env) (#match? @_reader "^System\\.(get_env|fetch_env!?)$"))

; Ecto
(call target: (identifier) @_mapper (arguments . [(string) (atom)] @table) (#any-of? @_mapper "schema" "table"))

; Phoenix and Plug
(call
  target: (identifier) @route.method (arguments . (string) @route.path . (alias) @route.handler)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options" "resources"))
(call
  target: (identifier) @route.method (arguments . (string) @route.path .) (do_block)
  (#any-of? @route.method "get" "post" "put" "patch" "delete" "head" "options"))
(call target: (identifier) @_scope (arguments . (string) @route.prefix) (do_block) @route.group (#eq? @_scope "scope"))
