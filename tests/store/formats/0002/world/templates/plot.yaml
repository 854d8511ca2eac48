template: plot
fields: [{name: aim, type: string}]
npc_knowledge: {default_tier: mythic}
