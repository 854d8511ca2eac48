template:
  id: TEMPLATE_ID
  version: "1"
  description: Say here what one NOUN is. An LLM chooses its tools by this.

entity:
  temporal: true  # each runs from started_at to ended_at
  properties:
    # Types: string, text, int, float, bool, enum, time_ref, ref, and list<string> and so on.
    - {name: code, type: string, required: true, unique: true}
    - {name: status, type: enum, values: [open, closed], default: open}
    - {name: worth, type: int}
    - {name: summary, type: text}

relations:
  - {name: INVOLVES, to_type: [Person, Faction], cardinality: many}

# These names are enough. A tool can also be spelled out, with a `query`.
tools: [list_PLURAL, get_NOUN, add_NOUN, open_PLURAL]

rules:
  - {id: NOUN-worth-not-negative, check: worth == null || worth >= 0, message: Its worth cannot be negative.}

# Instances go in any other folder of the world:
#
#   template: TEMPLATE_ID
#   instances:
#     - {code: A-1, name: The First, worth: 10, relations: [{type: INVOLVES, to: Someone}]}
