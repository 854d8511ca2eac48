# An event runs from `started_at` to `ended_at`. Both ends count, as precisely as they are written.
entities:
  - id: salt_bargain
    type: Treaty
    name: The Salt Bargain
    started_at: 100 SA
    ended_at: 100 SA
    summary: The guild put up the money and the Vyrs put up the swords. Neither has found a way out of it since.
    relations:
      - {type: OCCURS_IN, to: Mardsville}
      - {type: SIGNED_BY, to: theron}
      - {type: SIGNED_BY, to: odo_pell}
      - {type: CAUSED, to: evening_crowning}

  - id: evening_crowning
    type: Event
    name: The Evening Crowning
    started_at: 21st of Highsun, 120 SA
    ended_at: 21st of Highsun, 120 SA
    summary: Maric Vyr took the throne at sunset, having waited all day for House Sarn to arrive and kneel.
    relations:
      - {type: OCCURS_IN, to: Highcrown}
      - {type: HAD_PARTICIPANT, to: maric}

  - id: lantern_walk
    type: Quest
    name: The Lantern Walk
    started_at: 280 SA
    ended_at: 281 SA
    summary: Brother Anselm carried a lamp into the lake to look for Aldric's drowned daughter. Elara paid for the oil.
    relations:
      - {type: OCCURS_IN, to: The Stillwater}
      - {type: HAD_PARTICIPANT, to: brother_anselm}

  - id: red_night
    type: Event
    name: The Red Night
    started_at: 2nd_age.year_340.month_12.day_30
    ended_at: 2nd_age.year_340.month_12.day_30
    summary: King Osric held a year's-end feast to make peace with House Sarn. By morning the royal line was extinct.
    relations:
      - {type: OCCURS_IN, to: Highcrown}
      - {type: HAD_PARTICIPANT, to: morcant_sarn}
      - {type: HAD_PARTICIPANT, to: osric}
      - {type: HAD_PARTICIPANT, to: brannoc}
      - {type: WITNESSED_BY, to: ysolde}
      - {type: CAUSED, to: war_of_the_empty_chair}

  - id: elk_war
    type: War
    name: The Elk War
    started_at: 339 SA
    ended_at: 344 SA
    summary: A Vyr huntsman shot the clans' sacred white elk. The king's army was still away in the north on the Red Night.
    relations:
      - {type: OCCURS_IN, to: Northern Reaches}
      - {type: FOUGHT_BY, to: house_vyr}
      - {type: FOUGHT_BY, to: rime_clans}
      - {type: WON_BY, to: rime_clans}

  - id: war_of_the_empty_chair
    type: War
    name: War of the Empty Chair
    started_at: 497 SA
    ended_at: 12 TA
    summary: Sixteen years to drive the Pact from Highcrown. It went on so long that the astronomers began a new age, in the hope that it would help.
    relations:
      - {type: OCCURS_IN, to: Valdorn}
      - {type: COMMANDED_BY, to: wren}
      - {type: FOUGHT_BY, to: house_vyr}
      - {type: FOUGHT_BY, to: crimson_pact}
      - {type: WON_BY, to: house_vyr}

  - id: thaw_accord
    type: Treaty
    name: The Thaw Accord
    started_at: 9 TA
    ended_at: 9 TA
    summary: Wren Raventhorne walked north leading a white elk calf, and came home with an army.
    relations:
      - {type: OCCURS_IN, to: Frosthollow}
      - {type: SIGNED_BY, to: wren}
      - {type: SIGNED_BY, to: rime_clans}

  - id: wedding_of_knives
    type: Festival
    name: The Wedding of Knives
    started_at: 14th of Applefall, 160 TA
    ended_at: 16th of Applefall, 160 TA
    summary: Vyr married Sarn, and the guests left their weapons at the door. The heap was melted down, and made a bell.
    relations:
      - {type: OCCURS_IN, to: Thornwall Keep}
      - {type: HAD_PARTICIPANT, to: sabine}
      - {type: HAD_PARTICIPANT, to: tobren_sarn}

  - id: great_burning
    type: Event
    name: The Great Burning
    started_at: 197 TA
    ended_at: 203 TA
    summary: Skarrow woke, counted his swords and made it one short. Seven harvests burned before anyone thought of asking a beekeeper.
    relations:
      - {type: OCCURS_IN, to: Valdorn}
      - {type: CAUSED_BY, to: skarrow}
      - {type: HAD_PARTICIPANT, to: piers}

  - id: battle_black_spire
    type: Battle
    name: Battle of Black Spire
    started_at: 3rd_age.year_380.month_4
    ended_at: 3rd_age.year_380.month_4
    summary: Five thousand Vyr soldiers attacked at dawn, with the sun blazing off the Spire into the Pact's eyes. Eight hundred did not come back.
    relations:
      - {type: OCCURS_IN, to: Black Spire Pass}
      - {type: COMMANDED_BY, to: aldric_younger}
      - {type: COMMANDED_BY, to: general_kael}
      - {type: FOUGHT_BY, to: house_vyr}
      - {type: FOUGHT_BY, to: crimson_pact}
      - {type: WON_BY, to: house_vyr}
      - {type: PRECEDED, to: siege_frosthollow}

  - id: siege_frosthollow
    type: Battle
    name: Siege of Frosthollow
    started_at: 3rd_age.year_382.month_2
    ended_at: 3rd_age.year_382.month_2
    summary: Kael lit fires against walls of ice, and waited. The younger Aldric gave up the town and his sword, standing in a foot of water.
    relations:
      - {type: OCCURS_IN, to: Frosthollow}
      - {type: COMMANDED_BY, to: aldric_younger}
      - {type: COMMANDED_BY, to: general_kael}
      - {type: FOUGHT_BY, to: house_vyr}
      - {type: FOUGHT_BY, to: rime_clans}
      - {type: FOUGHT_BY, to: crimson_pact}
      - {type: WON_BY, to: crimson_pact}
      - {type: LOST_BY, to: house_vyr}
