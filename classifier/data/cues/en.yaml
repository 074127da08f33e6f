# Python patterns, matched without case. Each name is joined across the languages.
# Words before the point, which are not stored.
lead_in: '^(?:(?:please )?(?:remember|note|keep in mind|bear in mind)(?: that\b|\s*[:,])|(?:by the way|btw|fyi|for the record|just so you know|also|oh|and|anyway)\b,?)\s*'
# A lead-in that asks for the rest to be kept.
remember: 'remember|(?:keep|bear) in mind'
question: '\?\s*$|^(?:do|did|would|could|can|should|have) (?:i|you|we)\b'
open_question: '\b(?:what|which|where|when|who|whose|how (?:many|much|old|long|often))\b'
request: '^(?:please|(?:can|could|would) you|give|show|send|make|write|draft|create|generate|summari[sz]e|translate|check|run|list|find|pull|get|export|convert|format|book|order|remind|update|review|fix|prepare|tell me|what(?:''s| is| are))\b'
denial: '^(?:no+|nope|nah)\b[,.!—– -]+(?:not (?!now|yet|today|really|at )|(?:it|that)(?:''s| is| was) (?!fine|ok|all|good|great|enough|it\b|perfect|no )|i (?:said|meant|asked)\b|the other\b)|^(?:wrong\b|i meant\b)'
proposal: '\b(?:i(?:''d| would)? (?:suggest|recommend|propose)|how about|what about|we (?:could|should|can)|(?:should|shall) we|let''s|my (?:suggestion|recommendation))\b'
offer: '\b(?:(?:shall|should) i|(?:do you )?want me to|would you like me to|i can)\b'
# These make an offer a rule, and not a single task.
standing: '\b(?:from now on|going forward|always|by default|in (?:the )?future|every time)\b'
assent: '\b(?:yes|yeah|yep|yup|sure|ok(?:ay)?|agreed?|deal|fine|perfect|great|good (?:idea|call|plan)|sounds (?:good|great|right)|(?:that )?works(?: for me)?|go (?:ahead|for it|with)|do (?:it|that)|let''s(?: do| take| use| go with)?|i''ll (?:take|go with)|we''ll (?:take|go with))\b'
# What may stand beside an assent or a choice without adding to it.
filler: '\b(?:the|one|option|number|please|then|thanks|that|this|it|is|with)\b'
# The first, second, third and fourth option, and the last.
places: ['\b(?:first|1st|former|1)\b|\boption a\b', '\b(?:second|2nd|2)\b|\b(?:option )?b\b', '\b(?:third|3rd|3)\b|\b(?:option )?c\b', '\b(?:fourth|4th|4)\b', '\b(?:last|latter)\b']
alternative: ',? or '
option_lead: '^.*?\b(?:either|between|use|prefer|want|like|choose|pick|take|go with|could|can)\s+(?:either )?'
# Where one sentence may hold two statements.
joint: ';\s+|,? (?:and|but|plus) (?:also )?(?=(?:i|my|we|our)\b)|, (?=(?:i|my)\b)|, and (?=(?-i:[A-Z])\w+ \w+ \w)'
person_pronoun: '^(?:he|she)\b'
points_back: '^(?:he|she|it|they|this|that|these|those|his|her|its|their|there)\b'
first_person: '\b(?:i|me|my|mine|we|us|our|the user)\b'
# How a note names the user, and what they would have said.
the_user: {'(?:^|\bthe )user[''’]s\b': My, '^(?:the )?user is\b': I am, '^(?:the )?user\b(?! [#\d])': I}
# Something that was done once, other than a choice or a change that still holds.
past_event: '^(?:\w+: )?(?:(?:i|we) )?(?!need|decided|moved|switched|changed|picked|settled|agreed|opted|joined|stopped|started|relocated|migrated|renamed)(?:[a-z]{3,}ed|went|had|saw|met|ran|ate|took|bought|paid|spent|sent) (?!is\b|are\b|\w+ (?:is|are)\b)'
