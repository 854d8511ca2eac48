# A log: many small dated rows. Its template comes with Lore Engine.
template: campaign_event
events:
  - {campaign_id: VC-001, faction_id: house_vyr, event_type: army_moved, occurred_at: 3rd_age.year_380.month_2,
     location_id: thornwall_keep, army_size: 5000}
  - {campaign_id: VC-001, faction_id: crimson_pact, event_type: army_moved, occurred_at: 3rd_age.year_380.month_3,
     location_id: black_spire_pass, army_size: 4000}
  - {campaign_id: VC-001, faction_id: house_vyr, event_type: battle, name: Battle of Black Spire, occurred_at: 3rd_age.year_380.month_4,
     location_id: black_spire_pass, casualties: 800, outcome: victory}
  - {campaign_id: VC-001, faction_id: crimson_pact, event_type: battle, name: Battle of Black Spire, occurred_at: 3rd_age.year_380.month_4,
     location_id: black_spire_pass, casualties: 1500, outcome: loss}
  - {campaign_id: VC-001, faction_id: crimson_pact, event_type: reinforcement, occurred_at: 3rd_age.year_381.month_5,
     army_size: 900, notes: Mostly cousins.}
  - {campaign_id: VC-001, faction_id: house_vyr, event_type: siege, name: Siege of Frosthollow, occurred_at: 3rd_age.year_382.month_2,
     location_id: frosthollow, casualties: 1300, outcome: loss}
  - {campaign_id: VC-001, faction_id: crimson_pact, event_type: siege, name: Siege of Frosthollow, occurred_at: 3rd_age.year_382.month_2,
     location_id: frosthollow, casualties: 200, outcome: victory}
  - {campaign_id: VC-001, faction_id: house_vyr, event_type: battle, name: The Short Cut, occurred_at: 3rd_age.year_384.month_9,
     location_id: glass_fens, casualties: 500, outcome: loss, notes: No enemy was present.}
  - {campaign_id: VC-001, faction_id: house_vyr, event_type: army_moved, occurred_at: 3rd_age.year_386.month_3,
     location_id: mardsville, notes: To ask the Guild for an extension.}
