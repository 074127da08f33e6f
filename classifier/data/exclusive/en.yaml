# What a person has only one of at a time, as Python patterns for a whole statement.
home: '^(?:i|we)(?:''ve| have)? (?:now |just |currently )?(?:live in|moved to) (?-i:[A-Z])[\w -]{1,25}\.?$'
employer: '^i (?:now |currently )?work (?:at|for) (?-i:[A-Z])[\w&-]+(?: (?-i:[A-Z])\w+| now)?\.?$'
name: '^my (?:first )?name is [\w -]{2,25}\.?$'
manager: '^(?:[\w -]{2,25} is (?:now )?my (?:new )?(?:manager|boss)|my (?:new )?(?:manager|boss) is (?:now )?(?-i:[A-Z])[\w -]{1,25})\.?$'
accountant: '^(?:[\w -]{2,25} is (?:now )?(?:my|our) (?:new )?accountant|(?:my|our) (?:new )?accountant is (?:now )?(?-i:[A-Z])[\w -]{1,25})\.?$'
