template:
  id: campaign_event
  version: "1"
  description: What befell an army during a campaign.

log:
  time: occurred_at
  properties:
    - {name: campaign_id, type: ref, required: true}
    - {name: event_type, type: string, required: true, description: "Such as army_moved, battle or reinforcement."}
    - {name: occurred_at, type: time_ref, required: true}
    - {name: faction_id, type: ref}
    - {name: opponent_id, type: ref}
    - {name: location_id, type: ref}
    - {name: from_location_id, type: ref}
    - {name: army_size, type: int, description: "The army's size; for a reinforcement, how many arrive."}
    - {name: casualties, type: int}
    - {name: reinforcements, type: int, description: "How many arrive, on an event of another type."}
    - {name: outcome, type: string}
    - {name: notes, type: text}

---
tools:
  - name: campaign_strength
    description: A faction's strength in a campaign at a time, worked out from the campaign's events.
    params: [{name: campaign_code, required: true}, {name: faction, required: true}, as_of]
    keywords: [strength, troops, soldiers, casualties]
    query:
      from: campaign_event
      where: {campaign_id: $campaign_code, faction_id: $faction, occurred_at: {until: $as_of}}
      rows: false
      totals:
        initial_strength: {first: army_size, where: {event_type: {not: &fresh [reinforcement, reinforcements, reinforced]}}}
        casualties_total: {sum: casualties}
        _arrived: {sum: army_size, where: {event_type: *fresh, reinforcements: {exists: false}}}
        _joined: {sum: reinforcements}
        current_position: {last: location_id}
      lists:
        recent_battles:
          where: {event_type: [battle, siege]}
          sort: -occurred_at
          limit: 10
          select: {name: [name, location_id], outcome: outcome, date: occurred_at, casualties: casualties}
      compute:
        campaign: campaign_code
        faction: faction
        as_of: as_of
        reinforcements_received: _arrived + _joined
        current_strength: initial_strength - casualties_total + reinforcements_received

  - name: campaign_battles
    description: The battles and sieges of a campaign, in order.
    params: [{name: campaign_code, required: true}]
    query:
      from: campaign_event
      where: {campaign_id: $campaign_code, event_type: [battle, siege]}
      rows: battles

  - name: campaign_movements
    description: Where the armies of a campaign have marched, in order.
    params: [{name: campaign_code, required: true}, faction]
    query:
      from: campaign_event
      where: {campaign_id: $campaign_code, event_type: army_moved, faction_id: $faction}
      rows: movements

  - name: log_battle
    description: Record a battle of a campaign. It is dated now, unless battle_data has occurred_at.
    params: [campaign_code, {name: battle_data, required: true}]
    write: {to: campaign_event, set: {campaign_id: $campaign_code, event_type: battle}, with: $battle_data}

  - name: log_movement
    description: Record that an army has marched. It is dated now, unless occurred_at is given.
    params: [campaign_code, {name: faction, required: true}, from, {name: to, required: true}, army_size, occurred_at]
    write:
      to: campaign_event
      set:
        campaign_id: $campaign_code
        event_type: army_moved
        faction_id: $faction
        from_location_id: $from
        location_id: $to

rules:
  - id: campaign-status-matches-end-date
    check: 'status == "concluded" ? ended_at != null : ended_at == null || status == "truce"'
    message: Its status and its end date disagree. A concluded campaign has ended_at, and one that goes on has none.

  - id: battle-belongs-to-active-campaign
    check: 'INCLUDES_BATTLE.all(battle, status != "planned" && battle.existed != false)'
    message: It includes a battle that was fought while it was not under way. Correct its status or the dates.
