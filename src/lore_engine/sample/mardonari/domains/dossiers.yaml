template: secret_knowledge
instances:
  - name: The Damp Folder
    secret: The Company has bought every fish that it ever landed.
    method: A clerk followed a cod from the market to the harbour, and back.
    target_identity: saltwake_company
    relations: [{type: KEPT_BY, to: crimson_hand}]
  - name: The Thin Folder
    secret: The Guild lost the original of the Vyr loan, and has been guessing the interest ever since.
    method: Somebody read the ledger while stealing it.
    target_identity: merchants_guild
    relations: [{type: KEPT_BY, to: crimson_hand}]
