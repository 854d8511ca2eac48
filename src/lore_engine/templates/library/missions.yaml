rules:
  - id: payout-must-be-positive
    check: payout_gp == null || payout_gp > 0
    message: Its payout must be more than nothing.

  - id: completed-missions-have-completed-at
    check: status != "completed" || completed_at != null
    message: It is completed, and does not say when. Add completed_at.
