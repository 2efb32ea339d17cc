(document (pair . (_) @name) @definition.key)
(table . [(bare_key) (quoted_key) (dotted_key)] @name) @definition.key
(table_array_element . [(bare_key) (quoted_key) (dotted_key)] @name) @definition.key

(document (pair (inline_table (pair . (_) @member))))
(table (pair . (_) @member))
(table_array_element (pair . (_) @member))

(comment) @comment
