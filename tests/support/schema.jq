# The keywords of $schema[0], a JSON Schema, that the input breaks. Knows those that T4's uses.
def broken($rule):
  . as $value
  | (select($rule.type and ([$rule.type] | flatten | index($value | type) | not)) | "type"),
    (select($rule.enum and ($rule.enum | index($value) | not)) | "enum"),
    (select($rule.pattern and (test($rule.pattern) | not)) | "pattern"),
    (objects | select(($rule.required // []) - keys != []) | "required"),
    (objects | to_entries[] | $rule.properties[.key] as $inner | select($inner) | .value | broken($inner)),
    (arrays | select($rule.items) | .[] | broken($rule.items));
[broken($schema[0])] | unique
