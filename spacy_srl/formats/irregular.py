"""English verb forms that no ending leads back from. The frame files list only lemmas."""

from collections.abc import Sequence

_VERBS = """
arise arose arisen, awake awoke awoken, bear bore borne born, beat beaten, beget begot begotten,
begin began begun, bend bent, beseech besought, bid bade bidden, bind bound, bite bit bitten,
bleed bled, blow blew blown, break broke broken, breed bred, bring brought, build built,
burn burnt, buy bought, catch caught, choose chose chosen, cleave cleft cloven, cling clung,
come came, creep crept, deal dealt, dig dug, dive dove, do did done does, draw drew drawn,
dream dreamt, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen,
feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown,
forsake forsook forsaken, freeze froze frozen, get got gotten, give gave given, go went gone goes,
grind ground, grow grew grown, hang hung, hear heard, hew hewn, hide hid hidden, hold held,
keep kept, kneel knelt, know knew known, lay laid, lead led, lean leant, leap leapt, learn learnt,
leave left, lend lent, lie lay lain lying, light lit, lose lost, make made, mean meant, meet met,
mow mown, pay paid, plead pled, prove proven, ride rode ridden, ring rang rung, rise rose risen,
run ran, saw sawn, say said, see saw seen, seek sought, sell sold, send sent, sew sewn,
shake shook shaken, shear shorn, shine shone, shoot shot, show shown, shrink shrank shrunk,
sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, sling slung,
slink slunk, smell smelt, smite smote smitten, sneak snuck, sow sown, speak spoke spoken,
speed sped, spell spelt, spend spent, spill spilt, spin spun, spit spat, spoil spoilt,
spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk,
strew strewn, stride strode stridden, strike struck stricken, string strung, strive strove striven,
swear swore sworn, sweep swept, swell swollen, swim swam swum, swing swung, take took taken,
teach taught, tear tore torn, tell told, think thought, throw threw thrown, tread trod trodden,
wake woke woken, wear wore worn, weave wove woven, weep wept, win won, wind wound, wring wrung,
write wrote written
"""
_FORMS = {lemma: forms for lemma, *forms in map(str.split, _VERBS.split(","))}
_PREFIXES = (
    "",
    "be",
    "for",
    "fore",
    "inter",
    "mis",
    "out",
    "over",
    "re",
    "un",
    "under",
    "up",
    "with",
)


def with_irregular_forms(aliases: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """(Text, part of speech) aliases, and those of the verbs among them in their other forms."""
    verbs = [text for text, pos in aliases if pos == "v"]
    return [*aliases, *((form, "v") for text in verbs for form in _forms(text))]


def _forms(alias: str) -> list[str]:
    """Such as "overtook" and "overtaken" for "overtake", or "dug out" for "dig_out"."""
    verb, *rest = alias.replace("_", " ").split(" ")
    return [
        " ".join([prefix + form, *rest])
        for prefix in _PREFIXES
        if verb.startswith(prefix)
        for form in _FORMS.get(verb[len(prefix) :], ())
    ]
