(document
  (block_node
    (block_mapping
      (block_mapping_pair
        key: (flow_node [(plain_scalar) (single_quote_scalar) (double_quote_scalar)] @name)) @definition.key)))

(document
  (block_node
    (block_mapping
      (block_mapping_pair
        value: (_ (_ (_ key: (flow_node [(plain_scalar) (single_quote_scalar) (double_quote_scalar)] @member))))))))

(comment) @comment
