# Fifteen errors to plant in chapters 7 to 16 of Pride and Prejudice. Model-labelled, like facts.yaml.
# `new` takes the place of `old`, which may run over several lines. Any one of `rules` catches it.
- chapter: 15
  old: Lydia's intention of walking to Meryton was not forgotten;
  new: Lydia, who was nineteen, had not forgotten her intention of walking to Meryton;
  rules: [conflicting-ages]
- chapter: 16
  old: Mr. Collins seemed likely to sink into insignificance;
  new: Mr. Collins, who was forty years old, seemed likely to sink into insignificance;
  rules: [conflicting-ages]
- chapter: 15
  old: Mr. Collins was not a sensible man,
  new: Mr. Collins was a very short man, and not a sensible one,
  rules: [conflicting-values]
- chapter: 16
  old: for she was a most determined talker;
  new: for Lydia, a thin girl with a sallow complexion, was a most determined talker;
  rules: [conflicting-values]
- chapter: 15
  old: Mrs. Bennet treasured up the hint,
  new: Mrs. Bennet, whose husband's estate brought in nine thousand a year, treasured up the hint,
  rules: [conflicting-values]
- chapter: 16
  old: When the card tables were placed,
  new: Sir Lewis de Bourgh came in, and sat all the evening by the fire. When the card tables were placed,
  rules: [present-outside-life, already-dead]
- chapter: 15
  old: Such doings discomposed Mr. Bennet exceedingly.
  new: That morning Mr. Collins's father hired Mr. Jones as his physician.
  rules: [acts-after-death, present-outside-life, already-dead]
- chapter: 12
  old: They were not welcomed home very cordially by their mother.
  new: Mr. Hurst died that night. They were not welcomed home very cordially by their mother.
  also: {chapter: 16, old: It was over at last however., new: "It was over at last however, and Mr. Hurst, who had sat with them all the evening, dealt the cards."}
  rules: [present-outside-life, already-dead]
- chapter: 16
  old: Elizabeth went away with her head full of him.
  new: Sir Lewis de Bourgh died that very night. Elizabeth went away with her head full of Mr. Wickham.
  rules: [conflicting-deaths]
- chapter: 15
  old: Elizabeth related to Jane what she had seen
  new: Elizabeth related to her aunt Jane what she had seen
  rules: [wrong-kin]
- chapter: 12
  old: They found Mary, as usual,
  new: Elizabeth, the daughter of Sir William, was glad to be at home. They found Mary, as usual,
  rules: [wrong-kin]
- chapter: 15
  old: Mrs. Philips was always glad to see her nieces,
  new: Mrs. Philips, the wife of Colonel Forster, was always glad to see her nieces,
  rules: [two-spouses]
- chapter: 14
  old: Mr. Bennet's expectations were fully answered.
  new: Elizabeth reflected that Lady Catherine was the sister of Lady Anne Darcy, and the aunt of Mr. Darcy.
  rules: [knows-too-early, secret-fact]
- chapter: 11
  old: When tea was over,
  new: Miss Bingley, who was the mother of Mr. Bingley, poured the tea. When tea was over,
  rules: [incompatible-relations, wrong-kin]
- chapter: 16
  old: Mr. Wickham did not play at whist,
  new: Mr. Wickhan did not play at whist,
  rules: [misspelt-name]
