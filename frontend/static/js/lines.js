// What the characters say. Watson's leads are picked by number alone, and none leans towards an answer.
// A list that is used at every turn has at least eight lines, so that none comes twice in a case.

const pick = (lines) => (number) => lines[number % lines.length];

export const lead = pick([
  "I put it to you, Holmes:",
  "What do you make of this?",
  "It came to me in the cab:",
  "I have applied your methods:",
  "From page nine of my notebook:",
  "Your opinion, if you can spare the violin:",
  "I thought of this over the kippers:",
  "Try this in your pipe:",
  "Before I send it to the Strand:",
  "I jotted this on my cuff:",
  "Put your glass to this one:",
  "While you were pacing, I wrote:",
  "Mrs. Hudson says I should ask you:",
  "Between two patients, it struck me:",
  "Another, while the kettle boils:",
  "Do stop shooting the wall, and listen:",
  "I shall keep a perfectly straight face:",
]);

export const admire = pick([
  "A pretty problem, Holmes!",
  "Singular! I have it all down.",
  "The Strand will pay handsomely for this.",
  "Upon my word, what a business.",
]);

export const present = pick([
  "Read this story, Holmes. I have my theories.",
  "From my tin dispatch box, Holmes. Read it, and I shall deduce.",
  "Put down the violin and read this, Holmes.",
  "A client left this story with Mrs. Hudson. Do read it.",
  "Here is one that baffled the Yard. Read it first.",
]);

export const retell = pick([
  "Let me read back my notes. Have I anything wrong?",
  "This is how I took it down. Did I mishear?",
  "The facts first, as you always say. Have I muddled any?",
]);

const RETORTS = {
  entailment: pick([
    "Elementary.", "You scintillate today.", "Sound as a sovereign.", "I could not put it better.",
    "We shall make a detective of you.", "Capital, Watson.", "The chain holds.", "You have been listening after all.",
  ]),
  neutral: pick([
    "Data, Watson! I need data.", "You run ahead of the facts.", "Possible. Merely possible.", "The story keeps its counsel.",
    "No bricks without clay.", "I never guess.", "Not proven, as the Scots say.", "Save that one for the Strand.",
  ]),
  contradiction: pick([
    "The facts object.", "Eliminate the impossible.", "You see, but you do not observe.", "Ingenious, and quite wrong.",
    "Read it again, old fellow.", "Exactly backwards.", "Even the Yard would blush.", "The evidence says otherwise.",
  ]),
  nonsense: pick([
    "Have you been at the brandy?", "In English, if you please.", "Sit down, my dear fellow.", "That cipher defeats even me.",
    "Physician, heal thy grammar.", "You need a week by the sea.", "The fog has got indoors.", "Was that a prescription?",
  ]),
  skip: pick([
    "Let us pass over that one.", "A three-pipe problem. Later.", "I reserve my opinion.", "Next, Watson.",
    "File it under Miscellaneous.", "Not before breakfast.", "I shall leave that to Mycroft.", "Pass me the violin instead.",
  ]),
};

export const retort = (answer, number) => RETORTS[answer](number);

// The model is often plainly wrong, so he owns up to his methods.
export const scoff = pick([
  "I only skimmed it, but the Yard says:",
  "Wrong before, and it never stopped me:",
  "I never read past the first line. I say:",
  "I have arrested men on less. I say:",
  "Facts only confuse a case. I say:",
  "I left my spectacles in the cab, but I say:",
  "Too late to check: I have told the papers:",
  "Twenty years of hasty conclusions tell me:",
]);

export const UNPAID_STORY = {
  repeat: "I have heard this one before, Holmes, so it earns nothing.",
  held: "An admin must read this before others may. Until then it is between us, and earns no points.",
  enough: "You have had all of today’s points for stories, but I am still listening.",
  standing: "Stories earn nothing until your verdicts are back on form, Holmes.",
};

export const UNPAID_VERDICT = {
  changed: "Changed after seeing other opinions: no vote, no points.",
  repeat: "No points: you have been through this story before.",
  held: "No points while the story awaits an admin.",
  echo: "No points: this case was already played on your network. “Next case” pays in full.",
  standing: "Fewer points for now: some recent verdicts missed known answers. Careful ones restore them.",
};

export const INVITATIONS = {
  scene: pick([
    "Rest your logic, Holmes, and lend me your imagination.",
    "The Strand wants an illustration. Will you help me with it?",
    "Half a minute with your eyes shut, Holmes?",
  ]),
  word: pick([
    "A word has been keeping me awake, Holmes. Will you rate each of its meanings?",
    "I have been at the dictionary again. Will you mark each meaning of a word out of seven?",
    "Before I misquote you in print, Holmes, rate each meaning of a word for me.",
  ]),
};

export const ASIDES = {
  scene: pick([
    "Set the stage for me, Holmes.",
    "The illustrator is waiting, Holmes.",
    "Suppose you were at the keyhole, Holmes.",
    "You observe where I merely see, Holmes.",
  ]),
  word: pick([
    "My dictionary is of several minds, Holmes.",
    "I should hate to misquote you, Holmes.",
    "A slippery customer, this word.",
  ]),
  implication: pick(["A question for the armchair, Holmes.", "Settle a wager with Mrs. Hudson, Holmes."]),
};

export const alike = pick(["Great minds, Holmes!", "Capital! The others are of your mind.", "Just as the others had it."]);

export const stray = (action) => `“${action}”? Nothing in that scene makes it sure, Holmes. I slipped it in to test you, and cannot count this one.`;

/** What Watson had thought, and how he takes the player's reply. */
export const OWN_VIEW = {
  scene: {
    same: pick(["And so did you! I am learning your methods.", "We might have shared a keyhole.", "You too? I shall tell the illustrator."]),
    more: pick(["You saw that and more, as usual.", "I saw; you observed.", "Trust you to notice what I walked past."]),
    partly: pick(["You grant me part of it, which is more than usual.", "Half right! I am improving.", "Not quite your picture. I blame the fog."]),
    corrected: pick(["You saw no such thing. I stand corrected.", "You think not, so out comes my india rubber.", "Evidently I was at the wrong keyhole."]),
    blank: pick(["I could be sure of nothing here, so I am glad of your eyes.", "My own page was blank, I confess.", "I saw only fog here, until you spoke."]),
  },
  word: {
    same: pick(["So did you! I shall be insufferable at dinner.", "You agree? Let me note the date.", "Right for once, it seems."]),
    close: pick(["You think nearly as well of it, so I claim half marks.", "Not your first choice, but no disgrace."]),
    corrected: pick(["You have corrected me, and just before the printer came.", "I stand corrected. The dictionary shall hear of this.", "Wrong again, I see. I have made a note."]),
  },
};

export const UNPAID_ROUND = {
  careless: "All of that at once, Holmes? No scene is so busy. I cannot count this one.",
  flat: "All alike, Holmes? That earns nothing unless others find the same.",
  enough: "You have had all of today’s points for rounds, but your answer counts.",
  standing: UNPAID_VERDICT.standing,
};
