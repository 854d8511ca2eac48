setting: vale
calendar: {now: 50 TA}
settings: [{id: vale}, {id: earth, calendar: gregorian}]
chapters: [Book]
writes: {secret: noble}
