(function_definition name: (word) @name) @definition.function

; Every variable of a script is global, so only those written as constants count.
(program (variable_assignment name: (variable_name) @name) @definition.variable
  (#match? @name "^[A-Z][A-Z0-9_]*$"))
(program (declaration_command (variable_assignment name: (variable_name) @name) @definition.variable))

(comment) @comment

; The last part of a path such as "$ROOT/lib.sh"
(command name: (command_name) @_command
  . argument: [
    (word) @import
    (raw_string) @import
    (string (string_content) @import .)
    (concatenation (word) @import .)]
  (#any-of? @_command "source" "." "load"))

(command_name (word) @call
  (#match? @call "^[\\w./][\\w./:+-]*$")
  (#not-match? @call "^([.]|source|echo|printf|cd|set|shift|exit|return|break|continue|true|false|test|read)$"))

; shUnit2 and Bats
(function_definition name: (word) @test (#match? @test "^test[_A-Z]"))
(command name: (command_name) @_command . argument: [(string) (raw_string)] @name
  (#eq? @_command "@test")) @definition.test

; A plain $NAME may as well be the script's own. One with a default or a check comes from outside.
(expansion (variable_name) @env . operator: [":-" "-" ":=" "=" ":?" "?"]
  (#match? @env "^[A-Z][A-Z0-9_]+$")
  (#not-match? @env "^(BASH_.*|COMPREPLY|REPLY|OPTARG|IFS)$"))
(command name: (command_name) @_command . argument: (word) @env
  (#eq? @_command "printenv")
  (#match? @env "^\\w+$"))
