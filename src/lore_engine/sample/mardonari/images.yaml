# Pictures, and what is said of them. Try: lore call recall_images entity_id=aldric
images:
  - id: img_aldric_portrait
    file: art/aldric_portrait.png
    entity: aldric
    caption: Aldric Raventhorne as Lord of Thornwall, bearded and in a fur collar, with the scar above his left eye.
    era: 2nd_age
    tags: [portrait, noble, thornwall]

  # `entity` takes an id or a name. Without an `id`, the image is given one.
  - file: art/thornwall_keep.png
    entity: Thornwall Keep
    caption: Three towers at dusk, behind a blackthorn hedge in flower.
    tags: [landscape, fortress]
  - file: art/house_vyr_arms.png
    entity: House Vyr
    caption: A gold crown and star on a blue shield, parted by a white chevron.
    tags: [heraldry]
  - file: art/crimson_hand_arms.png
    entity: crimson_hand
    caption: A red hand with a keyhole in its palm, under a wave of the river.
    tags: [heraldry, thieves]

  # An image can be secret, like anything else.
  - file: art/chalk_room_plan.png
    entity: crimson_hand
    caption: The floor plan of a counting house in chalk, with the way past two guards to the strongroom.
    tags: [map, heist]
    secret: {of: crimson_hand, tier: inner_circle}
