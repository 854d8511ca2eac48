# A faction exists from `founded` to `dissolved`. Alliances, wars and feuds are in alliances.csv.
entities:
  - id: house_vyr
    type: Faction
    name: House Vyr
    founded: 2nd_age.year_90
    motto: We keep the evening
    summary: Kings of Valdorn for two centuries, and its most dignified tenants ever since. The Raventhornes now carry its banner.
    relations:
      # reigns.csv says this too: claims that agree become one fact with two sources.
      - {type: RULED, to: crimson_throne, valid_from: 2nd_age.year_120, valid_until: 2nd_age.year_340}
      - {type: HEADQUARTERED_IN, to: Highcrown, valid_from: 120 SA, valid_until: 340 SA}
      - {type: HEADQUARTERED_IN, to: Thornwall Keep, valid_from: 361 SA}
      - {type: OWES, to: merchants_guild, valid_from: 100 SA}

  - id: merchants_guild
    type: Guild
    name: Merchants Guild
    aliases: [Merchant Guild]
    founded: 72 SA
    summary: Has stood by House Vyr through every disaster, since a ruined debtor pays nothing. It governs Valdorn on a temporary basis, and has for four centuries.
    relations:
      - {type: HEADQUARTERED_IN, to: Mardsville}

  - id: house_sarn
    type: House
    name: House Sarn
    founded: before 60 SA
    dissolved: 199 TA
    motto: We were here first
    summary: {valid_from: 199 TA, value: "An older family than the Vyrs, as it never tired of saying. The name died with Tobren, whose son took his mother's."}
    relations:
      - {type: MEMBER_OF, to: crimson_pact, valid_from: 338 SA, valid_until: 160 TA}
      - {type: BETRAYED, to: house_vyr, at: 340 SA}

  - id: crimson_pact
    type: Faction
    name: Crimson Pact
    founded: 338 SA
    summary: Seven lords cut their palms and swore to take the throne. Driven north, their heirs still date their letters from Highcrown.
    relations:
      - {type: CLAIMS, to: crimson_throne, valid_from: 12 TA}
      - {type: CONTROLS, to: Frosthollow, valid_from: 3rd_age.year_382.month_2}

  - id: crimson_hand
    type: Guild
    name: Crimson Hand
    founded: c. 230 SA
    summary: The thieves' guild of Mardsville, begun by dyers who could not get the red off their fingers.
    observations:
      - No relation to the Crimson Pact, and touchy about it.
      - Always leaves a receipt.
    relations:
      - {type: HEADQUARTERED_IN, to: Mardsville}
      - {type: OWNS, to: The Drowned Bell, valid_from: 290 TA}

  - id: rime_clans
    type: Nation
    name: Rime Clans
    founded: 1st_age
    summary: Elk herders who carve their treaties in ice, so that each must be talked over again in spring.
    relations:
      - {type: LIVES_IN, to: Northern Reaches}
      - {type: CONTROLS, to: Frosthollow, valid_from: 45 SA, valid_until: 3rd_age.year_382.month_2}

  - id: lantern_order
    type: Religion
    name: Order of the Last Lantern
    founded: year 33 of the Second Age
    summary: Monks who sit up with the dying, and keep a light on the shore in case anyone turns back.
    relations:
      - {type: HEADQUARTERED_IN, to: Wickmoor Abbey}
      - {type: POSSESSES, to: last_lantern, valid_from: 33 SA}

  - id: saltwake_company
    type: Organization
    name: Saltwake Company
    founded: TA 366
    summary: The richest fishing concern on the coast. It owns no nets.
    relations:
      - {type: HEADQUARTERED_IN, to: Gullhaven}
      - {type: OWNS, to: honest_herring, valid_from: 379 TA}
